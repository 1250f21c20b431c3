"""A number from two or three others, in the forms that invoices and measurements have."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ari_cli.examples.operations.quantities import Quantities
from ari_cli.examples.operations.rescalings import Factor, scaled
from ari_cli.examples.operations.wanted_numbers import ENOUGH, MOST_FOUND, WantedNumbers
from ari_cli.examples.terms import Term, call, operation
from ari_cli.support.arrays import Floats

_POWERS_OF_TEN = 0, -2, 2  # a result may be in cents where its operands are not, or the reverse


class _Form(NamedTuple):
    text: str
    cost: float
    optional: str = ""  # the operands for which an absent value counts as 0


Forms = dict[_Form, Callable[..., Floats]]

PLAIN_PAIRS: Forms = {
    _Form("{a} + {b}", 2, "ab"): np.add,
    _Form("{a} - {b}", 2, "b"): np.subtract,
    _Form("{a} * {b}", 2): np.multiply,
    _Form("{a} / {b}", 3): np.divide,
}
PAIRS: Forms = PLAIN_PAIRS | {
    _Form("{a} * (1 + {b})", 4, "b"): lambda a, b: a * (1 + b),
    _Form("{a} * (1 - {b})", 4, "b"): lambda a, b: a * (1 - b),
    _Form("{a} * (1 + {b} / 100)", 4, "b"): lambda a, b: a * (1 + b / 100),
    _Form("{a} * (1 - {b} / 100)", 4, "b"): lambda a, b: a * (1 - b / 100),
}
TRIPLES: Forms = {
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


def formulas(forms: Forms, given: Quantities, wanted: WantedNumbers, best: float) -> tuple[list[Term], float]:
    """The terms with the most hits, and that count. There are none unless it is more than `best`."""
    to_beat = max(best, 1, ENOUGH * len(wanted.values))
    found = [each for form in forms for each in _fitting(form, forms[form], given, wanted, to_beat)]
    best = max((hits for hits, _ in found), default=best)
    return [term for hits, term in found if hits >= best], best


def _fitting(
    form: _Form, function: Callable[..., Floats], given: Quantities, wanted: WantedNumbers, to_beat: float
) -> Iterator[tuple[float, Term]]:
    """All choices of operands are tried on the two largest seeds, and those that fit one on all seeds."""
    names = [name for name in "abc" if f"{{{name}}}" in form.text]
    operands = [np.nan_to_num(given.values) if name in form.optional else given.values for name in names]
    largest = np.argsort(-abs(wanted.values))[:2]
    # A grid has an axis for each operand, and a place along it for each quantity.
    grids = {seed: function(*np.ix_(*(operand[:, seed] for operand in operands))) for seed in largest}
    for power in _POWERS_OF_TEN:
        is_near = [
            abs(grids[seed] * 10.0**power - wanted.values[seed]) <= wanted.slack[seed] for seed in grids
        ]
        choices = np.argwhere(np.logical_or.reduce(is_near))
        for one, other in combinations(range(len(names)), 2):
            choices = choices[choices[:, one] != choices[:, other]]
        results = function(*(operand[rows] for operand, rows in zip(operands, choices.T, strict=True)))
        hits = wanted.hits(results * 10.0**power)
        for at in np.argsort(-hits, kind="stable")[:MOST_FOUND].tolist():
            if hits[at] > to_beat:
                terms = {name: given.terms[row] for name, row in zip(names, choices[at], strict=True)}
                yield float(hits[at]), _in_form(form, terms, power)


def _in_form(form: _Form, operands: dict[str, Term], power: int) -> Term:
    for name in form.optional:
        term = operands[name]
        if any(column.is_ever_blank and not column.is_gathered for column in term.columns):
            operands[name] = call(f"first({term}, 0)", term, cost=0.5)
    text = form.text.format(**{name: term.operand for name, term in operands.items()})
    made = operation(text, *operands.values(), cost=form.cost)
    if not power:
        return made
    is_sum = "+" in form.text or "-" in form.text
    return scaled(replace(made, is_loose=is_sum), Factor(Decimal(100), divides=power < 0, cost=2))
