"""Avro's object container files."""

import io
import json
from collections.abc import Iterator
from functools import partial
from typing import Any, BinaryIO

import fastavro
from fastavro.read import BLOCK_READERS

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.formats.avro_encoding import (
    BIG_DECIMAL,
    HEADER,
    MAGIC,
    BareSchema,
    branch_key,
    has_keyed_branches,
)
from ari_cli.records.formats.avro_schemas import AvroSchema
from ari_cli.records.protocol import Contents, ReadOptions
from ari_cli.records.raw import RawRecord
from ari_cli.records.stored.absent_values import schema_of_absent_values, with_absent_values
from ari_cli.records.stored.loading import Load, ScalarLoader, checked, decimal_of
from ari_cli.records.stored.types import ListOf, MapOf, Record, Scalar, StoredType, Union, without_null
from ari_cli.support.errors import AriError


def read(source: ByteSource, options: ReadOptions) -> Contents:
    header, written = _header(source)
    schema = AvroSchema(written, source.name)
    name = schema.type.name if isinstance(schema.type, Record) else ""
    if options.fragment.casefold() not in ("", name.casefold(), name.rpartition(".")[2].casefold()):
        raise AriError(f"{source.name}: holds {name or 'unnamed'} records; leave out #{options.fragment}")
    records = _records(source, header, schema.type, ScalarLoader(options.nulls))
    return Contents(
        with_absent_values(records, schema_of_absent_values(options)), schema=schema.json_schema()
    )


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


def _records(source: ByteSource, header: Any, root: StoredType, scalars: ScalarLoader) -> Iterator[RawRecord]:
    codec = header["meta"].get("avro.codec", b"null").decode(errors="replace")
    if codec not in BLOCK_READERS:
        raise AriError(f"{source.name}: its codec {codec} is not known; write it with deflate or snappy")
    load, number = _Loaders(scalars).of(root) or _same, 0
    try:
        for number, stored in enumerate(fastavro.reader(_with_bare_schema(source.stream, header, root)), 1):
            value = load(stored)
            yield checked(number, value) if scalars.has_met_unreadable else RawRecord(number, "", value)
            scalars.has_met_unreadable = False
    except Exception as error:  # each codec has errors of its own
        raise AriError(
            f"{source.name}, after record {number}: cannot be read ({_cause(error)}); check that it is whole"
        ) from None


def _with_bare_schema(blocks: BinaryIO, header: Any, root: StoredType) -> Any:
    """The file again, under another header."""
    meta = {
        "avro.schema": json.dumps(BareSchema(root, text_as_bytes=True).written).encode(),
        "avro.codec": header["meta"].get("avro.codec", b"null"),
    }
    start = io.BytesIO()
    start.write(MAGIC)
    fastavro.schemaless_writer(start, HEADER, {"meta": meta, "sync": header["sync"]})
    start.seek(0)
    return _Joined(start, blocks)


class _Joined:
    """No read of a decoder spans the end of a header."""

    def __init__(self, header: BinaryIO, blocks: BinaryIO) -> None:
        self._header, self._blocks = header, blocks

    def read(self, size: int) -> bytes:
        return self._header.read(size) or self._blocks.read(size)


def _same(value: Any) -> Any:
    return value


class _Loaders:
    """Each gives the JSON value of what a bare schema decodes, or is None where the two are the same."""

    def __init__(self, scalars: ScalarLoader) -> None:
        self._scalars = scalars
        self._of_records: dict[Record, Load] = {}

    def of(self, stored: StoredType) -> Load | None:
        match stored:
            case Record():
                return self._of_records.get(stored) or self._record(stored)
            case ListOf(items):
                load_item = self.of(items) or _same
                return lambda values: list(map(load_item, values))
            case MapOf(inner):
                load_value = self.of(inner) or _same
                return lambda values: {key: load_value(value) for key, value in values.items()}
            case Union() if has_keyed_branches(stored):
                return self._union(stored)
            case Union() if load := self.of(without_null(stored)):
                return lambda value: None if value is None else load(value)
            case Scalar(kind="enum"):
                return partial(self._symbol, stored.symbols)
            case Scalar(kind="big-decimal"):
                return _big_decimal
            case Scalar():
                return self._scalars.of(stored)
        return None

    def _record(self, record: Record) -> Load:
        members: list[tuple[str, Load]] = []

        def load(value: dict[str, Any]) -> Any:
            for name, load_member in members:
                value[name] = load_member(value[name])
            return value

        self._of_records[record] = load
        members += [(member.name, found) for member in record.members if (found := self.of(member.type))]
        return load

    def _union(self, union: Union) -> Load:
        branches = {branch_key(at): self.of(branch) or _same for at, branch in enumerate(union.branches)}

        def load(keyed: dict[str, Any] | None) -> Any:
            if keyed is None:
                return None
            key, value = keyed.popitem()
            return branches[key](value)

        return load

    def _symbol(self, symbols: tuple[str, ...], position: int) -> Any:
        if 0 <= position < len(symbols):
            return symbols[position]
        return self._scalars.unreadable(f"symbol({position})", "is not in its enum")


def _big_decimal(content: bytes) -> Any:
    parts: Any = fastavro.schemaless_reader(io.BytesIO(content), BIG_DECIMAL)
    return decimal_of(parts["unscaled"], parts["scale"])
