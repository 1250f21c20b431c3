"""The functions for definitions: their bodies, the calls of them, and the values that a same row keeps."""

from collections.abc import Callable, Sequence
from typing import Any

from ari_cli.migration.plan import nodes
from ari_cli.migration.run.makers import Maker, MakerOf, merged, reader
from ari_cli.migration.run.navigation import (
    MAX_DEPTH,
    chosen_definition,
    filter_test,
    locate,
    relocate,
    too_deep,
)
from ari_cli.schema.paths import Filter, Step, Wildcard, child_path
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection

Change = Callable[[Any, list[Any], int], Any]  # from a value, the open scopes and its depth


class _Runnable:
    """Bodies call each other, so each gets its function only when all of them exist."""

    make: Maker

    def __init__(self, body: nodes.Body) -> None:
        self.body = body


Bodies = dict[int, _Runnable]


def defined(node: nodes.Defined, around: Bodies, maker: Callable[[nodes.Node, Bodies], Maker]) -> Maker:
    own = {number: _Runnable(body) for number, body in node.bodies.items()}
    bodies = around | own
    for runnable in own.values():
        runnable.make = maker(runnable.body.node, bodies)
    read, first, depth_scope = reader(node.read), next(iter(own.values())).make, node.depth_scope

    def make(scopes: list[Any]) -> Any:
        try:
            return first([*scopes, read(scopes), scopes[depth_scope] if depth_scope else 0])
        except RecursionError:
            raise too_deep() from None

    return make


def call(node: nodes.Call, bodies: Bodies) -> Maker:
    read, change = reader(node.read), _change(node.options, node.read.path, bodies, node.is_element)

    def make(scopes: list[Any]) -> Any:
        value = read(scopes)
        return value if value is ABSENT else change(value, scopes, scopes[node.depth_scope])

    return make


def _change(options: Sequence[nodes.Option], path: str, bodies: Bodies, is_element: bool = False) -> Change:
    if not options:
        return lambda value, scopes, depth: ABSENT
    only = None if options[0].signs else options[0].number

    def change(value: Any, scopes: list[Any], depth: int) -> Any:
        number = chosen_definition(options, value, path) if only is None else only
        if number is None:
            return ABSENT
        runnable = bodies[number]
        body = runnable.body
        if not body.takes_any_value and type(value) not in (dict, list):
            return ABSENT
        if type(value) is dict or not body.takes_any_value:
            depth += 1
        if depth > MAX_DEPTH:
            raise too_deep()
        try:
            made = runnable.make([*scopes[: body.outer_scopes], value, depth])
        except Rejection as rejection:
            raise relocate(rejection, body.path, path) from None
        return body.blank if made is ABSENT and is_element else made

    return change


def kept(node: nodes.Kept, bodies: Bodies, maker: MakerOf) -> Maker:
    """Its scopes are the record, the value and its depth."""
    changes = {
        step: _change(options, child_path(node.path, step), bodies) for step, options in node.changes.items()
    }
    in_object, in_list = _object_changes(node, changes), _list_changes(node, changes)
    added = [(maker(inner), path) for inner, path in node.added]
    hollow_keys = None if node.hollow_keys is None else frozenset(node.hollow_keys)

    def make(scopes: list[Any]) -> Any:
        made = value = scopes[1]
        if type(value) is dict:
            made = in_object(value, scopes, scopes[2])
        elif type(value) is list:
            made = in_list(value, scopes, scopes[2])
        # Rows are about the members of an object. Only the record itself may be a list to them.
        if added and (type(value) is dict or value is scopes[0]):
            for make_added, path in added:
                try:
                    made = merged(made, make_added(scopes), path, over_husks=True)
                except Rejection as rejection:
                    raise relocate(rejection, path, node.path) from None
        if hollow_keys is None:
            return made
        is_hollow = made is None or made == [] or (type(made) is dict and hollow_keys.issuperset(made))
        return ABSENT if is_hollow else made

    return make


def _object_changes(node: nodes.Kept, changes: dict[Step, Change]) -> Change:
    by_key = [(key, change) for key, change in changes.items() if isinstance(key, str)]
    of_values, named = changes.get(Wildcard.VALUES), frozenset(node.named)

    def changed(value: dict[str, Any], scopes: list[Any], depth: int) -> Any:
        made = value.copy()
        for key in node.omitted_nulls:
            if made.get(key, ABSENT) is None:
                del made[key]
        for key, change in by_key:
            if key in made:
                if (member := change(made[key], scopes, depth)) is ABSENT:
                    del made[key]
                else:
                    made[key] = member
        if of_values is None:
            return made
        for key in [key for key in made if key not in named]:
            try:
                made[key] = of_values(made[key], scopes, depth)
            except Rejection as rejection:
                raise locate(rejection, node.path, Wildcard.VALUES, key) from None
        return {key: member for key, member in made.items() if member is not ABSENT}

    return changed


def _list_changes(node: nodes.Kept, changes: dict[Step, Change]) -> Change:
    narrowed = [(step, change) for step, change in changes.items() if isinstance(step, int | Filter)]
    of_items = changes.get(Wildcard.ITEMS)
    named = frozenset(
        node.named if node.changes.get(Wildcard.ITEMS) else ()
    )  # to omit all is to omit these too

    def changed(value: list[Any], scopes: list[Any], depth: int) -> Any:
        made = []
        for position, element in enumerate(value):
            item = element
            for step, change in narrowed:  # first, since the rest of the element may be renamed
                is_meant = filter_test(step)(element) if isinstance(step, Filter) else step == position
                if is_meant and item is not ABSENT:
                    item = change(item, scopes, depth)
            if of_items and item is not ABSENT and position not in named:
                try:
                    item = of_items(item, scopes, depth)
                except Rejection as rejection:
                    raise locate(rejection, node.path, Wildcard.ITEMS, position) from None
            if item is not ABSENT:
                made.append(item)
        return made

    return changed
