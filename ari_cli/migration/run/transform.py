"""Turn a plan's tree into nested functions, once, so that no record pays for reading the tree."""

from functools import partial
from typing import Any, assert_never

from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.nodes import Node, Read
from ari_cli.migration.run import definitions, lists
from ari_cli.migration.run.calculation import calculated
from ari_cli.migration.run.definitions import Bodies
from ari_cli.migration.run.makers import (
    Maker,
    MakerOf,
    merged,
    merged_by_position,
    presence_reader,
    reader,
)
from ari_cli.migration.run.members import members
from ari_cli.migration.run.operations import converter
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, admits, json_type


def maker(node: Node, bodies: Bodies = {}) -> Maker:  # noqa: B006 - never changed
    """`bodies` are those of the definitions around the node."""
    inner = partial(maker, bodies=bodies)
    match node:
        case nodes.Value():
            return _value(node)
        case nodes.Calculated():
            return calculated(node)
        case nodes.Constant(value):
            return lambda scopes: value
        case nodes.Remnant():
            return _remnant(node)
        case nodes.Joined():
            return _joined(node, inner)
        case nodes.Members():
            return members(node, inner)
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


def _merged(node: nodes.Merged, maker: MakerOf) -> Maker:
    forms = [maker(form) for form in node.forms]
    combine = merged_by_position if node.by_position else merged

    def make(scopes: list[Any]) -> Any:
        made: Any = ABSENT
        for form in forms:
            made = combine(made, form(scopes), node.path)
        return made

    return make
