"""JSONL: one record a line."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.protocol import Batch, Contents, ReadOptions, RecordFormat, records_of
from ari_cli.records.raw import Chunk, RawRecord, decode_record


@dataclass(frozen=True)
class JsonLines(Batch):
    chunk: Chunk

    def records(self) -> Iterator[RawRecord]:
        return (decode_record(number, line) for number, line in self._numbered)

    def record_at(self, position: int) -> RawRecord:
        return decode_record(*self._numbered[position])

    def texts(self) -> list[bytes]:
        return list(filter(None, map(bytes.strip, self.chunk.content.split(b"\n"))))

    @cached_property
    def _numbered(self) -> list[tuple[int, bytes]]:
        lines = enumerate(map(bytes.strip, self.chunk.content.split(b"\n")), self.chunk.first_line)
        return [(number, line) for number, line in lines if line]


def _read(source: ByteSource, options: ReadOptions) -> Contents:
    batches = map(JsonLines, source.chunks())
    return Contents(records_of(batches), batches=batches)


JSONL = RecordFormat("jsonl", (".jsonl", ".ndjson"), _read)
