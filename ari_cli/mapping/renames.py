"""Following the fields of an earlier mapping that were renamed or moved.

This shares its words and vectors with the matcher, but cannot be the matcher. The earlier schema is gone, so
of each field only a path, a shape and a place in the order are known. And what tells two versions of one
schema apart, such as being the only change among siblings, is no evidence between two schemas.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from ari_cli.artifacts.mapping_rows import Shape
from ari_cli.language.encoder import bundled_encoder
from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.language.words import Words, sentences, split_words
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import Step, Wildcard, parse_path
from ari_cli.schema.tree import FieldTree
from ari_cli.support.arrays import Floats

Names = tuple[Step, ...]  # a path without its wildcards, so that an object may become a list

# What each sign adds to the similarity of two names, which runs from 0 to 1.
_SAME_PARENT = 0.3
_SAME_TYPE = 0.15
_SAME_ENUM = 0.3
_SAME_SLOT = 0.3  # between the same two siblings
_ONLY_CHANGE = 0.15  # its parent lost one field and gained one
_OTHER_KIND = -0.6  # an object against a plain value
_ENOUGH = 0.98
_BY_COUNTERPART = 0.8  # resembling what a field was matched with counts for less than resembling its name
_SHORTLIST = 8
_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class KnownField:
    """What a mapping tells about one of its fields."""

    shape: Shape | None = None
    counterpart: Field | None = None


class _Guess(NamedTuple):
    rating: float
    old: Names
    new: Names


def follow_renames(
    known: Mapping[str, KnownField], gone: Sequence[str], fields: FieldTree
) -> dict[str, Field]:
    """The new field that each gone one became, if any. `known` is in the order of the mapping's rows."""
    return _Versions(known, gone, fields).follow()


def _names(path: str) -> Names:
    return tuple(step for step in parse_path(path) if not isinstance(step, Wildcard))


def _children(paths: Sequence[Names]) -> dict[Names, list[Step]]:
    children: dict[Names, dict[Step, None]] = defaultdict(dict)
    for names in paths:
        for depth, name in enumerate(names):
            children[names[:depth]][name] = None
    return defaultdict(list, {parent: list(below) for parent, below in children.items()})


