"""What a rule may read: each place in the records before, with its value in every instance."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import cached_property
from typing import Any

from ari_cli.examples.codes import are_codes, is_closed, is_code, names_codes
from ari_cli.examples.comparing import is_blank
from ari_cli.language.words import Words, singular, split_words
from ari_cli.meaning.vocabulary import context_words
from ari_cli.migration.run.navigation import filter_test, follow, gather
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import Filter, Steps, Wildcard, format_path
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, to_number, to_text

_MOST_POSITIONS, _MOST_KINDS, _MOST_NARROWINGS = 4, 40, 3
_DEEPEST = 24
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
        self.cost = sum(
            1.0 if step == 0 else 1.5 if isinstance(step, Filter) else 3.0 for step in _narrowings(self._rest)
        )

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
    def sort(self) -> tuple[object, bool]:
        """Columns of one sort could each have fitted a target by chance."""
        some = self.texts[:100]
        is_number = all(to_number(text) is not None for text in some if text)
        return (is_number if self.is_plain else None), 2 * len(set(some)) <= len(some)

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


def _narrowings(steps: Steps) -> list[int | Filter]:
    return [step for step in steps if isinstance(step, int | Filter)]


def places(
    values: list[Any], at: Steps, fields: FieldTree, *, is_gathered: bool = False
) -> Iterator[tuple[Steps, bool]]:
    """Each place below `at` that these values fill, and whether it is read as a list of values."""
    if len(at) >= _DEEPEST:
        return

    def with_those_below(inner: list[Any], steps: Steps, is_gathered: bool) -> Iterator[tuple[Steps, bool]]:
        if not all(map(is_blank, inner)) and fields.field_at(steps):
            yield steps, is_gathered
            yield from places(inner, steps, fields, is_gathered=is_gathered)
        elif Wildcard.ITEMS in fields.all_next_steps(fields.listed(steps)):
            yield from places(inner, steps, fields, is_gathered=is_gathered)

    objects = [value for value in values if type(value) is dict]
    following = fields.all_next_steps(fields.listed(at)) if objects else []
    for key in dict.fromkeys(key for each in objects for key in each):
        if key in following or is_code(key):  # the key of a map may be personal
            yield from with_those_below(
                [each[key] for each in objects if key in each], (*at, key), is_gathered
            )
    if following == [Wildcard.VALUES] and fields.next_steps(fields.listed(at)):
        inner = [value for each in objects for value in each.values()]
        yield from with_those_below(inner, (*at, Wildcard.VALUES), True)

    lists = [value for value in values if type(value) is list]
    elements = [element for each in lists for element in each]
    if not elements:
        return
    yield from with_those_below(elements, (*at, Wildcard.ITEMS), True)
    if is_gathered or len(_narrowings(at)) >= _MOST_NARROWINGS:
        return
    longest = max(map(len, lists))
    is_tuple = all(len(each) == longest for each in lists) or type(elements[0]) is not dict
    for position in range(min(longest, _MOST_POSITIONS if is_tuple else 2)):
        inner = [each[position] for each in lists if position < len(each)]
        yield from with_those_below(inner, (*at, position), False)
    for kind in kinds_in(lists):
        by_list = [list(filter(filter_test(kind), each)) for each in lists]
        inner = [element for each in by_list for element in each]
        yield from with_those_below(inner, (*at, kind), any(len(each) > 1 for each in by_list))


def kinds_in(lists: Sequence[list[Any]]) -> list[Filter]:
    """A filter for each code of each member that tells the elements apart."""
    elements = [element for each in lists for element in each if type(element) is dict]
    kinds: list[Filter] = []
    for key in dict.fromkeys(key for element in elements for key in element):
        found = [element[key] for element in elements if not is_blank(element.get(key))]
        if not found or {type(value) for value in found} not in ({str}, {bool}):
            continue
        counts, words = Counter(found), split_words(key)
        says_a_kind = not (context_words("kinds") | context_words("keys")).isdisjoint(words[-1:])
        is_closed_set = 2 * len(counts) <= len(found) or (says_a_kind and len(counts) < len(found))
        if (
            1 < len(counts) <= _MOST_KINDS
            and is_closed_set
            and are_codes(counts, ("type",) if says_a_kind and _has_value_beside(elements) else words)
        ):
            kinds += [Filter.of([((key,), code)]) for code in counts]
    return kinds


def _has_value_beside(elements: list[dict[str, Any]]) -> bool:
    """Beside a `value`, a `name` is the name of a field."""
    return any(not context_words("values").isdisjoint(split_words(key)) for key in elements[0])
