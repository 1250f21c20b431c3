"""From JSON values to stored scalars. Each function raises ValueError for what would not come back equal."""

import base64
import struct
import uuid
from collections.abc import Callable
from decimal import Context, Decimal, DecimalException, Inexact, InvalidOperation
from functools import partial
from typing import Any

from ari_cli.records.stored.counts_of_time import date_count, time_count, timestamp_count
from ari_cli.records.stored.loading import shortest_float
from ari_cli.records.stored.types import INSTANTS, INTEGER_RANGES, PLACES_OF_SECONDS, TIMES, Scalar
from ari_cli.values.scalars import json_text, json_type, to_integer

Store = Callable[[Any], Any]


def scalar_storer(scalar: Scalar) -> Store:
    """Counts of time are integers, and a decimal is a Decimal of the right scale."""
    kind = scalar.kind
    if kind in INTEGER_RANGES:
        return partial(_integer, INTEGER_RANGES[kind])
    if kind in TIMES:
        return lambda value: time_count(_text(value), TIMES[kind])
    if kind in PLACES_OF_SECONDS:
        return partial(_timestamp, PLACES_OF_SECONDS[kind], kind in INSTANTS)
    if kind == "decimal":
        context = Context(prec=scalar.precision, traps=[Inexact, InvalidOperation])
        return partial(_decimal, context, Decimal(f"1e{-scalar.scale}"))
    if kind == "enum":
        return partial(_position, {symbol: position for position, symbol in enumerate(scalar.symbols)})
    if kind == "bytes":
        return partial(_bytes, scalar.size)
    if kind == "uuid" and scalar.size:
        return lambda value: uuid.UUID(_text(value)).bytes
    return _STORERS[kind]


def _of_type(types: tuple[type, ...], value: Any) -> Any:
    if type(value) not in types:
        raise ValueError(f"it is of the type {json_type(value)}")
    return value


_text = partial(_of_type, (str,))
_number = partial(_of_type, (int, Decimal))


def _integer(allowed: range, value: Any) -> int:
    whole = value if type(value) is int else to_integer(_number(value))
    if whole is None or whole not in allowed:
        raise ValueError(f"it is no integer from {allowed[0]} to {allowed[-1]}")
    return whole


def as_double(value: Any) -> float:
    """A double stands for its shortest spelling, as it does in a reader."""
    number = value if type(value) is Decimal else Decimal(_number(value))
    nearest = float(number)
    if Decimal(repr(nearest)) != number:
        raise ValueError(f"it would become {nearest!r}")
    return nearest


def _float(value: Any) -> float:
    try:
        (nearest,) = struct.unpack("<f", struct.pack("<f", as_double(value)))
    except OverflowError:
        raise ValueError("it is too large") from None
    if Decimal(repr(shortest_float(nearest))) != value:
        raise ValueError(f"it would become {shortest_float(nearest)!r}")
    return float(nearest)


def _decimal(context: Context, step: Decimal, value: Any) -> Decimal:
    try:
        return context.quantize(_number(value), step)
    except DecimalException:
        raise ValueError("it has too many digits") from None


def _timestamp(places: int, is_instant: bool, value: Any) -> int:
    count = timestamp_count(_text(value), places, is_instant=is_instant)
    if count not in INTEGER_RANGES["int64"]:
        raise ValueError("it is outside the years 1677 to 2262")
    return count


def _position(positions: dict[str, int], value: Any) -> int:
    if _text(value) not in positions:
        raise ValueError("it is none of the symbols")
    return positions[value]


def _bytes(size: int, value: Any) -> bytes:
    content = base64.b64decode(_text(value))
    if base64.b64encode(content).decode() != value:
        raise ValueError("it is not base64")
    if size and len(content) != size:
        raise ValueError(f"it does not have {size} bytes")
    return content


_STORERS: dict[str, Store] = {
    "null": partial(_of_type, (type(None),)),
    "boolean": partial(_of_type, (bool,)),
    "string": _text,
    "uuid": _text,
    "json": json_text,
    "float": _float,
    "double": as_double,
    "big-decimal": lambda value: Decimal(_number(value)),
    "date": lambda value: date_count(_text(value)),
}
