"""The streaming reader of record files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, BinaryIO, Literal, NamedTuple

import msgspec

from ari_cli.files import FileName, open_input

RecordFormat = Literal["jsonl", "json", "csv"]
_decode = msgspec.json.Decoder(float_hook=Decimal).decode


class RawRecord(NamedTuple):
    line: int
    text: str
    value: Any = None
    problem: str | None = None  # why it is unreadable; then `value` means nothing


class Chunk(NamedTuple):
    """Whole lines of a JSONL file."""

    first_line: int
    content: bytes


def decode_chunk(chunk: Chunk) -> Iterator[RawRecord]:
    for number, line in enumerate(chunk.content.split(b"\n"), chunk.first_line):
        if line.strip():
            try:
                yield RawRecord(number, line.decode(), _decode(line))
            except ValueError as error:
                yield RawRecord(number, line.decode(errors="replace"), None, f"not JSON ({error})")


@dataclass(frozen=True)
class RecordFile:
    format: RecordFormat
    _stream: BinaryIO

    def chunks(self, size: int = 1 << 20) -> Iterator[Chunk]:
        """For JSONL only: raw lines for `decode_chunk`."""
        line = 1
        while content := self._stream.read(size) + self._stream.readline():
            yield Chunk(line, content)
            line += content.count(b"\n")

    def records(self) -> Iterator[RawRecord]:
        for chunk in self.chunks():
            yield from decode_chunk(chunk)


@contextmanager
def open_records(
    file: FileName, *, format: RecordFormat | None = None, delimiter: str | None = None
) -> Iterator[RecordFile]:
    with open_input(file) as stream:
        yield RecordFile("jsonl", stream)


def read_records(
    file: FileName, *, format: RecordFormat | None = None, delimiter: str | None = None
) -> Iterator[RawRecord]:
    with open_records(file, format=format, delimiter=delimiter) as opened:
        yield from opened.records()
