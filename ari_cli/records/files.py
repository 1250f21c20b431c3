"""The streaming reader of record files: JSONL, JSON, CSV and TSV."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Literal

from ari_cli.records.csv_tables import Table
from ari_cli.records.json_stream import JsonStream, record_too_long
from ari_cli.records.raw import MAX_RECORD_BYTES, Chunk, RawRecord, decode_chunk
from ari_cli.support.files import FileName, display_name, open_input, refuse_binary

RecordFormat = Literal["jsonl", "json", "csv"]
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv")
LINE_SUFFIXES = (".jsonl", ".ndjson")
_PIECE_BYTES = 1 << 18
_OBJECT_LINE = re.compile(rb"\{.*\}\s*")
_ARRAY_START = re.compile(rb'\[\s*(?:[-\d"{\[\]]|true|false|null|$)')  # not the column [Order ID]


class RecordFile:
    def __init__(
        self,
        stream: BinaryIO,
        file: FileName,
        format: RecordFormat | None = None,
        delimiter: str | None = None,
    ) -> None:
        self.name = display_name(file)
        self._stream, self._delimiter = stream, delimiter
        self._head = stream.read(_PIECE_BYTES).removeprefix(codecs.BOM_UTF8)
        refuse_binary(self._head, self.name)
        if self._head.lstrip().startswith(b"{"):  # whether that line is a whole record decides the format
            self._head += stream.readline(MAX_RECORD_BYTES)
        self.format = format or _format_of(self._head, Path(file).suffix.lower())

    def records(self) -> Iterator[RawRecord]:
        """An unreadable line comes with its `problem`. A fault that hides the rest raises."""
        if self.format == "jsonl":
            return chain.from_iterable(map(decode_chunk, self.chunks()))
        if self.format == "csv":
            return self.table.records()
        pieces = chain([self._head], iter(partial(self._stream.read, _PIECE_BYTES), b""))
        return JsonStream(codecs.iterdecode(pieces, "utf-8", "surrogateescape"), self.name).records()

    @cached_property
    def table(self) -> Table:
        """For CSV only."""
        texts = (chunk.content.decode(errors="surrogateescape") for chunk in self.chunks())
        lines = chain.from_iterable(io.StringIO(text, newline="") for text in texts)
        return Table(lines, self.name, self._delimiter)

    def chunks(self, size: int = _PIECE_BYTES) -> Iterator[Chunk]:
        """Whole lines; those of a JSONL file are for `decode_chunk`."""
        line, content = 1, self._head
        while content:
            rest = self._stream.readline(MAX_RECORD_BYTES)
            if len(rest) == MAX_RECORD_BYTES or len(content) - content.rfind(b"\n") > MAX_RECORD_BYTES:
                raise record_too_long(self.name, line + content.count(b"\n"))
            content += rest
            yield Chunk(line, content)
            line += content.count(b"\n")
            content = self._stream.read(size)


def _format_of(head: bytes, suffix: str) -> RecordFormat:
    start = head.lstrip()
    if suffix in TABLE_SUFFIXES and not start.startswith((b'{"', b"[{")):
        return "csv"
    lines = [line for line in start.split(b"\n", 50)[:50] if line.strip()]
    if not lines:
        return "jsonl"
    if _ARRAY_START.match(start):
        is_whole_line = lines[0].rstrip().endswith(b"]") and lines[0].count(b"[") == lines[0].count(b"]")
        is_one_of_many = lines[1].startswith((b"[", b"{")) if lines[1:] else suffix in LINE_SUFFIXES
        return "jsonl" if is_whole_line and is_one_of_many else "json"
    if lines[0].strip() == b"{" or b"}\r{" in lines[0]:
        return "json"
    wraps_list = lines[0].rstrip().endswith(b"[")
    if suffix in LINE_SUFFIXES or (any(map(_OBJECT_LINE.fullmatch, lines[:5])) and not wraps_list):
        return "jsonl"
    return "json" if start.startswith(b"{") or suffix == ".json" else "csv"


@contextmanager
def open_records(
    file: FileName, *, format: RecordFormat | None = None, delimiter: str | None = None
) -> Iterator[RecordFile]:
    with open_input(file) as stream:
        yield RecordFile(stream, file, format, delimiter)


def read_records(
    file: FileName, *, format: RecordFormat | None = None, delimiter: str | None = None
) -> Iterator[RawRecord]:
    with open_records(file, format=format, delimiter=delimiter) as opened:
        yield from opened.records()
