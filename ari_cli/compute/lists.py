"""Functions on lists. Those that reduce a list to one value pass over None."""

from decimal import Decimal
from functools import reduce
from typing import Any

from ari_cli.compute.arguments import Number, as_integer, as_list, as_text, not_a
from ari_cli.compute.numbers import add
from ari_cli.values.scalars import Rejection, json_text, shown


def _present(items: Any) -> list[Any]:
    return [item for item in as_list(items) if item is not None]


def _comparable(items: Any) -> list[Any]:
    present = _present(items)
    kinds = set(map(type, present))
    if not (kinds <= {int, Decimal} or kinds == {str}):
        raise Rejection(f"{shown(items)} has no order, which only numbers or texts have")
    return present


def _candidates(values: tuple[Any, ...]) -> list[Any]:
    """Several values, or the items of one list."""
    return as_list(values[0]) if len(values) == 1 else list(values)


def length(value: Any) -> int:
    if type(value) in (str, list, dict):
        return len(value)
    if value is None:
        return 0
    raise not_a("text, a list or an object", value, "for its digits, write len(str(x))")


def total(items: Any) -> Number:
    start: Number = 0
    return reduce(add, _present(items), start)


def least(*values: Any) -> Any:
    return min(_comparable(_candidates(values)), default=None)


def greatest(*values: Any) -> Any:
    return max(_comparable(_candidates(values)), default=None)


def first(*values: Any) -> Any:
    for value in _candidates(values):
        if value is not None:
            return value
    return None


def any_true(items: Any) -> bool:
    return any(as_list(items))


def all_true(items: Any) -> bool:
    return all(as_list(items))


def in_order(items: Any, *, reverse: Any = False) -> list[Any] | None:
    return None if items is None else sorted(_comparable(items), reverse=bool(reverse))


def unique(items: Any) -> list[Any] | None:
    if items is None:
        return None
    firsts: dict[str, Any] = {}
    for item in as_list(items):
        firsts.setdefault(_identity(item), item)
    return list(firsts.values())


def _identity(value: Any) -> str:
    """The same for equal values. As text, since numbers can be chosen so that their hashes collide."""
    if type(value) is Decimal and "." in (text := as_text(value)) and "E" not in text:
        return text.rstrip("0").removesuffix(".")
    if type(value) is list:
        return "[" + ",".join(map(_identity, value)) + "]"
    if type(value) is dict:
        return "{" + ",".join(json_text(key) + _identity(value[key]) for key in sorted(value)) + "}"
    return json_text(value)


def flatten(items: Any) -> list[Any] | None:
    """By one level."""
    if items is None:
        return None
    return [inner for item in as_list(items) for inner in (item if type(item) is list else [item])]


def compact(value: Any) -> Any:
    if type(value) is dict:
        return {key: member for key, member in value.items() if member is not None}
    return None if value is None else _present(value)


def numbered(items: Any, start: Any = 0) -> list[list[Any]] | None:
    pairs = enumerate(as_list(items), as_integer(start))
    return None if items is None else [list(pair) for pair in pairs]


def zipped(*lists: Any) -> list[list[Any]] | None:
    if all(items is None for items in lists):
        return None
    try:
        return [list(items) for items in zip(*map(as_list, lists), strict=True)]
    except ValueError:
        raise Rejection("the lists differ in length, so items would be lost") from None
