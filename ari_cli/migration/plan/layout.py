"""Arrange routes into the tree that makes a target record."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.alignment import align, are_of_different_types
from ari_cli.migration.plan.claims import Claim, Definition, Fate, claims_below, drop_claims, route_claims
from ari_cli.migration.plan.filters import marks
from ari_cli.migration.plan.leaves import Leaves, guards_of, heaviest
from ari_cli.migration.plan.nodes import Node, SourceSteps, declared, source_path, within
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.plan.recursion import Pair
from ari_cli.migration.plan.routes import Route, field_of
from ari_cli.migration.plan.scopes import Scopes
from ari_cli.schema.paths import Filter, Step, Steps, Wildcard, format_path
from ari_cli.schema.tree import FieldTree
from ari_cli.values.scalars import JsonType, admits, cast_order


class Layout:
    """`root` is meaningful only when there are no `problems`."""

    def __init__(
        self,
        routes: Sequence[Route],
        sources: FieldTree,
        targets: FieldTree,
        *,
        dropped: Sequence[Steps] = (),
        recurring: Mapping[Pair, int] = {},  # with the number that routes call each by
        start: Pair | None = None,  # to lay out the body of this definition, and not a whole record
    ) -> None:
        self._sources, self._targets, self._recurring = sources, targets, recurring
        # The targets in which a source value is kept just once.
        self._homes: dict[SourceSteps | None, list[Steps]] = defaultdict(list)
        for route in routes:
            if route.source and not route.aligns and _depth(route.target) <= _depth(route.source):
                self._homes[route.source].append(route.target)
        self.problems: list[Problem] = []
        self._leaves = Leaves(sources, self.problems)
        self._drops = [claim for steps in dropped for claim in drop_claims(steps)]
        self.claims: list[Claim] = []  # what becomes of each source value
        if start is None:
            root = self._node((), routes, Scopes())
        else:
            root = self._container(start[1], routes, (), Scopes().in_definition(start[0]))
        self.root = root or nodes.Members({}, {})
        self.claims += self._drops

    def _node(self, target: Steps, routes: Sequence[Route], scopes: Scopes) -> Node | None:
        here = [route for route in routes if len(route.target) == len(target)]
        writers = [route for route in here if not route.aligns and not route.calls]
        inner = [route for route in routes if len(route.target) > len(target) or route.calls]
        inner_writers = [route for route in inner if not route.aligns]
        if writers and (not inner_writers or heaviest(writers + inner_writers) in writers):
            self._leaves.clash(inner_writers, heaviest(writers))
            self.claims += [claim for route in writers for claim in route_claims(route)]
            return self._leaves.node(writers, scopes)
        if writers:
            self._leaves.clash(writers, heaviest(inner_writers))
        containers = [route for route in here if route.aligns]
        recurring = sorted((source for source, place in self._recurring if place == target), key=len)
        node = self._defined(recurring, target, inner, containers, scopes)
        if node is None:
            return None
        fills = [route.filler is not ABSENT for route in inner_writers if len(route.target) > len(target)]
        if any(fills) and self._is_optional(target) and sum(fills) < len(inner_writers):
            guards = (guard for route in inner_writers for guard in guards_of(route, len(target), scopes))
            node = nodes.Guarded(tuple({repr(guard): guard for guard in guards}.values()), node)
        for container in containers:
            node = self._with_remnants(node, container, scopes)
        return node

    def _is_optional(self, target: Steps) -> bool:
        return bool(target) and not (
            isinstance(target[-1], Wildcard) or field_of(self._targets, target).required
        )

    def _defined(
        self,
        recurring: Sequence[SourceSteps],
        target: Steps,
        routes: Sequence[Route],
        containers: Sequence[Route],
        scopes: Scopes,
    ) -> Node | None:
        """The container, as the body of a definition for each source object that recurs with it."""
        if not recurring:
            return self._container(target, routes, containers, scopes)
        source, earlier = recurring[0], len(self.claims)
        node = self._defined(recurring[1:], target, routes, containers, scopes.in_definition(source))
        if node is None:
            return None
        number, path = self._recurring[source, target], source_path(source)
        claims = claims_below([*self.claims[earlier:], *self._drops], source)
        self.claims.append(Claim((), Definition(number, path, claims)))
        body = nodes.Body(node, len(scopes.walked), path, blank(node))
        return nodes.Defined({number: body}, scopes.read(source), scopes.depth_scope)

    def _container(
        self, target: Steps, routes: Sequence[Route], containers: Sequence[Route], scopes: Scopes
    ) -> Node | None:
        callers = [route for route in routes if len(route.target) == len(target)]
        self.claims += [claim for route in callers for claim in route_claims(route)]
        wholes = [self._leaves.value(route, scopes) for route in callers]
        groups: dict[Step, list[Route]] = defaultdict(list)  # in the order of the rows
        for route in routes:
            if len(route.target) > len(target):
                groups[route.target[len(target)]].append(route)
        groups = {step: group for step, group in groups.items() if not all(route.aligns for route in group)}
        forms = [self._members(target, groups, scopes)]
        if Wildcard.VALUES in groups:
            forms.append(self._collection(target, groups[Wildcard.VALUES], containers, scopes))
        in_list = {step: group for step, group in groups.items() if not _is_key(step)}
        if in_list:
            forms.append(self._list(target, wholes, in_list, containers, scopes))
        return _merged(forms if in_list else [*wholes, *forms], target)

    def _members(self, target: Steps, groups: dict[Step, list[Route]], scopes: Scopes) -> Node | None:
        listed = self._targets.listed(target)
        members: dict[str, Node] = {}
        for name in dict.fromkeys([*self._targets.next_steps(listed), *groups]):
            if not isinstance(name, str) or name not in groups:
                continue
            if (node := self._node((*target, name), groups[name], scopes)) is not None:
                members[name] = node
        required = set(self._targets.required_steps(listed))
        blanks = {name: blank(node) for name, node in members.items() if name in required}
        blanks = {name: made for name, made in blanks.items() if made is not ABSENT}
        return nodes.Members(members, blanks) if members else None

    def _list(
        self,
        target: Steps,
        wholes: Sequence[Node],
        groups: dict[Step, list[Route]],
        containers: Sequence[Route],
        scopes: Scopes,
    ) -> Node | None:
        """A position is one of the elements that `[*]` makes. Each filter adds elements of its own."""
        filters = [step for step in groups if isinstance(step, Filter)]
        is_one_run = len(filters) + bool(wholes or len(groups) > len(filters)) == 1
        runs = {
            step: self._collection(target, group, containers, scopes, is_one_run=is_one_run)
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
            first = _merged([*wholes, runs.pop(Wildcard.ITEMS, None), placed], target, by_position=True)
            runs = {Wildcard.ITEMS: first} | runs
        parts = tuple(run for run in runs.values() if run is not None)
        return (
            nodes.Concatenated(parts, format_path(target)) if filters and parts else next(iter(parts), None)
        )

    def _collection(
        self,
        target: Steps,
        routes: Sequence[Route],
        containers: Sequence[Route],
        scopes: Scopes,
        *,
        is_one_run: bool = True,  # no other elements come before these, so their positions are known
    ) -> Node | None:
        walked, misfits = align(routes, containers, len(target), scopes)
        others = [route for route in routes if are_of_different_types(route.source or (), walked or ())]
        if walked and any(not route.aligns for route in others):  # another branch of a union fills it too
            rest = [route for route in routes if not any(within(steps, walked) for steps in route.reads)]
            routes = [route for route in routes if route not in others]
            first, second = (self._collection(target, each, containers, scopes) for each in (rest, routes))
            guards = tuple(dict.fromkeys(scopes.presence(route.source or ()) for route in others))
            return nodes.Otherwise(nodes.Guarded(guards, first), second) if first and second else None
        self.problems += [
            route.origin.problem("misaligned", why) for route, why in misfits.items() if not route.aligns
        ]
        element = routes[0].target[: len(target) + 1]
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
        self.claims += [Claim((*walked[:-1], name), Fate.NAMED) for name in named]
        if not skips:
            self.claims.append(Claim(walked, "null"))
        if keeps_null:
            self.claims.append(Claim(walked[:-1], "null"))
        spread = (
            scopes.presence(route.source, walked)
            for route in routes
            if route.source and not route.aligns and not within(route.source, walked)
            if all(within(home, target) for home in self._homes[route.source])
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

    def _with_remnants(self, node: Node, container: Route, scopes: Scopes) -> Node:
        """Carry a null, an empty object or a union's plain value that stands in a container's place."""
        if container.source is None or scopes.unwalked(container.source):
            return node
        read, target = scopes.read(container.source), container.target
        wanted = ("object",) if isinstance(target[-1], Filter) else field_of(self._targets, target).types
        given = field_of(self._sources, container.source)
        plain = tuple(kind for kind in cast_order(given.types) if admits(wanted, kind))
        hollow: tuple[JsonType, ...] = ("null",) if "null" in wanted else ()
        if admits(wanted, "object") and not self._targets.required_steps(self._targets.listed(target)):
            hollow += ("object",)
        self.claims += [Claim(container.source, kind) for kind in plain + hollow]
        if plain:
            node = nodes.Merged((node, nodes.Remnant(read, plain)), format_path(target))
        if hollow:
            node = nodes.Otherwise(node, nodes.Remnant(read, hollow))
        if container.filler is not ABSENT:
            node = nodes.Otherwise(node, nodes.Constant(container.filler, str(container.origin)))
        return node


def blank(node: Node) -> Any:
    """What a required target is when nothing goes into it: an object or a list of kinds, or else ABSENT."""
    match node:
        case nodes.Members():
            return node.blanks
        case nodes.Concatenated():
            return []
        case nodes.Defined():
            return next(iter(node.bodies.values())).blank
        case nodes.Otherwise(inner, _) | nodes.Guarded(_, inner):
            return blank(inner)
        case nodes.Merged(forms):
            return next((made for made in map(blank, forms) if made is not ABSENT), ABSENT)
    return ABSENT


def _merged(forms: Sequence[Node | None], target: Steps, *, by_position: bool = False) -> Node | None:
    present = tuple(form for form in forms if form is not None)
    return (
        nodes.Merged(present, format_path(target), by_position) if present[1:] else next(iter(present), None)
    )


def _is_key(step: Step) -> bool:
    return isinstance(step, str) or step is Wildcard.VALUES


def _depth(steps: SourceSteps) -> int:
    return sum(isinstance(step, Wildcard) for step in steps)
