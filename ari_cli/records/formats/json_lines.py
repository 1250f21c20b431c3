"""JSONL: one record a line."""

from itertools import chain

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.protocol import Contents, ReadOptions, RecordFormat
from ari_cli.records.raw import decode_chunk


def _read(source: ByteSource, options: ReadOptions) -> Contents:
    return Contents(chain.from_iterable(map(decode_chunk, source.chunks())))


JSONL = RecordFormat("jsonl", (".jsonl", ".ndjson"), _read)
