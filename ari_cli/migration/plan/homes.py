"""Under a same row: the other rows, each at the two definitions that it is about."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ari_cli.artifacts.mapping_rows import Computed
from ari_cli.migration.plan.alignment import by_position
from ari_cli.migration.plan.claims import Claim, Fate
from ari_cli.migration.plan.computed_routes import with_parts_of_inputs
from ari_cli.migration.plan.layout import Layout
from ari_cli.migration.plan.meetings import Meetings
from ari_cli.migration.plan.nodes import Option, SourceSteps, within
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.plan.recursion import ObjectPair, is_structural, ways_in
from ari_cli.migration.plan.routes import Route, field_of
from ari_cli.migration.plan.value_steps import OmitNull
from ari_cli.schema.paths import Filter, Steps, Wildcard
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT

_UNDECIDED = (Option(-1),)  # what a moved container calls depends on where its home holds


@dataclass(eq=False)
class Home:
    source: SourceSteps
    target: Steps
    routes: list[Route] = field(default_factory=list)
    dropped: list[SourceSteps] = field(default_factory=list)
    taken: list[SourceSteps] = field(default_factory=list)  # the values that do not stay in their place


class Homes:
    def __init__(
        self,
        routes: Sequence[Route],
        drops: Sequence[Steps],
        sources: FieldTree,
        targets: FieldTree,
    ) -> None:
        self._sources, self._targets = sources, targets
        routes = with_parts_of_inputs(list(map(self._as_move, routes)), (), sources)
        moves = [(route.source or (), route.target) for route in routes if route.calls]
        copied = {route.source for route in routes if route.source and not route.calls}
        self._meetings = Meetings(sources, targets, moves, copied | set(drops))
        self._written = {route.target for route in routes if not route.calls}
        self._homes: dict[ObjectPair, Home] = {}
        self.problems: list[Problem] = []
        for home, route in self._without_repeats(routes):
            self._add(self._home(home), route)
        for steps in drops:
            home_of_drop = self._home(self._meetings.home([steps], None))
            home_of_drop.dropped.append(steps)
            home_of_drop.taken.append(steps)
        for each in self:
            each.routes = by_position([*self._opened_lists(each), *each.routes])
            self.problems += self.layout(each).problems

    def __iter__(self) -> Iterator[Home]:
        return iter(self._homes.values())

    def is_kept(self, target: Steps) -> bool:
        return self._meetings.source_of(target) is not None

    def layout(
        self, home: Home, calls: Callable[[Route], tuple[Option, ...]] = lambda route: route.calls
    ) -> Layout:
        routes = [replace(route, calls=calls(route)) if route.calls else route for route in home.routes]
        layout = Layout(routes, self._sources, self._targets, start=(home.source, home.target))
        # An input that stays in its place is not used up, so the rows below it still have their say.
        used = {steps for route in routes for each in route.inputs for steps in each.carried}
        staying = used - set(home.taken)
        layout.claims = [
            claim for claim in layout.claims if not (claim.steps in staying and claim.fate is Fate.CARRIED)
        ]
        layout.claims += [Claim(steps, Fate.DROPPED) for steps in home.dropped]
        return layout

    def _home(self, pair: ObjectPair) -> Home:
        return self._homes.setdefault(pair, Home(*pair))

    def _as_move(self, route: Route) -> Route:
        """A match of two containers moves all that no other row names."""
        if route.source is None or not is_structural(route):
            return route
        ways = ways_in(route.source, route.target, self._sources, self._targets)
        given, wanted = field_of(self._sources, route.source), field_of(self._targets, route.target)
        if not ways and not (given.unexpanded and given.types == wanted.types):
            return route
        is_reshaped = len(ways) == 1 and ways[0][0] != ways[0][1]  # as when an object becomes a list of one
        into_source, into_target = ways[0] if is_reshaped else ((), ())
        return Route(
            route.origin,
            (*route.source, *into_source),
            (*route.target, *into_target),
            operations=(OmitNull(),) if OmitNull() in route.operations else (),
            filler=ABSENT if into_target else route.filler,
            calls=_UNDECIDED,
        )

    def _without_repeats(self, routes: Sequence[Route]) -> Iterator[tuple[ObjectPair, Route]]:
        """A row may be repeated at another place of its definitions, but not contradicted there."""
        firsts: dict[Hashable, tuple[ObjectPair, Route]] = {}
        said = set()
        for route in routes:
            home = self._meetings.home(route.reads, _up_to_its_list(route))
            row = route.origin.row
            meaning = repr((row.compute if isinstance(row, Computed) else route.operations, route.filler))
            key = self._meetings.key(home, route.reads, route.target), meaning
            first_home, first = firsts.setdefault(self._meetings.key(home, (), route.target), (home, route))
            if first_home == home:
                said.add(key)
                yield home, route
            elif key not in said:
                advice = f"the row for {first.origin.subject} holds here too; keep one of the two"
                self.problems.append(route.origin.problem("two-writers", advice))

    def _add(self, home: Home, route: Route) -> None:
        home.routes.append(route)
        if route.source is not None:
            home.taken.append(route.source)
        elif route.expression is None and (holder := self._meetings.source_of(route.target[:-1])) is not None:
            replaced = (*holder, route.target[-1])  # by the constant
            if isinstance(route.target[-1], str) and within(replaced, home.source):
                home.dropped.append(replaced)
                home.taken.append(replaced)
        for steps in (steps for each in route.inputs for steps in each.carried):
            place = self._meetings.target_of(steps)
            if place is None or any(within(place, written) for written in self._written):
                home.taken.append(steps)

    def _opened_lists(self, home: Home) -> list[Route]:
        """Where rows write into a list that stays, its elements move, so that rows line up with them."""
        opened: dict[Steps, Route] = {}
        moved = {route.target for route in home.routes if route.calls}
        for route in home.routes:
            for depth in range(len(home.target) + 1, len(route.target)):
                place, step = route.target[:depth], route.target[depth]
                if isinstance(place[-1], Filter | int):
                    break
                source = self._meetings.source_of(place)
                into = self._meetings.move_into(place)[1]
                is_own = within(home.target, into) or into in moved
                is_collection = not isinstance(step, str) or isinstance(place[-1], Wildcard)
                if source is not None and is_own and is_collection and place not in moved:
                    opened.setdefault(place, Route(route.origin, source, place, calls=_UNDECIDED))
        for route in opened.values():
            if route.source and any(_narrows(route.source, steps) for steps in home.taken):
                advice = "another row takes elements out of the list that it writes into; compute that list"
                self.problems.append(route.origin.problem("misaligned", advice))
        home.taken += [route.source or () for route in opened.values()]
        return list(opened.values())


def _narrows(elements: SourceSteps, steps: SourceSteps) -> bool:
    """Whether the steps lead to only some of the elements of that list."""
    *holder, last = elements
    is_inside = last is Wildcard.ITEMS and within(steps, tuple(holder)) and len(steps) > len(holder)
    return is_inside and isinstance(steps[len(holder)], Filter | int)


def _up_to_its_list(route: Route) -> Steps:
    """Only from above a list can its elements be counted."""
    lists = [depth for depth, step in enumerate(route.target) if not isinstance(step, str)]
    return route.target[: lists[-1]] if route.uses_position and lists else route.target
