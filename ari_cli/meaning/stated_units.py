"""The unit that a name, a title or a description states."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ari_cli.language.words import Words, sentences, split_words
from ari_cli.meaning.date_formats import without_formats
from ari_cli.meaning.units import (
    FRACTION,
    MINOR_UNIT,
    PERCENT,
    Unit,
    UnitSpelling,
    taken_apart,
    unit_spellings,
    unit_subjects,
)
from ari_cli.support.patterns import lazy_pattern

_LONGEST_LABEL = 4  # words; a description this short is read like a name
# What introduces a unit in a sentence. "Within 30 days" and "the last two weeks" state none.
_LEAD = lazy_pattern(
    r"^|[(\[]|[,;:]|(?<!not )\b(?:in|as|how many|(?<!last )number of|units? (?:is|are)|units? ?=)\s",
    re.IGNORECASE,
)
_BEFORE_UNIT = frozenset({"a", "an", "whole", "total", "degrees", "deg", "decimal", "integer"})
# A field so named holds a unit's name at most: "currency, such as EUR".
_NO_QUANTITIES = frozenset({"currency", "unit", "uom", "code", "id", "name", "label", "type", "url", "zone"})
_LOOSE_MONEY = lazy_pattern(r"(?:smallest|lowest|minor) (?:\w+ ){0,2}(?:unit|denomination)")
_FRACTION = lazy_pattern(
    r"\b0(?:\.0+)?\s*(?:to|and|-|\u2013|\.\.)\s*1(?:\.0+)?(?![\w%]|[.,]\d)|\[0(?:\.0)?, ?1(?:\.0)?\]"
)
_NUMBER = r"\d{1,3}(?:\.\d{1,6})?"
_STANDS_FOR = r" ?(?:for|=|is|means|represents|as|is (?:stored|given|written|represented|expressed) as) ?"
_PERCENT_EXAMPLES = (
    lazy_pattern(rf"(?<![\d.])(?P<value>{_NUMBER}){_STANDS_FOR}(?P<percent>{_NUMBER}) ?%"),
    lazy_pattern(rf"(?<![\d.])(?P<percent>{_NUMBER}) ?%{_STANDS_FOR}(?P<value>{_NUMBER})(?!\.?\d)"),
)
# A whole number that stands for a decimal: "multiplied by 100", `latitudeE7`.
_FIXED_POINT = lazy_pattern(r"\b(?:multiplied by|scaled by|times) (10{1,9}|1e\d)\b")
_FIXED_POINT_NAME = lazy_pattern(r"(?:[a-z]E|_[eE])(\d)$")
_PERCENT = lazy_pattern(r"\bpercent(?:age)?\b|(?:\bin |\bas |\()%(?!\w)")
_CONDITION = lazy_pattern(r"\b(?:if|when|unless) (?:the |a |no )?percent(?:age)?\b")  # it names another field
_SIGNS = {"%": " percent ", "°": " degrees ", "/": " slash ", "$": " usd ", "€": " eur ", "£": " gbp "}
_SIGN = lazy_pattern(r"[°/€£]|[%$](?![\w{])")  # `%s` and `$ref` hold no unit
# Where letter case matters, or would split a word: `sizeMiB`, and Mb/s against MB/s.
_RESPELLINGS = (
    (lazy_pattern(r"(?<=[KMGT])iB"), "ib"),
    (lazy_pattern(r"(?<![A-Z])([kKMG])b(?:it)?/s(?:ec)?\b"), r" \1bps "),
    (lazy_pattern(r"(?<![A-Z])([kKMG])Bps"), r" \1b per second "),
)


# By the percentage that a value of 1 stands for.
_PROPORTIONS = {
    Decimal(100): FRACTION,
    Decimal(1): PERCENT,
    Decimal("0.01"): Unit("proportion", "basis_point"),
}


class _Mention(NamedTuple):
    unit: Unit
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def stated_units(name: str, title: str, description: str) -> tuple[Unit, ...]:
    """More than one means that the texts disagree, or leave a choice."""
    labels = [_words(name), _words(without_formats(title))]
    if labels[0] and labels[0][-1] in _NO_QUANTITIES and {"per", "minor", "major"}.isdisjoint(labels[0]):
        return ()
    prose = without_formats(" ".join(sentences(description)))
    if len(split_words(prose)) <= _LONGEST_LABEL:
        labels.append(_words(prose))
    context = frozenset((*labels[0], *labels[1], *split_words(sentences(description)[0])))
    units = [mention.unit for label in labels if label for mention in _in_label(label, context)]
    if prose:
        units += _in_prose(prose, context)
    return _reconciled(units) if units else _fixed_point(name, prose)


def subject_of(name: str) -> Words:
    """The words of a name without its unit: `timeout_in_ms` is about a timeout."""
    words = _words(name)
    for mention in reversed(list(_in_label(words, frozenset(words)))):
        words = words[: mention.start] + words[mention.end :]
    return tuple(word for word in words if word not in ("in", "degrees"))


def _fixed_point(name: str, prose: str) -> tuple[Unit, ...]:
    """Each factor is a dimension of its own, so that a difference needs review and is never converted."""
    if found := _FIXED_POINT_NAME.search(name):
        factor = 10 ** int(found[1])
    elif found := _FIXED_POINT.search(prose.lower()):
        factor = int(Decimal(found[1]))
    else:
        return ()
    return (Unit(f"times {factor}", f"times {factor}"),)


@lru_cache(maxsize=4096)
def _words(text: str) -> Words:
    for spelling, plain in _RESPELLINGS:
        text = spelling.sub(plain, text)
    words = split_words(_SIGN.sub(lambda sign: _SIGNS[sign[0]], text))
    return (*words[:-1], *taken_apart(words[-1])) if words else ()


def _in_label(words: Words, context: frozenset[str]) -> Iterator[_Mention]:
    for mention in _mentions(words, context, is_introduced=False):
        before = words[mention.start - 1] if mention.start > 0 else ""
        if not before.isdigit() and before not in ("not", "no", "without"):  # `last_30_days`, "not cents"
            yield mention


def _in_prose(prose: str, context: frozenset[str]) -> Iterator[Unit]:
    for lead in _LEAD.finditer(prose):
        clause = re.split(r"[,;:()\[\]]|\.\s", prose[lead.end() :], maxsplit=1)[0]
        words = _words(clause)
        while words and words[0] in _BEFORE_UNIT:
            words = words[1:]
        is_introduced = lead[0][-1:].isspace()
        reach = 0
        for mention in _mentions(words, context, is_introduced=is_introduced):
            if words[reach : mention.start] not in ((), ("or",), ("of",), ("us",), ("slash",)):
                break
            reach = mention.end
            is_remark = lead[0] in (",", ";") and words[reach : reach + 1] not in ((), ("of",), ("or",))
            if not (is_remark and mention.unit.dimension == "money"):  # "in USD, cents are dropped"
                yield mention.unit
    lowered = prose.lower()
    if _LOOSE_MONEY.search(lowered) and not context.isdisjoint(("currency", *unit_subjects()["money"])):
        yield MINOR_UNIT
    if shown := _shown_proportion(lowered):
        yield shown
    elif _FRACTION.search(lowered):
        yield FRACTION
    elif _PERCENT.search(_CONDITION.sub("", lowered.partition(". ")[0])) and "basis point" not in lowered:
        yield PERCENT


def _shown_proportion(prose: str) -> Unit | None:
    """By an example: "0.2 for 20%" shows a fraction, and "0.5 means 0.5%" a percentage."""
    for form in _PERCENT_EXAMPLES:
        found = form.search(prose)
        if found and (value := Decimal(found["value"])):
            return _PROPORTIONS.get(Decimal(found["percent"]) / value)
    return None


def _mentions(words: Words, context: frozenset[str], *, is_introduced: bool) -> Iterator[_Mention]:
    """A short spelling counts at the end of the words or, once introduced, at their start."""
    pieces = unit_spellings().scan(words)
    end = 0
    while pieces:
        piece, spellings = pieces.pop(0)
        start, end = end, end + len(piece)
        per = _per(pieces, after_unit=bool(spellings))
        if per is not None:
            end += 1 + len(pieces[1][0])
            del pieces[:2]
        may_be_short = end == len(words) or (is_introduced and start == 0)
        unit = _chosen(spellings or [], context - set(piece), may_be_short, has_per=per is not None)
        if unit is not None:
            yield _Mention(unit if per is None else replace(unit, per=per), start, end)
        elif per is not None and "per" in words[start:end]:
            yield _Mention(Unit("", "", per=per), start + len(piece), end)


def _per(following: Sequence[tuple[Words, list[UnitSpelling] | None]], *, after_unit: bool) -> Unit | None:
    """The unit after "per", or after the slash of "km/h". That of "cents/pence" only offers a choice."""
    if len(following) < 2 or following[0][0] not in (("per",), ("slash",)):
        return None
    if following[0][0] == ("slash",) and not after_unit:
        return None
    return next((unit for unit, _ in following[1][1] or () if unit.dimension != "money"), None)


def _chosen(
    spellings: Sequence[UnitSpelling], context: frozenset[str], may_be_short: bool, *, has_per: bool
) -> Unit | None:
    """A spelling that fits the subject comes first: `wind_speed_ms` is in no milliseconds."""
    for unit, kind in spellings:
        if kind == "doubtful" and may_be_short and not context.isdisjoint(unit_subjects()[unit.dimension]):
            return unit
    for unit, kind in spellings:
        if kind == "words" or (kind == "short" and may_be_short):
            return unit
        if kind == "doubtful" and has_per and unit.dimension == "length":  # m/s
            return unit
    return None


def _reconciled(units: Sequence[Unit]) -> tuple[Unit, ...]:
    """Several statements may make one unit, as in "minor units (cents)", or "in EUR" and "per kg"."""
    money = [unit for unit in units if unit.dimension == "money"]
    others = [unit for unit in units if unit.dimension != "money"]
    names = {unit.name for unit in money}
    currencies = {unit.currency for unit in money} - {None}
    if len(currencies) <= 1 and not {"cent", "micro"} <= names and money:
        finest = next(name for name in ("micro", "cent", "minor_unit", "major_unit") if name in names)
        per = next((unit.per for unit in money if unit.per), None)
        money = [Unit("money", finest, next(iter(currencies), None), per)]
    found = list(dict.fromkeys([*money, *others]))
    amounts, bare = [unit for unit in found if unit.name], [unit for unit in found if not unit.name]
    if len(amounts) == 1 and len(bare) == 1 and amounts[0].per in (None, bare[0].per):
        return (replace(amounts[0], per=bare[0].per),)
    return tuple(sorted(found, key=str))
