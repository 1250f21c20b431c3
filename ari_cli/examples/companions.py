"""A constant needs no condition of its own to stay out of an object that has nothing else."""

from dataclasses import replace

from ari_cli.examples.attempts import Attempt
from ari_cli.examples.codes import is_code, may_be_stated
from ari_cli.examples.scopes import Scope
from ari_cli.examples.terms import constant


def with_companions(attempts: list[Attempt], scope: Scope, filled: set[int]) -> list[Attempt]:
    """Of the members of one object. `filled` are the instances that have it."""
    if not any(attempt.fits and not _is_fixed(attempt, scope, filled) for attempt in attempts):
        return attempts
    return [_as_companion(each, filled) if _is_fixed(each, scope, filled) else each for each in attempts]


def _is_fixed(attempt: Attempt, scope: Scope, filled: set[int]) -> bool:
    goal = attempt.goal
    is_one_plain_value = len(goal.counts) == 1 and not goal.types & {list, dict}
    if goal.scope is not scope or not is_one_plain_value or goal.wanted.keys() != filled:
        return False
    value = goal.wanted[goal.seeds[0]]
    is_safe = may_be_stated(value, goal.words, len(filled)) if len(filled) > 2 else is_code(value)
    return is_safe and not attempt.is_plainly_exact and scope.examples_among(filled) > 1


def _as_companion(attempt: Attempt, filled: set[int]) -> Attempt:
    goal = attempt.goal.within(filled)
    value = goal.wanted[goal.seeds[0]]
    fit = goal.judge(constant(value, goal.cost_of_stating(value)))
    return replace(attempt, goal=goal, fits=[fit], is_companion=True) if fit else attempt
