"""Numbers from numbers: a scale, an offset, and sums, products and quotients of up to three.

Floats find the candidates, many at once. Only those are then worked out exactly.
"""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ari_cli.artifacts.conversions import Conversion
from ari_cli.examples.comparing import essence
from ari_cli.examples.goals import Goal
from ari_cli.examples.operations.quantities import quantities
from ari_cli.examples.terms import Term, call, literal, operation
from ari_cli.support.arrays import Floats
from ari_cli.values.scalars import to_number

_MOST_PAIRED, _MOST_TRIPLED, _MOST_FOUND = 120, 32, 8
_MOST_PLAINLY_PAIRED, _MANY_EXAMPLES = 600, 20
# Inches, feet, miles, pounds, ounces, gallons and knots in metric units; and steps of time and of memory.
_FACTORS = """2.54 25.4 0.3048 1.609344 0.45359237 28.349523125 3.785411784 1.852 3.6
60 3600 86400 1024 1048576 1073741824"""


class _Form(NamedTuple):
    text: str
    cost: float
    optional: str = ""  # the operands for which an absent value counts as 0


_PLAIN_PAIRS: dict[_Form, Any] = {
    _Form("{a} + {b}", 2, "ab"): np.add,
    _Form("{a} - {b}", 2, "b"): np.subtract,
    _Form("{a} * {b}", 2): np.multiply,
    _Form("{a} / {b}", 3): np.divide,
}
_PAIRS: dict[_Form, Any] = _PLAIN_PAIRS | {
    _Form("{a} * (1 + {b})", 4, "b"): lambda a, b: a * (1 + b),
    _Form("{a} * (1 - {b})", 4, "b"): lambda a, b: a * (1 - b),
    _Form("{a} * (1 + {b} / 100)", 4, "b"): lambda a, b: a * (1 + b / 100),
    _Form("{a} * (1 - {b} / 100)", 4, "b"): lambda a, b: a * (1 - b / 100),
}
_TRIPLES: dict[_Form, Any] = {
    _Form("{a} + {b} + {c}", 4, "bc"): lambda a, b, c: a + b + c,
    _Form("{a} + {b} - {c}", 4, "bc"): lambda a, b, c: a + b - c,
    _Form("{a} - {b} - {c}", 4, "bc"): lambda a, b, c: a - b - c,
    _Form("{a} * {b} + {c}", 4, "c"): lambda a, b, c: a * b + c,
    _Form("{a} * {b} - {c}", 4, "c"): lambda a, b, c: a * b - c,
    _Form("{a} * {b} * {c}", 4): lambda a, b, c: a * b * c,
    _Form("{a} * {b} * (1 - {c})", 6, "c"): lambda a, b, c: a * b * (1 - c),
    _Form("{a} * {b} * (1 + {c})", 6, "c"): lambda a, b, c: a * b * (1 + c),
    _Form("{a} * {b} * (1 - {c} / 100)", 6, "c"): lambda a, b, c: a * b * (1 - c / 100),
    _Form("{a} * {b} * (1 + {c} / 100)", 6, "c"): lambda a, b, c: a * b * (1 + c / 100),
}


def arithmetic(goal: Goal) -> Iterator[Term]:
    numbers = {at: number for at in goal.seeds if (number := _number_in(goal, at)) is not None}
    if not goal.is_most(len(numbers)) or not any(numbers.values()):
        return
    with np.errstate(all="ignore"):
        found = _Search(goal, numbers).terms()
    places = {_places(number) for number in numbers.values()}
    for term in sorted(found, key=goal.cost_of)[:_MOST_FOUND]:
        yield from _finished(term, places, is_text=goal.types == {str})


def _number_in(goal: Goal, at: int) -> Decimal | None:
    value = goal.wanted[at]
    number = None if type(value) is bool else to_number(value if type(value) is str else essence(value))
    return Decimal(number) if number is not None and abs(Decimal(number).adjusted()) < 30 else None


def _places(number: Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent))


def _given_numbers(term: Term) -> list[Decimal]:
    """Those of a term that only reads a number."""
    if len(term.columns) > 1 or term.is_loose:
        return []
    numbers = map(to_number, term.columns[0].known_values)
    return [Decimal(number).normalize() for number in numbers if number is not None]


