"""Avro's object container files."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

import fastavro
from fastavro.read import BLOCK_READERS

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.formats.avro_encoding import (
    HEADER,
    MAGIC,
    BareSchema,
    encoded,
    file_header,
)
from ari_cli.records.formats.avro_schemas import AvroSchema
from ari_cli.records.formats.avro_values import value_loader
from ari_cli.records.protocol import Batch, Contents, ReadOptions, records_of
from ari_cli.records.raw import BATCH_BYTES, RawRecord
from ari_cli.records.stored.absent_values import schema_of_absent_values, with_absent_values
from ari_cli.records.stored.loading import ScalarLoader, checked
from ari_cli.records.stored.types import Record, StoredType
from ari_cli.support.errors import AriError

_BATCH_RECORDS = 4096
_MOST_BLOCK_BYTES = 1 << 30


def read(source: ByteSource, options: ReadOptions) -> Contents:
    header, written = _header(source)
    schema = AvroSchema(written, source.name)
    name = schema.type.name if isinstance(schema.type, Record) else ""
    if options.fragment.casefold() not in ("", name.casefold(), name.rpartition(".")[2].casefold()):
        raise AriError(f"{source.name}: holds {name or 'unnamed'} records; leave out #{options.fragment}")
    batches = _batches(source, header, schema.type, options)
    return Contents(records_of(batches), schema=schema.json_schema(), batches=batches)


def _header(source: ByteSource) -> tuple[Any, Any]:
    """The header, and the schema in it."""
    try:
        if source.stream.read(len(MAGIC)) != MAGIC:
            raise ValueError("it has no header")
        header: Any = fastavro.schemaless_reader(source.stream, HEADER)
        return header, json.loads(header["meta"]["avro.schema"], strict=False)
    except Exception as error:  # a compression around the file has errors of its own
        raise AriError(
            f"{source.name}: cannot be read as Avro ({_cause(error)}); check that it is whole"
        ) from None


def _cause(error: Exception) -> str:
    return "it ends early" if isinstance(error, EOFError) else str(error)[:200] or type(error).__name__


def _damaged(name: str, number: int, error: Exception) -> AriError:
    return AriError(f"{name}, record {number}: cannot be read ({_cause(error)}); check that it is whole")


@dataclass(frozen=True)
class _Batch(Batch):
    name: str
    first_number: int
    content: bytes  # some blocks, under a header with the bare schema
    root: StoredType
    nulls: tuple[str, ...]
    schema: dict[str, Any] | None

    def records(self) -> Iterator[RawRecord]:
        return with_absent_values(self._as_stored(), self.schema)

    def _as_stored(self) -> Iterator[RawRecord]:
        scalars, number = ScalarLoader(self.nulls), self.first_number
        load = value_loader(self.root, scalars)
        try:
            for value in map(load, fastavro.reader(io.BytesIO(self.content))):
                yield checked(number, value) if scalars.has_met_unreadable else RawRecord(number, "", value)
                scalars.has_met_unreadable = False
                number += 1
        except Exception as error:  # each codec has errors of its own
            raise _damaged(self.name, number, error) from None


def _batches(source: ByteSource, header: Any, root: StoredType, options: ReadOptions) -> Iterator[_Batch]:
    codec = header["meta"].get("avro.codec", b"null")
    if (codec_name := codec.decode(errors="replace")) not in BLOCK_READERS:
        raise AriError(f"{source.name}: its codec {codec_name} is not known; write it with deflate or snappy")
    bare = json.dumps(BareSchema(root, text_as_bytes=True).written).encode()
    start, schema = file_header(bare, codec, header["sync"]), schema_of_absent_values(options)
    first_number, count, blocks = 1, 0, bytearray()
    try:
        for block_count, block in _blocks(source.stream, len(header["sync"])):
            count += block_count
            blocks += block
            if count >= _BATCH_RECORDS or len(blocks) >= BATCH_BYTES:
                yield _Batch(source.name, first_number, start + blocks, root, options.nulls, schema)
                first_number, count, blocks = first_number + count, 0, bytearray()
    except Exception as error:  # a compression around the file has errors of its own
        raise _damaged(source.name, first_number + count, error) from None
    yield _Batch(source.name, first_number, start + blocks, root, options.nulls, schema)


def _blocks(stream: BinaryIO, marker_size: int) -> Iterator[tuple[int, bytes]]:
    """How many records each has, and its bytes, still compressed."""
    while start := stream.read(1):
        while start[-1] & 0x80:  # the count goes on
            start += _exactly(stream, 1)
        count: Any = fastavro.schemaless_reader(io.BytesIO(start), "long")
        size: Any = fastavro.schemaless_reader(stream, "long")
        if count < 0 or size not in range(_MOST_BLOCK_BYTES):
            raise ValueError("a block has an impossible size")
        yield count, start + encoded("long", size) + _exactly(stream, size + marker_size)


def _exactly(stream: BinaryIO, size: int) -> bytes:
    if len(content := stream.read(size)) < size:
        raise EOFError
    return content
