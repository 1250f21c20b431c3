"""Parquet files, written a row group at a time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from ari_cli.outputs.stored.deriving import derived_type
from ari_cli.outputs.stored.storing import Storer
from ari_cli.outputs.writer import Output, RecordWriter, WriteBatch
from ari_cli.records.formats.parquet_types import DESCRIPTION_KEY, TIME_UNITS
from ari_cli.records.stored.types import (
    INSTANTS,
    PLACES_OF_SECONDS,
    TIMES,
    ListOf,
    MapOf,
    Record,
    Scalar,
    StoredType,
    is_nullable,
    without_null,
)

_GROUP_ROWS, _GROUP_BYTES = 1 << 17, 32 << 20
_UNITS = {word: unit for unit, word in TIME_UNITS.items()}
_ALIASES = {"boolean": "bool", "bytes": "binary", "date": "date32"}


class ParquetWriter(RecordWriter):
    def __init__(self, output: Output) -> None:
        super().__init__(output)
        record = derived_type(output)
        self._store = Storer(record).store
        self._schema = pa.schema(_arrow_type(record, pa.json_()))
        self._plain_type = _arrow_type(record, pa.string())  # Arrow builds no nested extension types

    def encode(self, record: Any) -> Any:
        return self._store(record)

    def pack(self, encoded: list[Any]) -> pa.Table:
        return pa.Table.from_struct_array(pa.array(encoded, self._plain_type)).cast(self._schema)

    @contextmanager
    def open(self, stream: BinaryIO) -> Iterator[WriteBatch]:
        groups = _RowGroups(pq.ParquetWriter(stream, self._schema, compression="snappy"))
        try:
            yield groups.add
        except BaseException:
            with suppress(OSError):  # or it would close itself later, on a closed stream
                groups.file.close()
            raise
        groups.finish()


class _RowGroups:
    def __init__(self, file: pq.ParquetWriter) -> None:
        self.file = file
        self._pending: list[pa.Table] = []
        self._rows = self._bytes = 0

    def add(self, table: pa.Table) -> None:
        self._pending.append(table)
        self._rows += table.num_rows
        self._bytes += table.get_total_buffer_size()
        while self._rows >= _GROUP_ROWS or self._bytes >= _GROUP_BYTES:
            self._write_group()

    def finish(self) -> None:
        if self._rows:
            self._write_group()
        self.file.close()

    def _write_group(self) -> None:
        """In one piece, so that the bytes do not depend on where the batches ended."""
        table = pa.concat_tables(self._pending)
        self.file.write_table(table.slice(0, _GROUP_ROWS).combine_chunks())
        rest = table.slice(min(_GROUP_ROWS, self._rows))
        self._pending, self._rows, self._bytes = [rest], rest.num_rows, 0


def _arrow_type(stored: StoredType, json: pa.DataType) -> pa.DataType:
    match without_null(stored):
        case Record(members=members):
            return pa.struct([_field(each.name, each.type, json, each.description) for each in members])
        case ListOf(items):
            return pa.list_(_field("element", items, json))
        case MapOf(values):
            return pa.map_(pa.string(), _field("value", values, json))
        case Scalar() as scalar if scalar.kind != "json":
            return _scalar_type(scalar)
    return json


def _field(name: str, stored: StoredType, json: pa.DataType, description: str = "") -> pa.Field:
    notes = {DESCRIPTION_KEY: description} if description else None
    return pa.field(name, _arrow_type(stored, json), is_nullable(stored), notes)


def _scalar_type(scalar: Scalar) -> pa.DataType:
    if scalar.kind == "decimal":
        return (pa.decimal128 if scalar.precision <= 38 else pa.decimal256)(scalar.precision, scalar.scale)
    if scalar.kind not in PLACES_OF_SECONDS:
        return pa.type_for_alias(_ALIASES.get(scalar.kind, scalar.kind))
    unit = _UNITS[scalar.kind.rpartition("-")[2]]
    if scalar.kind in TIMES:
        return pa.time32(unit) if unit == "ms" else pa.time64(unit)
    return pa.timestamp(unit, "UTC" if scalar.kind in INSTANTS else None)
