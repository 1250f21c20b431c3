"""Arrow's columns as lists of exact JSON values. What can be done for a whole column is."""

from contextlib import suppress
from decimal import Decimal
from itertools import islice, repeat
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ari_cli.records.formats.parquet_types import stored_type
from ari_cli.records.stored.counts_of_time import DAYS, SECONDS_A_DAY
from ari_cli.records.stored.loading import Load, ScalarLoader, text_of
from ari_cli.records.stored.types import (
    INSTANTS,
    INTEGER_RANGES,
    PLACES_OF_SECONDS,
    TIMES,
    MapOf,
    Record,
    Scalar,
)
from ari_cli.values.scalars import to_text
from ari_cli.values.table import Column

_NANOS_A_MILLI = 10**6


class ColumnLoader:
    def __init__(self, scalars: ScalarLoader) -> None:
        self._scalars = scalars

    def values(self, column: pa.Array, coarse: pa.Array) -> list[Any]:
        """`coarse` is the same column, with any INT96 in it read as milliseconds."""
        stored = stored_type(column.type)
        if column.null_count == len(column):
            return [None] * len(column)
        column, coarse = _plain(column), _plain(coarse)
        if isinstance(stored, Scalar):
            return self._leaves(stored, column, coarse)
        if isinstance(stored, Record):
            values = self._objects(column, coarse)
        elif isinstance(stored, MapOf):
            values = self._maps(column, coarse)
        else:
            values = _grouped(self.values(column.flatten(), coarse.flatten()), column)
        for position in _listed(pc.indices_nonzero(column.is_null())):
            values[position] = None
        return values

    def members(self, column: pa.StructArray, coarse: pa.StructArray) -> dict[str, Column]:
        names = [field.name for field in column.type]
        return dict(zip(names, map(self.values, column.flatten(), coarse.flatten()), strict=True))

    def _leaves(self, scalar: Scalar, column: pa.Array, coarse: pa.Array) -> list[Any]:
        if scalar.kind in INTEGER_RANGES:
            return _listed(_counts(column) if scalar.unit else column)
        if scalar.kind in ("boolean", "string"):
            with suppress(UnicodeDecodeError):
                return _listed(column)
        if scalar.kind in ("string", "json", "bytes", "uuid"):
            column = coarse = column.cast(pa.large_binary())
        if not column.null_count:
            return self._converted(scalar, column, coarse)
        filled = iter(self._converted(scalar, column.drop_null(), coarse.drop_null()))
        return [next(filled) if is_filled else None for is_filled in _listed(column.is_valid())]

    def _objects(self, column: pa.StructArray, coarse: pa.StructArray) -> list[Any]:
        members = self.members(column, coarse)
        return list(map(dict, map(zip, repeat(list(members)), zip(*members.values(), strict=True))))

    def _maps(self, column: pa.MapArray, coarse: pa.MapArray) -> list[Any]:
        lists, coarse_lists = _entry_lists(column), _entry_lists(coarse)
        keys, values = map(self.values, lists.flatten().flatten(), coarse_lists.flatten().flatten())
        return [self._map(pairs) for pairs in _grouped(list(zip(keys, values, strict=True)), lists)]

    def _map(self, pairs: list[tuple[Any, Any]]) -> Any:
        found = {
            to_text(key) if type(key) in (str, int, bool, Decimal) else None: value for key, value in pairs
        }
        if None in found or len(found) < len(pairs):
            return self._scalars.unreadable(
                f"map({text_of(list(map(list, pairs)))})", "has a key twice, or one that is no text"
            )
        return found

    def _converted(self, scalar: Scalar, column: pa.Array, coarse: pa.Array) -> list[Any]:
        """The column has no nulls."""
        if column.type != coarse.type:
            return self._each(scalar, _int96_nanoseconds(column, coarse))
        if scalar.kind == "decimal":
            return list(map(Decimal if scalar.scale else int, _listed(column.cast(pa.string()))))
        if scalar.kind in ("float", "double"):
            return self._reals(column)
        if scalar.kind == "date" or scalar.kind in PLACES_OF_SECONDS:
            return self._times(scalar, column)
        return self._each(scalar, _listed(column))

    def _reals(self, column: pa.Array) -> list[Any]:
        if pa.types.is_float16(column.type):
            column = column.cast(pa.float32())
        texts = _listed(column.cast(pa.string()))  # the shortest, for 32 bits too
        if pc.all(pc.is_finite(column)).as_py():
            return list(map(Decimal, texts))
        return [Decimal(text) if text[-1].isdigit() else self._scalars.real(float(text)) for text in texts]

    def _times(self, scalar: Scalar, column: pa.Array) -> list[Any]:
        counts = _counts(column)
        a_day = SECONDS_A_DAY * 10 ** PLACES_OF_SECONDS[scalar.kind] if scalar.kind != "date" else 1
        extremes = pc.min_max(counts).as_py().values()
        if scalar.kind in TIMES or not all(extreme // a_day in DAYS for extreme in extremes):
            return self._each(scalar, _listed(counts))
        if scalar.kind == "date":
            return _listed(column.cast(pa.string()))
        texts = counts.view(pa.timestamp(column.type.unit)).cast(pa.string())
        texts = pc.binary_replace_slice(texts, 10, 11, "T")
        ending = "Z" if scalar.kind in INSTANTS else ""
        return _listed(pc.replace_substring_regex(texts, r"(\.(000)+|(000)*)$", ending, max_replacements=1))

    def _each(self, scalar: Scalar, stored: list[Any]) -> list[Any]:
        load: Load | None = self._scalars.of(scalar)
        return list(map(load, stored)) if load else stored


def _listed(column: pa.Array) -> list[Any]:
    values: list[Any] = column.to_pylist()
    return values


def _plain(column: pa.Array) -> pa.Array:
    if isinstance(column, pa.ExtensionArray):
        return _plain(column.storage)
    return column.dictionary_decode() if isinstance(column, pa.DictionaryArray) else column


def _counts(column: pa.Array) -> pa.Array:
    return column.view(pa.int32() if column.type.bit_width == 32 else pa.int64())


def _entry_lists(column: pa.MapArray) -> pa.ListArray:
    return pa.ListArray.from_arrays(column.offsets, column.values)


def _grouped(items: list[Any], lists: pa.Array) -> list[Any]:
    remaining = iter(items)
    return [list(islice(remaining, length or 0)) for length in pc.list_value_length(lists).to_pylist()]


def _int96_nanoseconds(nanos: pa.Array, millis: pa.Array) -> list[int]:
    """Arrow's nanoseconds wrap round outside 1677 to 2262, and its milliseconds lack the last digits."""
    starts = [count * _NANOS_A_MILLI for count in _listed(_counts(millis))]
    wrapped = _listed(_counts(nanos))
    return [start + (count - start) % 2**64 for start, count in zip(starts, wrapped, strict=True)]
