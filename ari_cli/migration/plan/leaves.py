"""The node for the rows that write one and the same target."""

from collections.abc import Sequence
from itertools import combinations

from ari_cli.migration.plan.alignment import are_of_different_types
from ari_cli.migration.plan.inputs import Input
from ari_cli.migration.plan.nodes import (
    Calculated,
    Call,
    Constant,
    Guarded,
    Joined,
    Merged,
    Node,
    Otherwise,
    Read,
    SourceSteps,
    Value,
    source_path,
    within,
)
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.plan.routes import Route, field_of
from ari_cli.migration.plan.scopes import Scopes
from ari_cli.migration.plan.value_steps import OmitNull
from ari_cli.schema.paths import ROOT, Wildcard, format_path
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT


class Leaves:
    def __init__(self, sources: FieldTree, problems: list[Problem]) -> None:
        self._sources, self._problems = sources, problems

    def node(self, writers: Sequence[Route], scopes: Scopes) -> Node:
        if len(writers) == 1:
            return self.value(writers[0], scopes)
        first = heaviest(writers)
        parts = {}
        for route in sorted(writers, key=lambda route: route.origin.weight):  # the heaviest takes a position
            if (join := route.conversion.join) and join.position is not None:
                parts[join.position] = join.separator, route
        if not parts and all(self._are_alternatives(*pair) for pair in combinations(writers, 2)):
            return Merged(tuple(self.value(route, scopes) for route in writers), format_path(first.target))
        kept = [route for _, route in parts.values()]
        if first not in kept:
            self.clash([route for route in writers if route is not first], first)
            return self.value(first, scopes)
        self.clash([route for route in writers if route not in kept], first)
        in_order = (parts[position] for position in sorted(parts))
        return Joined(tuple((separator, self.value(route, scopes)) for separator, route in in_order))

    def _are_alternatives(self, one: Route, other: Route) -> bool:
        """Whether they read different branches of a union."""
        if one.source is None or other.source is None or one.source == other.source:
            return False
        if (one.only and within(other.source, one.source)) or (
            other.only and within(one.source, other.source)
        ):
            return True
        first, second = self._branch_fields(one.source), self._branch_fields(other.source)
        return bool(first - second and second - first) or are_of_different_types(one.source, other.source)

    def _branch_fields(self, steps: SourceSteps) -> set[str]:
        """The paths, at and above this field, that only some branches declare."""
        end = field_of(self._sources, steps)
        return {field.path for field in (end, *self._sources.ancestors(end.path)) if field.in_branch}

    def value(self, route: Route, scopes: Scopes) -> Node:
        place = str(route.origin)
        if route.expression:
            if route.uses_position and scopes.position is None:
                advice = "position() needs a target in a list, whose elements all come from one source list"
                self._problems.append(route.origin.problem("misaligned", advice))
            for name, steps, is_listed, if_several, *_ in route.inputs:
                if if_several == "unclear" and not is_listed and scopes.reads_one_of_several(steps):
                    advice = (
                        f"`len` and `in` may take {name} as one text, or as a list of all that there are; "
                        f"write str({name}) or [x for x in {name}]"
                    )
                    self._problems.append(route.origin.problem("bad-conversion", advice))
            return _calculated(route, scopes)
        filler = Constant(route.filler, place)
        if route.source is None:
            return filler
        for collection in scopes.unwalked(route.source):
            if collection[-1] is Wildcard.VALUES:
                keyed = source_path(collection[:-1])
                advice = f"the keys of {keyed} would be lost; match it to a map, or reject this pair"
                self._problems.append(route.origin.problem("misaligned", advice))
                break
        read = scopes.read(route.source)
        node: Node = Value(read, route.operations, place)
        if route.calls:
            call = Call(read, route.calls, scopes.depth_scope, isinstance(route.target[-1], Wildcard), place)
            node = Guarded((node,), call) if route.operations else call
        return node if route.filler is ABSENT else Otherwise(node, filler)

    def clash(self, losers: Sequence[Route], winner: Route) -> None:
        if not losers:
            return
        advice = (
            f"its target is also written by {winner.origin.subject}; "
            'keep one of the rows, or give each a "join" with its own position'
        )
        self._problems += [route.origin.problem("two-writers", advice) for route in losers]


def guards_of(routes: Sequence[Route], depth: int, scopes: Scopes) -> tuple[Read | Node, ...]:
    """What tells, `depth` steps into the routes' targets, whether they have a value to put there."""
    guards = (guard for route in routes for guard in _guards(route, depth, scopes))
    return tuple({repr(guard): guard for guard in guards}.values())


def _guards(route: Route, depth: int, scopes: Scopes) -> list[Read | Node]:
    is_in_sight = all(isinstance(step, str) for step in route.target[depth:])
    if route.expression and is_in_sight:
        return [_calculated(route, scopes)]
    if route.source and is_in_sight and OmitNull() in route.operations and not scopes.unwalked(route.source):
        return [Value(scopes.read(route.source), (OmitNull(),), str(route.origin))]
    return [scopes.presence(steps) for steps in route.reads]


def _is_list(given: Input, scopes: Scopes) -> bool:
    return given.is_listed or (given.if_several == "list" and scopes.reads_one_of_several(given.steps))


def _calculated(route: Route, scopes: Scopes) -> Calculated:
    assert route.expression is not None
    inputs = tuple(scopes.read_input(each.steps, is_listed=_is_list(each, scopes)) for each in route.inputs)
    position = scopes.position if route.uses_position else None
    path = max(inputs, key=lambda read: read.scope).path if inputs else ROOT
    return Calculated(inputs, position, route.expression, route.operations, str(route.origin), path)


def heaviest(routes: Sequence[Route]) -> Route:
    return max(routes, key=lambda route: route.origin.weight)
