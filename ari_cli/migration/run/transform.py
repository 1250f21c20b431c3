"""Turn a plan's tree into nested functions, once, so that no record pays for reading the tree."""

from collections.abc import Callable
from itertools import filterfalse, groupby
from typing import Any, assert_never

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.nodes import Node, Read, SourceSteps
from ari_cli.migration.run.operations import converter
from ari_cli.migration.run.reading import follow, locate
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
            first, second = maker(node.first), maker(node.second)
            return lambda scopes: second(scopes) if (made := first(scopes)) is ABSENT else made
        case nodes.Guarded():
            reads, inner = [_reader(read) for read in node.reads], maker(node.node)
            return lambda scopes: (
                inner(scopes) if any(read(scopes) is not ABSENT for read in reads) else ABSENT
            )
    assert_never(node)


def _reader(read: Read) -> Maker:
    scope, steps, path = read.scope, read.steps, read.path
    if len(steps) == 1 and isinstance(key := steps[0], str):
        return lambda scopes: held.get(key, ABSENT) if type(held := scopes[scope]) is dict else ABSENT
    return lambda scopes: follow(scopes[scope], steps, path)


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
        made = [(separator, part(scopes)) for separator, part in parts]
        texts = [piece for part in made if type(part[1]) is str for piece in part]
        if texts:
            return "".join(texts[1:])
        return None if any(value is None for _, value in made) else ABSENT

    return make


def _members(node: nodes.Members) -> Maker:
    """The hot path. Plain copies cost no call of their own, and neighbours share the walk to their object."""
    runs: list[tuple[int | None, SourceSteps, str, Any]] = []
    for holder, run in groupby(node.members.items(), key=lambda member: _holder(member[1])):
        if holder is None:
            runs += [(None, (), name, maker(member)) for name, member in run]
            continue
        values = [(name, member) for name, member in run if isinstance(member, nodes.Value)]
        copies = [
            (value.read.steps[-1], name, converter(value.operations) if value.operations else None)
            for name, value in values
        ]
        runs.append((*holder, values[0][1].read.path, copies))
    paths = {name: value.read.path for name, value in node.members.items() if isinstance(value, nodes.Value)}
    blanks = node.blanks

    def make(scopes: list[Any]) -> Any:
        made = {}
        for scope, steps, label, work in runs:
            if scope is None:
                if (value := work(scopes)) is not ABSENT:
                    made[label] = value
                continue
            source = follow(scopes[scope], steps, label) if steps else scopes[scope]
            if type(source) is not dict:
                continue
            try:
                for key, name, convert in work:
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
    slots = [slot and maker(slot) for slot in node.slots]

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
    read, item, blank, path = _reader(node.read), maker(node.item), node.blank, node.read.path
    spread = [(_reader(value), value.path) for value in node.spread]
    is_map, named = node.wildcard is Wildcard.VALUES, frozenset(node.named_keys)
    wanted = dict if is_map else list
    hole = node.item.read.path if isinstance(node.item, nodes.Value) else child_path(path, node.wildcard)

    def make(scopes: list[Any]) -> Any:
        source: Any = read(scopes)
        made: list[Any] = []
        keys = list(filterfalse(named.__contains__, source)) if is_map and type(source) is dict else ()
        if type(source) is wanted:
            inner = [*scopes, None]
            try:
                for inner[-1] in map(source.__getitem__, keys) if is_map else source:
                    if (value := item(inner)) is ABSENT:
                        value = None if inner[-1] is None else blank
                        if value is ABSENT:
                            raise Rejection(
                                'it is absent, so later elements would shift; add a "default"', hole
                            )
                    made.append(value)
            except Rejection as rejection:
                raise locate(
                    rejection, path, node.wildcard, keys[len(made)] if is_map else len(made)
                ) from None
        if not made:
            for value, value_path in spread:
                if value(scopes) is not ABSENT:
                    reason = f"it goes into each element of {path}, and there is none"
                    raise Rejection(f"{reason}; give its row another target, or none", value_path)
            if type(source) is not wanted:
                return None if source is None and node.keeps_null else ABSENT
        return dict(zip(keys, made, strict=True)) if is_map else made

    return make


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
