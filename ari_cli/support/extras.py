"""Code that loads on first use, since it is slow to import or needs an extra."""

import shlex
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
        except ModuleNotFoundError:
            if extra is None:
                raise
            raise missing_extra(extra, needed_by) from None
        return getattr(loaded, function)(*arguments)

    return call


def missing_extra(extra: str, needed_by: str) -> AriError:
    """It names the libraries, since ari may have come from a folder, a wheel or a git URL."""
    from importlib.metadata import requires

    requirements = (line.partition(";") for line in requires("ari-schema-mapper") or ())
    libraries = [library for library, _, marker in requirements if f"extra == '{extra}'" in marker]
    return AriError(f"{needed_by} needs ari's extra [{extra}]; run: pip install {shlex.join(libraries)}")
