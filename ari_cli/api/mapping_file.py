"""Replacing a mapping file that a review, or another run, may write at any moment."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ari_cli.api.guard import OutputGuard
from ari_cli.artifacts.mapping import Mapping, write_mapping
from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM, FileName
from ari_cli.support.locks import locked_folder

ATTEMPTS = 4


class WatchedFile:
    """A file as it was when this was made. Make it before reading the file."""

    def __init__(self, file: FileName) -> None:
        self.file = file
        self._written_at = self._present_time()
        self.content = self._present_content()

    def has_other_content(self) -> bool:
        return self._present_content() != self.content

    def was_written(self) -> bool:
        """Also when an answer was given and then undone, since a run may have read it in between."""
        return self._present_time() != self._written_at or self.has_other_content()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Check and write within this, and no other ari process saves a mapping between the two."""
        if self.file == STANDARD_STREAM:
            yield
            return
        with locked_folder(Path(os.path.realpath(self.file)).parent):
            yield

    def replace_unless_written(self, mapping: Mapping) -> bool:
        with self.locked():
            if self.was_written():
                return False
            write_mapping(mapping, self.file)
        return True

    def _is_file(self) -> bool:
        return self.file != STANDARD_STREAM and os.path.isfile(self.file)  # noqa: PTH113 - it never raises

    def _present_content(self) -> bytes:
        return Path(self.file).read_bytes() if self._is_file() else b""

    def _present_time(self) -> int | None:
        return Path(self.file).stat().st_mtime_ns if self._is_file() else None


def make_and_save(make: Callable[[], Mapping], output: FileName | None, guard: OutputGuard) -> Mapping:
    """`make` keeps the decisions that it finds in `output`. If more are saved meanwhile, it runs again."""
    if output is None:
        return make()
    for _ in range(ATTEMPTS):
        watched = WatchedFile(output)
        mapping = make()
        guard.confirm()
        if watched.replace_unless_written(mapping):
            return mapping
    raise kept_changing(output)


def kept_changing(output: FileName) -> AriError:
    return AriError(
        f"{output}: was edited again and again during this run, so it was left as it is; "
        "run again when the review is over"
    )
