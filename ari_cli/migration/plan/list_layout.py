"""Arrange the routes into a target list or map."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.alignment import align, are_of_different_types
from ari_cli.migration.plan.claims import Claim, Fate
from ari_cli.migration.plan.filters import marks
from ari_cli.migration.plan.forms import blank, merged
from ari_cli.migration.plan.leaves import guards_of
from ari_cli.migration.plan.nodes import Node, Read, SourceSteps, declared, source_path, within
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.plan.routes import Route, field_of
from ari_cli.migration.plan.scopes import Scopes
from ari_cli.schema.paths import ROOT, Filter, Step, Steps, Wildcard, format_path
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT


class ListLayout:
    """It adds to the `problems` and `claims` of the layout whose `node` makes each element."""

    def __init__(
        self,
        node: Callable[[Steps, Sequence[Route], Scopes], Node | None],
        routes: Sequence[Route],
        sources: FieldTree,
        targets: FieldTree,
        into: Steps,
        problems: list[Problem],
        claims: list[Claim],
    ) -> None:
        self._node, self._sources, self._targets, self._into = node, sources, targets, into
        self._problems, self._claims = problems, claims
        # The targets in which a source value is kept just once.
        self._sole_targets: dict[SourceSteps | None, list[Steps]] = defaultdict(list)
        for route in routes:
            for source in _carried(route):
                if _depth(route.target) <= _depth(source):
                    self._sole_targets[source].append(route.target)

    def list_of(
        self,
        target: Steps,
        wholes: Sequence[Node],
        groups: dict[Step, list[Route]],
        containers: Sequence[Route],
        scopes: Scopes,
    ) -> Node | None:
        """A position is one of the elements that `[*]` makes. Each filter adds elements of its own."""
        filters = [step for step in groups if isinstance(step, Filter)]
        has_unfiltered = bool(wholes) or len(groups) > len(filters)
        is_one_run = not filters if has_unfiltered else len(filters) == 1
        runs = {
            step: self.collection(target, group, containers, scopes, is_one_run=is_one_run)
            for step, group in groups.items()
            if not isinstance(step, int)
        }
        slots = {
            step: self._node((*target, step), group, scopes.at_position(step))
            for step, group in groups.items()
            if isinstance(step, int)
        }
        if wholes or slots:
            in_order = tuple(slots.get(position) for position in range(max(slots, default=-1) + 1))
            placed = nodes.Slots(in_order, format_path(target)) if any(in_order) else None
            first = merged([*wholes, runs.pop(Wildcard.ITEMS, None), placed], target, by_position=True)
            runs = {Wildcard.ITEMS: first} | runs
        parts = tuple(run for run in runs.values() if run is not None)
        return (
            nodes.Concatenated(parts, format_path(target)) if filters and parts else next(iter(parts), None)
        )

    def collection(
        self,
        target: Steps,
        routes: Sequence[Route],
        containers: Sequence[Route],
        scopes: Scopes,
        *,
        is_one_run: bool = True,  # no other elements come before these, so their positions are known
    ) -> Node | None:
        element = routes[0].target[: len(target) + 1]
        if element == self._into:
            return self._rows(routes, scopes, is_one_run=is_one_run)
        if within(self._into, element):  # a list around the group's own has one element
            only = self._node(element, routes, scopes.at_position(0 if is_one_run else None))
            return only and nodes.Slots((only,), format_path(target))
        walked, misfits = align(routes, containers, len(target), scopes)
        others = [route for route in routes if are_of_different_types(route.source or (), walked or ())]
        if walked and any(not route.aligns for route in others):  # another branch of a union fills it too
            rest = [route for route in routes if not any(within(steps, walked) for steps in route.reads)]
            routes = [route for route in routes if route not in others]
            first, second = (self.collection(target, each, containers, scopes) for each in (rest, routes))
            guards = tuple(dict.fromkeys(scopes.presence(route.source or ()) for route in others))
            return nodes.Otherwise(nodes.Guarded(guards, first), second) if first and second else None
        self._problems += [
            route.origin.problem("misaligned", why) for route, why in misfits.items() if not route.aligns
        ]
        routes = [route for route in routes if route not in misfits]
        inner = scopes.entering(walked) if walked else scopes
        is_in_list = element[-1] is not Wildcard.VALUES
        is_numbered = (
            bool(walked) and is_in_list and is_one_run and any(route.uses_position for route in routes)
        )
        if is_in_list:
            inner = inner.numbered() if is_numbered else inner.at_position(0 if is_one_run else None)
        item = self._node(element, routes, inner)
        if item is None:
            return None
        if isinstance(element[-1], Filter):
            item = nodes.Marked(item, marks(element[-1]), format_path(element))
        if walked is None:
            return nodes.Slots((item,), format_path(target))
        return self._each(element, walked, item, routes, scopes, is_numbered=is_numbered)

    def _each(
        self,
        element: Steps,
        walked: SourceSteps,
        item: Node,
        routes: Sequence[Route],
        scopes: Scopes,
        *,
        is_numbered: bool,
    ) -> nodes.Each:
        target, skips = element[:-1], isinstance(element[-1], Filter)
        wildcard = Wildcard.VALUES if walked[-1] is Wildcard.VALUES else Wildcard.ITEMS
        keeps_null = bool(target) and not skips and "null" in field_of(self._targets, target).types
        siblings = self._sources.next_steps(self._sources.listed(declared(walked[:-1])))
        named = tuple(name for name in siblings if isinstance(name, str) and wildcard is Wildcard.VALUES)
        self._claims += [Claim((*walked[:-1], name), Fate.NAMED) for name in named]
        if not skips:
            self._claims.append(Claim(walked, "null"))
        if keeps_null:
            self._claims.append(Claim(walked[:-1], "null"))
        spread = (
            scopes.presence(source, walked)
            for route in routes
            for source in _carried(route)
            if not within(source, walked)
            if all(within(place, target) for place in self._sole_targets[source])
        )
        return nodes.Each(
            scopes.read(walked[:-1]),
            wildcard,
            item,
            blank(item),
            keeps_null,
            named,
            tuple(dict.fromkeys(spread)),
            only=walked[-1] if isinstance(walked[-1], Filter) else None,
            skips=skips,
            is_numbered=is_numbered,
        )

    def _rows(self, routes: Sequence[Route], scopes: Scopes, *, is_one_run: bool) -> Node | None:
        """One element for each row of a group that has something for it."""
        inner = scopes.entering(()).numbered()
        inner = inner if is_one_run else inner.at_position(None)
        item = self._node(self._into, routes, inner)
        if item is None:
            return None
        if any(not route.reads or route.filler is not ABSENT for route in routes):
            guards = guards_of([route for route in routes if route.reads], len(self._into), inner)
            item = nodes.Guarded(guards, item) if guards else item
        rows = nodes.Each(Read(0, (), ROOT), Wildcard.ITEMS, item, ABSENT, skips=True, is_numbered=True)
        return nodes.Concatenated((rows,), format_path(self._into[:-1]))

    def records(self, each: SourceSteps, routes: Sequence[Route]) -> Node | None:
        """One record for each element of a source list, which may lie in further lists."""
        levels = [Scopes()]
        walks = levels[0].unwalked(each, with_filters=True)
        for walked in walks:
            levels.append(levels[-1].entering(walked).numbered())
        node = self._node((), routes, levels.pop())
        if node is None:
            return None
        nothing = blank(node)
        for walked, scopes in zip(reversed(walks), reversed(levels), strict=True):
            only = walked[-1] if isinstance(walked[-1], Filter) else None
            node = nodes.Each(
                scopes.read(walked[:-1]), Wildcard.ITEMS, node, nothing, only=only, is_numbered=True
            )
            nothing = []
        return nodes.Records(node, tuple(source_path(walked) for walked in walks))


def _carried(route: Route) -> list[SourceSteps]:
    """Of a computed row, the inputs that lie in no list."""
    if route.source:
        return [] if route.aligns else [route.source]
    return [steps for steps in route.reads if all(isinstance(step, str) for step in steps)]


def _depth(steps: SourceSteps) -> int:
    return sum(isinstance(step, Wildcard) for step in steps)
