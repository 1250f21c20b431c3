"""What one expression may cost. A mapping arrives in a pull request, so none of it is trusted."""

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
MOST_SECONDS = 5  # of processor time; only regular expressions can use that up within the steps
COSTLY = 20  # the steps of a call that is slow, or whose result can be far larger than its arguments
# With no loop, each part runs once. So an expression of this many steps is bounded without a meter.
UNMETERED_STEPS = 75
_CHARACTERS_A_STEP = 16


def check_length(length: int) -> None:
    if length > LONGEST_TEXT:
        raise Rejection(f"the text would be longer than {LONGEST_TEXT:,} characters")


def weight(value: Any) -> int:
    """The steps that it takes to go through all of a value."""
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
            raise Rejection(f"this takes more than {MOST_SECONDS} seconds; simplify the pattern")


class Meter:
    """Counts the work for one result. Each part of the expression pays for the value that it gives."""

    __slots__ = ("_deadline", "_steps_left")

    def __init__(self) -> None:
        self._steps_left = MOST_STEPS
        self._deadline: Deadline | None = None

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise Rejection(f"the expression takes more than {MOST_STEPS:,} steps; simplify it")

    def spend_on_costly_call(self) -> None:
        self.spend(COSTLY)
        if self._deadline is None:
            self._deadline = Deadline()
        else:
            self._deadline.check()
