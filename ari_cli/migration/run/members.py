"""The function that makes an object."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any, final

from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.nodes import Node, Read, SourceSteps
from ari_cli.migration.run.calculation import calculation_of_one_input
from ari_cli.migration.run.makers import Maker, MakerOf
from ari_cli.migration.run.navigation import follow
from ari_cli.migration.run.operations import Convert, converter
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection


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
        copies = [(name, member, read) for name, member in neighbours if (read := _only_read(member))]
        listed = [(str(read.steps[-1]), name, _conversion(member)) for name, member, read in copies]
        groups.append(_CopiedMembers(*holder, copies[0][2].path, listed))
    return groups


def members(node: nodes.Members, maker: MakerOf) -> Maker:
    """The hot path, so a plain copy costs no call of its own."""
    groups = _member_groups(node, maker)
    paths = {name: read.path for name, value in node.members.items() if (read := _only_read(value))}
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


def _only_read(node: Node) -> Read | None:
    """If the node makes its value from one source value, and from nothing else."""
    if isinstance(node, nodes.Calculated) and len(node.inputs) == 1 and node.position is None:
        return node.inputs[0]
    return node.read if isinstance(node, nodes.Value) else None


def _conversion(node: Node) -> Convert | None:
    if isinstance(node, nodes.Calculated):
        return calculation_of_one_input(node)
    return converter(node.operations) if isinstance(node, nodes.Value) and node.operations else None


def _holder(node: Node) -> tuple[int, SourceSteps] | None:
    """The source object in which a plain member is found."""
    read = _only_read(node)
    if read is None or read.gathers or read.is_shared or not (read.steps and isinstance(read.steps[-1], str)):
        return None
    return read.scope, read.steps[:-1]
