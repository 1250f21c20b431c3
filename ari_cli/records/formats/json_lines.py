"""JSONL: one record a line."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, BinaryIO

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.protocol import Contents, ReadOptions, RecordFormat, WriteBatch
from ari_cli.records.raw import decode_chunk


def _read(source: ByteSource, options: ReadOptions) -> Contents:
    return Contents(chain.from_iterable(map(decode_chunk, source.chunks())))


@contextmanager
def lines_writer(stream: BinaryIO, schema: dict[str, Any]) -> Iterator[WriteBatch]:
    def write(lines: bytes) -> None:
        stream.write(lines)
        stream.flush()  # the next command of a pipe is waiting

    yield write


JSONL = RecordFormat("jsonl", (".jsonl", ".ndjson"), _read, lines_writer)
