"""A term for some instances, and another for the rest: the first present value, a default, a condition."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ari_cli.examples.goals import Fit, Goal
from ari_cli.examples.operations.conditions import Sides, conditions
from ari_cli.examples.terms import Term, as_written, call, operation
from ari_cli.values.absence import ABSENT

_MOST_OTHERS, _MOST_TESTS = 3, 2


def branches(goal: Goal, fit: Fit, search: Callable[[Goal], list[Fit]]) -> Iterator[Term]:
    term, right = fit.term, sorted(fit.right)
    if not _shown(goal, [fit]):
        return
    spurious = fit.wrong & goal.blank
    for unwanted in dict.fromkeys([spurious, fit.wrong]):
        if unwanted:
            for test in conditions(goal, Sides(right, sorted(unwanted)), term)[:_MOST_TESTS]:
                yield _either(term, test, None)
    rest = goal.within((goal.wanted.keys() | goal.blank) - fit.right)
    if not rest.wanted:
        return
    if fit.missed and fit.wrong:
        for other in _shown(goal, search(rest.within(fit.missed | (goal.blank - spurious))))[:1]:
            yield _first(term, other.term)
    tests = conditions(goal, Sides(right, sorted(fit.wrong | fit.missed)), term) if fit.wrong else []
    for other in _shown(goal, search(rest))[:_MOST_OTHERS]:
        if fit.missed and _covers_codes(term, other):
            yield _first(term, other.term)
        if other.term.columns and _covers_codes(other.term, fit):
            yield _first(other.term, term)
        for test in tests[:_MOST_TESTS]:
            yield _either(term, test, other.term)


def _shown(goal: Goal, fits: list[Fit]) -> list[Fit]:
    """Something can be found to mend any one example, so that must be a plain copy."""

    def is_shown(fit: Fit) -> bool:
        fewest = 4 if "pattern" in fit.term.traits else 2
        return fit.term.is_copy or goal.scope.examples_among(fit.right) >= fewest

    return list(filter(is_shown, fits))


def _covers_codes(term: Term, fallback: Fit) -> bool:
    """After a lookup, a constant stands for all other codes, so several of them must have shown it."""
    if "partial-lookup" not in term.traits or fallback.term.columns:
        return True
    return len({term.columns[0].texts[at] for at in fallback.right}) > 2


def _first(term: Term, other: Term) -> Term:
    made = call(f"first({_alternatives(term)}, {_alternatives(other)})", term, other, cost=2).having(
        "fallback"
    )
    made = replace(made, is_total=other.is_total or not other.columns, has_alternatives=True)
    if other.constant is ABSENT or term.convert is None:
        return made
    steps = {"omit_null": True, "default": as_written(other.constant)}
    return replace(made, convert=term.convert.model_copy(update=steps))


def _alternatives(term: Term) -> str:
    return term.text.removeprefix("first(").removesuffix(")") if term.has_alternatives else term.text


def _either(term: Term, test: Term, other: Term | None) -> Term:
    parts = (term, test, other) if other else (term, test)
    made = operation(f"{term.operand} if {test} else {other}", *parts, cost=1)
    return replace(made, is_total=True)
