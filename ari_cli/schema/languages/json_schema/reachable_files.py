"""Which other files a schema may refer to, and where the local copy of a URL may lie."""

import os
import stat
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName

SUFFIXES = (".json", ".yaml", ".yml")
_LEVELS_UP = 3
_MOST_SEARCHED = 5000  # files and folders, under each folder


class Neighbourhood:
    """A schema may come from a stranger, so its references stay among the files that belong with it."""

    def __init__(self, folder: Path, ref_dirs: Sequence[FileName]) -> None:
        self._folder = folder
        self._ref_dirs = [Path(ref_dir).resolve() for ref_dir in ref_dirs]
        for given, resolved in zip(ref_dirs, self._ref_dirs, strict=True):
            if not resolved.is_dir():
                raise AriError(f"{given}: is not a folder; --ref-dir takes the folder that holds the copies")

    @cached_property
    def _repository(self) -> Path | None:
        return next((folder for folder in self._private if os.path.lexists(folder / ".git")), None)

    @cached_property
    def _private(self) -> list[Path]:
        """The folder and its parents, below the first that holds unrelated things: a home, /tmp or /."""
        chain = [self._folder, *self._folder.parents]
        return chain[: next(index for index, folder in enumerate(chain) if _is_shared(folder))]

    @cached_property
    def _parents(self) -> list[Path]:
        if self._repository:
            return [folder for folder in self._private[1:] if folder.is_relative_to(self._repository)]
        return self._private[1 : 1 + _LEVELS_UP]

    def is_inside(self, path: Path) -> bool:
        """Under the schema's folder, its repository or a --ref-dir. `path` has its links resolved."""
        own = [self._repository or self._folder, self._folder] if self._private else []
        is_sibling = path.parent == self._folder and not path.name.startswith(".")
        return is_sibling or _is_under(path, [*own, *self._ref_dirs])

    def is_near(self, path: Path) -> bool:
        return _is_under(path, [self._folder, *self._parents])

    def guesses(self, address: str, referrer: Path | None) -> Iterator[Path]:
        """Files named by the trailing segments of an address, the longest match first."""
        segments = [unquote(part) for part in address.partition("?")[0].split("/")[-12:] if part.strip(".")]
        folders = [
            *self._ref_dirs,
            referrer.parent if referrer else self._folder,
            self._folder,
            *self._parents,
        ]
        for start in range(len(segments)):
            for folder in dict.fromkeys(folders):
                for suffix in "", *SUFFIXES, ".schema.json":
                    yield Path(folder, "/".join(segments[start:]) + suffix)

    @cached_property
    def searched(self) -> list[Path]:
        """The files in which an unknown $id is looked for."""
        folders = dict.fromkeys([*self._ref_dirs, self._folder, *self._parents[:1]])
        found = (path for folder in folders for path in islice(_entries(folder), _MOST_SEARCHED))
        return list(dict.fromkeys(path for path in found if path.suffix.lower() in SUFFIXES))


def _entries(top: Path) -> Iterator[Path]:
    for folder, inner, files in os.walk(top):
        inner[:] = sorted(name for name in inner if not name.startswith(".") and name != "node_modules")
        yield from (Path(folder, name) for name in ["", *sorted(files)])


def _is_under(path: Path, folders: Sequence[Path]) -> bool:
    """Hidden files and folders hold settings and credentials."""
    return any(
        path.is_relative_to(folder)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        for folder in folders
    )


def _is_shared(folder: Path) -> bool:
    if folder == folder.parent or str(folder) == os.path.expanduser("~"):  # noqa: PTH111 - never raises
        return True
    try:
        return bool(folder.stat().st_mode & stat.S_ISVTX)
    except OSError:
        return True
