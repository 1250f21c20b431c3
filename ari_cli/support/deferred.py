"""The base of every pydantic model in ari."""

from typing import Any

import pydantic


class Deferred(pydantic.BaseModel, frozen=True, defer_build=True):
    """Its validator is built on first use, so that a command pays only for the models that it needs."""

    @classmethod
    def model_rebuild(cls, **options: Any) -> bool | None:
        # Or pydantic reads a caller's f_locals, which crashes CPython 3.13.0 inside a comprehension.
        options["_types_namespace"] = {}
        return super().model_rebuild(**options)
