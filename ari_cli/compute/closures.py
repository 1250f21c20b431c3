"""The pieces that an expression is compiled to. Each is a function of the frame.

A frame is a list: the inputs, the position if it is used, the variables of comprehensions, and the meter.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ari_cli.compute.arguments import as_text, not_a, not_a_list
from ari_cli.compute.limits import weight
from ari_cli.compute.operators import Binary
from ari_cli.values.scalars import Rejection

Frame = list[Any]
Evaluate = Callable[[Frame], Any]
METER = -1  # its slot; those of variables count on from there


def _within(excerpt: str, rejection: Rejection) -> Rejection:
    return Rejection(f"in `{excerpt}`: {rejection.reason}")


def constant(value: Any) -> Evaluate:
    return lambda _: value


def call(
    function: Callable[..., Any], parts: Sequence[Evaluate], keywords: dict[str, Evaluate], excerpt: str
) -> Evaluate:
    """Most calls have one or two arguments, and are twice as fast without a list of them."""

    def of_one(frame: Frame) -> Any:
        argument = first(frame)
        try:
            return function(argument)
        except Rejection as rejection:
            raise _within(excerpt, rejection) from None

    def of_two(frame: Frame) -> Any:
        left, right = first(frame), second(frame)
        try:
            return function(left, right)
        except Rejection as rejection:
            raise _within(excerpt, rejection) from None

    def of_any(frame: Frame) -> Any:
        arguments = [part(frame) for part in parts]
        named = {name: part(frame) for name, part in keywords.items()} if keywords else {}
        try:
            return function(*arguments, **named)
        except Rejection as rejection:
            raise _within(excerpt, rejection) from None

    if keywords or len(parts) not in (1, 2):
        return of_any
    first, second = parts[0], parts[-1]
    return of_one if len(parts) == 1 else of_two


def call_with_literal(function: Binary, part: Evaluate, literal: Any, excerpt: str) -> Evaluate:
    """As in `x * 100` or `round(x, 2)`, which are common enough to save a call on."""

    def evaluate(frame: Frame) -> Any:
        argument = part(frame)
        try:
            return function(argument, literal)
        except Rejection as rejection:
            raise _within(excerpt, rejection) from None

    return evaluate


def conditional(holds: Evaluate, then: Evaluate, otherwise: Evaluate) -> Evaluate:
    return lambda frame: then(frame) if holds(frame) else otherwise(frame)


def first_that_is(wanted: bool, parts: Sequence[Evaluate]) -> Evaluate:
    """`or` wants a true value and `and` a false one. With none, it is the last value."""

    def evaluate(frame: Frame) -> Any:
        for part in parts:
            if bool(value := part(frame)) is wanted:
                break
        return value

    return evaluate


def chain(start: Evaluate, links: Sequence[tuple[Binary, Evaluate]], excerpt: str) -> Evaluate:
    """As in `0 < x <= 9`."""

    def evaluate(frame: Frame) -> bool:
        left = start(frame)
        for compare, part in links:
            right = part(frame)
            try:
                if not compare(left, right):
                    return False
            except Rejection as rejection:
                raise _within(excerpt, rejection) from None
            left = right
        return True

    return evaluate


def template(start: str, placeholders: Sequence[tuple[Evaluate, str]], excerpt: str) -> Evaluate:
    """Each placeholder comes with the text that follows it."""

    def evaluate(frame: Frame) -> str:
        text = start
        for part, following in placeholders:
            value = part(frame)
            if type(value) is not str:
                try:
                    value = as_text(value)
                except Rejection as rejection:
                    raise _within(excerpt, rejection) from None
            text += value + following
        return text

    return evaluate


class Loop(NamedTuple):
    """One `for` of a comprehension."""

    slots: int | tuple[int, ...]  # of the variable, or of those that an item is unpacked into
    items: Evaluate
    condition: Evaluate | None


def comprehension(element: Evaluate, loops: Sequence[Loop], steps_each: int, excerpt: str) -> Evaluate:
    """Of an absent list, it is absent."""
    (slots, items, condition), *inner_loops = loops
    inner = comprehension(element, inner_loops, steps_each, excerpt) if inner_loops else None

    def evaluate(frame: Frame) -> list[Any] | None:
        listed = items(frame)
        if listed is None:
            return None
        if type(listed) is not list:
            raise _within(excerpt, not_a_list(listed))
        made = []
        for item in frame[METER].paying(listed, steps_each):
            if isinstance(slots, int):
                frame[slots] = item
            else:
                _unpack(item, slots, frame, excerpt)
            if condition is not None and not condition(frame):
                continue
            if inner is None:
                made.append(element(frame))
            else:
                made += inner(frame) or []
        return made

    return evaluate


def _unpack(item: Any, slots: tuple[int, ...], frame: Frame, excerpt: str) -> None:
    if type(item) is not list or len(item) != len(slots):
        raise _within(excerpt, not_a(f"a list of {len(slots)}", item))
    for slot, part in zip(slots, item, strict=True):
        frame[slot] = part


def metered(part: Evaluate, *, is_costly: bool) -> Evaluate:
    """An operation takes time in proportion to its arguments and its result, so values pay by weight."""

    def evaluate(frame: Frame) -> Any:
        value, meter = part(frame), frame[METER]
        meter.spend(weight(value))
        if is_costly:
            meter.check()
        return value

    return evaluate
