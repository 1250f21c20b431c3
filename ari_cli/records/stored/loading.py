"""From stored scalars to exact JSON values. One that has no such value costs its record."""

import base64
import math
import struct
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any

import msgspec

from ari_cli.records.raw import RawRecord, decode_record
from ari_cli.records.stored.counts_of_time import date_text, time_text, timestamp_text
from ari_cli.records.stored.types import INSTANTS, PLACES_OF_SECONDS, TIMES, Scalar
from ari_cli.values.scalars import json_text

Load = Callable[[Any], Any]


@dataclass(frozen=True)
class _Unreadable:
    spelling: str  # never valid JSON, so that it stays rejected until someone corrects it
    reason: str


class ScalarLoader:
    def __init__(self, nulls: Sequence[str] = ()) -> None:
        self._nulls = {null.casefold() for null in nulls}
        self.has_met_unreadable = False  # then records go through `checked`; the caller resets it

    def of(self, scalar: Scalar) -> Load | None:
        """None where the stored value is already right. Text and decimals come as bytes."""
        match scalar.kind:
            case "string":
                return self.text
            case "json":
                return self._json
            case "bytes":
                return lambda content: base64.b64encode(content).decode()
            case "uuid":
                return (lambda content: str(uuid.UUID(bytes=content))) if scalar.size else self.text
            case "float":
                return lambda number: self.real(shortest_float(number))
            case "double":
                return self.real
            case "decimal":
                return partial(decimal_of, scale=scalar.scale)
            case "date":
                return partial(self._count, date_text, scalar.kind)
        if places := PLACES_OF_SECONDS.get(scalar.kind):
            spell = partial(timestamp_text, places=places, is_instant=scalar.kind in INSTANTS)
            if scalar.kind in TIMES:
                spell = partial(time_text, places=places)
            return partial(self._count, spell, scalar.kind)
        return None

    def unreadable(self, spelling: str, reason: str) -> Any:
        self.has_met_unreadable = True
        return _Unreadable(spelling, reason)

    def text(self, content: bytes) -> Any:
        try:
            return content.decode()
        except UnicodeDecodeError:
            return self.unreadable(repr(content), "is not UTF-8 text")

    def real(self, number: float) -> Any:
        """A binary fraction stands for its shortest spelling."""
        if math.isfinite(number):
            return Decimal(repr(number))
        spelling = str(Decimal(number))
        if spelling.casefold() in self._nulls:
            return None
        return self.unreadable(spelling, f"is no JSON number; --null={spelling} reads it as null")

    def _json(self, content: bytes) -> Any:
        raw = decode_record(0, content)
        return (
            self.unreadable(repr(content), f"is declared as JSON: {raw.problem}")
            if raw.problem
            else raw.value
        )

    def _count(self, spell: Callable[[int], str], kind: str, count: int) -> Any:
        try:
            return spell(count)
        except ValueError as error:
            return self.unreadable(f"{kind}({count})", str(error))


def shortest_float(number: float) -> float:
    """The double with the fewest digits that gives the same 32 bits: 1.1, not 1.100000023841858."""
    bits = struct.pack("<f", number)
    for digits in range(6, 10):
        with suppress(OverflowError):
            if struct.pack("<f", short := float(f"{number:.{digits}g}")) == bits:
                return short
    return number


def decimal_of(unscaled: bytes, scale: int) -> int | Decimal:
    whole = int.from_bytes(unscaled, signed=True)
    return Decimal(f"{whole}e{-scale}") if scale else whole


def checked(number: int, record: Any) -> RawRecord:
    """The record, or its problem and all that it holds, as text that can be corrected."""
    for keys, unreadable in _unreadable_in(record, ()):
        place = ".".join(map(str, keys))
        return RawRecord(
            number, text_of(record), None, f"{place}: {unreadable.spelling[:60]} {unreadable.reason}"
        )
    return RawRecord(number, "", record)


def _unreadable_in(value: Any, keys: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], _Unreadable]]:
    if isinstance(value, _Unreadable):
        yield keys, value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _unreadable_in(inner, (*keys, key))


def text_of(record: Any) -> str:
    """As JSON, but for what is unreadable in it."""

    def spelled(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: spelled(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [spelled(inner) for inner in value]
        return msgspec.Raw(value.spelling) if isinstance(value, _Unreadable) else value

    return json_text(spelled(record))
