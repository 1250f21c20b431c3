"""The sense of a flag: what it says when it is true."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, Literal

from ari_cli.language.lexicon import PhraseTable
from ari_cli.language.words import Words, sentences, split_words
from ari_cli.meaning.vocabulary import phrases, vocabulary
from ari_cli.support.patterns import lazy_pattern

# "unclear": one of the two is a negation, and its other words do not tell of what.
Relation = Literal["same", "opposite", "likely-opposite", "unclear"]

_NEGATING_PREFIX = lazy_pattern(r"(?:un(?!i(?!n[^e]|d|m|s[s])|der(?!i)|til)|non(?!e$|ce$))(?=[a-z]{3})")
_PREFIX = "un"  # stands for any negating prefix, once that is apart from its word
_OTHER_PREFIXES = ("in", "im", "il", "ir", "dis", "de")  # most words that start so negate nothing
_NO_NEGATIONS = frozenset({"discount", "display", "import", "input", "inform", "income", "depart", "design"})
_CLAUSE = lazy_pattern(
    r"\b(?:(?P<false>false(?: (?:if|when|means)\b| ?[=:])|(?:if|when) false\b)"
    r"|true(?: (?:if|when|means)\b| ?[=:])|(?:(?:if|when) true|whether(?: or not)?|indicates (?:that|if))\b)"
    r",?(?P<clause>.*?)(?:[,;.(]|\bor\b|\botherwise\b|\bfalse\b|$)"
)


@dataclass(frozen=True)
class Phrase:
    """Stems, each in its affirming form: `is_hidden` denies "visible"."""

    affirmed: frozenset[str] = frozenset()
    denied: frozenset[str] = frozenset()
    is_negated: bool = False  # as a whole; two negations cancel
    governed: frozenset[str] = frozenset()  # negated, but not the flag: `include_inactive` is no negation

    @property
    def stems(self) -> frozenset[str]:
        return self.affirmed | self.denied


@dataclass(frozen=True)
class Sense:
    name: Phrase
    said: Phrase  # by the description's "true if", or else by the title
    all_stems: frozenset[str]  # of the name, with its fillers and negations
    verbs: frozenset[str]  # for each verb in the name, the first of its line: "enabl" for `disabled`
    last_verb: str | None  # the same, where the name ends in a negating one


@lru_cache(maxsize=1 << 14)
def sense_of(name: str, title: str = "", description: str = "") -> Sense:
    words = split_words(name)
    said = _phrase(split_words(title))
    if found := _CLAUSE.search(" ".join(sentences(description)).lower().replace("n't", " not")):
        said = _phrase(split_words(found["clause"]))
        if found["false"]:
            said = replace(said, affirmed=said.denied, denied=said.affirmed, is_negated=not said.is_negated)
    named = _phrase(words[:-1] if words[-1:] == ("no",) else words, is_name=True)  # `order_no` is a number
    written = _stems((*words, "".join(words[-2:])))  # `read_only` is also `readonly`
    verbs = [_verbs()[stem] for stem in _stems(words) if stem in _verbs()]
    last_verb = None
    if words and (last := _stems(words)[-1]) in _negations() - _word_set("particles"):
        last_verb = _verbs().get(last, last)
    return Sense(named, said, named.stems.union(written), frozenset(verbs), last_verb)


def are_opposite_names(source: Sense, target: Sense) -> bool:
    return source.name.stems == target.name.stems and source.name.is_negated != target.name.is_negated


def flag_topic(sense: Sense) -> frozenset[str]:
    """What a flag and its opposite have in common."""
    stems = sense.name.stems or sense.verbs
    return frozenset(_plain_opposites().get(stem, stem) for stem in stems)


def relation(source: Sense, target: Sense) -> Relation:
    one, other = source.name, target.name
    if one.governed != other.governed:
        return "unclear"
    if are_opposite_names(source, target):
        return "opposite" if _is_plain_negation(source, target) else "likely-opposite"
    faces = _face_each_other(source.all_stems, target.all_stems)
    if one.is_negated != other.is_negated:
        if faces:  # `inactive` and `deleted`
            return "same"
        is_part = one.stems <= other.stems or other.stems <= one.stems
        return "likely-opposite" if is_part or _contradict(source, target) else "unclear"
    if faces:
        return "likely-opposite"
    if one.stems == other.stems and source.said == target.said:
        return "same"
    return "likely-opposite" if _contradict(source, target) else "same"


def _is_plain_negation(source: Sense, target: Sense) -> bool:
    """`card_declined` negates `card_accepted`, but not `has_card`. Nor may both be described alike."""
    if source.said.stems and source.said == target.said:
        return False
    negated, plain = (source, target) if source.name.is_negated else (target, source)
    return negated.last_verb is None or negated.last_verb in plain.verbs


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


def _phrase(words: Words, *, is_name: bool = False) -> Phrase:
    affirmed: list[str] = []
    denied: list[str] = []
    governed: list[str] = []
    is_negated = denies_next = governs_next = False
    pieces = _senses().scan(_with_prefixes_apart(words))
    for position, (piece, known) in enumerate(pieces):
        stem, is_negation = known or (piece[0], piece[0] in _negations())
        if is_negation and is_name and _is_governed(pieces, position):
            governs_next = True
        elif is_negation:
            is_negated, denies_next = not is_negated, not denies_next
        if known or not (is_negation or stem in _word_set("fillers") or stem in _verbs()):
            (denied if denies_next else affirmed).append(stem)
            if governs_next:
                governed.append(stem)
            denies_next = governs_next = False
    if denies_next and affirmed:  # the negation came last, as in `tracking_disabled`
        denied.append(affirmed.pop())
    if governs_next:  # as in `include_disabled`
        governed.append(stem)
    return Phrase(frozenset(affirmed), frozenset(denied), is_negated, frozenset(governed))


def _is_governed(pieces: Sequence[tuple[Words, object]], position: int) -> bool:
    """Whether a negation is about the object of the word before it: `can_unlock`, `has_unread_mail`."""
    if position == 0 or pieces[position][0] in (("not",), ("no",)):
        return False
    before = pieces[position - 1][0][-1]
    if before == "has":  # which `has_unsubscribed` and `has_opted_out_of_mail` only use for their tense
        end = position + 2 if pieces[position][0] == (_PREFIX,) else position + 1
        return end < len(pieces) and pieces[end][0][0] not in _word_set("fillers")
    return before in _word_set("governors") or before in _verbs()


def _with_prefixes_apart(words: Words) -> Words:
    apart: list[str] = []
    for word in words:
        prefix = _NEGATING_PREFIX.match(word)
        apart += [_PREFIX, word[prefix.end() :]] if prefix else [word]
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


@cache
def _verbs() -> dict[str, str]:
    """Each with the first of its line."""
    return {
        verb: affirming[0][0] for affirming, negating in _lines("verbs") for (verb,) in affirming + negating
    }


@cache
def _negations() -> frozenset[str]:
    verbs = {verb for _, negating in _lines("verbs") for (verb,) in negating}
    return _word_set("particles") | _word_set("refusals") | verbs


@cache
def _plain_opposites() -> dict[str, str]:
    """The first word after each bar, with the first before it."""
    return {second[0][0]: first[0][0] for first, second in _lines("opposites")}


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
