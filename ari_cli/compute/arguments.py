"""What an operation was given, as the kind of value that it needs."""

from collections.abc import Collection
from decimal import Decimal
from typing import Any

from ari_cli.values.scalars import Rejection, shown, to_integer, to_text

Number = int | Decimal


def not_a(kind: str, value: Any, advice: str = "") -> Rejection:
    if value is None:
        return Rejection(f"a value is absent where {kind} is needed; give it a fallback with first(x, ...)")
    return Rejection(f"{shown(value)} is not {kind}" + (f"; {advice}" if advice else ""))


def as_text(value: Any) -> str:
    """Numbers and booleans count as their JSON text."""
    if type(value) is str:
        return value
    text = to_text(value)
    if text is None:
        raise not_a("text", value, "use join() or to_json()")
    return text


def as_number(value: Any) -> Number:
    if isinstance(value, int | Decimal) and type(value) is not bool:
        return value
    raise not_a("a number", value, "read it with number()" if type(value) in (str, bool) else "")


def as_integer(value: Any) -> int:
    whole = value if type(value) is int else to_integer(as_number(value))
    if whole is None:
        raise not_a("a whole number", value)
    return whole


def as_count(value: Any, most: int) -> int:
    count = as_integer(value)
    if not 0 <= count <= most:
        raise not_a(f"a count from 0 to {most:,}", value)
    return count


def as_list(value: Any) -> list[Any]:
    """An absent list has no items."""
    if type(value) is list:
        return value
    if value is None:
        return []
    raise not_a_list(value)


def not_a_list(value: Any) -> Rejection:
    return not_a("a list", value, "use items(), keys() or values()" if type(value) is dict else "")


def as_object(value: Any) -> dict[str, Any]:
    if type(value) is dict:
        return value
    raise not_a("an object", value)


def as_choice(value: Any, choices: Collection[str]) -> str:
    if type(value) is str and value in choices:
        return value
    raise Rejection(f"{shown(value)} is not one of {', '.join(choices)}")
