"""Remembering results by which objects were asked about, for objects that are slow or impossible to hash."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")
_MOST = 50_000  # two schemas of the largest usual size


def by_identity(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """The arguments must never change. They are kept, so that no other object gets their ids."""
    known: dict[tuple[int, ...], tuple[Result, object]] = {}

    @wraps(function)
    def remembering(*arguments: *Arguments) -> Result:
        key = tuple(map(id, arguments))
        if (entry := known.get(key)) is None:
            if len(known) >= _MOST:
                known.clear()
            entry = known[key] = function(*arguments), arguments
        return entry[0]

    return remembering
