"""The default of an Avro field, which is written as it is stored, as a JSON value."""

from decimal import Decimal
from typing import Any

from ari_cli.records.stored.loading import ScalarLoader
from ari_cli.records.stored.types import (
    INTEGER_RANGES,
    NO_DEFAULT,
    PLACES_OF_SECONDS,
    ListOf,
    MapOf,
    Record,
    Scalar,
    StoredType,
    Union,
)


def default_value(stored: StoredType, written: Any) -> Any:
    """Older tools let through defaults that do not fit their type. Those count as none."""
    try:
        return _value(stored, written)
    except (ValueError, OverflowError):
        return NO_DEFAULT


def _value(stored: StoredType, written: Any) -> Any:
    match stored, written:
        case Union(branches), _:
            values = (default_value(branch, written) for branch in branches)
            value = next((value for value in values if value is not NO_DEFAULT), NO_DEFAULT)
        case ListOf(items), list():
            value = [_value(items, item) for item in written]
        case MapOf(inner), dict():
            value = {key: _value(inner, item) for key, item in written.items()}
        case Record(), dict():
            given = (member for member in stored.members if member.name in written)
            value = {member.name: _value(member.type, written[member.name]) for member in given}
        case Scalar(), _:
            value = _scalar(stored, written)
        case _:
            value = NO_DEFAULT
    if value is NO_DEFAULT:
        raise ValueError
    return value


def _scalar(scalar: Scalar, written: Any) -> Any:
    kind = scalar.kind
    if kind == "null":
        return None if written is None else NO_DEFAULT
    if kind == "boolean":
        return written if type(written) is bool else NO_DEFAULT
    if kind == "enum":
        return written if written in scalar.symbols else NO_DEFAULT
    if kind in ("float", "double") and type(written) in (int, float, Decimal):
        stored: Any = float(written)
    elif (kind in INTEGER_RANGES or kind in PLACES_OF_SECONDS or kind == "date") and type(written) is int:
        stored = written
    elif (kind in ("bytes", "decimal") or scalar.size) and type(written) is str:
        stored = written.encode("latin-1")  # one character a byte
    elif kind in ("string", "uuid", "json") and type(written) is str:
        stored = written.encode()
    else:
        return NO_DEFAULT
    loader = ScalarLoader()
    value = load(stored) if (load := loader.of(scalar)) else stored
    return NO_DEFAULT if loader.has_met_unreadable else value
