"""The values that a rule must give, and how well a term gives them.

All is counted in bits. A value that comes out right is evidence in so far as it was hard to guess, and a
term costs what it takes to choose it. A literal costs as much as the first value that it explains is worth,
so to memorize gains nothing.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from math import log2
from typing import Any

from ari_cli.examples.codes import are_codes
from ari_cli.examples.columns import FAILED, Column, own_words, words_of
from ari_cli.examples.comparing import essence, leaves
from ari_cli.examples.scopes import Scope
from ari_cli.examples.terms import Term
from ari_cli.language.words import Words
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import Steps
from ari_cli.values.scalars import Rejection, to_number, to_text

_RIGHT, _WRONG = 2.0, 4.0  # what a right value gains beyond its evidence, and what a wrong one loses
_MOST_CONTENT = 24.0
_MOST_CONTENT_OF_A_CODE = 4.0
_SEEDS = 10


def content(value: Any) -> float:
    """How hard the value is to guess."""
    if type(value) in (list, dict):
        return min(sum(content(leaf) for _, leaf in leaves(value)), _MOST_CONTENT)
    if type(value) is bool:
        return 1.0
    if type(value) is Decimal:
        value = value.normalize()
    text = (to_text(value) or "").strip("0.")
    return min(1 + 3.0 * len(text), _MOST_CONTENT)


@dataclass(frozen=True)
class Fit:
    term: Term
    right: frozenset[int]
    wrong: frozenset[int]  # it gives another value, or one where none is wanted
    missed: frozenset[int]  # it gives none
    evidence: float  # how much better it does than chance would, after its cost
    worth: float

    @property
    def is_exact(self) -> bool:
        return not self.wrong and not self.missed

    @property
    def net(self) -> int:
        return len(self.right) - len(self.wrong)


@dataclass(frozen=True)
class Goal:
    scope: Scope
    target: Steps
    field: Field
    wanted: dict[int, Any]  # by instance
    blank: frozenset[int]  # the instances that want no value; of any others, nothing is asked
    cast: Callable[[Any], Any]  # what becomes of a result in the target
    is_cell: bool = False
    is_part: bool = False  # of a text
    whole: "Goal | None" = None  # of which it has only some instances

    def within(self, instances: Iterable[int]) -> "Goal":
        kept = frozenset(instances)
        wanted = {at: value for at, value in self.wanted.items() if at in kept}
        return replace(self, wanted=wanted, blank=self.blank & kept, whole=self.whole or self)

    def for_texts(self, texts: dict[int, str]) -> "Goal":
        """The goal of a part of each text."""
        wanted = {at: text for at, text in texts.items() if text}
        blank = frozenset(texts.keys() - wanted.keys())
        return replace(
            self, wanted=wanted, blank=blank, cast=to_text, is_cell=False, is_part=True, whole=None
        )

    @cached_property
    def words(self) -> Words:
        return words_of(self.target)

    @cached_property
    def own_words(self) -> Words:
        return own_words(self.target)

    @cached_property
    def essences(self) -> dict[int, Hashable]:
        return {at: essence(value, is_cell=self.is_cell) for at, value in self.wanted.items()}

    @cached_property
    def counts(self) -> Counter[Hashable]:
        return Counter(self.essences.values())

    @cached_property
    def types(self) -> set[type]:
        return set(map(type, self.wanted.values()))

    @cached_property
    def item_types(self) -> set[type]:
        """Of the items of the wanted lists."""
        return {type(item) for value in self.wanted.values() if type(value) is list for item in value}

    @cached_property
    def texts(self) -> dict[int, str]:
        return {at: text for at, value in self.wanted.items() if (text := to_text(value))}

    @cached_property
    def seeds(self) -> list[int]:
        """A few instances to work back from, with as many different values as there are."""
        firsts = list({own: at for at, own in reversed(self.essences.items())}.values())
        firsts.reverse()
        spread = firsts[:: 1 + (len(firsts) - 1) // _SEEDS]
        others = list(self.wanted)[:: 1 + len(self.wanted) // _SEEDS]
        return list(dict.fromkeys([*spread, *others]))[:_SEEDS]

    @cached_property
    def has_codes(self) -> bool:
        """Whether a mapping may state its values."""
        if self.whole:
            return self.whole.has_codes
        distinct = {leaf for value in self.distinct.values() for _, leaf in leaves(value)}
        return bool(self.field.enum) or are_codes(distinct, self.words)

    @cached_property
    def distinct(self) -> dict[Hashable, Any]:
        return {self.essences[at]: value for at, value in self.wanted.items()}

    @cached_property
    def is_numeric(self) -> bool:
        return bool not in self.types and all(to_number(self.wanted[at]) is not None for at in self.seeds)

    def is_most(self, count: int) -> bool:
        """Whether so many of the seeds make a lead worth following."""
        return count > 0 and 2 * count >= len(self.seeds)

    def surprise(self, count: int) -> float:
        """Of guessing a value that so many instances have."""
        return log2((len(self.wanted) + len(self.blank)) / max(count, 1))

    def content(self, value: Any) -> float:
        """Of a few codes that come again and again, each is easy to state."""
        return min(content(value), _MOST_CONTENT_OF_A_CODE) if self._repeats_codes else content(value)

    @cached_property
    def _repeats_codes(self) -> bool:
        return 1 < len(self.counts) <= len(self.wanted) / 2 and self.has_codes

    def cost_of_stating(self, value: Any) -> float:
        return self.content(value) + self.surprise(self.counts[essence(value, is_cell=self.is_cell)])

    def likeness(self, column: Column) -> float:
        """Of the two names, from 0 to 1."""
        return _likeness(self.own_words, self.words, column.own_words, column.words)

    def cost_of(self, term: Term, around: Sequence[Column] = ()) -> float:
        """`around` are the columns that the rest of its rule reads."""
        return term.cost + sum(
            self.cost_of_column(column, (*around, *term.columns[:position]))
            for position, column in enumerate(term.columns)
        )

    def cost_of_column(self, column: Column, around: Sequence[Column]) -> float:
        if column in around:
            return 0.0
        is_beside = any(_are_neighbours(column, other) for other in around)
        likeness = max(self.likeness(column), 0.4 * is_beside)
        is_outside = column.level < len(self.scope.bases) - 1
        among_its_sort = 1.5 + log2(1 + self.scope.sorts[column.sort])
        return among_its_sort * (1 - 0.9 * likeness) + column.cost + is_outside

    def fitted(self, result: Any) -> Any:
        try:
            return result if result is None or result is FAILED else self.cast(result)
        except Rejection:
            return FAILED

    def judge(self, term: Term) -> Fit | None:
        """None if it is right for no seed."""
        instances = [*self.wanted, *self.blank]
        if len(instances) > 3 * _SEEDS and not self._right_wrong_missed(term, self.seeds)[0]:
            return None
        right, wrong, missed = self._right_wrong_missed(term, instances)
        if not right:
            return None
        firsts = {self.essences[at]: self.wanted[at] for at in right}
        hits = Counter(self.essences[at] for at in right)
        evidence = sum(
            self.content(firsts[own]) + count * self.surprise(self.counts[own]) for own, count in hits.items()
        )
        left_blank = len(self.blank.difference(wrong))
        evidence += left_blank * self.surprise(len(self.blank)) * len(right) / len(self.wanted)
        evidence -= self.cost_of(term)
        worth = evidence + _RIGHT * len(right) - _WRONG * len(wrong)
        return Fit(term, frozenset(right), frozenset(wrong), frozenset(missed), evidence, worth)

    def _right_wrong_missed(self, term: Term, instances: list[int]) -> tuple[list[int], list[int], list[int]]:
        right, wrong, missed = [], [], []
        for at, result in zip(instances, self.scope.results(term, instances), strict=True):
            got = None if result == "" else essence(self.fitted(result), is_cell=self.is_cell)
            if got is None:
                if at in self.wanted:
                    missed.append(at)
            elif got == self.essences.get(at):
                right.append(at)
            else:
                wrong.append(at)
        return right, wrong, missed


@lru_cache(1 << 16)
def _likeness(name: Words, path: Words, other_name: Words, other_path: Words) -> float:
    of_paths = _overlap(path, other_path)
    return max(0.8 * _overlap(name, other_name) + 0.2 * of_paths, 0.8 * of_paths)


def _overlap(one: Words, other: Words) -> float:
    if not one or not other:
        return 0.0
    if "".join(one) == "".join(other):
        return 1.0
    return 2 * len({*one} & {*other}) / (len({*one}) + len({*other}))


def _are_neighbours(one: Column, other: Column) -> bool:
    is_nested = len(one.steps) > 1 and one.steps[:-1] == other.steps[:-1]
    return is_nested or not {*one.own_words}.isdisjoint(other.own_words)
