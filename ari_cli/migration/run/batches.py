"""The values of a batch of records. Ordinary ones are read many at a sweep, and the others one by one."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from ari_cli.migration.run.reading import RecordReader
from ari_cli.migration.run.rejects import KIND
from ari_cli.records.protocol import Batch
from ari_cli.records.raw import decode_record
from ari_cli.values.absence import ABSENT
from ari_cli.values.repeated_keys import decode_all
from ari_cli.values.table import Column, Table, types_in

_MOST_KEYS = 200  # past that, the columns would be mostly gaps
_SWEEP_BYTES = 1 << 14  # what is decoded from this much stays in the processor's cache


def batch_values(batch: Batch, reader: RecordReader) -> Iterable[Any]:
    """One for each record. A Rejection stands for one that cannot be read."""
    if reader.rows:
        cells = _cells(batch, reader.rows.header)
        records = list(reader.rows.records(cells))
        for position in cells.amiss:
            records[position] = reader.taken(batch.record_at(position)).value
        return records
    if texts := batch.texts():
        return chain.from_iterable(_decoded(sweep, reader) for sweep in _sweeps(texts))
    return [reader.taken(raw).value for raw in batch.listed]


def batch_table(batch: Batch, reader: RecordReader) -> Table | None:
    """The same values by key. None if they do not lend themselves to that."""
    if reader.rows:
        return reader.rows.by_key(_cells(batch, reader.rows.header)) if reader.rows.is_flat else None
    if columns := batch.by_key():
        return Table(columns, max(map(len, columns.values())))
    return _table_of(list(batch_values(batch, reader)))


def _cells(batch: Batch, header: list[str]) -> Table:
    """A row is amiss if it is unreadable, or has a cell under no name."""
    if columns := batch.columns:
        return Table(dict(zip(header, columns, strict=True)), len(columns[0]))
    rows = [raw.value for raw in batch.listed]
    amiss = {at for at, raw in enumerate(batch.listed) if raw.problem or len(raw.value) != len(header)}
    for position in amiss:
        rows[position] = dict.fromkeys(header, "")
    return Table({column: [row[column] for row in rows] for column in header}, len(rows), amiss)


def _table_of(records: list[Any]) -> Table | None:
    amiss = set()
    if types_in(records) != {dict}:
        amiss = {at for at, record in enumerate(records) if type(record) is not dict}
        records = [record if type(record) is dict else {} for record in records]
    keys = dict.fromkeys(records[0] if records else ())
    if not all(map(frozenset(keys).issuperset, records)):
        keys = dict.fromkeys(chain.from_iterable(records))
    if len(keys) > _MOST_KEYS:
        return None
    columns: dict[str, Column] = {key: [record.get(key, ABSENT) for record in records] for key in keys}
    return Table(columns, len(records), amiss)


def _sweeps(texts: list[bytes]) -> Iterator[list[bytes]]:
    size = 1 + len(texts) * _SWEEP_BYTES // sum(map(len, texts))
    return (texts[start : start + size] for start in range(0, len(texts), size))


def _decoded(texts: list[bytes], reader: RecordReader) -> list[Any]:
    """They are read one by one only if some are broken, repeat a key, or come from a rejects file."""
    if KIND.encode() not in b"".join(texts):
        with suppress(ValueError, RecursionError, ArithmeticError):
            return decode_all(texts)
    return [reader.taken(decode_record(0, text)).value for text in texts]
