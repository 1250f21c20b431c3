"""Which bodies of a plan lead to which, each known by its number."""

from collections import defaultdict
from collections.abc import Iterable, Mapping


def leading_to(ends: set[int], calls: dict[int, list[int]]) -> set[int]:
    """These, and all that call one of them, however indirectly."""
    callers = defaultdict(list)
    for number, called in calls.items():
        for each in called:
            callers[each].append(number)
    return reached_from(ends, callers)


def reached_from(starts: Iterable[int], following: Mapping[int, list[int]]) -> set[int]:
    reached = set(starts)
    pending = list(reached)
    while pending:
        found = set(following.get(pending.pop(), ())) - reached
        reached |= found
        pending += found
    return reached