class _Versions:
    """Two versions of a schema. They are held as names, since a FieldTree tells a list from an object."""

    def __init__(self, known: Mapping[str, KnownField], gone: Sequence[str], fields: FieldTree) -> None:
        self._known = {_names(path): facts for path, facts in known.items()}
        self._gone = {path: _names(path) for path in gone}
        present = {_names(field.path): field for field in fields}
        self._new = {names: field for names, field in present.items() if names and field.path not in known}
        self._old_children, self._new_children = _children(list(self._known)), _children(list(present))
        # Bare rows may leave out the containers above their fields.
        self._missing = {names for names in self._old_children if names and names not in present}
        self._missing |= set(filter(None, self._gone.values()))
        self._losses = Counter(names[:-1] for names in self._missing)
        self._gains = Counter(names[:-1] for names in self._new)
        self._taken: set[Names] = set()
        self._became: dict[Names, Names] = {}

    def follow(self) -> dict[str, Field]:
        """From the top down, since a renamed container says where its fields went."""
        by_depth = sorted(self._missing, key=lambda names: (len(names), repr(names)))
        for _, level in groupby(by_depth, len):
            unsettled = []
            for old in level:
                under_its_own_name = (*self._parent_now(old), old[-1])
                self._take_if_free(old, under_its_own_name)
                if old not in self._became:
                    unsettled.append(old)
            for guess in sorted(self._guesses(unsettled), key=lambda guess: -guess.rating):
                self._take_if_free(guess.old, guess.new)
        return {path: self._new[self._became[old]] for path, old in self._gone.items() if old in self._became}

    def _take_if_free(self, old: Names, new: Names) -> None:
        if old not in self._became and new in self._new and new not in self._taken:
            self._became[old] = new
            self._taken.add(new)

    def _parent_now(self, old: Names) -> Names:
        parent = old[:-1]
        return self._became.get(parent, parent)

    def _guesses(self, olds: Sequence[Names]) -> list[_Guess]:
        news = [new for new in self._new if new not in self._taken]
        if not olds or not news:
            return []
        new_fields = _NewFields([self._new[new] for new in news])
        parent_numbers: dict[Names, int] = {}
        parents = np.array([parent_numbers.setdefault(new[:-1], len(parent_numbers)) for new in news])
        guesses = []
        for start in range(0, len(olds), _ROWS_AT_ONCE):
            some = olds[start : start + _ROWS_AT_ONCE]
            counterparts = [self._known.get(old, KnownField()).counterpart for old in some]
            rows = new_fields.similarity_to([str(old[-1]) for old in some], counterparts)
            for old, by_name in zip(some, rows, strict=True):
                by_parent = np.where(
                    parents == parent_numbers.get(self._parent_now(old), -1), _SAME_PARENT, 0.0
                )
                shortlist = np.argsort(-(by_name + by_parent), kind="stable")[:_SHORTLIST]
                for at in shortlist.tolist():
                    new = news[at]
                    alike = max(by_name[at], self._shared_children(old, new))
                    rating = alike + by_parent[at] + self._signs(old, new)
                    if rating >= _ENOUGH:
                        tie_breaker = fuzz.ratio(repr(old), repr(new)) / 1000
                        guesses.append(_Guess(rating + tie_breaker, old, new))
        return guesses

    def _shared_children(self, old: Names, new: Names) -> float:
        before, now = set(self._old_children[old]), set(self._new_children[new])
        return len(before & now) / max(len(before), len(now), 1)

    def _signs(self, old: Names, new: Names) -> float:
        shape, field = self._known.get(old, KnownField()).shape, self._new[new]
        has_same_type = shape is None or {*shape.types, "null"} == {*field.types, "null"}
        signs = _SAME_TYPE if has_same_type else 0.0
        if shape is not None:
            if _holds_objects(shape) != _holds_objects(field):
                signs += _OTHER_KIND
            if len(shape.enum) > 1 and shape.enum == field.enum:
                signs += _SAME_ENUM
        if has_same_type and new[:-1] == self._parent_now(old):
            if self._losses[old[:-1]] == 1 and self._gains[new[:-1]] == 1:
                signs += _ONLY_CHANGE
            before, after = _next_to(old, self._old_children)
            # Fields are added at the end, so the last place tells nothing.
            if after is not None and (before, after) == _next_to(new, self._new_children):
                signs += _SAME_SLOT
        return signs


def _holds_objects(field: Shape | Field) -> bool:
    return "object" in field.types or "object" in field.item_types


def _next_to(names: Names, children: dict[Names, list[Step]]) -> tuple[Step | None, Step | None]:
    """The sibling before, and the one after."""
    siblings = children[names[:-1]]
    at = siblings.index(names[-1])
    before = siblings[at - 1] if at > 0 else None
    after = siblings[at + 1] if at + 1 < len(siblings) else None
    return before, after


class _NewFields:
    """How much new fields resemble a gone field's name, or the field that it was matched with."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self._names = [field.name for field in fields]
        self._spellings = [" ".join(_words(name)) for name in self._names]
        self._vectors = _embedded(self._names), _embedded(list(map(_gloss, fields)))

    def similarity_to(self, names: Sequence[str], counterparts: Sequence[Field | None]) -> Floats:
        spellings = [" ".join(_words(name)) for name in names]
        # Unrelated names share about half of their letters.
        best: Floats = process.cdist(spellings, self._spellings, scorer=fuzz.WRatio) / 50 - 1
        other_names = [field.name if field else "" for field in counterparts]
        glosses = [_gloss(field) if field else "" for field in counterparts]
        for texts, weight in (names, 1.0), (other_names, _BY_COUNTERPART), (glosses, _BY_COUNTERPART):
            vectors = _embedded(texts)
            for own in self._vectors:
                best = np.maximum(best, weight * (vectors @ own.T))
        return best


def _words(text: str) -> Words:
    return built_in_lexicon().rewritten(split_words(text))


def _embedded(texts: Sequence[str]) -> Floats:
    return bundled_encoder().embed(list(map(_words, texts)))


def _gloss(field: Field) -> str:
    return field.title or sentences(field.description)[0]
