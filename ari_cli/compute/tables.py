"""Objects as tables, and the pieces of lists and texts. Numbers and booleans are keys by their JSON text."""

from collections.abc import Iterable
from decimal import Decimal
from enum import Enum
from typing import Any

from ari_cli.compute.arguments import as_integer, as_object, as_text, not_a
from ari_cli.values.scalars import Rejection, shown, to_integer, to_text


class Fallback(Enum):
    NONE_GIVEN = "none given"  # None itself is a fallback


def key_in(table: dict[str, Any], value: Any) -> str | None:
    """1.0 finds the key 1, unless it has a key of its own."""
    key = to_text(value)
    if key not in table and type(value) is Decimal and (whole := to_integer(value)) is not None:
        return str(whole)
    return key


def look_up(table: dict[str, Any], otherwise: Any, advice: str, value: Any) -> Any:
    key = value if type(value) is str else key_in(table, value)
    if key in table:
        return table[key]
    if otherwise is Fallback.NONE_GIVEN:
        raise Rejection(f"{shown(value)} has no counterpart; {advice}")
    return otherwise


def get(table: Any, key: Any, otherwise: Any = None) -> Any:
    return otherwise if table is None else look_up(as_object(table), otherwise, "", key)


def item(container: Any, key: Any) -> Any:
    """`x[key]`. A key that is computed is being looked up, so the table must have it."""
    if container is None or key is None:
        return None
    if type(container) is dict:
        advice = "add it to the table, or write get(table, key, otherwise)"
        return look_up(container, Fallback.NONE_GIVEN, advice, key)
    if type(container) not in (list, str):
        raise not_a("a list, text or object", container)
    position = as_integer(key)
    return container[position] if -len(container) <= position < len(container) else None


def member(container: Any, name: str) -> Any:
    """`x['name']`, which reads a field, and so is None where that is absent."""
    return None if container is None else as_object(container).get(name)


def sliced(container: Any, *bounds: Any) -> Any:
    start, stop, step = (None if bound is None else as_integer(bound) for bound in bounds)
    if step == 0:
        raise Rejection("the step of a slice cannot be 0")
    if container is None:
        return None
    if type(container) not in (list, str):
        raise not_a("a list or text", container, "for its digits, slice str(x)")
    return container[start:stop:step]


def object_of_members(*keys_and_values: Any) -> dict[str, Any] | None:
    return object_of(zip(keys_and_values[::2], keys_and_values[1::2], strict=True))


def object_of(pairs: Iterable[Any] | None) -> dict[str, Any] | None:
    if pairs is None:
        return None
    made: dict[str, Any] = {}
    for key, value in pairs:
        if made.setdefault(as_text(key), value) != value:
            raise Rejection(f"the key {shown(key)} has two values, and one would be lost")
    return made


def keys(table: Any) -> list[str] | None:
    return None if table is None else list(as_object(table))


def values(table: Any) -> list[Any] | None:
    return None if table is None else list(as_object(table).values())


def items(table: Any) -> list[list[Any]] | None:
    return None if table is None else [list(pair) for pair in as_object(table).items()]
