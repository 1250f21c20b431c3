"""A file that is not read from start to end, as a workbook or a Parquet file is."""

import io
import shutil
import tempfile
import weakref
from typing import BinaryIO

from ari_cli.records.byte_source import ByteSource
from ari_cli.support.errors import AriError


def seekable(source: ByteSource) -> BinaryIO:
    """A pipe or a compressed file is copied to a temporary file, which lasts as long as `source`."""
    if isinstance(source.stream, io.BufferedReader | io.BytesIO) and source.stream.seekable():
        return source.stream
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    weakref.finalize(source, copy.close)
    try:
        shutil.copyfileobj(source.stream, copy)
    except Exception as error:  # each compression has errors of its own
        raise AriError(f"{source.name}: cannot be read ({error}); check that it is whole") from None
    copy.seek(0)
    return copy
