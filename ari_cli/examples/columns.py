"""What a rule may read: each place in the records before, with its value in every instance."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import cached_property
from typing import Any

from ari_cli.examples.codes import are_codes, is_closed, names_codes
from ari_cli.examples.comparing import is_blank, leaves
from ari_cli.language.words import Words, singular, split_words
from ari_cli.migration.run.navigation import follow, gather
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import Filter, Steps, format_path
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, to_number, to_text

_SMALL_WHOLE = re.compile(r"-?\d{1,3}")
_MOST_NUMBERED_CODES = 8


class Failure(Enum):
    FAILED = "failed"  # stands for a value whose record would be rejected


FAILED = Failure.FAILED
Instance = tuple[Any, ...]  # a record, then the element that each walked list is at


def words_of(steps: Steps) -> Words:
    """Those of the last two names on the way."""
    names = [name for step in steps for name in _names_in(step)]
    return tuple(singular(word) for name in names[-2:] for word in split_words(name))


def own_words(steps: Steps) -> Words:
    return words_of(tuple(step for step in steps if type(step) is str)[-1:])


def _names_in(step: object) -> list[str]:
    if isinstance(step, Filter):
        return [str(value) for _, value in step.conditions]
    return [step] if isinstance(step, str) else []


class Column:
    def __init__(
        self,
        steps: Steps,
        field: Field,
        *,
        level: int,
        start: int,
        is_gathered: bool,
        shown: Sequence[Instance],
        others: Sequence[Instance],
    ) -> None:
        """It is read from the `level` of an instance, to which the first `start` steps lead."""
        self.steps, self.field, self.level, self.is_gathered = steps, field, level, is_gathered
        self._rest, self._others = steps[start:], others
        self.path = format_path(steps)
        self.values = self._values_in(shown)
        self.filled = frozenset(at for at, value in enumerate(self.values) if not is_blank(value))
        self.types = {type(self.values[at]) for at in self.filled} - {Failure}
        self.is_plain = not self.types & {list, dict}
        # To choose an element is one more thing that could have been otherwise.
        self.cost = sum(map(_cost_of_choosing, narrowings(self._rest)))

    def _values_in(self, instances: Sequence[Instance]) -> list[Any]:
        return list(map(self._read, instances))

    def _read(self, instance: Instance) -> Any:
        return _found(gather if self.is_gathered else follow, instance[self.level], self._rest)

    def list_lengths(self, instances: Sequence[Instance]) -> Iterator[tuple[int, list[int]]]:
        """Each position on its way, with the length of that list in every instance."""
        for depth, step in enumerate(self._rest):
            if isinstance(step, int):
                found = (_found(follow, instance[self.level], self._rest[:depth]) for instance in instances)
                yield step, [len(each) if type(each) is list else 0 for each in found]

    @cached_property
    def other_values(self) -> list[Any]:
        """In the source's other records, which have no answer."""
        return self._values_in(self._others)

    @cached_property
    def texts(self) -> list[str]:
        """Empty where there is no plain value."""
        return list(map(_text_of, self.values))

    @cached_property
    def other_texts(self) -> list[str]:
        return list(map(_text_of, self.other_values))

    @cached_property
    def item_texts(self) -> list[list[str]]:
        """Of the items of each list."""
        return [[to_text(item) or "" for item in items_of(value)] for value in self.values]

    @cached_property
    def contents(self) -> list[set[str]]:
        """The texts in each list or object, with an object's own keys, in one letter case."""
        return list(map(_folded_contents, self.values))

    @cached_property
    def known_values(self) -> list[Any]:
        """All plain ones, in the examples and elsewhere."""
        return [value for value in (*self.values, *self.other_values) if _is_plain(value) and value != ""]

    @cached_property
    def is_ever_blank(self) -> bool:
        return any(map(is_blank, (*self.values, *self.other_values)))

    @cached_property
    def has_empty_text(self) -> bool:
        return "" in self.values or "" in self.other_values

    @cached_property
    def varies(self) -> bool:
        return len(set(self.texts) - {""}) > 1

    @cached_property
    def sort(self) -> tuple[str, bool]:
        """What it holds, and whether its values repeat. Any column of one sort could fit by chance."""
        some = self.texts[:100]
        repeats = 2 * len(set(some)) <= len(some)
        if not self.is_plain:
            return "containers", repeats
        return "numbers" if all(to_number(text) is not None for text in some if text) else "texts", repeats

    @cached_property
    def words(self) -> Words:
        return words_of(self.steps)

    @cached_property
    def own_words(self) -> Words:
        return own_words(self.steps)

    @cached_property
    def holds_codes(self) -> bool:
        if self.field.enum or not self.is_plain:
            return self.is_plain
        shown = {value for value in self.values if _is_plain(value) and value != ""}
        if all(to_number(text) is not None for text in self.texts if text) and not names_codes(self.words):
            is_whole = all(_SMALL_WHOLE.fullmatch(text) for text in self.texts if text)
            if not is_whole or len(set(self.known_values)) > _MOST_NUMBERED_CODES:
                return False  # they are quantities
        return are_codes(shown, self.words) and is_closed(self.known_values, self.words)


def _found(read: Callable[[Any, Steps, str], Any], value: Any, steps: Steps) -> Any:
    try:
        return read(value, steps, "")
    except Rejection:
        return FAILED


def _is_plain(value: Any) -> bool:
    return value is not None and value is not ABSENT and type(value) not in (list, dict, Failure)


def _text_of(value: Any) -> str:
    return (to_text(value) or "") if _is_plain(value) else ""


def _cost_of_choosing(element: int | Filter) -> float:
    if isinstance(element, Filter):
        return 1.5
    return 1.0 if element == 0 else 3.0


def items_of(value: Any) -> list[Any]:
    return [item for item in value if item is not None] if type(value) is list else []


def folded_texts(value: Any) -> set[str]:
    return {(to_text(leaf) or "").casefold() for _, leaf in leaves(value)}


def _folded_contents(value: Any) -> set[str]:
    if type(value) is dict:
        return folded_texts(value) | {key.casefold() for key in value}
    return folded_texts(value) if type(value) is list else set()


def narrowings(steps: Steps) -> list[int | Filter]:
    """The steps that choose among the elements of a list."""
    return [step for step in steps if isinstance(step, int | Filter)]
