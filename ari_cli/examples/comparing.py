"""When a value is the expected one. Null, empty and absent values count as the same."""

from collections.abc import Hashable, Iterator
from decimal import Context, Decimal
from itertools import zip_longest
from typing import Any

from ari_cli.schema.paths import Steps
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import to_number

LeafPlace = tuple[str | int, ...]  # keys and positions

_TRUE, _FALSE = ("true",), ("false",)  # to Python, True is 1
_UNENDING_DIGITS = 16, 17, 28  # of a float, and of a quotient in an expression
_WITHOUT_NOISE = Context(prec=14)
_LEAST_MOMENT = 10**8  # seconds; all digits of a Unix time count
_TRUTHS = {"true": _TRUE, "false": _FALSE}


def essence(value: Any, *, is_cell: bool = False) -> Hashable:
    """Equal for values that count as the same, and None for a blank one. To a cell, "1" is the same as 1."""
    kind = type(value)
    if kind is str:
        if is_cell and (number := to_number(value)) is not None:
            return number
        return (_TRUTHS.get(value.lower(), value) if is_cell else value) or None
    if kind is bool:
        return _TRUE if value else _FALSE
    if kind is dict or kind is list:
        members = value.items() if kind is dict else enumerate(value)
        inner = ((key, essence(member, is_cell=is_cell)) for key, member in members)
        return frozenset(member for member in inner if member[1] is not None) or None
    if kind is Decimal and _has_float_noise(value):
        return _WITHOUT_NOISE.plus(value)
    return None if value is ABSENT else value


def _has_float_noise(number: Decimal) -> bool:
    """A script that works in floats gives 0.9099999999999999 for 9.1 / 10."""
    return len(number.as_tuple().digits) in _UNENDING_DIGITS and number.copy_abs() < _LEAST_MOMENT


def is_blank(value: Any) -> bool:
    if type(value) is dict:
        return all(map(is_blank, value.values()))
    if type(value) is list:
        return all(map(is_blank, value))
    return value is None or value is ABSENT or value == ""


def differences(
    expected: Any, got: Any, *, is_cell: bool, at: Steps = ()
) -> Iterator[tuple[Steps, Any, Any]]:
    """Each place where the two differ, with what each has there."""
    kinds = {type(value) for value in (expected, got) if not is_blank(value)}
    if kinds == {dict}:
        expected, got = (value if type(value) is dict else {} for value in (expected, got))
        for key in expected | got:
            yield from differences(
                expected.get(key, ABSENT), got.get(key, ABSENT), is_cell=is_cell, at=(*at, key)
            )
    elif kinds == {list}:
        expected, got = (value if type(value) is list else [] for value in (expected, got))
        for position, items in enumerate(zip_longest(expected, got, fillvalue=ABSENT)):
            yield from differences(*items, is_cell=is_cell, at=(*at, position))
    elif essence(expected, is_cell=is_cell) != essence(got, is_cell=is_cell):
        yield at, expected, got


def leaves(value: Any, at: LeafPlace = ()) -> Iterator[tuple[LeafPlace, Any]]:
    """The plain values that are not blank, with their places."""
    if type(value) is dict or type(value) is list:
        for key, member in value.items() if type(value) is dict else enumerate(value):
            yield from leaves(member, (*at, key))
    elif not is_blank(value):
        yield at, value
