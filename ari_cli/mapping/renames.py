"""Following the fields of an earlier mapping that were renamed or moved."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from rapidfuzz import fuzz, process

from ari_cli.artifacts.mapping_rows import Shape
from ari_cli.language.encoder import bundled_encoder
from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.language.words import Words, sentences, split_words
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import Wildcard, parse_path
from ari_cli.schema.tree import FieldTree
from ari_cli.support.arrays import Floats

Names = tuple[str | int, ...]  # a path without its wildcards, so that an object may become a list

# What each sign adds to the likeness of two names, which runs from 0 to 1.
_SAME_PARENT, _SAME_TYPE, _SAME_ENUM, _SAME_SLOT, _ONLY_CHANGE, _OTHER_KIND = 0.3, 0.15, 0.3, 0.3, 0.15, -0.6
_ENOUGH = 0.98
_SHORTLIST = 8
_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Known:
    """What a mapping tells about one of its fields."""

    shape: Shape | None = None
    counterpart: Field | None = None


def follow_renames(known: Mapping[str, Known], gone: Sequence[str], fields: FieldTree) -> dict[str, Field]:
    """The new field that each gone one became, if any. `known` is in the order of the mapping's rows."""
    return _Change(known, gone, fields).follow()


def _names(path: str) -> Names:
    return tuple(step for step in parse_path(path) if not isinstance(step, Wildcard))


def _children(paths: Sequence[Names]) -> dict[Names, list[str | int]]:
    children: dict[Names, dict[str | int, None]] = defaultdict(dict)
    for names in paths:
        for depth, name in enumerate(names):
            children[names[:depth]][name] = None
    return defaultdict(list, {parent: list(below) for parent, below in children.items()})


class _Change:
    def __init__(self, known: Mapping[str, Known], gone: Sequence[str], fields: FieldTree) -> None:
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
        self._became: dict[Names, tuple[Names, Field]] = {}

    def follow(self) -> dict[str, Field]:
        """From the top down, since a renamed container says where its fields went."""
        for _, level in groupby(sorted(self._missing, key=lambda names: (len(names), repr(names))), len):
            unsettled = [old for old in level if not self._take(old, (*self._parent(old), old[-1]))]
            for _, old, new in sorted(self._rated(unsettled), key=lambda rated: -rated[0]):
                self._take(old, new)
        return {path: self._became[old][1] for path, old in self._gone.items() if old in self._became}

    def _take(self, old: Names, new: Names) -> bool:
        if is_free := old not in self._became and new in self._new:
            self._became[old] = new, self._new.pop(new)
        return is_free

    def _parent(self, old: Names) -> Names:
        return self._became.get(old[:-1], (old[:-1],))[0]

    def _rated(self, olds: Sequence[Names]) -> list[tuple[float, Names, Names]]:
        news, rated = list(self._new), []
        if not olds or not news:
            return []
        likeness = _Likeness(list(self._new.values()))
        numbers: dict[Names, int] = {}
        parents = np.array([numbers.setdefault(new[:-1], len(numbers)) for new in news])
        for start in range(0, len(olds), _ROWS_AT_ONCE):
            some = olds[start : start + _ROWS_AT_ONCE]
            counterparts = [self._known.get(old, Known()).counterpart for old in some]
            for old, alike in zip(
                some, likeness.to([str(old[-1]) for old in some], counterparts), strict=True
            ):
                placed = _SAME_PARENT * (parents == numbers.get(self._parent(old), -1))
                for at in np.argsort(-(alike + placed), kind="stable")[:_SHORTLIST].tolist():
                    rating = max(alike[at], self._shared_children(old, news[at])) + placed[at]
                    if (rating := rating + self._signs(old, news[at])) >= _ENOUGH:
                        rated.append((rating + fuzz.ratio(repr(old), repr(news[at])) / 1000, old, news[at]))
        return rated

    def _shared_children(self, old: Names, new: Names) -> float:
        before, now = set(self._old_children[old]), set(self._new_children[new])
        return len(before & now) / max(len(before), len(now), 1)

    def _signs(self, old: Names, new: Names) -> float:
        shape, field = self._known.get(old, Known()).shape, self._new[new]
        same_type = shape is None or {*shape.types, "null"} == {*field.types, "null"}
        signs = _SAME_TYPE * same_type
        if shape is not None:
            signs += _OTHER_KIND * (
                ("object" in shape.types + shape.item_types) != ("object" in field.types + field.item_types)
            )
            signs += _SAME_ENUM * (len(shape.enum) > 1 and shape.enum == field.enum)
        if same_type and new[:-1] == self._parent(old):
            signs += _ONLY_CHANGE * (self._losses[old[:-1]] == self._gains[new[:-1]] == 1)
            slot = _slot(self._old_children[old[:-1]], old[-1])
            # Fields are added at the end, so the last place tells nothing.
            signs += _SAME_SLOT * (len(slot[1]) > 0 and slot == _slot(self._new_children[new[:-1]], new[-1]))
        return signs


def _slot(siblings: list[str | int], name: str | int) -> tuple[list[str | int], list[str | int]]:
    at = siblings.index(name)
    return siblings[max(at - 1, 0) : at], siblings[at + 1 : at + 2]


class _Likeness:
    """How much new fields resemble a gone field's name, or the field that it was matched with."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self._names = [field.name for field in fields]
        self._spellings = [" ".join(_words(name)) for name in self._names]
        self._vectors = _embedded(self._names), _embedded(list(map(_gloss, fields)))

    def to(self, names: Sequence[str], counterparts: Sequence[Field | None]) -> Floats:
        spellings = [" ".join(_words(name)) for name in names]
        # Unrelated names share about half of their letters.
        best: Floats = process.cdist(spellings, self._spellings, scorer=fuzz.WRatio) / 50 - 1
        other_names = [field.name if field else "" for field in counterparts]
        glosses = [_gloss(field) if field else "" for field in counterparts]
        for texts, weight in (names, 1.0), (other_names, 0.8), (glosses, 0.8):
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
