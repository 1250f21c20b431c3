"""The pieces that an expression is compiled to. Each is a function of the frame.

A frame is a list: the inputs, the position if it is used, the variables of comprehensions, and the meter.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ari_cli.compute.arguments import as_list, as_text
from ari_cli.compute.limits import weight
from ari_cli.compute.operators import Binary
from ari_cli.values.scalars import Rejection, shown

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


def template(pieces: Sequence[str | Evaluate], excerpt: str) -> Evaluate:
    def evaluate(frame: Frame) -> str:
        texts = []
        for piece in pieces:
            value = piece if isinstance(piece, str) else piece(frame)
            if type(value) is not str:
                try:
                    value = as_text(value)
                except Rejection as rejection:
                    raise _within(excerpt, rejection) from None
            texts.append(value)
        return "".join(texts)

    return evaluate


class Loop(NamedTuple):
    """One `for` of a comprehension, with its `if`s."""

    slots: int | tuple[int, ...]  # of the variable, or of those that an item is unpacked into
    items: Evaluate
    conditions: Sequence[Evaluate]


def comprehension(element: Evaluate, loops: Sequence[Loop], excerpt: str) -> Evaluate:
    """Of an absent list, it is absent."""

    def turns(frame: Frame, depth: int, items: Any) -> Iterator[None]:
        slots, _, conditions = loops[depth]
        for item in _iterated(items, slots, excerpt):
            if isinstance(slots, int):
                frame[slots] = item
            else:
                for slot, part in zip(slots, item, strict=True):
                    frame[slot] = part
            if conditions and not all(condition(frame) for condition in conditions):
                continue
            if depth + 1 == len(loops):
                yield
            else:
                yield from turns(frame, depth + 1, loops[depth + 1].items(frame))

    def evaluate(frame: Frame) -> list[Any] | None:
        items = loops[0].items(frame)
        return None if items is None else [element(frame) for _ in turns(frame, 0, items)]

    return evaluate


def _iterated(items: Any, slots: int | tuple[int, ...], excerpt: str) -> list[Any]:
    try:
        listed = as_list(items)
        if not isinstance(slots, int):
            for item in listed:
                if type(item) is not list or len(item) != len(slots):
                    raise Rejection(f"{shown(item)} is not a list of {len(slots)}")
    except Rejection as rejection:
        raise _within(excerpt, rejection) from None
    return listed


def metered(part: Evaluate, *, is_costly: bool, is_peeked: bool) -> Evaluate:
    """An operation takes time in proportion to its arguments and its result, so values pay by weight."""

    def evaluate(frame: Frame) -> Any:
        meter = frame[METER]
        if is_costly:
            meter.spend_on_costly_call()
        value = part(frame)
        meter.spend(1 if is_peeked else weight(value))
        return value

    return evaluate
