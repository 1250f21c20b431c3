"""Compressed files, as their last suffix tells."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Literal

from ari_cli.support.files import FileName

SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


def split_suffixes(file: FileName) -> tuple[str, str]:
    """The suffix of the format, and that of the compression or nothing."""
    path = Path(file)
    if path.suffix.lower() in SUFFIXES:
        return Path(path.stem).suffix.lower(), path.suffix.lower()
    return path.suffix.lower(), ""


@contextmanager
def through(compression: str, stream: BinaryIO, mode: Literal["rb", "wb"]) -> Iterator[BinaryIO]:
    """Reads or writes `stream` through the compression, if there is one. The stream stays open."""
    if not compression:
        yield stream
        return
    with _codec(compression, stream, mode) as wrapped:
        yield wrapped


def _codec(compression: str, stream: BinaryIO, mode: Literal["rb", "wb"]) -> Any:
    if compression == ".gz":
        import gzip

        # With a name or a time inside, the same records would give other bytes. 6 is gzip's own level.
        return gzip.GzipFile("", mode, compresslevel=6, fileobj=stream, mtime=0)
    if compression == ".bz2":
        import bz2

        return bz2.BZ2File(stream, mode)
    if compression == ".xz":
        import lzma

        return lzma.LZMAFile(stream, mode)
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd.ZstdFile(stream, mode)
