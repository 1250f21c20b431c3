"""Turn a plan's tree into nested functions, once, so that no record pays for reading the tree."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Any, assert_never, final

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.nodes import Node, Read, SourceSteps
from ari_cli.migration.run.navigation import follow, locate
from ari_cli.migration.run.operations import Convert, converter
from ari_cli.schema.paths import Wildcard, child_path
from ari_cli.values.scalars import Rejection, admits, json_type

Maker = Callable[[list[Any]], Any]  # from the values of the open scopes to a value, or ABSENT


def maker(node: Node) -> Maker:
    match node:
        case nodes.Value():
            return _value(node)
        case nodes.Constant(value):
            return lambda scopes: value
        case nodes.Remnant():
            return _remnant(node)
        case nodes.Joined():
            return _joined(node)
        case nodes.Members():
            return _members(node)
        case nodes.Slots():
            return _slots(node)
        case nodes.Each():
            return _each(node)
        case nodes.Merged():
            return _merged(node)
        case nodes.Otherwise():
            return _otherwise(node)
        case nodes.Guarded():
            return _guarded(node)
    assert_never(node)


def _reader(read: Read) -> Maker:
    scope, steps, path = read.scope, read.steps, read.path
    if len(steps) != 1 or not isinstance(steps[0], str):
        return lambda scopes: follow(scopes[scope], steps, path)
    key = steps[0]

    def read_member(scopes: list[Any]) -> Any:
        holder = scopes[scope]
        return holder.get(key, ABSENT) if type(holder) is dict else ABSENT

    return read_member


def _otherwise(node: nodes.Otherwise) -> Maker:
    first, second = maker(node.first), maker(node.second)

    def make(scopes: list[Any]) -> Any:
        made = first(scopes)
        return second(scopes) if made is ABSENT else made

    return make


def _guarded(node: nodes.Guarded) -> Maker:
    reads = [_reader(read) for read in node.reads]
    inner = maker(node.node)

    def make(scopes: list[Any]) -> Any:
        for read in reads:
            if read(scopes) is not ABSENT:
                return inner(scopes)
        return ABSENT

    return make


def _value(node: nodes.Value) -> Maker:
    read, convert = _reader(node.read), converter(node.operations)

    def make(scopes: list[Any]) -> Any:
        value = read(scopes)
        try:
            return value if value is ABSENT else convert(value)
        except Rejection as rejection:
            raise Rejection(rejection.reason, node.read.path) from None

    return make


def _remnant(node: nodes.Remnant) -> Maker:
    read = _reader(node.read)

    def make(scopes: list[Any]) -> Any:
        value = read(scopes)
        if value is ABSENT or (type(value) is dict and value) or not admits(node.types, json_type(value)):
            return ABSENT
        return value

    return make


def _joined(node: nodes.Joined) -> Maker:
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


def _member_groups(node: nodes.Members) -> list[_CopiedMembers | _BuiltMember]:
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


def _members(node: nodes.Members) -> Maker:
    """The hot path, so a plain copy costs no call of its own."""
    groups = _member_groups(node)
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
    if isinstance(node, nodes.Value) and node.read.steps and isinstance(node.read.steps[-1], str):
        return node.read.scope, node.read.steps[:-1]
    return None


def _slots(node: nodes.Slots) -> Maker:
    slots = [None if slot is None else maker(slot) for slot in node.slots]

    def make(scopes: list[Any]) -> Any:
        made = [slot(scopes) if slot else ABSENT for slot in slots]
        while made and made[-1] is ABSENT:
            made.pop()
        if ABSENT in made:
            gap = child_path(node.path, made.index(ABSENT))
            raise Rejection(
                'nothing fills this position, so later ones would shift; give it a "default"', gap
            )
        return made or ABSENT

    return make


def _each(node: nodes.Each) -> Maker:
    read, make_item = _reader(node.read), maker(node.item)
    spread = [(_reader(value), value.path) for value in node.spread]
    is_map, named_keys = node.wildcard is Wildcard.VALUES, frozenset(node.named_keys)
    container_type = dict if is_map else list

    def make(scopes: list[Any]) -> Any:
        source: Any = read(scopes)
        if type(source) is not container_type:
            check_nothing_is_spread(scopes)
            return None if source is None and node.keeps_null else ABSENT
        elements: Any = source
        if is_map:
            keys = [key for key in source if key not in named_keys]
            elements = [source[key] for key in keys]
        made: list[Any] = []
        inner_scopes = [*scopes, None]  # the last is each element in turn
        try:
            for element in elements:
                inner_scopes[-1] = element
                value = make_item(inner_scopes)
                made.append(_stand_in(node, element) if value is ABSENT else value)
        except Rejection as rejection:
            place = keys[len(made)] if is_map else len(made)
            raise locate(rejection, node.read.path, node.wildcard, place) from None
        if spread and not made:
            check_nothing_is_spread(scopes)
        return dict(zip(keys, made, strict=True)) if is_map else made

    def check_nothing_is_spread(scopes: list[Any]) -> None:
        for read_value, value_path in spread:
            if read_value(scopes) is not ABSENT:
                reason = f"it goes into each element of {node.read.path}, and there is none"
                raise Rejection(f"{reason}; give its row another target, or none", value_path)

    return make


def _stand_in(node: nodes.Each, element: Any) -> Any:
    """What keeps the place of an element of which nothing is carried."""
    if element is None:
        return None
    if node.blank is not ABSENT:
        return node.blank
    if isinstance(node.item, nodes.Value):
        path = node.item.read.path
    else:
        path = child_path(node.read.path, node.wildcard)
    raise Rejection('it is absent, so later elements would shift; add a "default"', path)


def _merged(node: nodes.Merged) -> Maker:
    forms = [maker(form) for form in node.forms]

    def make(scopes: list[Any]) -> Any:
        merged: Any = ABSENT
        for form in forms:
            value = form(scopes)
            if merged is ABSENT:
                merged = value
            elif type(merged) is dict and type(value) is dict and merged.keys().isdisjoint(value):
                merged = merged | value
            elif value is not ABSENT:
                raise Rejection("two values would go into this one place", node.path)
        return merged

    return make
