"""Down the records after: which objects and lists are made whole, and which member by member."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ari_cli.examples.choosing import believable
from ari_cli.examples.codes import is_code, may_be_stated
from ari_cli.examples.columns import kinds_in
from ari_cli.examples.comparing import is_blank, leaves
from ari_cli.examples.goals import Fit, Goal
from ari_cli.examples.roots import Rows
from ari_cli.examples.scopes import Scope
from ari_cli.examples.search import search
from ari_cli.examples.terms import MadeColumn, constant
from ari_cli.examples.walks import Walk, of_rows, walks
from ari_cli.migration.plan.value_steps import result_operations
from ari_cli.migration.run.navigation import filter_test
from ari_cli.migration.run.operations import converter
from ari_cli.schema.paths import Filter, Steps, Wildcard
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT

_MOST_POSITIONS = 6
_MOST_STEPS = 40
_DEEPEST = 24

Values = dict[int, Any]  # by instance of a scope; ABSENT where the place is not there


@dataclass(frozen=True)
class Finding:
    goal: Goal
    fits: list[Fit]  # the best first; none if nothing explains it
    blanks: tuple[Any, ...] = ()  # what stands in the target where it has no value
    is_companion: bool = False  # a constant that is there whenever something else is in its object
    walks: tuple[tuple[Steps, Steps], ...] = ()  # each source element, and the target element that it makes
    share: float = 1.0  # of the examples, those whose lists have as many elements as the walks make


class Explainer:
    def __init__(self, targets: FieldTree, *, is_inferred: bool, is_cell: bool, rows: Rows | None) -> None:
        self._rows = rows
        self._targets, self._is_inferred, self._is_cell = targets, is_inferred, is_cell
        self.undeclared: list[Steps] = []  # places in the examples that the target schema lacks

    def explain_all(self, scope: Scope, at: Steps, values: Values) -> list[Finding]:
        """Of all that lies in one scope. What is left open may be made from what is explained."""
        findings = self.explain(scope, at, values)
        own = [finding for finding in findings if finding.goal.scope is scope]
        made = [_as_column(finding) for finding in own if _is_a_step(finding)][:_MOST_STEPS]
        if not made:
            return findings
        wider = scope.with_columns(made)
        return [
            _retried(each, wider) if each.goal.scope is scope and _is_open(each) else each
            for each in findings
        ]

    def explain(self, scope: Scope, at: Steps, values: Values) -> list[Finding]:
        kinds = Counter(type(value) for value in values.values() if not is_blank(value))
        goal = self._goal(scope, at, values)
        if at and goal is None and not self._targets.next_steps(at):
            self.undeclared += [at] if kinds else []
            return []
        usual = kinds.most_common(1)[0][0] if kinds else None
        blanks = tuple(value for value in values.values() if is_blank(value))
        if usual not in (list, dict) or len(at) >= _DEEPEST:
            return [Finding(goal, believable(goal, search(goal)) if kinds else [], blanks)] if goal else []
        whole = []
        if goal and self._may_be_whole(at, goal):
            whole = [Finding(goal, believable(goal, search(goal, depth=2)), blanks)]
            if whole[0].fits and whole[0].fits[0].is_exact and not whole[0].fits[0].term.traits:
                return whole
        ways = self._of_object(scope, at, values) if usual is dict else self._of_list(scope, at, values)
        return _best_of(ways, whole)

    def _goal(self, scope: Scope, at: Steps, values: Values) -> Goal | None:
        field = self._targets.field_at(at) if at else None
        if field is None:
            return None
        wanted = {instance: value for instance, value in values.items() if not is_blank(value)}
        blank = frozenset(values.keys() - wanted.keys())
        return Goal(scope, at, field, wanted, blank, converter(result_operations(field)), self._is_cell)

    def _may_be_whole(self, at: Steps, goal: Goal) -> bool:
        """A declared object may have members that no example shows, and that need rows of their own."""
        if isinstance(at[-1], Filter):
            return False
        is_declared = any(type(step) is str for step in self._targets.next_steps(self._targets.listed(at)))
        has_objects = bool(self._targets.next_steps((*self._targets.listed(at), Wildcard.ITEMS)))
        return self._is_inferred or not (is_declared or has_objects)

    def _of_object(self, scope: Scope, at: Steps, values: Values) -> Iterator[list[Finding]]:
        objects = {instance: value if type(value) is dict else {} for instance, value in values.items()}
        following = self._targets.all_next_steps(self._targets.listed(at))
        if following == [Wildcard.VALUES]:
            for walk in walks(scope, objects, Wildcard.VALUES):
                yield self._along(walk, at, Wildcard.VALUES)
        marks = {place[0] for place, _ in at[-1].conditions} if at and isinstance(at[-1], Filter) else set()
        keys = Counter(key for each in objects.values() for key in each if key not in marks)
        findings = []
        for key, count in keys.items():
            if key in following or (is_code(key) and (count > 1 or Wildcard.VALUES not in following)):
                members = {instance: each.get(key, ABSENT) for instance, each in objects.items()}
                findings += self.explain(scope, (*at, key), members)
        filled = {instance for instance, each in objects.items() if not is_blank(each)}
        is_element = bool(at) and isinstance(at[-1], int | Filter)
        yield (
            _with_companions(findings, scope, filled)
            if is_element or len(filled) < len(objects)
            else findings
        )

    def _of_list(self, scope: Scope, at: Steps, values: Values) -> Iterator[list[Finding]]:
        lists = {instance: value if type(value) is list else [] for instance, value in values.items()}
        if self._rows and (*at, Wildcard.ITEMS) == self._rows.into:
            yield self._along(of_rows(scope, lists, self._rows.groups), at, Wildcard.ITEMS)
            return
        if self._rows and self._rows.into[: len(at) + 1] == (*at, Wildcard.ITEMS):  # around the group's list
            only = {instance: each[0] if each else ABSENT for instance, each in lists.items()}
            yield self.explain(scope, (*at, Wildcard.ITEMS), only)
            return
        for walk in walks(scope, lists, Wildcard.ITEMS):
            found = self._along(walk, at, Wildcard.ITEMS)
            if _is_grounded(found, walk):
                yield found
        if kinds := _kinds(list(lists.values())):
            yield [
                finding
                for kind in kinds
                for finding in self.explain(
                    scope,
                    (*at, kind),
                    {
                        instance: next(filter(filter_test(kind), each), ABSENT)
                        for instance, each in lists.items()
                    },
                )
            ]
        findings: list[Finding] = []
        for position in range(min(max(map(len, lists.values())), _MOST_POSITIONS)):
            items = {
                instance: each[position] if position < len(each) else ABSENT
                for instance, each in lists.items()
            }
            findings += self.explain(scope, (*at, position), items)
        yield findings

    def _along(self, walk: Walk, at: Steps, step: Wildcard) -> list[Finding]:
        findings = self.explain_all(walk.scope, (*at, step), dict(enumerate(walk.wanted)))
        lists = walk.scope.bases[-1], (*at, step)
        return [
            replace(finding, walks=(lists, *finding.walks), share=finding.share * walk.share)
            for finding in findings
        ]


def _is_a_step(finding: Finding) -> bool:
    if not finding.fits or not finding.fits[0].is_exact or finding.goal.types & {list, dict, bool}:
        return False
    term = finding.fits[0].term
    return bool(term.columns) and not term.is_copy and not term.is_total and len(finding.goal.counts) > 1


def _as_column(finding: Finding) -> MadeColumn:
    goal, term = finding.goal, finding.fits[0].term
    shown = goal.scope.results(term, range(goal.scope.size))
    others = goal.scope.results(term, range(len(goal.scope.others.values)), of_others=True)
    return MadeColumn(term, goal.target, goal.field, shown, others)


def _is_open(finding: Finding) -> bool:
    is_plain = bool(finding.goal.wanted) and not finding.goal.types & {list, dict}
    return is_plain and not (finding.fits and finding.fits[0].is_exact)


def _retried(finding: Finding, wider: Scope) -> Finding:
    goal = replace(finding.goal, scope=wider)
    fits = believable(goal, search(goal))
    is_better = fits and fits[0].is_exact and (not finding.fits or fits[0].worth > finding.fits[0].worth)
    return replace(finding, fits=fits) if is_better else finding


def _best_of(ways: Iterator[list[Finding]], whole: list[Finding]) -> list[Finding]:
    """The earlier ways hold for lists of any length, so they win a tie. A flawless one ends the search."""
    best, best_merit = whole, _merit(whole) if whole and whole[0].fits else float("-inf")
    for rank, findings in enumerate(ways):
        is_walk = any(finding.walks for finding in findings)
        merit = _merit(findings) * (1.2 if is_walk else 1) - 0.01 * rank
        if findings and merit > best_merit:
            best, best_merit = findings, merit
        exact = [each for each in best if each.fits and each.fits[0].is_exact and each.share == 1]
        follows_long_lists = any(each.walks and max(each.goal.scope.shown.positions) > 1 for each in exact)
        if findings and (len(exact) == len(best) or (follows_long_lists and 3 * len(exact) > len(best))):
            break
    return best


def _is_grounded(findings: list[Finding], walk: Walk) -> bool:
    """Lists of one element are as long as many others, so half of the rules must read the element."""
    level = len(walk.scope.bases) - 1
    terms = [finding.fits[0].term for finding in findings if finding.fits and finding.fits[0].term.columns]
    inner = sum(any(column.level >= level for column in term.columns) for term in terms)
    return inner > 0 and (2 * inner >= len(terms) or max(walk.scope.shown.positions) > 1)


def _merit(findings: list[Finding]) -> float:
    """The plain values that come out right, less those that do not, and a little for each rule."""
    merit = 0.0
    for finding in findings:
        for fit in finding.fits[:1]:
            right = sum(1 for at in fit.right for _ in leaves(finding.goal.wanted[at]))
            merit += right * (finding.share**2 - len(fit.wrong) / len(fit.right)) - 0.5
    return merit


def _kinds(lists: list[list[Any]]) -> list[Filter]:
    """Of the member that best tells the elements of each list apart, in the order in which they come."""
    by_member: dict[Any, list[Filter]] = {}
    for kind in kinds_in(lists):
        by_member.setdefault(kind.conditions[0][0], []).append(kind)
    for kinds in by_member.values():
        orders = [
            [kind for element in each for kind in kinds if filter_test(kind)(element)] for each in lists
        ]
        if all(len(set(order)) == len(each) for order, each in zip(orders, lists, strict=True)):
            return _in_order(kinds, orders)
    return []


def _in_order(kinds: list[Filter], orders: list[list[Filter]]) -> list[Filter]:
    ordered: list[Filter] = []
    while left := [kind for kind in kinds if kind not in ordered]:
        rests = [[kind for kind in order if kind in left] for order in orders]
        ordered.append(min(left, key=lambda kind: sum(kind in rest[1:] for rest in rests)))
    return ordered


def _with_companions(findings: list[Finding], scope: Scope, filled: set[int]) -> list[Finding]:
    """A constant needs no condition of its own to stay out of an object that has nothing else."""

    def is_fixed(finding: Finding) -> bool:
        goal = finding.goal
        if (
            goal.scope is not scope
            or len(goal.counts) != 1
            or goal.wanted.keys() != filled
            or goal.types & {list, dict}
        ):
            return False
        is_copied = bool(finding.fits) and finding.fits[0].is_exact and not finding.fits[0].term.traits
        value = goal.wanted[goal.seeds[0]]
        is_safe = may_be_stated(value, goal.words, len(filled)) if len(filled) > 2 else is_code(value)
        return is_safe and not is_copied and len({scope.shown.records[at] for at in filled}) > 1

    fixed = list(map(is_fixed, findings))
    if not any(
        finding.fits and not is_constant for finding, is_constant in zip(findings, fixed, strict=True)
    ):
        return findings

    def companion(finding: Finding) -> Finding:
        goal = finding.goal.within(filled)
        value = goal.wanted[goal.seeds[0]]
        fit = goal.judge(constant(value, goal.cost_of_stating(value)))
        return replace(finding, goal=goal, fits=[fit], is_companion=True) if fit else finding

    return [
        companion(each) if is_constant else each for each, is_constant in zip(findings, fixed, strict=True)
    ]
