"""The values of a batch of records. Ordinary ones are read many at a sweep, and the others one by one."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from ari_cli.migration.run.reading import RecordReader, Taken
from ari_cli.migration.run.rejects import KIND
from ari_cli.records.formats.csv_tables import CsvBatch
from ari_cli.records.formats.json_lines import JsonLines
from ari_cli.records.formats.json_stream import JsonElements
from ari_cli.records.protocol import Batch
from ari_cli.records.raw import decode_record
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, decode_exactly, encoder

_MOST_KEYS = 200  # past that, the columns would be mostly gaps
_SWEEP_BYTES = 1 << 14  # what is decoded from this much stays in the processor's cache


class BatchValues(NamedTuple):
    values: Iterable[Any]  # a Rejection stands for a record that cannot be read
    taken_at: Callable[[int], Taken]  # by position, for a record that is rejected


def batch_values(batch: Batch, reader: RecordReader) -> BatchValues:
    if (values := _swept(batch, reader)) is not None:
        if isinstance(batch, JsonLines):
            return BatchValues(values, lambda position: reader.taken(batch.record_at(position)))
        raws = cache(lambda: list(batch.records()))
        return BatchValues(values, lambda position: reader.taken(raws()[position]))
    taken = list(map(reader.taken, batch.records()))
    return BatchValues([each.value for each in taken], taken.__getitem__)


def batch_columns(batch: Batch, reader: RecordReader) -> dict[str, Sequence[Any]] | None:
    """The values by key, if all records are ordinary objects. May raise Rejection."""
    if isinstance(batch, CsvBatch) and reader.rows:
        return reader.rows.by_key(batch.columns) if batch.columns else None
    records = list(_swept(batch, reader) or ())
    if set(map(type, records)) != {dict}:
        return None
    keys = dict.fromkeys(records[0])
    if not all(map(frozenset(keys).issuperset, records)):
        keys = dict.fromkeys(chain.from_iterable(records))
    if len(keys) > _MOST_KEYS:
        return None
    return {key: [record.get(key, ABSENT) for record in records] for key in keys}


def _swept(batch: Batch, reader: RecordReader) -> Iterable[Any] | None:
    if isinstance(batch, CsvBatch) and reader.rows and (columns := batch.columns):
        with suppress(Rejection):
            return reader.rows.records(columns)
    if isinstance(batch, JsonLines | JsonElements) and (texts := batch.texts()):
        step = 1 + len(texts) * _SWEEP_BYTES // len(batch.chunk.content)
        sweeps = (texts[start : start + step] for start in range(0, len(texts), step))
        return chain.from_iterable(_sweep(sweep, reader) for sweep in sweeps)
    return None


def _sweep(texts: list[bytes], reader: RecordReader) -> list[Any]:
    """They are read one by one only if some are broken, repeat a key, or come from a rejects file."""
    content = b"".join(texts)
    with suppress(ValueError, RecursionError, ArithmeticError):
        values = list(map(decode_exactly, texts))
        if encoder.encode(values).count(b":") == content.count(b":") and KIND.encode() not in content:
            return values
    return [reader.taken(decode_record(0, text)).value for text in texts]
