"""What the functions that make a record have in common: how they read a value, and how they merge two."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from ari_cli.migration.plan.nodes import Node, Read
from ari_cli.migration.run.navigation import follow, gather
from ari_cli.schema.paths import Filter, Wildcard, child_path
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, differ, shown

Maker = Callable[[list[Any]], Any]  # from the values of the open scopes to a value, or ABSENT
MakerOf = Callable[[Node], Maker]


def reader(read: Read) -> Maker:
    scope, steps, path, key = read.scope, read.steps, read.path, member_key(read)
    if read.gathers:
        return lambda scopes: gather(scopes[scope], steps, path)
    if read.is_shared:
        return lambda scopes: _shared([follow(row, steps, path) for row in scopes[0]], path)
    if not steps:
        return lambda scopes: scopes[scope]
    if key is None:
        return lambda scopes: follow(scopes[scope], steps, path)

    def read_member(scopes: list[Any]) -> Any:
        holder = scopes[scope]
        return holder.get(key, ABSENT) if type(holder) is dict else ABSENT

    return read_member


def presence_reader(read: Read) -> Maker:
    """For a read that only asks whether there is a value, so that several are no fault."""
    if not read.is_shared and not any(isinstance(step, Filter) for step in read.steps):
        return reader(read)
    steps = (Wildcard.ITEMS, *read.steps)

    def read_first(scopes: list[Any]) -> Any:
        rows = scopes[0] if read.is_shared else [scopes[read.scope]]
        return next(iter(gather(rows, steps, read.path, with_gaps=False)), ABSENT)

    return read_first


def _shared(values: list[Any], path: str) -> Any:
    """The value on which the rows of a group agree. Some may leave it blank."""
    present = [value for value in values if value is not ABSENT]
    stated = [value for value in present if value is not None and value != ""] or present[:1]
    if not stated:
        return ABSENT
    for value in stated:
        if differ(value, stated[0]):
            reason = f"the rows of one group have both {shown(stated[0])} and {shown(value)}"
            raise Rejection(f'{reason}; match it to a field below "into", or group by it too', path)
    return stated[0]


def member_key(read: Read) -> str | None:
    """If it reads a member of its scope."""
    is_member = len(read.steps) == 1 and not read.is_shared
    return read.steps[0] if is_member and isinstance(read.steps[0], str) else None


def merged(one: Any, other: Any, path: str, *, over_husks: bool = False) -> Any:
    """Neither is changed, since they may be parts of the source record or of the plan.

    With `over_husks`, the first gives way where it is only the containers from which values were taken.
    """
    if one is ABSENT or other is ABSENT:
        return other if one is ABSENT else one
    if type(one) is dict and type(other) is dict:
        both = one | other
        if len(both) < len(one) + len(other):
            for key in other:
                if key in one:
                    both[key] = merged(one[key], other[key], child_path(path, key), over_husks=over_husks)
        return both
    if over_husks and _is_husk(one):
        return other
    if differ(one, other):
        raise two_values(path)
    return one


def _is_husk(value: Any) -> bool:
    if type(value) is dict:
        return all(map(_is_husk, value.values()))
    return type(value) is list and all(map(_is_husk, value))


def merged_by_position(one: Any, other: Any, path: str) -> Any:
    if type(one) is not list or type(other) is not list:
        return merged(one, other, path)
    pairs = enumerate(zip_longest(one, other, fillvalue=ABSENT))
    return [merged(*pair, child_path(path, position)) for position, pair in pairs]


def two_values(path: str) -> Rejection:
    return Rejection(
        "two values would go into this one place; drop one of its rows, or match the lists that hold them",
        path,
    )
