"""Avro's object container files."""

import hashlib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, BinaryIO

import fastavro

from ari_cli.outputs.avro_schema import avro_schema_of
from ari_cli.outputs.stored.deriving import derived_type, target_root
from ari_cli.outputs.stored.scalars import Store
from ari_cli.outputs.stored.storing import Storer
from ari_cli.outputs.writer import Output, RecordWriter, WriteBatch
from ari_cli.records.formats.avro_encoding import (
    BIG_DECIMAL,
    BareSchema,
    branch_key,
    encoded,
    file_header,
    has_keyed_branches,
)
from ari_cli.records.formats.avro_schemas import AVRO_KEY, AvroSchema
from ari_cli.records.stored.types import INTEGER_RANGES, NULL, Scalar, StoredType, Union
from ari_cli.values.scalars import MAX_DIGITS, Rejection, encoder, shown

_BLOCK_BYTES = 1 << 16


class AvroWriter(RecordWriter):
    def __init__(self, output: Output) -> None:
        super().__init__(output)
        written = _own_schema(output) or avro_schema_of(derived_type(output), output.schema_name)
        self._schema = AvroSchema(written, output.name)
        self._store = _AvroStorer(self._schema.type).store
        self._bare = fastavro.parse_schema(BareSchema(self._schema.type, text_as_bytes=False).written)

    def encode(self, record: Any) -> bytes:
        return encoded(self._bare, self._store(record))

    @contextmanager
    def open(self, stream: BinaryIO) -> Iterator[WriteBatch]:
        blocks = _Blocks(stream, encoder.encode(self._schema.whole))
        yield blocks.add
        blocks.flush()


def _own_schema(output: Output) -> Any:
    """The Avro schema that the target was translated from, if it was."""
    stated = (node.place.value for node in target_root(output).with_bases())
    return next((each[AVRO_KEY] for each in stated if isinstance(each, dict) and AVRO_KEY in each), None)


class _Blocks:
    def __init__(self, stream: BinaryIO, schema: bytes) -> None:
        self._stream = stream
        self._marker = hashlib.sha256(schema).digest()[:16]  # a random one would change the bytes
        self._pending = bytearray()
        self._count = 0
        stream.write(file_header(schema, b"deflate", self._marker))

    def add(self, records: list[bytes]) -> None:
        for record in records:
            self._pending += record
            self._count += 1
            if len(self._pending) >= _BLOCK_BYTES:
                self.flush()

    def flush(self) -> None:
        if self._count:
            deflated = zlib.compress(self._pending, wbits=-15)
            self._stream.write(encoded("long", self._count) + encoded("bytes", deflated) + self._marker)
        self._pending.clear()
        self._count = 0


class _AvroStorer(Storer):
    def scalar(self, scalar: Scalar) -> Store:
        store = super().scalar(scalar)
        if scalar.kind == "decimal":
            return lambda value: _unscaled(store(value), scalar.size)
        if scalar.kind == "big-decimal":
            return lambda value: _big_decimal(store(value))
        return store

    def union(self, union: Union) -> Store:
        if not has_keyed_branches(union):
            return super().union(union)
        ranked = sorted(enumerate(union.branches), key=lambda numbered: _rank(numbered[1]))
        branches = [(branch_key(position), self.of(branch)) for position, branch in ranked if branch != NULL]

        def store(value: Any) -> Any:
            for key, store_branch in branches:
                try:
                    return {key: store_branch(value)}
                except Rejection:
                    continue
            raise Rejection(f"{shown(value)} fits no type of its union exactly; correct it, or add a type")

        return store


def _rank(branch: StoredType) -> int:
    """A whole number goes to an integer before a double, and text to a string before bytes."""
    kind = branch.kind if isinstance(branch, Scalar) else ""
    if kind in INTEGER_RANGES:
        return 0
    return 2 if kind in ("bytes", "json") else 1


def _unscaled(number: Decimal, size: int = 0) -> bytes:
    sign, digits, _ = number.as_tuple()
    whole = int(Decimal((sign, digits, 0)))
    try:
        return whole.to_bytes(size or (~whole if whole < 0 else whole).bit_length() // 8 + 1, signed=True)
    except OverflowError:
        raise ValueError(f"it needs more than {size} bytes") from None


def _big_decimal(number: Decimal) -> bytes:
    if abs(scale := -int(number.as_tuple().exponent)) > MAX_DIGITS:
        raise ValueError("it has too many digits")
    return encoded(BIG_DECIMAL, {"unscaled": _unscaled(number), "scale": scale})
