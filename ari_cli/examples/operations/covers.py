"""Where the values of columns lie in the wanted texts, and how they are spelled there."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ari_cli.examples.columns import Column
from ari_cli.examples.goals import Goal
from ari_cli.examples.operations.respellings import respelled
from ari_cli.examples.terms import Term, call, read

_MOST_PARTS, _MOST_COLUMNS = 8, 30

_Spans = dict[int, tuple[int, int]]  # by instance: where a value starts and ends in the wanted text


class Cover(NamedTuple):
    column: Column
    spans: _Spans

    @property
    def characters(self) -> int:
        """Of its different values."""
        return sum(map(len, {self.column.texts[at] for at in self.spans}))


def covers_of(goal: Goal, texts: dict[int, str]) -> list[Cover]:
    """Columns whose values lie in the texts and do not overlap, in their order there."""

    def gain(cover: Cover) -> float:
        return 3 * cover.characters - goal.cost_of(read(cover.column))

    free = {at: text.lower() for at, text in texts.items() if len(text.lower()) == len(text)}
    found = [Cover(column, spans) for column in goal.scope.plain_columns if (spans := _spans(column, free))]
    found.sort(key=gain, reverse=True)
    covers: list[Cover] = []
    for column, _ in found[:_MOST_COLUMNS]:
        cover = Cover(column, _spans(column, free))
        if cover.spans and gain(cover) > 0 and len(covers) < _MOST_PARTS:
            covers.append(cover)
            for at, (start, end) in cover.spans.items():
                free[at] = free[at][:start] + "\0" * (end - start) + free[at][end:]
    return sorted(covers, key=lambda cover: sum(_is_before(other.spans, cover.spans) for other in covers))


def _is_before(one: _Spans, other: _Spans) -> bool:
    shared = one.keys() & other.keys()
    return 2 * sum(one[at] < other[at] for at in shared) > len(shared)


def _spans(column: Column, texts: dict[int, str]) -> _Spans:
    """Empty unless nearly all its values are found, and some as a mere part."""
    spans, misses = {}, 0
    for at, text in texts.items():
        value = column.texts[at].strip().lower()
        if value not in text:
            misses += 1
            if 5 * misses > len(texts):
                return {}
        elif value:
            spans[at] = _span(value, text)
    is_part = any(end - start < len(texts[at]) for at, (start, end) in spans.items())
    is_whole_word = column.varies or all(_stands_alone(texts[at], *span) for at, span in spans.items())
    return spans if is_part and is_whole_word and 4 * misses <= len(spans) else {}


def _span(value: str, text: str) -> tuple[int, int]:
    """Where it stands alone, if it does; with the zeros that pad a number."""
    start = text.index(value)
    if text.count(value) > 1 and (alone := re.search(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", text)):
        start = alone.start()
    before_zeros = text[:start].rstrip("0")
    is_padded = value.isdigit() and not before_zeros[-1:].isdigit()
    return len(before_zeros) if is_padded else start, start + len(value)


def _stands_alone(text: str, start: int, end: int) -> bool:
    return not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())


def as_spelled(goal: Goal, texts: dict[int, str], cover: Cover) -> Term:
    """The column, in the letter case that it has in the texts."""
    column, spans = cover
    source = read(column)
    if any(column.texts[at] != column.texts[at].strip() for at in spans):
        source = call(f"trim({source})", source, cost=1)
    wanted = {at: texts[at][start:end] for at, (start, end) in spans.items()}
    pairs = [(column.texts[at].strip(), text) for at, text in wanted.items()]
    if all(given == text for given, text in pairs):
        return source
    return best_term(goal.for_texts(wanted), respelled(source, pairs)) or source


def best_term(goal: Goal, terms: Iterable[Term]) -> Term | None:
    best = max(filter(None, map(goal.judge, terms)), key=lambda fit: fit.worth, default=None)
    return best.term if best else None
