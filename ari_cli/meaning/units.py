"""Units, and the words for them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ari_cli.language.lexicon import PhraseTable
from ari_cli.language.words import Words
from ari_cli.meaning.vocabulary import phrases, vocabulary

_LONGEST_COMPOUND = 24  # letters


@dataclass(frozen=True)
class Unit:
    dimension: str
    name: str  # empty for an unstated amount per something, as in `price_per_kg`
    currency: str | None = None
    per: "Unit | None" = None

    def __str__(self) -> str:
        name = self.name.replace("_", " ")
        if self.currency:
            name = self.currency if self.name == "major_unit" else f"{self.currency} {name}"
        return name if self.per is None else f"{name} per {self.per}".strip()


FRACTION, PERCENT = Unit("proportion", "fraction"), Unit("proportion", "percent")
MINOR_UNIT = Unit("money", "minor_unit")


class UnitSpelling(NamedTuple):
    unit: Unit
    kind: str  # words, short, doubtful or per: see data/meaning.toml


def taken_apart(word: str) -> Words:
    """`timeoutms` and `unitpricecents` end in a subject and its unit. `holidays` and `items` do not."""
    for start in range(max(0, len(word) - _LONGEST_COMPOUND), len(word)):
        if spelling := _compounds().get(word[start:]):
            return word.removesuffix(spelling), spelling
    return (word,)


@cache
def unit_subjects() -> dict[str, frozenset[str]]:
    return {name: frozenset(table["subjects"].split()) for name, table in vocabulary()["units"].items()}


@cache
def unit_spellings() -> PhraseTable[list[UnitSpelling]]:
    entries = {
        _unit(dimension, name): entry
        for dimension, table in vocabulary()["units"].items()
        for name, entry in table.items()
        if name != "subjects"
    }
    for code, entry in vocabulary()["currencies"].items():
        entries[Unit("money", "major_unit", code)] = entry
    found = defaultdict(list)
    for unit, entry in entries.items():
        for kind in "words", "short", "doubtful", "per":
            for phrase in phrases(entry.get(kind, "")):
                found[phrase].append(UnitSpelling(unit, kind))
    return PhraseTable(dict(found))


@cache
def _compounds() -> dict[str, str]:
    """Each subject run together with a spelling of one of its units, and that spelling."""
    return {
        subject + joiner + phrase[0]: phrase[0]
        for phrase, spellings in unit_spellings().entries.items()
        for unit, kind in spellings
        if len(phrase) == 1 and kind in ("words", "short")
        for subject in unit_subjects()[unit.dimension]
        for joiner in ("", "in")
    }


def _unit(dimension: str, name: str) -> Unit:
    """A speed is a length per time, so that `mph` and "miles per hour" are one unit."""
    amount, _, per = name.partition("/")
    if not per:
        return Unit(dimension, name)
    return Unit("length" if dimension == "speed" else "size", amount, per=Unit("time", per))