def _finished(term: Term, places: set[int], *, is_text: bool, may_cut: bool = True) -> Iterator[Term]:
    """As it is, and cut off or rounded as the wanted values are."""
    yield term
    if max(places) and may_cut:
        unit = 10 ** max(places)
        cut = operation(f"int({term.operand} * {unit}) / {unit}", term, cost=2.5)
        yield from _finished(cut, places, is_text=is_text, may_cut=False)
    for digits in sorted({min(places), max(places)}) if is_text else ():
        fixed = call(f"format({term}, '.{digits}f')", term, cost=1 + (len(places) > 1))
        yield fixed
        # No example may have shown what becomes of further digits, and to keep them loses nothing.
        if digits and any(_places(value) > digits for value in _given_numbers(term)):
            yield operation(
                f"{fixed} if round({term}, {digits}) == {term.operand} else str({term})", term, cost=0.9
            )
    if is_text and len(places) > 1:
        yield call(rf"regex_replace(format({term}, '.{max(places)}f'), r'\.?0+$', '')", term, cost=2.5)
    if max(places):
        yield call(f"round({term}, {max(places)})", term, cost=2)
    else:
        for cost, function in enumerate(("round", "floor", "ceil"), 2):
            yield call(f"{function}({term})", term, cost=cost)


def _remoteness(goal: Goal, term: Term) -> float:
    """Only so many quantities can be combined. Totals of whole lists come before single elements."""
    return term.cost + min(goal.cost_of_column(column, ()) + column.cost for column in term.columns)


