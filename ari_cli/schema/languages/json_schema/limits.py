"""Bounds on numbers, lengths and lists, and what is left of them in an intersection or a union."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from ari_cli.schema.fields import Number, as_number

_LARGEST_COUNT = 10**100  # 1e999999999 would take all memory as an int
_MOST_PLACES = 1000  # of a step that is combined with another, for the same reason


class Bound(NamedTuple):
    value: Decimal
    is_excluded: bool


def _lower_order(bound: Bound) -> tuple[Decimal, bool]:
    """`above 5` is higher than `from 5`."""
    return bound.value, bound.is_excluded


def _upper_order(bound: Bound) -> tuple[Decimal, bool]:
    """`below 5` is lower than `up to 5`."""
    return bound.value, not bound.is_excluded


def _combined_step(steps: Sequence[Decimal], combine: Callable[..., int]) -> Decimal:
    """`combine` is math.lcm or math.gcd, which take whole numbers."""
    places = max(-int(step.as_tuple().exponent) for step in steps)
    if max(abs(places), *(abs(step.adjusted()) for step in steps)) > _MOST_PLACES:
        return steps[0]
    whole = [int(Fraction(step) * Fraction(10) ** places) for step in steps]
    return Decimal(f"{combine(*whole)}e{-places}")


Combine = Callable[[Sequence[Any]], Any]
TIGHTEST: dict[str, Combine] = {
    "minimum": lambda bounds: max(bounds, key=_lower_order),
    "maximum": lambda bounds: min(bounds, key=_upper_order),
    "multiple_of": lambda steps: _combined_step(steps, math.lcm),
    "min_length": max,
    "max_length": min,
    "min_items": max,
    "max_items": min,
    "unique_items": any,
}
WIDEST: dict[str, Combine] = {
    "minimum": lambda bounds: min(bounds, key=_lower_order),
    "maximum": lambda bounds: max(bounds, key=_upper_order),
    "multiple_of": lambda steps: _combined_step(steps, math.gcd),
    "min_length": min,
    "max_length": max,
    "min_items": min,
    "max_items": max,
    "unique_items": all,
}
LIST_LIMITS = ("min_items", "max_items", "unique_items")
_BOUNDS = {
    "minimum": ("minimum", False),
    "exclusiveMinimum": ("minimum", True),
    "maximum": ("maximum", False),
    "exclusiveMaximum": ("maximum", True),
}
_COUNTS = {
    "minLength": "min_length",
    "maxLength": "max_length",
    "minItems": "min_items",
    "maxItems": "max_items",
}


def limits_of(keywords: dict[str, Any]) -> dict[str, Any]:
    """The limits that one schema states, under the keys of Field."""
    limits: dict[str, Any] = {}
    for key, limit in _stated(keywords):
        limits[key] = TIGHTEST[key]([limits[key], limit]) if key in limits else limit
    return limits


def _stated(keywords: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for keyword, value in keywords.items():
        if keyword in _BOUNDS:
            key, is_excluded = _BOUNDS[keyword]
            yield key, Bound(Decimal(str(value)), is_excluded)
        elif keyword in _COUNTS:
            yield _COUNTS[keyword], int(min(value, _LARGEST_COUNT))
        elif keyword == "multipleOf":
            yield "multiple_of", Decimal(str(value))
        elif keyword == "uniqueItems" and value:
            yield "unique_items", True


def number_facts(notes: dict[str, Any]) -> dict[str, Number | bool]:
    """The limits on numbers as a Field holds them."""
    facts: dict[str, Number | bool] = {}
    for key in "minimum", "maximum":
        if key in notes:
            facts[key] = as_number(notes[key].value)
            facts[f"excludes_{key}"] = notes[key].is_excluded
    if "multiple_of" in notes:
        facts["multiple_of"] = as_number(notes["multiple_of"])
    return facts
