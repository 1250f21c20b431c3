"""Tests that hold in some instances and not in the others; and flags, which are such tests."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from itertools import permutations
from math import comb, log2
from operator import eq, ge, gt, ne
from typing import NamedTuple

from ari_cli.artifacts.conversions import Conversion
from ari_cli.examples.codes import names_people
from ari_cli.examples.columns import Column
from ari_cli.examples.goals import Goal
from ari_cli.examples.operations.copies import flag_columns
from ari_cli.examples.scopes import Scope
from ari_cli.examples.terms import Term, call, literal, operation, read
from ari_cli.values.scalars import TRUTHS, to_boolean, to_number

_LEEWAY = 2.0  # bits
_FIRST_LOOK = 16  # instances on either side
_MOST_LISTED = 4  # codes
_MOST_COMPARED = 16  # columns
_MOST_DIGITS = 30  # of a threshold, on either side of its point


class Sides(NamedTuple):
    yes: Sequence[int]
    no: Sequence[int]

    def admits(self, errors: int) -> bool:
        """One example in eight may be mistyped, but not most of one side."""
        return 8 * errors <= len(self.yes) + len(self.no) and 3 * errors < min(len(self.yes), len(self.no))


def flags(goal: Goal) -> Iterator[Term]:
    truths = {to_boolean(goal.wanted[at]): goal.wanted[at] for at in goal.seeds}
    if None in truths or len(goal.counts) > 2:
        return
    for column in flag_columns(goal, inverted=True):
        source = read(column)
        spellings = [*TRUTHS, *(str(value).lower() for value in column.known_values)]
        known = [text for text in spellings if to_boolean(text) is not None]
        falsehoods = literal({text: not to_boolean(text) for text in known})
        text = (
            f"{falsehoods}[lower({source})]"
            if column.types != {bool}
            else f"None if {source} is None else not {source}"
        )
        yield operation(text, source, cost=1, convert=Conversion(invert=True))
    yes, no = (
        [at for at, value in goal.wanted.items() if to_boolean(value) is truth] for truth in (True, False)
    )
    if not (yes and no):
        return
    for test in conditions(goal, Sides(yes, no))[:4]:
        if goal.types != {bool}:
            test = operation(f"{literal(truths[True])} if {test} else {literal(truths[False])}", test, cost=2)
        yield replace(test, is_total=not goal.blank)


def conditions(goal: Goal, sides: Sides, beside: Term | None = None) -> list[Term]:
    """The cheapest first. One on a column that `beside` reads is cheaper.

    Some test parts any few instances from the rest, so it must cost less than it takes to name them.
    """
    around = beside.columns if beside else ()
    yes, no = (goal.scope.examples_among(side) for side in sides)
    budget = log2(comb(yes + no, yes)) + _LEEWAY
    first_look = Sides(*(side[:: 1 + len(side) // _FIRST_LOOK] for side in sides))
    tests = [
        test
        for column in goal.scope.columns
        if goal.cost_of_column(column, around) < budget and any(_tests(column, first_look))
        for test in _tests(column, sides)
    ]
    if budget > _LEEWAY + 4:
        tests += _comparisons(goal, sides)
    costs = {test: goal.cost_of(test, around) for test in tests}
    return [
        test.having("condition") for test in sorted(costs, key=costs.__getitem__) if costs[test] <= budget
    ]


def _tests(column: Column, sides: Sides) -> Iterator[Term]:
    yield from _presence(column, sides)
    if column.is_plain and column.varies:
        if column.holds_codes:
            yield from _codes(column, sides)
        if column.types <= {int, Decimal}:
            yield from _thresholds(column, sides)
        elif column.types == {str}:
            yield from _marks(column, sides)


def _presence(column: Column, sides: Sides) -> Iterator[Term]:
    errors = (
        len(sides.yes)
        - len(column.filled.intersection(sides.yes))
        + len(column.filled.intersection(sides.no))
    )
    is_present, is_absent = sides.admits(errors), sides.admits(len(sides.yes) + len(sides.no) - errors)
    if not (is_present or is_absent):
        return
    source = read(column)
    if column.types <= {list, dict}:
        present, absent = f"len({source}) > 0", f"len({source}) == 0"
    else:
        present, absent = f"{source} is not None", f"{source} is None"
    if is_present:
        yield operation(present, source, cost=1)
    if is_absent:
        yield operation(absent, source, cost=3)


def _codes(column: Column, sides: Sides) -> Iterator[Term]:
    source, texts = read(column), column.texts
    values = dict(zip(texts, column.values, strict=True))
    yes, no = (Counter(texts[at] for at in side) for side in sides)
    if not sides.admits((yes & no).total()):
        return
    for own, other, for_one, for_several in (yes, no, "==", "in"), (no, yes, "!=", "not in"):
        codes = sorted(code for code in own if own[code] > other[code])
        if codes and "" not in codes and len(codes) <= min(len(other), _MOST_LISTED):
            listed = [values[code] for code in codes]
            test = (
                f"{for_one} {literal(listed[0])}" if len(codes) == 1 else f"{for_several} {literal(listed)}"
            )
            cost = 1 + (own is no) + len(codes) * log2(len(values))
            unseen = (at for at, text in enumerate(column.other_texts) if text and text not in values)
            yield operation(f"{source} {test}", source, cost=cost).guessing_at(unseen)


def _thresholds(column: Column, sides: Sides) -> Iterator[Term]:
    source = read(column)
    if column.is_ever_blank:
        source = call(f"first({source}, 0)", source, cost=1)
    yes, no = ([Decimal(column.texts[at] or 0) for at in side] for side in sides)
    for low, high, at_below, further_up in (no, yes, ">", ">="), (yes, no, "<=", "<"):
        below, above = max(low), min(high)
        if below < above and max(abs(below), abs(above)).adjusted() < _MOST_DIGITS:
            bound = _roundest(below, above)
            cost = 2 + (2 * len(bound.normalize().as_tuple().digits) if bound else 0)
            sign = at_below if bound == below else further_up
            test = operation(f"{source} {sign} {literal(bound)}", source, cost=cost)
            yield test.guessing_at(_between(column, below, above))


def _between(column: Column, low: Decimal, high: Decimal) -> list[int]:
    """The other instances whose numbers lie there."""
    numbers = enumerate(map(to_number, column.other_values))
    return [at for at, number in numbers if number is not None and low < number < high]


def _roundest(low: Decimal, high: Decimal) -> Decimal:
    """The number from `low` to `high` that a person would most likely have chosen."""
    if low <= 0 <= high:
        return Decimal(0)
    for exponent in range(max(abs(low), abs(high)).adjusted(), -_MOST_DIGITS, -1):
        for step in Decimal(10) ** exponent, Decimal(10) ** exponent / 2:
            bounds = [
                ((low + high) / 2 / step).to_integral_value(way) * step
                for way in (ROUND_FLOOR, ROUND_CEILING)
            ]
            fitting = [bound for bound in bounds if low <= bound <= high]
            if fitting:
                bound = min(fitting, key=lambda each: abs(2 * each - low - high))
                return Decimal(int(bound)) if bound == int(bound) else bound.normalize()
    return high


def _marks(column: Column, sides: Sides) -> Iterator[Term]:
    """A word or a sign that all texts of one side have, as `ERROR` or `@`."""
    if column.holds_codes:
        return
    source, texts = read(column), column.texts
    for own, other, sign in (sides.yes, sides.no, "in"), (sides.no, sides.yes, "not in"):
        marks = re.findall(r"[^\W\d_]+|[^\w\s]", texts[own[0]][:200])
        for mark in dict.fromkeys(marks) if len({texts[at] for at in own}) > 2 else ():
            if all(mark in texts[at] for at in own) and not any(mark in texts[at] for at in other):
                if not names_people(column.words) or not mark.isalpha():
                    text = f"first({source}, '')" if column.is_ever_blank else source.text
                    yield operation(f"{literal(mark)} {sign} {text}", source, cost=8 + (sign != "in"))
                break


def _comparisons(goal: Goal, sides: Sides) -> Iterator[Term]:
    """Of two numbers or two dates, as in `paid >= due`."""
    for columns in goal.scope.shared(_comparable):
        for one, other in permutations(columns, 2):
            for sign, holds in (">", gt), (">=", ge), ("==", eq), ("!=", ne):
                if all(holds(one.values[at], other.values[at]) for at in sides.yes) and not any(
                    holds(one.values[at], other.values[at]) for at in sides.no
                ):
                    yield operation(f"{read(one)} {sign} {read(other)}", read(one), read(other), cost=2)
                    break


def _comparable(scope: Scope) -> list[list[Column]]:
    whole = [
        column for column in scope.plain_columns if column.is_plain and all(column.texts) and column.varies
    ]
    numbers = [column for column in whole if column.types <= {int, Decimal}]
    days = [column for column in whole if all(re.match(r"\d{4}-\d\d-", text) for text in column.texts)]
    return [numbers[:_MOST_COMPARED], days[:_MOST_COMPARED]]
