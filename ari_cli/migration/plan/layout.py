"""Arrange routes into the tree that makes a target record."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.claims import Claim, Definition, claims_below, drop_claims, route_claims
from ari_cli.migration.plan.forms import blank, merged
from ari_cli.migration.plan.leaves import Leaves, guards_of, heaviest
from ari_cli.migration.plan.list_layout import ListLayout
from ari_cli.migration.plan.nodes import Node, SourceSteps, is_key, source_path
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.plan.recursion import ObjectPair
from ari_cli.migration.plan.regrouping import ONE_TO_ONE, Regrouping
from ari_cli.migration.plan.routes import Route, field_of
from ari_cli.migration.plan.scopes import Scopes
from ari_cli.schema.paths import Filter, Step, Steps, Wildcard, format_path
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT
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
        recurring: Mapping[ObjectPair, int] = {},  # with the number that routes call each by
        regrouping: Regrouping = ONE_TO_ONE,
        start: ObjectPair | None = None,  # to lay out the body of this definition, and not a whole record
    ) -> None:
        self._sources, self._targets, self._recurring = sources, targets, recurring
        self.problems: list[Problem] = []
        self._leaves = Leaves(sources, self.problems)
        self._drops = [claim for steps in dropped for claim in drop_claims(steps)]
        self.claims: list[Claim] = []  # what becomes of each source value
        self._lists = ListLayout(
            self._node, routes, sources, targets, regrouping.into, self.problems, self.claims
        )
        if start is not None:
            root = self._container(start[1], routes, (), Scopes().in_definition(start[0]))
        elif regrouping.each:
            root = self._lists.records(regrouping.each, routes)
        else:
            root = self._node((), routes, Scopes(is_grouped=bool(regrouping.into)))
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
            node = nodes.Guarded(guards_of(inner_writers, len(target), scopes), node)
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
            forms.append(self._lists.collection(target, groups[Wildcard.VALUES], containers, scopes))
        in_list = {step: group for step, group in groups.items() if not is_key(step)}
        if in_list:
            forms.append(self._lists.list_of(target, wholes, in_list, containers, scopes))
        return merged(forms if in_list else [*wholes, *forms], target)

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
