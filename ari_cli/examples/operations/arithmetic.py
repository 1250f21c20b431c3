"""Numbers from numbers: a scale, an offset, and sums, products and quotients of up to three.

Floats find the candidates, many at once. Only those are then worked out exactly.
"""

from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from ari_cli.examples.comparing import essence
from ari_cli.examples.goals import Goal
from ari_cli.examples.operations.formulas import PAIRS, PLAIN_PAIRS, TRIPLES, formulas
from ari_cli.examples.operations.quantities import Quantities, quantities
from ari_cli.examples.operations.rescalings import rescalings
from ari_cli.examples.operations.wanted_numbers import MOST_FOUND, WantedNumbers, decimal_places
from ari_cli.examples.terms import Term, call, operation
from ari_cli.values.scalars import to_number

_MOST_PAIRED, _MOST_TRIPLED = 120, 32  # quantities
_MOST_PLAINLY_PAIRED, _MANY_EXAMPLES = 600, 20


def arithmetic(goal: Goal) -> Iterator[Term]:
    numbers = {at: number for at in goal.seeds if (number := _number_in(goal, at)) is not None}
    if not goal.is_most(len(numbers)) or not any(numbers.values()):
        return
    with np.errstate(all="ignore"):
        found = _candidates(goal, numbers)
    places = {decimal_places(number) for number in numbers.values()}
    for term in sorted(found, key=goal.cost_of)[:MOST_FOUND]:
        yield from _finished(term, places, is_text=goal.types == {str})


def _candidates(goal: Goal, numbers: dict[int, Decimal]) -> list[Term]:
    """Of one quantity, and of more as long as some seed does not come out."""
    wanted, given = WantedNumbers(list(numbers.values())), _likeliest_first(goal, list(numbers))
    found, best = rescalings(given, wanted)
    if best >= len(numbers) or len(set(numbers.values())) == 1:
        return found
    # Of quantities that agree in every seed, the likeliest stands for all.
    _, first_rows = np.unique(np.nan_to_num(given.values), axis=0, return_index=True)
    rows = sorted(first_rows.tolist())
    stages = [(PAIRS, _MOST_PAIRED), (TRIPLES, _MOST_TRIPLED)]
    # Among so many pairs, one would fit a few examples by chance.
    if len(rows) > _MOST_PAIRED and len(set(goal.scope.shown.records)) >= _MANY_EXAMPLES:
        stages.insert(0, (PLAIN_PAIRS, _MOST_PLAINLY_PAIRED))
    for forms, most in stages:
        if best < len(numbers):
            better, best = formulas(forms, given.only(rows[:most]), wanted, best)
            found = better + found[: MOST_FOUND // 2] if better else found
    return found


def _likeliest_first(goal: Goal, seeds: list[int]) -> Quantities:
    """Those that are ever other than zero there."""
    terms, values = goal.scope.shared(quantities)
    values = values[:, seeds]
    rows = np.flatnonzero(np.nan_to_num(values).any(axis=1)).tolist()
    rows.sort(key=lambda row: _remoteness(goal, terms[row]))
    return Quantities(terms, values).only(rows)


def _number_in(goal: Goal, at: int) -> Decimal | None:
    value = goal.wanted[at]
    number = None if type(value) is bool else to_number(value if type(value) is str else essence(value))
    return Decimal(number) if number is not None and abs(Decimal(number).adjusted()) < 30 else None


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
        if digits and any(decimal_places(value) > digits for value in _given_numbers(term)):
            yield operation(
                f"{fixed} if round({term}, {digits}) == {term.operand} else str({term})", term, cost=0.9
            )
    if is_text and len(places) > 1:
        yield call(rf"regex_replace(format({term}, '.{max(places)}f'), r'\.?0+$', '')", term, cost=2.5)
    if max(places):
        yield call(f"round({term}, {max(places)})", term, cost=2)
    else:
        for function, cost in ("round", 2), ("floor", 3), ("int", 3.5), ("ceil", 4):
            yield call(f"{function}({term})", term, cost=cost)


def _remoteness(goal: Goal, term: Term) -> float:
    """Only so many quantities can be combined. Totals of whole lists come before single elements."""
    return term.cost + min(goal.cost_of_column(column, ()) + column.cost for column in term.columns)
