"""Turn a plan's tree into nested functions, once, so that no record pays for reading the tree."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any, assert_never, final

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.nodes import Node, Read, SourceSteps
from ari_cli.migration.run import definitions, lists
from ari_cli.migration.run.definitions import Bodies
from ari_cli.migration.run.makers import (
    Maker,
    MakerOf,
    member_key,
    merged,
    merged_by_position,
    presence_reader,
    reader,
)
from ari_cli.migration.run.navigation import follow
from ari_cli.migration.run.operations import Convert, converter
from ari_cli.values.scalars import Rejection, admits, json_type


def maker(node: Node, bodies: Bodies = {}) -> Maker:  # noqa: B006 - never changed
    """`bodies` are those of the definitions around the node."""
    inner = partial(maker, bodies=bodies)
    match node:
        case nodes.Value():
            return _value(node)
        case nodes.Calculated():
            return _calculated(node)
        case nodes.Constant(value):
            return lambda scopes: value
        case nodes.Remnant():
            return _remnant(node)
        case nodes.Joined():
            return _joined(node, inner)
        case nodes.Members():
            return _members(node, inner)
        case nodes.Slots():
            return lists.slots(node, inner)
        case nodes.Each():
            return lists.each(node, inner(node.item))
        case nodes.Records():
            return lists.records(node, inner(node.node))
        case nodes.Marked():
            return lists.marked(node, inner(node.node))
        case nodes.Concatenated():
            return lists.concatenated(node, inner)
        case nodes.Merged():
            return _merged(node, inner)
        case nodes.Otherwise():
            return _otherwise(node, inner)
        case nodes.Guarded():
            return _guarded(node, inner)
        case nodes.Defined():
            return definitions.defined(node, bodies, maker)
        case nodes.Call():
            return definitions.call(node, bodies)
        case nodes.Kept():
            return definitions.kept(node, bodies, inner)
    assert_never(node)


def _otherwise(node: nodes.Otherwise, maker: MakerOf) -> Maker:
    first, second = maker(node.first), maker(node.second)

    def make(scopes: list[Any]) -> Any:
        made = first(scopes)
        return second(scopes) if made is ABSENT else made

    return make


def _guarded(node: nodes.Guarded, maker: MakerOf) -> Maker:
    guards = [presence_reader(guard) if isinstance(guard, Read) else maker(guard) for guard in node.guards]
    inner = maker(node.node)

    def make(scopes: list[Any]) -> Any:
        for guard in guards:
            if guard(scopes) is not ABSENT:
                return inner(scopes)
        return ABSENT

    return make


def _value(node: nodes.Value) -> Maker:
    read, convert = reader(node.read), converter(node.operations)

    def make(scopes: list[Any]) -> Any:
        value = read(scopes)
        try:
            return value if value is ABSENT else convert(value)
        except Rejection as rejection:
            raise Rejection(rejection.reason, node.read.path) from None

    return make


def _calculated(node: nodes.Calculated) -> Maker:
    from ari_cli.compute.compiler import evaluator  # most mappings have no use for it

    evaluate, convert = evaluator(node.expression), converter(node.operations)
    # An input that is a member of an open scope costs no call of its own.
    inputs = [(read.scope, member_key(read), reader(read)) for read in node.inputs]
    position = node.position

    def make(scopes: list[Any]) -> Any:
        values: list[Any] = []
        has_input = not inputs
        for scope, key, read in inputs:
            holder = scopes[scope]
            value = holder.get(key, ABSENT) if key and type(holder) is dict else read(scopes)
            if value is ABSENT:
                values.append(None)
            else:
                values.append(value)
                has_input = True
        if not has_input:
            return ABSENT
        if position is not None:
            values.append(position if isinstance(position, int) else scopes[position.scope])
        try:
            result = evaluate(values)
            return ABSENT if result is None else convert(result)
        except Rejection as rejection:
            raise Rejection(f"{node.place}: {rejection.reason}", node.path) from None

    return make


def _remnant(node: nodes.Remnant) -> Maker:
    read = presence_reader(node.read)

    def make(scopes: list[Any]) -> Any:
        value = read(scopes)
        if value is ABSENT or (type(value) is dict and value) or not admits(node.types, json_type(value)):
            return ABSENT
        return value

    return make


def _joined(node: nodes.Joined, maker: MakerOf) -> Maker:
    parts = [(separator, maker(part)) for separator, part in node.parts]

    def make(scopes: list[Any]) -> Any:
        text, has_null = None, False
        for separator, part in parts:
            value = part(scopes)
            if type(value) is str:
                text = value if text is None else text + separator + value
            elif value is None:
                has_null = True
        if text is not None:
            return text
        return None if has_null else ABSENT

    return make


@dataclass(frozen=True, slots=True)
class _CopiedMembers:
    """Neighbouring members whose values lie in one source object, and so share the walk to it."""

    scope: int
    steps: SourceSteps  # to that object
    path: str  # of the first member, for a rejection on the way there
    copies: list[tuple[str, str, Convert | None]]  # the source key, the target key and the conversion


@final
@dataclass(frozen=True, slots=True)
class _BuiltMember:
    name: str
    make: Maker


def _member_groups(node: nodes.Members, maker: MakerOf) -> list[_CopiedMembers | _BuiltMember]:
    """In the order of the target's keys."""
    groups: list[_CopiedMembers | _BuiltMember] = []
    for holder, neighbours in groupby(node.members.items(), key=lambda member: _holder(member[1])):
        if holder is None:
            groups += [_BuiltMember(name, maker(member)) for name, member in neighbours]
            continue
        values = {name: member for name, member in neighbours if isinstance(member, nodes.Value)}
        copies = []
        for name, value in values.items():
            convert = converter(value.operations) if value.operations else None
            copies.append((str(value.read.steps[-1]), name, convert))
        scope, steps = holder
        first = next(iter(values.values()))
        groups.append(_CopiedMembers(scope, steps, first.read.path, copies))
    return groups


