"""What one expression may cost. A mapping arrives in a pull request, so none of it is trusted."""

from collections.abc import Iterable, Iterator
from time import thread_time
from typing import Any

from ari_cli.values.scalars import Rejection

LONGEST_EXPRESSION = 20_000  # characters
DEEPEST_EXPRESSION = 100
MOST_DIGITS = 200
WIDEST_PADDING = 1_000
LONGEST_TEXT = 10_000_000
MOST_PIECES = 1_000_000
MOST_STEPS = 5_000_000
MOST_SECONDS = 10  # of processor time; for patterns and huge numbers, whose work steps do not measure
COSTLY = 20  # the steps of a call that is slow, or whose result can be far larger than its arguments
# With no loop, each part runs once. So an expression of this many steps is bounded without a meter.
UNMETERED_STEPS = 75
_CHARACTERS_A_STEP = 16
_STEPS_BETWEEN_CHECKS = 500


def check_length(length: int) -> None:
    if length > LONGEST_TEXT:
        raise Rejection(f"the text would be longer than {LONGEST_TEXT:,} characters")


def weight(value: Any) -> int:
    """The steps that it takes to go through all of a value."""
    if type(value) not in (list, dict):
        return 1 + len(str(value)) // _CHARACTERS_A_STEP
    steps, waiting = 0, [value]
    while waiting:
        value = waiting.pop()
        steps += 1
        if type(value) is list:
            waiting += value
        elif type(value) is dict:
            waiting += value
            waiting += value.values()
        else:
            steps += len(str(value)) // _CHARACTERS_A_STEP
    return steps


class Deadline:
    def __init__(self) -> None:
        self._end = thread_time() + MOST_SECONDS

    def check(self) -> None:
        if thread_time() > self._end:
            raise Rejection(f"this takes more than {MOST_SECONDS} seconds; simplify it")


class Meter:
    """Counts the work for one result."""

    __slots__ = ("_deadline", "_next_check", "_steps")

    def __init__(self) -> None:
        self._steps, self._next_check = 0, _STEPS_BETWEEN_CHECKS
        self._deadline: Deadline | None = None

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps >= self._next_check:
            self.check()

    def check(self) -> None:
        if self._steps > MOST_STEPS:
            raise Rejection(f"the expression takes more than {MOST_STEPS:,} steps; simplify it")
        self._next_check = self._steps + _STEPS_BETWEEN_CHECKS
        if self._deadline is None:
            self._deadline = Deadline()
        else:
            self._deadline.check()

    def paying(self, items: list[Any], steps_each: int) -> Iterable[Any]:
        """The items of a loop. A short one pays at once, which is quicker."""
        if (steps := len(items) * steps_each) > _STEPS_BETWEEN_CHECKS:
            return self._one_by_one(items, steps_each)
        self.spend(steps)
        return items

    def _one_by_one(self, items: list[Any], steps_each: int) -> Iterator[Any]:
        for item in items:
            self.spend(steps_each)
            yield item
