"""Parquet files, read a batch of rows at a time."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, repeat
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.formats.parquet_columns import ColumnLoader
from ari_cli.records.formats.parquet_types import record_type
from ari_cli.records.protocol import Batch, Contents, ReadOptions, records_of
from ari_cli.records.random_access import seekable
from ari_cli.records.raw import RawRecord
from ari_cli.records.stored.absent_values import (
    columns_with_absent_values,
    schema_of_absent_values,
    with_absent_values,
)
from ari_cli.records.stored.describing import json_schema_of
from ari_cli.records.stored.loading import ScalarLoader, checked
from ari_cli.support.errors import AriError
from ari_cli.values.table import Column

_BATCH_ROWS, _BATCH_BYTES = 4096, 1 << 20
_BUFFER_BYTES = 1 << 16  # for each column; without a buffer, a whole row group is held
_SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"
_FAULTS = (pa.ArrowException, OSError, ValueError)


def read(source: ByteSource, options: ReadOptions) -> Contents:
    if options.fragment:
        raise AriError(f"{source.name}: holds one table; leave out #{options.fragment}")
    stream = seekable(source)
    try:
        file = _opened(stream, "ns")
        schema = json_schema_of(record_type(list(file.schema_arrow), _spark_comments(file)))
    except _FAULTS as error:
        raise AriError(
            f"{source.name}: cannot be read as Parquet ({_cause(error)}); check that it is whole"
        ) from None
    batches = _batches(source, stream, file, options)
    return Contents(records_of(batches), schema=schema, batches=batches)


@dataclass(frozen=True)
class _Batch(Batch):
    first_row: int
    rows: pa.StructArray
    coarse: pa.StructArray | None  # the same, if they hold an INT96, with that in milliseconds
    nulls: tuple[str, ...]
    schema: dict[str, Any] | None

    def records(self) -> Iterator[RawRecord]:
        scalars, numbers = ScalarLoader(self.nulls), count(self.first_row)
        values = ColumnLoader(scalars).values(self.rows, self._coarse_rows)
        if scalars.has_met_unreadable:
            return with_absent_values(map(checked, numbers, values), self.schema)
        return with_absent_values(map(RawRecord, numbers, repeat(""), values), self.schema)

    def by_key(self) -> dict[str, Column] | None:
        scalars = ScalarLoader(self.nulls)
        columns = ColumnLoader(scalars).members(self.rows, self._coarse_rows)
        return None if scalars.has_met_unreadable else columns_with_absent_values(columns, self.schema)

    @property
    def _coarse_rows(self) -> pa.StructArray:
        return self.rows if self.coarse is None else self.coarse


def _opened(stream: Any, int96_unit: str) -> pq.ParquetFile:
    return pq.ParquetFile(
        stream,
        buffer_size=_BUFFER_BYTES,
        pre_buffer=False,
        coerce_int96_timestamp_unit=int96_unit,
        page_checksum_verification=True,
        arrow_extensions_enabled=True,
    )


def _cause(error: Exception) -> str:
    return str(error).partition("\n")[0][:200].rstrip(". ")


def _spark_comments(file: pq.ParquetFile) -> dict[str, str]:
    try:
        fields = json.loads((file.metadata.metadata or {})[_SPARK_SCHEMA])["fields"]
        return {field["name"]: str(field["metadata"].get("comment") or "") for field in fields}
    except (KeyError, ValueError, TypeError, AttributeError):
        return {}


def _batches(source: ByteSource, stream: Any, file: pq.ParquetFile, options: ReadOptions) -> Iterator[_Batch]:
    first_row, schema = 1, schema_of_absent_values(options)
    try:
        has_int96 = any(column.physical_type == "INT96" for column in file.schema)
        coarse = _struct_arrays(_opened(stream, "ms")) if has_int96 else repeat(None)
        for rows in _struct_arrays(file):
            yield _Batch(first_row, rows, next(coarse), options.nulls, schema)
            first_row += len(rows)
    except _FAULTS as error:
        raise AriError(
            f"{source.name}, from row {first_row}: cannot be read ({_cause(error)}); check that it is whole"
        ) from None


def _struct_arrays(file: pq.ParquetFile) -> Iterator[pa.StructArray]:
    for number in range(file.num_row_groups):
        group = file.metadata.row_group(number)
        rows = min(_BATCH_ROWS, 1 + _BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1))
        for batch in file.iter_batches(rows, row_groups=[number], use_threads=False):
            yield batch.to_struct_array()
