"""Down the records after: which objects and lists are made whole, and which member by member."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ari_cli.examples.attempts import Attempt, best_of
from ari_cli.examples.choosing import believable
from ari_cli.examples.codes import is_code
from ari_cli.examples.companions import with_companions
from ari_cli.examples.comparing import is_blank
from ari_cli.examples.element_kinds import kinds_in_order
from ari_cli.examples.goals import Goal
from ari_cli.examples.places import DEEPEST
from ari_cli.examples.scopes import Scope
from ari_cli.examples.search import search
from ari_cli.examples.start import GroupedRows
from ari_cli.examples.terms import MadeColumn
from ari_cli.examples.walks import Walk, of_rows, walks
from ari_cli.migration.plan.value_steps import result_operations
from ari_cli.migration.run.navigation import filter_test
from ari_cli.migration.run.operations import converter
from ari_cli.schema.paths import Filter, Steps, Wildcard
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT

_MOST_POSITIONS = 6
_MOST_STEPS = 40  # targets that others may build on

Values = dict[int, Any]  # by instance of a scope; ABSENT where the place is not there


class StructureSearch:
    def __init__(
        self, targets: FieldTree, *, is_inferred: bool, is_cell: bool, rows: GroupedRows | None
    ) -> None:
        self._rows = rows
        self._targets, self._is_inferred, self._is_cell = targets, is_inferred, is_cell
        self.undeclared: list[Steps] = []  # places in the examples that the target schema lacks

    def explain_all(self, scope: Scope, at: Steps, values: Values) -> list[Attempt]:
        """Of all that lies in one scope. What is left open may be made from what is explained."""
        attempts = self.explain(scope, at, values)
        own = [attempt for attempt in attempts if attempt.goal.scope is scope]
        made = [_as_column(attempt) for attempt in own if _is_a_step(attempt)][:_MOST_STEPS]
        if not made:
            return attempts
        wider = scope.with_columns(made)
        return [
            _retried(each, wider) if each.goal.scope is scope and _is_open(each) else each
            for each in attempts
        ]

    def explain(self, scope: Scope, at: Steps, values: Values) -> list[Attempt]:
        kinds = Counter(type(value) for value in values.values() if not is_blank(value))
        goal = self._goal(scope, at, values)
        if at and goal is None and not self._targets.next_steps(at):
            if kinds:
                self.undeclared.append(at)
            return []
        usual = kinds.most_common(1)[0][0] if kinds else None
        blanks = tuple(value for value in values.values() if is_blank(value))
        if usual not in (list, dict) or len(at) >= DEEPEST:
            return [Attempt(goal, believable(goal, search(goal)) if kinds else [], blanks)] if goal else []
        whole = []
        if goal and self._may_be_whole(at, goal):
            whole = [Attempt(goal, believable(goal, search(goal, depth=2)), blanks)]
            if whole[0].is_plainly_exact:
                return whole
        ways = self._of_object(scope, at, values) if usual is dict else self._of_list(scope, at, values)
        return best_of(ways, whole)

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

    def _of_object(self, scope: Scope, at: Steps, values: Values) -> Iterator[list[Attempt]]:
        objects = {instance: value if type(value) is dict else {} for instance, value in values.items()}
        following = self._targets.all_next_steps(self._targets.listed(at))
        if following == [Wildcard.VALUES]:
            for walk in walks(scope, objects, Wildcard.VALUES):
                yield self._along(walk, at, Wildcard.VALUES)
        marks = {place[0] for place, _ in at[-1].conditions} if at and isinstance(at[-1], Filter) else set()
        keys = Counter(key for each in objects.values() for key in each if key not in marks)
        attempts = []
        for key, count in keys.items():
            if key in following or (is_code(key) and (count > 1 or Wildcard.VALUES not in following)):
                members = {instance: each.get(key, ABSENT) for instance, each in objects.items()}
                attempts += self.explain(scope, (*at, key), members)
        filled = {instance for instance, each in objects.items() if not is_blank(each)}
        is_element = bool(at) and isinstance(at[-1], int | Filter)
        is_optional = is_element or len(filled) < len(objects)
        yield with_companions(attempts, scope, filled) if is_optional else attempts

    def _of_list(self, scope: Scope, at: Steps, values: Values) -> Iterator[list[Attempt]]:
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
        if kinds := kinds_in_order(list(lists.values())):
            yield self._by_element(scope, at, lists, kinds)
        longest = max(map(len, lists.values()))
        yield self._by_element(scope, at, lists, range(min(longest, _MOST_POSITIONS)))

    def _by_element(
        self, scope: Scope, at: Steps, lists: dict[int, list[Any]], choices: Iterable[int | Filter]
    ) -> list[Attempt]:
        attempts = []
        for choice in choices:
            elements = {instance: _element(each, choice) for instance, each in lists.items()}
            attempts += self.explain(scope, (*at, choice), elements)
        return attempts

    def _along(self, walk: Walk, at: Steps, step: Wildcard) -> list[Attempt]:
        attempts = self.explain_all(walk.scope, (*at, step), dict(enumerate(walk.wanted)))
        lists = walk.scope.bases[-1], (*at, step)
        return [
            replace(attempt, walks=(lists, *attempt.walks), share=attempt.share * walk.share)
            for attempt in attempts
        ]


def _element(elements: list[Any], choice: int | Filter) -> Any:
    if isinstance(choice, Filter):
        return next(filter(filter_test(choice), elements), ABSENT)
    return elements[choice] if choice < len(elements) else ABSENT


def _is_a_step(attempt: Attempt) -> bool:
    if not attempt.is_exact or attempt.goal.types & {list, dict, bool}:
        return False
    term = attempt.fits[0].term
    return bool(term.columns) and not term.is_copy and not term.is_total and len(attempt.goal.counts) > 1


def _as_column(attempt: Attempt) -> MadeColumn:
    goal, term = attempt.goal, attempt.fits[0].term
    shown = goal.scope.results(term, range(goal.scope.size))
    others = goal.scope.results(term, range(len(goal.scope.others.values)), of_others=True)
    return MadeColumn(term, goal.target, goal.field, shown, others)


def _is_open(attempt: Attempt) -> bool:
    is_plain = bool(attempt.goal.wanted) and not attempt.goal.types & {list, dict}
    return is_plain and not attempt.is_exact


def _retried(attempt: Attempt, wider: Scope) -> Attempt:
    goal = replace(attempt.goal, scope=wider)
    fits = believable(goal, search(goal))
    is_better = fits and fits[0].is_exact and (not attempt.fits or fits[0].worth > attempt.fits[0].worth)
    return replace(attempt, fits=fits) if is_better else attempt


def _is_grounded(attempts: list[Attempt], walk: Walk) -> bool:
    """Lists of one element are as long as many others, so half of the rules must read the element."""
    level = len(walk.scope.bases) - 1
    terms = [attempt.fits[0].term for attempt in attempts if attempt.fits and attempt.fits[0].term.columns]
    inner = sum(any(column.level >= level for column in term.columns) for term in terms)
    return inner > 0 and (2 * inner >= len(terms) or max(walk.scope.shown.positions) > 1)
