"""The sense of a flag: what it says when it is true."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

from ari_cli.language.lexicon import PhraseTable
from ari_cli.language.words import Words, sentences, split_words
from ari_cli.meaning.vocabulary import phrases, vocabulary

# "unclear": one of the two is a negation, and its other words do not tell of what.
Relation = Literal["same", "opposite", "likely-opposite", "unclear"]

_NEGATING_PREFIX = re.compile(r"(?:un(?!i(?!n[^e]|d|m|s[s])|der(?!i)|til)|non(?!e$|ce$))(?=[a-z]{3})")
_OTHER_PREFIXES = ("in", "im", "il", "ir", "dis", "de")  # most words that start so negate nothing
_NO_NEGATIONS = frozenset({"discount", "display", "import", "input", "inform", "income", "depart", "design"})
_CLAUSE = re.compile(
    r"\b(?:(?P<false>false (?:if|when|means)|if false)|true (?:if|when|means)|if true|whether(?: or not)?"
    r"|indicates (?:that|if))\b,?(?P<clause>.*?)(?:[,;.(]|\bor\b|\botherwise\b|\bfalse\b|$)"
)


@dataclass(frozen=True)
class Phrase:
    """Stems, each in its affirming form: `is_hidden` denies "visible"."""

    affirmed: frozenset[str] = frozenset()
    denied: frozenset[str] = frozenset()
    is_negated: bool = False  # as a whole; two negations cancel

    @property
    def stems(self) -> frozenset[str]:
        return self.affirmed | self.denied


@dataclass(frozen=True)
class Sense:
    name: Phrase
    said: Phrase  # by the description's "true if", or else by the title
    all_stems: frozenset[str]  # of the name, with its fillers and negations


@lru_cache(maxsize=1 << 14)
def sense_of(name: str, title: str = "", description: str = "") -> Sense:
    words = split_words(name)
    said = _phrase(split_words(title))
    if found := _CLAUSE.search(" ".join(sentences(description)).lower().replace("n't", " not")):
        said = _phrase(split_words(found["clause"]))
        if found["false"]:
            said = Phrase(said.denied, said.affirmed, not said.is_negated)
    named = _phrase(words[:-1] if words[-1:] == ("no",) else words)  # `order_no` is a number
    written = _stems((*words, "".join(words[-2:])))  # `read_only` is also `readonly`
    return Sense(named, said, named.stems.union(written))


def relation(source: Sense, target: Sense) -> Relation:
    one, other = source.name, target.name
    faces = _face_each_other(source.all_stems, target.all_stems)
    if one.is_negated != other.is_negated:
        if one.stems == other.stems:
            return "opposite"
        if faces:  # `inactive` and `deleted`
            return "same"
        is_part = one.stems <= other.stems or other.stems <= one.stems
        return "likely-opposite" if is_part or _contradict(source, target) else "unclear"
    if faces:
        return "likely-opposite"
    if one.stems == other.stems and source.said == target.said:
        return "same"
    return "likely-opposite" if _contradict(source, target) else "same"


def _contradict(source: Sense, target: Sense) -> bool:
    """Whether one denies, by name or description, just what the other affirms."""
    for one, other in (source, target), (target, source):
        denied = one.name.denied | (one.said.denied - one.said.affirmed)
        affirmed = (other.name.affirmed | other.said.affirmed) - other.name.denied - other.said.denied
        if denied & affirmed:
            return True
    return False


def _face_each_other(source: frozenset[str], target: frozenset[str]) -> bool:
    for one, other in (source - target, target - source), (target - source, source - target):
        if any(one & first and other & second for first, second in _opposites()):
            return True
        prefixed = {prefix + stem for stem in one if len(stem) > 3 for prefix in _OTHER_PREFIXES}
        if (prefixed & other) - _NO_NEGATIONS:
            return True
    return False


def _phrase(words: Words) -> Phrase:
    fillers, negations = _word_set("fillers"), _word_set("negations")
    affirmed: list[str] = []
    denied: list[str] = []
    is_negated = denies_next = False
    for piece, known in _senses().scan(_with_prefixes_apart(words)):
        stem, is_negation = known or (piece[0], piece[0] in negations)
        is_negated ^= is_negation
        denies_next ^= is_negation
        if known or not (is_negation or stem in fillers):
            (denied if denies_next else affirmed).append(stem)
            denies_next = False
    if denies_next and affirmed:  # the negation came last, as in `tracking_disabled`
        denied.append(affirmed.pop())
    return Phrase(frozenset(affirmed), frozenset(denied), is_negated)


def _with_prefixes_apart(words: Words) -> Words:
    apart: list[str] = []
    for word in words:
        prefix = _NEGATING_PREFIX.match(word)
        apart += ["not", word[prefix.end() :]] if prefix else ["not" if word == "un" else word]
    return _stems(tuple(apart))


def _stems(words: Words) -> Words:
    return tuple(_stemmer().stemWords(words))


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english")


@cache
def _word_set(key: str) -> frozenset[str]:
    return frozenset(_stems(tuple(vocabulary()["flags"][key].split())))


def _lines(key: str) -> list[list[list[Words]]]:
    """For each line, the stemmed phrases before its bar and those after it."""
    lines = vocabulary()["flags"][key].strip().splitlines()
    return [[[_stems(phrase) for phrase in phrases(half)] for half in line.split("|")] for line in lines]


@cache
def _senses() -> PhraseTable[tuple[str, bool]]:
    """Each known phrase with the one that stands for its line, and whether it negates that."""
    entries: dict[Words, tuple[str, bool]] = {}
    for affirming, negating in _lines("senses"):
        standard = " ".join(affirming[0])
        entries |= dict.fromkeys(affirming, (standard, False)) | dict.fromkeys(negating, (standard, True))
    return PhraseTable(entries)


@cache
def _opposites() -> list[tuple[frozenset[str], frozenset[str]]]:
    return [
        (frozenset(map("".join, first)), frozenset(map("".join, second)))
        for first, second in _lines("opposites")
    ]
