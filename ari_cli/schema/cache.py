"""Reading a schema once, however often a run asks for it."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from ari_cli.schema.reader import Schema, read_schema
from ari_cli.support.files import FileName, file_names

Kept = TypeVar("Kept")


class SchemaCache(Generic[Kept]):
    """Make one for each run, since files change between runs.

    It holds what `keep` makes of each of the last `size` schemas: a batch keeps many, but only their parcels.
    """

    def __init__(self, size: int, keep: Callable[[Schema], Kept]) -> None:
        self.files: set[Path] = set()  # all that were read, the referenced ones too
        self._keep = keep
        self._cached = lru_cache(size)(self._read)

    def read(self, argument: FileName, *, ref_dirs: Sequence[FileName] = (), **options: Any) -> Kept:
        """Called like `read_schema`."""
        given = {key: value for key, value in sorted(options.items()) if value not in (None, ())}
        folders = tuple(dict.fromkeys(file_names(ref_dirs)))
        return self._cached(os.fspath(argument), ref_dirs=folders, **given)

    def _read(self, argument: str, **options: Any) -> Kept:
        schema = read_schema(argument, **options)
        self.files.update(schema.files)
        return self._keep(schema)


def schema_cache(size: int = 4) -> SchemaCache[Schema]:
    """Whole schemas are large. Four are a pair with its samples and without."""
    return SchemaCache(size, keep=lambda schema: schema)
