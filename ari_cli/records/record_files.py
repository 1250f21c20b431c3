"""Opening a file of records, whatever its format."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.known_formats import FORMATS, FormatName, format_of
from ari_cli.records.protocol import Contents, ReadOptions
from ari_cli.records.raw import Chunk, RawRecord
from ari_cli.support.files import FileName, display_name, open_input


class RecordFile:
    """It is read once: by `contents` or, for JSONL that worker processes decode, by `chunks`."""

    def __init__(
        self, stream: BinaryIO, file: FileName, format: FormatName | None = None, delimiter: str | None = None
    ) -> None:
        self.name = display_name(file)
        self._source, self._options = ByteSource(stream, self.name), ReadOptions(delimiter)
        self._format = FORMATS[format] if format else format_of(self._source, Path(file).suffix.lower())
        self.format = self._format.name

    @cached_property
    def contents(self) -> Contents:
        return self._format.read(self._source, self._options)

    def chunks(self, size: int) -> Iterator[Chunk]:
        return self._source.chunks(size)


@contextmanager
def open_records(
    file: FileName, *, format: FormatName | None = None, delimiter: str | None = None
) -> Iterator[RecordFile]:
    with open_input(file) as stream:
        yield RecordFile(stream, file, format, delimiter)


def read_records(
    file: FileName, *, format: FormatName | None = None, delimiter: str | None = None
) -> Iterator[RawRecord]:
    with open_records(file, format=format, delimiter=delimiter) as opened:
        yield from opened.contents.records