class _Search:
    def __init__(self, goal: Goal, numbers: dict[int, Decimal]) -> None:
        self._goal = goal
        self._wanted = np.array(list(numbers.values()), float)
        places = max(map(_places, numbers.values()))
        self._slack = 10.0**-places * 0.9999 + 1e-12 * abs(self._wanted)
        terms, values = goal.scope.made(quantities)
        values = values[:, list(numbers)]
        usable = np.flatnonzero((np.nan_to_num(values) != 0).any(axis=1)).tolist()
        usable.sort(key=lambda row: _remoteness(goal, terms[row]))
        self._terms, self._values = [terms[row] for row in usable], values[usable]
        self._varies = len(set(numbers.values())) > 1

    def terms(self) -> list[Term]:
        found, best = self._of_one()
        if best < len(self._wanted) and self._varies:
            # Of columns that agree in every seed, the likeliest stands for all.
            rows = sorted(np.unique(np.nan_to_num(self._values), axis=0, return_index=True)[1].tolist())
            stages = [(_PAIRS, _MOST_PAIRED), (_TRIPLES, _MOST_TRIPLED)]
            # Among so many pairs, one would fit a few examples by chance.
            if len(rows) > _MOST_PAIRED and len(set(self._goal.scope.shown.records)) >= _MANY_EXAMPLES:
                stages.insert(0, (_PLAIN_PAIRS, _MOST_PLAINLY_PAIRED))
            for forms, most in stages:
                if best < len(self._wanted):
                    further, best = self._of_several(forms, rows[:most], best)
                    found = further + found[: _MOST_FOUND // 2] if further else found
        return found

    def _hits(self, results: Floats) -> Floats:
        """How many seeds come out right. One that had to be rounded to a small number counts for less."""
        error = abs(results - self._wanted)
        is_exact = error <= 1e-9 * abs(self._wanted)
        rounded = np.where(abs(self._wanted) > 10 * self._slack, 1.0, 0.75)
        hits: Floats = np.where(is_exact, 1.0, (error <= self._slack) * rounded).sum(axis=-1)
        return hits

    def _of_one(self) -> tuple[list[Term], float]:
        found: list[tuple[float, Term]] = []
        for row in self._in_step():
            term, values = self._terms[row], self._values[row]
            possible = np.count_nonzero(~np.isnan(values))
            for made, results in self._changed(term, values):
                if (hits := float(self._hits(results))) >= 0.6 * possible:
                    found.append((hits, made))
        best = max((hits for hits, _ in found), default=0.0)
        return [term for hits, term in found if hits >= best - 1], best

    def _in_step(self) -> list[int]:
        """The quantities that rise and fall with the wanted one, as they must but for a factor or a shift."""
        order = np.argsort(abs(self._wanted), kind="stable")
        steps = np.diff(abs(self._values[:, order]), axis=1)
        against = np.minimum((steps < 0).sum(axis=1), (steps > 0).sum(axis=1))
        has_signs = (self._values < 0).any(axis=1) | (self._wanted < 0).any()
        return np.flatnonzero((against <= len(order) // 5) | has_signs).tolist()

    def _changed(self, term: Term, values: Floats) -> Iterator[tuple[Term, Floats]]:
        yield term, values
        if (values < 0).any():
            yield call(f"abs({term})", term, cost=3), abs(values)
        usable = np.flatnonzero(np.isfinite(values) & (values != 0) & (self._wanted != 0))
        if not len(usable):
            return
        given, wanted, slack = values[usable], self._wanted[usable], self._slack[usable]
        middle = np.argsort(wanted / given)[len(usable) // 2]
        ratio, leeway = wanted[middle] / given[middle], slack[middle] / abs(given[middle])
        if 2 * np.count_nonzero(abs(given * ratio - wanted) <= slack + leeway * abs(given)) > len(usable):
            for factor, divides, cost in _factors(ratio, leeway, is_shown=len(set(given.tolist())) > 1):
                number = float(factor)
                yield scaled(term, factor, divides, cost), values / number if divides else values * number
        if len(set(given.tolist())) > 2 and abs(np.median(wanted - given)) > slack.max():
            yield from _shifted(term, values, float(np.median(wanted - given)))

    def _of_several(self, forms: dict[_Form, Any], rows: list[int], best: float) -> tuple[list[Term], float]:
        found: list[tuple[float, Term]] = []
        telling = np.argsort(-abs(self._wanted))[:2]
        for form, function in forms.items():
            names = [name for name in "abc" if f"{{{name}}}" in form.text]
            operands = [
                np.nan_to_num(self._values[rows]) if name in form.optional else self._values[rows]
                for name in names
            ]
            grids = [function(*np.ix_(*(operand[:, seed] for operand in operands))) for seed in telling]
            for power in 0, -2, 2:
                near = [
                    abs(grid * 10.0**power - self._wanted[seed]) <= self._slack[seed]
                    for grid, seed in zip(grids, telling, strict=True)
                ]
                chosen = np.argwhere(np.logical_or.reduce(near))
                for one, other in combinations(range(len(names)), 2):
                    chosen = chosen[chosen[:, one] != chosen[:, other]]
                hits = self._hits(
                    function(*(operand[at] for operand, at in zip(operands, chosen.T, strict=True)))
                    * 10.0**power
                )
                for at in np.argsort(-hits, kind="stable")[:_MOST_FOUND].tolist():
                    if hits[at] > max(best, 1, 0.6 * len(self._wanted)):
                        parts = [self._terms[rows[row]] for row in chosen[at]]
                        found.append(
                            (float(hits[at]), _in_form(form, dict(zip(names, parts, strict=True)), power))
                        )
        best = max((hits for hits, _ in found), default=best)
        return [term for hits, term in found if hits >= best], best


def _factors(ratio: float, leeway: float, *, is_shown: bool) -> Iterator[tuple[Decimal, bool, float]]:
    """Each factor or divisor near the ratio, with its cost. An odd one must be shown by two values."""
    known = {Decimal(text): 5.0 for text in _FACTORS.split()} | {
        Decimal(10**power): 2.0 for power in range(1, 10)
    }
    for number, cost in known.items():
        for divides in False, True:
            if abs((1 / float(number) if divides else float(number)) - ratio) <= leeway:
                yield number, divides, cost
    for digits in range(1, 7) if is_shown else ():
        for divides in False, True:
            number = Decimal(f"{1 / ratio if divides else ratio:.{digits}g}")
            if number != 1 and abs((1 / float(number) if divides else float(number)) - ratio) <= leeway:
                yield number, divides, 4 + 3.0 * digits + divides


def scaled(term: Term, number: Decimal, divides: bool, cost: float) -> Term:
    factor = 1 / number if divides else number
    convert = Conversion(scale=Decimal(literal(factor))) if len(factor.as_tuple().digits) < 20 else None
    return operation(
        f"{term.operand} {'/' if divides else '*'} {literal(number)}", term, cost=cost, convert=convert
    )


def _shifted(term: Term, values: Floats, shift: float) -> Iterator[tuple[Term, Floats]]:
    number = Decimal(f"{abs(shift):.6g}")
    if number:
        cost = 3 + 3.0 * len(number.normalize().as_tuple().digits)
        yield (
            operation(f"{term.operand} {'-+'[shift > 0]} {literal(number)}", term, cost=cost),
            values + shift,
        )
    yield operation(f"{term.operand} * 1.8 + 32", term, cost=5), values * 1.8 + 32
    yield operation(f"({term} - 32) / 1.8", term, cost=5), (values - 32) / 1.8


def _in_form(form: _Form, operands: dict[str, Term], power: int) -> Term:
    for name in form.optional:
        term = operands[name]
        if any(column.is_ever_blank and not column.is_gathered for column in term.columns):
            operands[name] = call(f"first({term}, 0)", term, cost=0.5)
    text = form.text.format(**{name: term.operand for name, term in operands.items()})
    made = operation(text, *operands.values(), cost=form.cost)
    if "+" not in form.text and "-" not in form.text:
        made = replace(made, is_loose=not power)
    return scaled(made, Decimal(100), power < 0, 2) if power else made
