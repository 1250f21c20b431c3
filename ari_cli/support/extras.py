"""Code that loads on first use, since it is slow to import or needs an extra."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from ari_cli.support.errors import AriError


def on_first_use(
    module: str, function: str, extra: str | None = None, needed_by: str = "this format"
) -> Callable[..., Any]:
    """Stands for `function` of `ari_cli.module`, whose libraries come with `extra`."""

    def call(*arguments: Any) -> Any:
        try:
            loaded = import_module(f"ari_cli.{module}")
        except ModuleNotFoundError as error:
            if extra is None:
                raise
            raise AriError(
                f"{needed_by} needs {error.name}, an extra; in ari's folder, run: pip install '.[{extra}]'"
            ) from None
        return getattr(loaded, function)(*arguments)

    return call
