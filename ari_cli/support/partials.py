"""The file that an output is written to until it is whole, and the clearing of those that dead runs left.

On Linux it has no name until the end, so a killed run leaves nothing. Elsewhere it is a hidden file,
which its writer keeps locked: the system lifts that lock when the writer dies, however it dies.
"""

import os
import re
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

from ari_cli.support.locks import try_lock

_LOCKED_NAME = re.compile(r"\.ari-locked-[0-9a-f]{12}\.partial")
_UNLOCKED_NAME = re.compile(r"\.ari-[0-9a-f]{12}\.partial")  # ari 0.1.0 writes these, and takes no lock
_DESCRIPTORS = "/proc/self/fd"
_MINUTE, _DAY = 60, 24 * 60 * 60


@contextmanager
def replacing(destination: Path) -> Iterator[BinaryIO]:
    """What is written takes the place of `destination` at the end, unless the block raises."""
    folder = destination.parent
    folder.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(folder)
    partial = folder / f".ari-locked-{os.urandom(6).hex()}.partial"
    nameless = _open_nameless(folder)
    try:
        with nameless or _open_named(partial) as stream:
            if sys.platform != "win32" and destination.exists():
                os.fchmod(stream.fileno(), destination.stat().st_mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            if nameless:
                _give_name(stream, partial)
            if sys.platform == "win32":
                stream.close()  # an open file cannot be renamed there
            partial.replace(destination)
    finally:
        partial.unlink(missing_ok=True)


def _open_nameless(folder: Path) -> BinaryIO | None:
    """None where the system or the file system has no such files."""
    if sys.platform == "linux" and Path(_DESCRIPTORS).is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


def _give_name(stream: BinaryIO, partial: Path) -> None:
    descriptor = stream.fileno()
    try_lock(descriptor)
    # With any `src_dir_fd`, Python calls linkat, which follows the link in /proc to the file itself.
    os.link(f"{_DESCRIPTORS}/{descriptor}", partial, src_dir_fd=descriptor)


def _open_named(partial: Path) -> BinaryIO:
    while True:
        stream = partial.open("xb")
        if try_lock(stream.fileno()) != "taken" and partial.exists():
            return stream
        # Another run came upon the file before it was locked, and took it for abandoned.
        stream.close()
        partial.unlink(missing_ok=True)


@cache  # once a folder, or a batch would list its folder for every mapping
def _remove_abandoned(folder: Path) -> None:
    with suppress(OSError):
        for name in os.listdir(folder):  # noqa: PTH208 - a Path for each entry is slow in a large folder
            if _LOCKED_NAME.fullmatch(name) or _UNLOCKED_NAME.fullmatch(name):
                with suppress(OSError):
                    _remove_if_abandoned(folder / name)


def _remove_if_abandoned(partial: Path) -> None:
    if partial.is_symlink() or not partial.is_file():
        return
    if sys.platform == "win32":
        # Windows refuses to remove an open file. The minute covers the step from closing to renaming.
        if _idle_seconds(partial) > _MINUTE:
            partial.unlink()
        return
    with partial.open("rb") as stream:
        if _LOCKED_NAME.fullmatch(partial.name):
            is_abandoned = try_lock(stream.fileno(), shared=True) == "locked"
        else:
            is_abandoned = _has_no_writer(stream.fileno(), partial)
        if is_abandoned:
            partial.unlink()


def _has_no_writer(descriptor: int, partial: Path) -> bool:
    """Linux grants a read lease only on a file that nobody has open for writing. Elsewhere, age must tell."""
    if sys.platform == "linux":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)  # a broken lease must not end this run
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except BlockingIOError:
            return False
        except OSError:  # another user's file, or a file system without leases
            pass
        else:
            return True
    return _idle_seconds(partial) > _DAY


def _idle_seconds(file: Path) -> float:
    return time.time() - file.stat().st_mtime