def _members(node: nodes.Members, maker: MakerOf) -> Maker:
    """The hot path, so a plain copy costs no call of its own."""
    groups = _member_groups(node, maker)
    paths = {name: value.read.path for name, value in node.members.items() if isinstance(value, nodes.Value)}
    blanks = node.blanks

    def make(scopes: list[Any]) -> Any:
        made = {}
        for group in groups:
            if type(group) is _BuiltMember:
                if (value := group.make(scopes)) is not ABSENT:
                    made[group.name] = value
                continue
            source = scopes[group.scope]
            if group.steps:
                source = follow(source, group.steps, group.path)
            if type(source) is not dict:
                continue
            try:
                for key, name, convert in group.copies:
                    if key in source:
                        if convert is None:
                            made[name] = source[key]
                        elif (value := convert(source[key])) is not ABSENT:
                            made[name] = value
            except Rejection as rejection:
                raise Rejection(rejection.reason, paths[name]) from None
        if not made:
            return ABSENT
        if blanks:
            for name in blanks:
                if name not in made:
                    made[name] = blanks[name]
        return made

    return make


def _holder(node: Node) -> tuple[int, SourceSteps] | None:
    """The source object in which a plain member is found."""
    if not isinstance(node, nodes.Value) or node.read.is_shared:
        return None
    if node.read.steps and isinstance(node.read.steps[-1], str):
        return node.read.scope, node.read.steps[:-1]
    return None


def _merged(node: nodes.Merged, maker: MakerOf) -> Maker:
    forms = [maker(form) for form in node.forms]
    combine = merged_by_position if node.by_position else merged

    def make(scopes: list[Any]) -> Any:
        made: Any = ABSENT
        for form in forms:
            made = combine(made, form(scopes), node.path)
        return made

    return make
