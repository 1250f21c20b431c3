"""A constant needs no condition of its own to stay out of an object that has nothing else."""

from dataclasses import replace

from ari_cli.examples.attempts import Finding
from ari_cli.examples.codes import is_code, may_be_stated
from ari_cli.examples.scopes import Scope
from ari_cli.examples.terms import constant


def with_companions(findings: list[Finding], scope: Scope, filled: set[int]) -> list[Finding]:
    """Of the members of one object. `filled` are the instances that have it."""
    if not any(finding.fits and not _is_fixed(finding, scope, filled) for finding in findings):
        return findings
    return [_as_companion(each, filled) if _is_fixed(each, scope, filled) else each for each in findings]


def _is_fixed(finding: Finding, scope: Scope, filled: set[int]) -> bool:
    goal = finding.goal
    is_one_plain_value = len(goal.counts) == 1 and not goal.types & {list, dict}
    if goal.scope is not scope or not is_one_plain_value or goal.wanted.keys() != filled:
        return False
    value = goal.wanted[goal.seeds[0]]
    is_safe = may_be_stated(value, goal.words, len(filled)) if len(filled) > 2 else is_code(value)
    return is_safe and not finding.is_plainly_exact and scope.examples_among(filled) > 1


def _as_companion(finding: Finding, filled: set[int]) -> Finding:
    goal = finding.goal.within(filled)
    value = goal.wanted[goal.seeds[0]]
    fit = goal.judge(constant(value, goal.cost_of_stating(value)))
    return replace(finding, goal=goal, fits=[fit], is_companion=True) if fit else finding
