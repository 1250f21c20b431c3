"""A text that is put together from several parts, each of which is a goal of its own."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ari_cli.examples.codes import may_be_stated
from ari_cli.examples.columns import Column
from ari_cli.examples.goals import Goal, content
from ari_cli.examples.operations.patterns import common_start
from ari_cli.examples.operations.respellings import in_each_case, respelled
from ari_cli.examples.terms import Term, call, literal, operation, read

_MOST_PARTS, _MOST_COLUMNS = 8, 30
_LONGEST = 4000
_GIVE_TEXT = "format(", "pad_left(", "lower(", "upper(", "title(", "regex_replace(", "split(", "extract("

Solve = Callable[[Goal], Term | None]
_Part = Term | str
_Spans = dict[int, tuple[int, int]]  # by instance: where a column's value starts and ends in the wanted text


def templates(goal: Goal, solve: Solve | None) -> Iterator[Term]:
    """Without `solve`, the parts are only fields and fixed text."""
    texts = {at: text for at, text in goal.texts.items() if len(text) <= _LONGEST}
    if goal.types != {str} or not texts:
        return
    texts = {at: texts[at] for at in [*goal.seeds, *list(texts)[:30]] if at in texts}
    covers = _cover(goal, texts)
    if covers:
        yield from _joined(goal, texts, covers)
        yield from _around_columns(goal, texts, covers, solve)
    if solve and len(goal.counts) > 1 and not _is_one_piece(goal, texts):
        yield from _within_affixes(goal, texts, solve)
        yield from _at_separators(goal, texts, solve)
        yield from _after_an_initial(goal, texts, solve)


def _is_one_piece(goal: Goal, texts: dict[int, str]) -> bool:
    """What stands as a whole in one field is not put together from parts of it."""
    return any(
        all(text in column.texts[at] for at, text in texts.items()) for column in goal.scope.plain_columns
    )


def _cover(goal: Goal, texts: dict[int, str]) -> list[tuple[Column, _Spans]]:
    """Columns whose values lie in the texts and do not overlap, in their order there."""
    free = {at: text.lower() for at, text in texts.items() if len(text.lower()) == len(text)}
    found = [(column, spans) for column in goal.scope.plain_columns if (spans := _spans(column, free))]
    found.sort(key=lambda each: goal.cost_of(read(each[0])) - 3 * _weight(*each))
    cover: list[tuple[Column, _Spans]] = []
    for column, _ in found[:_MOST_COLUMNS]:
        spans = _spans(column, free)
        if spans and 3 * _weight(column, spans) > goal.cost_of(read(column)) and len(cover) < _MOST_PARTS:
            cover.append((column, spans))
            for at, (start, end) in spans.items():
                free[at] = free[at][:start] + "\0" * (end - start) + free[at][end:]
    return sorted(cover, key=lambda each: sum(_is_before(other, each[1]) for _, other in cover))


def _weight(column: Column, spans: _Spans) -> int:
    return sum(map(len, {column.texts[at] for at in spans}))


def _is_before(one: _Spans, other: _Spans) -> bool:
    shared = one.keys() & other.keys()
    return 2 * sum(one[at] < other[at] for at in shared) > len(shared)


def _spans(column: Column, texts: dict[int, str]) -> _Spans:
    """Empty unless nearly all its values are found, and some as a mere part."""
    spans, misses = {}, 0
    for at, text in texts.items():
        if value := column.texts[at].strip().lower():
            if value not in text:
                misses += 1
                if 5 * misses > len(texts):
                    return {}
                continue
            # Where it stands alone, if it does.
            alone = (
                re.search(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", text)
                if text.count(value) > 1
                else None
            )
            start = alone.start() if alone else text.index(value)
            padded = len(text[:start].rstrip("0")) if value.isdigit() else start
            spans[at] = (start if text[padded - 1 : padded].isdigit() else padded), start + len(value)
    is_part = any(end - start < len(texts[at]) for at, (start, end) in spans.items())
    is_whole_word = column.varies or all(_stands_alone(texts[at], *span) for at, span in spans.items())
    return spans if is_part and is_whole_word and 4 * misses <= len(spans) else {}


def _stands_alone(text: str, start: int, end: int) -> bool:
    return not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())


def _spelled(goal: Goal, texts: dict[int, str], column: Column, spans: _Spans) -> Term:
    """The column, in the letter case that it has in the texts."""
    source = read(column)
    if any(column.texts[at] != column.texts[at].strip() for at in spans):
        source = call(f"trim({source})", source, cost=1)
    wanted = {at: texts[at][start:end] for at, (start, end) in spans.items()}
    if all(column.texts[at].strip() == text for at, text in wanted.items()):
        return source
    fits = filter(
        None,
        map(
            goal.for_texts(wanted).judge,
            respelled(source, [(column.texts[at].strip(), text) for at, text in wanted.items()]),
        ),
    )
    best = max(fits, key=lambda fit: fit.worth, default=None)
    return best.term if best else source


def _joined(goal: Goal, texts: dict[int, str], cover: list[tuple[Column, _Spans]]) -> Iterator[Term]:
    """Those of the parts that have a value, with one separator."""
    yield from _after_a_label(goal, texts, cover)
    separators: Counter[str] = Counter()
    for at, text in texts.items():
        spans = sorted(each[at] for _, each in cover if at in each)
        separators.update(text[one[1] : other[0]] for one, other in pairwise(spans))
    for separator, _ in separators.most_common(1):
        if not any(map(str.isalnum, separator)):
            parts = [_spelled(goal, texts, *each) for each in cover]
            listed = ", ".join(part.text for part in parts)
            yield call(f"join([{listed}], {literal(separator)})", *parts, cost=2)
            if len(parts) == 2 and any(
                text.startswith(separator) or text.endswith(separator) for text in texts.values()
            ):
                both = f"join([{parts[0]}, {literal(separator)}, {parts[1]}], '')"
                yield operation(f"None if first({listed}) is None else {both}", *parts, cost=2)


def _after_a_label(goal: Goal, texts: dict[int, str], cover: list[tuple[Column, _Spans]]) -> Iterator[Term]:
    """A fixed text that stands alone where the parts have no value."""
    alone = {text for at, text in texts.items() if not any(at in spans for _, spans in cover)}
    if len(alone) == 1 and may_be_stated(label := min(alone), goal.words):
        parts = [_spelled(goal, texts, *each) for each in cover]
        listed = ", ".join([literal(label), *(part.text for part in parts)])
        for separator in max(texts.values(), key=len)[len(label) :][:1], ": ":
            yield replace(
                call(f"join([{listed}], {literal(separator)})", *parts, cost=2 + content(label)),
                is_total=True,
            )


def _around_columns(
    goal: Goal, texts: dict[int, str], cover: list[tuple[Column, _Spans]], solve: Solve | None
) -> Iterator[Term]:
    cover = [(column, spans) for column, spans in cover if 5 * len(spans) >= 4 * len(texts)]
    gaps: list[dict[int, str]] = [{} for _ in range(len(cover) + 1)]
    for at, text in texts.items():
        ends = [0, *(end for _, spans in cover for end in spans.get(at, (-1, -1))), len(text)]
        if ends == sorted(ends):
            for gap, start, end in zip(gaps, ends[::2], ends[1::2], strict=True):
                gap[at] = text[start:end]
    if not cover or not gaps[0]:
        return
    parts: list[_Part] = []
    for gap, each in zip(gaps, [*cover, None], strict=True):
        if (part := _part(goal, gap, solve)) is None:
            return
        parts += [part, _spelled(goal, texts, *each)] if each else [part]
    yield _concatenated(parts)


def _part(goal: Goal, texts: dict[int, str], solve: Solve | None) -> _Part | None:
    commonest, count = Counter(texts.values()).most_common(1)[0]
    if 5 * count >= 4 * len(texts):
        is_shown = len(texts) > 1 or not any(map(str.isalnum, commonest))
        return commonest if is_shown and may_be_stated(commonest, ()) else None
    return solve(goal.for_texts(texts)) if solve else None


def _within_affixes(goal: Goal, texts: dict[int, str], solve: Solve) -> Iterator[Term]:
    """A shared start or end that stops inside a word or a number is chance."""
    tokens = {at: re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+|.", text, re.DOTALL) for at, text in texts.items()}
    start = "".join(_shared_start(list(tokens.values())))
    if start == "+":  # but for the country code of a phone number
        start = "".join(_shared_start(list(map(list, texts.values()))))[:4]
    end = "".join(_shared_start([each[::-1] for each in tokens.values()])[::-1])
    if (start or end) and may_be_stated(start + " " + end, ()):
        inner = {
            at: text[len(start) : len(text) - len(end)]
            for at, text in texts.items()
            if text.startswith(start) and text.endswith(end)
        }
        if any(inner.values()) and (middle := solve(goal.for_texts(inner))):
            yield _concatenated([start, middle, end])


def _shared_start(tokens: list[list[str]]) -> list[str]:
    """Of all, or of all but the one that sorts first or last, which may be mistyped."""
    in_order = sorted(tokens)
    options = [in_order, in_order[1:], in_order[:-1]] if len(tokens) > 5 else [in_order]
    starts = [common_start(each) for each in options]
    return starts[0] or (max(starts, key=len) if len(set(map(tuple, in_order))) > 5 else [])


def _at_separators(goal: Goal, texts: dict[int, str], solve: Solve) -> Iterator[Term]:
    signs = dict.fromkeys(re.findall(r"[^\w\s]+\s*|[\s_]+", next(iter(texts.values()))))
    shared = [sign for sign in signs if all(sign in text[1:-1] for text in texts.values())]
    for sign in sorted(shared, key=str.isspace)[:1]:
        halves = {at: text.partition(sign) for at, text in texts.items()}
        left = _part(goal, {at: each[0] for at, each in halves.items()}, solve)
        right = left and _part(goal, {at: each[2] for at, each in halves.items()}, solve)
        if left and right:
            yield _concatenated([left, sign, right])


def _after_an_initial(goal: Goal, texts: dict[int, str], solve: Solve) -> Iterator[Term]:
    initials = {at: text[0] for at, text in texts.items()}
    if len(set(initials.values())) < 3 or not all(map(str.isalpha, initials.values())):
        return
    for column in goal.scope.plain_columns:
        is_cut = all(column.texts[at][:1].lower() == initial.lower() for at, initial in initials.items())
        if is_cut and not any(
            text.lower().startswith(column.texts[at][:4].lower()) and len(column.texts[at]) > 3
            for at, text in texts.items()
        ):
            initial = call(f"{read(column)}[:1]", read(column), cost=3)
            fits = filter(None, map(goal.for_texts(initials).judge, (initial, *in_each_case(initial))))
            best = max(fits, key=lambda fit: fit.worth, default=None)
            if best and (rest := _part(goal, {at: text[1:] for at, text in texts.items()}, solve)):
                yield _concatenated([best.term, rest])
            return


def _concatenated(parts: Sequence[_Part]) -> Term:
    parts = [part for part in parts if part]
    terms = [part for part in parts if isinstance(part, Term)]
    cost = 1 + sum(content(part) for part in parts if isinstance(part, str))
    is_optional = len(terms) > 1 and any(column.is_ever_blank for term in terms for column in term.columns)
    is_plain = all(term.is_copy for term in terms)
    if (
        is_plain
        and not is_optional
        and not any("\\" in literal(part) for part in parts if isinstance(part, str))
    ):
        slots = (
            f"{{{part}}}" if isinstance(part, Term) else part.replace("{", "{{").replace("}", "}}")
            for part in parts
        )
        return call("f" + literal("".join(slots)), *terms, cost=cost)
    texts = [part.text if isinstance(part, Term) else literal(part) for part in parts]
    between = set(parts[1::2])
    if parts[::2] == terms and len(parts) % 2 and len(between) == 1:
        return call(f"join([{', '.join(texts[::2])}], {texts[1]})", *terms, cost=cost)
    joined = call(f"join([{', '.join(texts)}], '')", *terms, cost=cost)
    if is_optional or len(terms) > 1:
        return joined
    # Unlike `join`, this gives nothing where the field has no value.
    texts = [
        f"str({part})" if isinstance(part, Term) and not part.text.startswith(_GIVE_TEXT) else text
        for part, text in zip(parts, texts, strict=True)
    ]
    return operation(" + ".join(texts), *terms, cost=cost)
