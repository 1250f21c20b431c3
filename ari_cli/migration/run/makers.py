"""What the functions that make a record have in common: how they read a value, and how they merge two."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.migration.plan.nodes import Node, Read
from ari_cli.migration.run.navigation import follow, gather
from ari_cli.schema.paths import child_path
from ari_cli.values.scalars import Rejection

Maker = Callable[[list[Any]], Any]  # from the values of the open scopes to a value, or ABSENT
MakerOf = Callable[[Node], Maker]


def reader(read: Read) -> Maker:
    scope, steps, path, key = read.scope, read.steps, read.path, member_key(read)
    if read.gathers:
        return lambda scopes: gather(scopes[scope], steps, path)
    if not steps:
        return lambda scopes: scopes[scope]
    if key is None:
        return lambda scopes: follow(scopes[scope], steps, path)

    def read_member(scopes: list[Any]) -> Any:
        holder = scopes[scope]
        return holder.get(key, ABSENT) if type(holder) is dict else ABSENT

    return read_member


def member_key(read: Read) -> str | None:
    """If it reads a member of its scope."""
    return read.steps[0] if len(read.steps) == 1 and isinstance(read.steps[0], str) else None


def merged(one: Any, other: Any, path: str) -> Any:
    """Neither is changed, since they may be parts of the source record or of the plan."""
    if one is ABSENT or other is ABSENT:
        return other if one is ABSENT else one
    if type(one) is dict and type(other) is dict:
        both = one | other
        if len(both) < len(one) + len(other):
            for key in other:
                if key in one:
                    both[key] = merged(one[key], other[key], child_path(path, key))
        return both
    if one != other or (type(one) is bool) != (type(other) is bool):
        raise two_values(path)
    return one


def merged_by_position(one: Any, other: Any, path: str) -> Any:
    if type(one) is not list or type(other) is not list:
        return merged(one, other, path)
    pairs = enumerate(zip_longest(one, other, fillvalue=ABSENT))
    return [merged(*pair, child_path(path, position)) for position, pair in pairs]


def two_values(path: str) -> Rejection:
    return Rejection("two values would go into this one place", path)
