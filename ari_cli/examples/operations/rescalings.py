"""A number from one other: as it is, or with a factor or a shift."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from typing import NamedTuple

import numpy as np

from ari_cli.artifacts.conversions import Conversion
from ari_cli.examples.operations.quantities import Quantities
from ari_cli.examples.operations.wanted_numbers import ENOUGH, WantedNumbers
from ari_cli.examples.terms import Term, call, literal, operation
from ari_cli.support.arrays import Floats

# Inches, feet, miles, pounds, ounces, gallons and knots in metric units; and steps of time and of memory.
_OF_UNITS = """2.54 25.4 0.3048 1.609344 0.45359237 28.349523125 3.785411784 1.852 3.6
60 3600 86400 1024 1048576 1073741824"""
_MOST_DIGITS = 6  # of any other factor

_Change = Callable[[Term], Term]


class Factor(NamedTuple):
    number: Decimal
    divides: bool
    cost: float

    @property
    def ratio(self) -> float:
        return 1 / float(self.number) if self.divides else float(self.number)


_KNOWN_COSTS = {Decimal(text): 5.0 for text in _OF_UNITS.split()} | {
    Decimal(10**n): 2.0 for n in range(1, 10)
}
_KNOWN = [Factor(number, divides, cost) for number, cost in _KNOWN_COSTS.items() for divides in (False, True)]
_KNOWN_RATIOS = np.array([factor.ratio for factor in _KNOWN])


def rescalings(given: Quantities, wanted: WantedNumbers) -> tuple[list[Term], float]:
    """The terms with about the most hits, and that count."""
    by_values: dict[bytes, list[tuple[float, _Change]]] = {}  # a large record has one amount in many places
    found: list[tuple[float, _Change, Term]] = []
    for row in _in_step(given.values, wanted.values):
        values = given.values[row]
        if (key := values.tobytes()) not in by_values:
            by_values[key] = list(_fitting_changes(values, wanted))
        found += [(hits, change, given.terms[row]) for hits, change in by_values[key]]
    best = max((hits for hits, _, _ in found), default=0.0)
    return [change(term) for hits, change, term in found if hits >= best - 1], best


def _in_step(given: Floats, wanted: Floats) -> list[int]:
    """The quantities that rise and fall with the wanted one, as they must but for a factor or a shift."""
    order = np.argsort(abs(wanted), kind="stable")
    steps = np.diff(abs(given[:, order]), axis=1)
    against = np.minimum((steps < 0).sum(axis=1), (steps > 0).sum(axis=1))
    has_signs = (given < 0).any(axis=1) | (wanted < 0).any()
    return np.flatnonzero((against <= len(order) // 5) | has_signs).tolist()


def _fitting_changes(values: Floats, wanted: WantedNumbers) -> Iterator[tuple[float, _Change]]:
    possible = np.count_nonzero(~np.isnan(values))
    for change, results in _changes(values, wanted):
        if (hits := float(wanted.hits(results))) >= ENOUGH * possible:
            yield hits, change


def _changes(values: Floats, wanted: WantedNumbers) -> Iterator[tuple[_Change, Floats]]:
    """Each that is worth trying, with what it makes of the values."""
    yield (lambda term: term), values
    if (values < 0).any():
        yield (lambda term: call(f"abs({term})", term, cost=3)), abs(values)
    usable = np.flatnonzero(np.isfinite(values) & (values != 0) & (wanted.values != 0))
    if not len(usable):
        return
    before, after, slack = values[usable], wanted.values[usable], wanted.slack[usable]
    distinct = len(set(before.tolist()))
    middle = np.argsort(after / before)[len(usable) // 2]
    ratio, leeway = after[middle] / before[middle], slack[middle] / abs(before[middle])
    has_that_ratio = abs(before * ratio - after) <= slack + leeway * abs(before)
    if 2 * np.count_nonzero(has_that_ratio) > len(usable):
        for factor in _factors(ratio, leeway, is_shown=distinct > 1):
            number = float(factor.number)
            yield partial(scaled, factor=factor), values / number if factor.divides else values * number
    if distinct > 2 and abs(shift := float(np.median(after - before))) > slack.max():
        yield partial(_shifted, shift=shift), values + shift
        yield (lambda term: operation(f"{term.operand} * 1.8 + 32", term, cost=5)), values * 1.8 + 32
        yield (lambda term: operation(f"({term} - 32) / 1.8", term, cost=5)), (values - 32) / 1.8


def _factors(ratio: float, leeway: float, *, is_shown: bool) -> Iterator[Factor]:
    """Those near the ratio. One that is not well known must be shown by two values."""
    yield from (_KNOWN[at] for at in np.flatnonzero(abs(_KNOWN_RATIOS - ratio) <= leeway))
    if not is_shown:
        return
    for digits in range(1, _MOST_DIGITS + 1):
        for divides in False, True:
            number = Decimal(f"{1 / ratio if divides else ratio:.{digits}g}")
            factor = Factor(number, divides, 4 + 3.0 * digits + divides)
            if number not in (0, 1) and abs(factor.ratio - ratio) <= leeway:
                yield factor


def scaled(term: Term, factor: Factor) -> Term:
    scale = 1 / factor.number if factor.divides else factor.number
    is_exact = len(scale.as_tuple().digits) < 20
    convert = Conversion(scale=Decimal(literal(scale))) if is_exact else None
    text = f"{term.operand} {'/' if factor.divides else '*'} {literal(factor.number)}"
    return operation(text, term, cost=factor.cost, convert=convert)


def _shifted(term: Term, shift: float) -> Term:
    number = Decimal(f"{abs(shift):.{_MOST_DIGITS}g}")
    cost = 3 + 3.0 * len(number.normalize().as_tuple().digits)
    return operation(f"{term.operand} {'+' if shift > 0 else '-'} {literal(number)}", term, cost=cost)
