"""Arrange routes into the tree that makes a target record."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.migration.plan.alignment import Scopes, align, within
from ari_cli.migration.plan.claims import Claim, Fate
from ari_cli.migration.plan.nodes import (
    Constant,
    Each,
    Guarded,
    Joined,
    Members,
    Merged,
    Node,
    Otherwise,
    Remnant,
    Slots,
    SourceSteps,
    Value,
    declared,
    source_path,
)
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.plan.routes import Route
from ari_cli.schema.paths import Step, Steps, Wildcard, format_path
from ari_cli.schema.tree import FieldTree
from ari_cli.values.scalars import JsonType, admits, cast_order


class Layout:
    """`root` is meaningful only when there are no `problems`."""

    def __init__(self, routes: Sequence[Route], sources: FieldTree, targets: FieldTree) -> None:
        self._sources, self._targets = sources, targets
        # The targets in which a source value is kept just once.
        self._homes: dict[SourceSteps | None, list[Steps]] = defaultdict(list)
        for route in routes:
            if route.source and not route.aligns and _depth(route.target) <= _depth(route.source):
                self._homes[route.source].append(route.target)
        self.problems: list[Problem] = []
        self.claims: list[Claim] = []  # beyond those of the routes
        self.root = self._node((), routes, Scopes()) or Members({}, {})

    def _node(self, target: Steps, routes: Sequence[Route], scopes: Scopes) -> Node | None:
        here = [route for route in routes if len(route.target) == len(target)]
        below = [route for route in routes if len(route.target) > len(target)]
        writers = [route for route in here if not route.aligns]
        inner_writers = [route for route in below if not route.aligns]
        if writers and (not inner_writers or _heaviest(writers + inner_writers) in writers):
            self._clash(inner_writers, _heaviest(writers))
            return self._leaf(writers, scopes)
        if writers:
            self._clash(writers, _heaviest(inner_writers))
        containers = [route for route in here if route.aligns]
        node = self._container(target, below, containers, scopes)
        if node is None:
            return None
        field = self._targets.at.get(target)
        fills = [route.filler is not ABSENT for route in inner_writers]
        if field and not field.required and any(fills) and not all(fills):
            reads = (scopes.presence(route.source) for route in inner_writers if route.source)
            node = Guarded(tuple(dict.fromkeys(reads)), node)
        for container in containers:
            node = self._with_remnants(node, container, scopes)
        return node

    def _container(
        self, target: Steps, routes: Sequence[Route], containers: Sequence[Route], scopes: Scopes
    ) -> Node | None:
        groups: dict[Step, list[Route]] = defaultdict(list)
        for route in routes:
            groups[route.target[len(target)]].append(route)
        members: dict[str, Node] = {}
        slots: dict[int, Node] = {}
        forms: list[Node] = []
        for step in self._targets.next_steps(target) or list(groups):
            if all(route.aligns for route in groups[step]):
                continue
            if isinstance(step, Wildcard):
                node = self._collection(target, step, groups[step], containers, scopes)
            else:
                node = self._node((*target, step), groups[step], scopes)
            if node is None:
                continue
            if isinstance(step, str):
                members[step] = node
            elif isinstance(step, int):
                slots[step] = node
            else:
                forms.append(node)
        if slots:
            in_order = tuple(slots.get(position) for position in range(max(slots) + 1))
            forms.insert(0, Slots(in_order, format_path(target)))
        if members:
            required = set(self._targets.required_steps(target))
            blanks = {name: blank(node) for name, node in members.items() if name in required}
            forms.insert(
                0, Members(members, {name: made for name, made in blanks.items() if made is not ABSENT})
            )
        if len(forms) > 1:
            return Merged(tuple(forms), format_path(target))
        return forms[0] if forms else None

    def _collection(
        self,
        target: Steps,
        wildcard: Wildcard,
        routes: Sequence[Route],
        containers: Sequence[Route],
        scopes: Scopes,
    ) -> Node | None:
        walked, misfits = align(routes, containers, len(target), scopes)
        self.problems += [
            route.origin.problem("misaligned", why) for route, why in misfits.items() if not route.aligns
        ]
        routes = [route for route in routes if route not in misfits]
        item = self._node((*target, wildcard), routes, scopes.entering(walked) if walked else scopes)
        if item is None:
            return None
        if walked is None:
            return Slots((item,), format_path(target))
        field = self._targets.at.get(target)
        keeps_null = field is not None and "null" in field.types
        siblings = self._sources.next_steps(declared(walked[:-1])) if wildcard is Wildcard.VALUES else ()
        named = tuple(name for name in siblings if isinstance(name, str))
        self.claims += [Claim((*walked[:-1], name), Fate.NAMED) for name in named]
        self.claims.append(Claim(walked, "null"))
        if keeps_null:
            self.claims.append(Claim(walked[:-1], "null"))
        spread = (
            scopes.presence(route.source, walked)
            for route in routes
            if route.source and not route.aligns and not within(route.source, walked)
            if all(within(home, target) for home in self._homes[route.source])
        )
        read = scopes.read(walked[:-1])
        return Each(read, wildcard, item, blank(item), keeps_null, named, tuple(dict.fromkeys(spread)))

    def _leaf(self, writers: Sequence[Route], scopes: Scopes) -> Node:
        if len(writers) == 1:
            return self._value(writers[0], scopes)
        first = _heaviest(writers)
        parts = {}
        for route in sorted(writers, key=lambda route: route.origin.weight):  # the heaviest takes a position
            if (join := route.conversion.join) and join.position is not None:
                parts[join.position] = join.separator, route
        kept = [route for _, route in parts.values()]
        if first not in kept:
            self._clash([route for route in writers if route is not first], first)
            return self._value(first, scopes)
        self._clash([route for route in writers if route not in kept], first)
        in_order = (parts[position] for position in sorted(parts))
        return Joined(tuple((separator, self._value(route, scopes)) for separator, route in in_order))

    def _value(self, route: Route, scopes: Scopes) -> Node:
        place = str(route.origin)
        filler = Constant(route.filler, place)
        if route.source is None:
            return filler
        for depth, step in enumerate(route.source):
            if step is Wildcard.VALUES and route.source[: depth + 1] not in scopes.walked:
                keyed = source_path(route.source[:depth])
                advice = f"the keys of {keyed} would be lost; match it to a map, or reject this pair"
                self.problems.append(route.origin.problem("misaligned", advice))
                break
        value = Value(scopes.read(route.source), route.operations, place)
        return value if route.filler is ABSENT else Otherwise(value, filler)

    def _with_remnants(self, node: Node, container: Route, scopes: Scopes) -> Node:
        """Carry a null, an empty object or a union's plain value that stands in a container's place."""
        if container.source is None or scopes.unwalked(container.source):
            return node
        read, target = scopes.read(container.source), container.target
        wanted = self._targets.at[target].types
        given = self._sources.at.get(declared(container.source))
        plain = tuple(kind for kind in cast_order(given.types if given else ()) if admits(wanted, kind))
        hollow: tuple[JsonType, ...] = ("null",) if "null" in wanted else ()
        if admits(wanted, "object") and not self._targets.required_steps(target):
            hollow += ("object",)
        self.claims += [Claim(container.source, kind) for kind in plain + hollow]
        if plain:
            node = Merged((node, Remnant(read, plain)), format_path(target))
        return Otherwise(node, Remnant(read, hollow)) if hollow else node

    def _clash(self, losers: Sequence[Route], winner: Route) -> None:
        if not losers:
            return
        advice = (
            f"its target is also written by {winner.origin.subject}; "
            'keep one of the rows, or give each a "join" with its own position'
        )
        self.problems += [route.origin.problem("two-writers", advice) for route in losers]


def blank(node: Node) -> Any:
    """The object that `node` stands for when nothing goes into it; ABSENT if it is no object."""
    match node:
        case Members():
            return node.blanks
        case Otherwise(inner, _) | Guarded(_, inner) | Merged((inner, *_), _):
            return blank(inner)
    return ABSENT


def _heaviest(routes: Sequence[Route]) -> Route:
    return max(routes, key=lambda route: route.origin.weight)


def _depth(steps: SourceSteps) -> int:
    return sum(isinstance(step, Wildcard) for step in steps)
