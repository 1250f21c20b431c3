"""What a field holds, as far as its sample values show: a concept such as email, country or position."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ari_cli.language.lexicon import DATA
from ari_cli.language.words import Words

_MOST_VALUES, _LOOKED_AT, _GLANCED_AT = 60, 20, 4
_MOST = 0.6  # of the values, since real columns have strays, and the lists are not whole


class _Kinds(NamedTuple):
    patterns: dict[str, re.Pattern[str]]
    lists: dict[str, frozenset[str]]
    words: dict[str, str]


@cache
def _kinds() -> _Kinds:
    data = tomllib.loads((DATA / "value_kinds.toml").read_text("utf-8"))
    patterns = {concept: re.compile(pattern) for concept, pattern in data["patterns"].items()}
    lists = {concept: frozenset(map(str.strip, text.split(","))) for concept, text in data["lists"].items()}
    return _Kinds(patterns, lists, data["words"])


def value_texts(values: Sequence[object]) -> list[str]:
    """True and false say nothing that the type does not."""
    if not values:
        return []
    scalars = (value for value in values[:_MOST_VALUES] if not isinstance(value, bool | dict | list | None))
    return [text[:80] for text in dict.fromkeys(map(str, scalars)) if text]


def concept_of_samples(samples: Sequence[object]) -> str:
    """Empty if they show none."""
    texts = value_texts(samples[:_LOOKED_AT])
    if not texts:
        return ""
    values = [text.strip().casefold() for text in texts]
    enough = _MOST * len(values)
    for concept, pattern in _kinds().patterns.items():
        is_likely = any(map(pattern.fullmatch, values[:_GLANCED_AT]))
        if is_likely and sum(1 for value in values if pattern.fullmatch(value)) >= enough:
            return concept
    # The lists overlap, as in CA for Canada and for California.
    listed = {concept: sum(value in known for value in values) for concept, known in _kinds().lists.items()}
    best = max(listed, key=listed.__getitem__)
    return best if listed[best] >= enough else ""


def words_for_samples(samples: Sequence[object]) -> Words:
    """What such a field is usually called, if its values leave no doubt."""
    concept = concept_of_samples(samples)
    return tuple(_kinds().words.get(concept, "").split()) if concept else ()
