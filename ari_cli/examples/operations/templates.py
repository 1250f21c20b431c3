"""A text that is put together from several parts, each of which is a goal of its own."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ari_cli.examples.codes import may_be_stated
from ari_cli.examples.goals import Goal, content
from ari_cli.examples.operations.covers import Cover, as_spelled, best_term, covers_of
from ari_cli.examples.operations.patterns import common_start
from ari_cli.examples.operations.respellings import in_each_case
from ari_cli.examples.terms import Term, call, literal, operation, read

_LONGEST = 4000
_GIVE_TEXT = "format(", "pad_left(", "lower(", "upper(", "title(", "regex_replace(", "split(", "extract("

Solve = Callable[[Goal], Term | None]
_Part = Term | str


def templates(goal: Goal, solve: Solve | None) -> Iterator[Term]:
    """Without `solve`, the parts are only fields and fixed text."""
    texts = {at: text for at, text in goal.texts.items() if len(text) <= _LONGEST}
    if goal.types != {str} or not texts:
        return
    texts = {at: texts[at] for at in [*goal.seeds, *list(texts)[:30]] if at in texts}
    covers = covers_of(goal, texts)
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


def _joined(goal: Goal, texts: dict[int, str], covers: list[Cover]) -> Iterator[Term]:
    """Those of the parts that have a value, with one separator."""
    yield from _after_a_label(goal, texts, covers)
    separators: Counter[str] = Counter()
    for at, text in texts.items():
        spans = sorted(each[at] for _, each in covers if at in each)
        separators.update(text[one[1] : other[0]] for one, other in pairwise(spans))
    for separator, _ in separators.most_common(1):
        if not any(map(str.isalnum, separator)):
            parts = [as_spelled(goal, texts, cover) for cover in covers]
            listed = ", ".join(part.text for part in parts)
            yield call(f"join([{listed}], {literal(separator)})", *parts, cost=2)
            if len(parts) == 2 and any(
                text.startswith(separator) or text.endswith(separator) for text in texts.values()
            ):
                both = f"join([{parts[0]}, {literal(separator)}, {parts[1]}], '')"
                yield operation(f"None if first({listed}) is None else {both}", *parts, cost=2)


def _after_a_label(goal: Goal, texts: dict[int, str], covers: list[Cover]) -> Iterator[Term]:
    """A fixed text that stands alone where the parts have no value."""
    alone = {text for at, text in texts.items() if not any(at in spans for _, spans in covers)}
    if len(alone) == 1 and may_be_stated(label := min(alone), goal.words):
        parts = [as_spelled(goal, texts, cover) for cover in covers]
        listed = ", ".join([literal(label), *(part.text for part in parts)])
        for separator in max(texts.values(), key=len)[len(label) :][:1], ": ":
            yield replace(
                call(f"join([{listed}], {literal(separator)})", *parts, cost=2 + content(label)),
                is_total=True,
            )


def _around_columns(
    goal: Goal, texts: dict[int, str], covers: list[Cover], solve: Solve | None
) -> Iterator[Term]:
    """The columns that nearly all texts have, with whatever fills the gaps between them."""
    covers = [cover for cover in covers if 5 * len(cover.spans) >= 4 * len(texts)]
    gaps: list[dict[int, str]] = [{} for _ in range(len(covers) + 1)]
    for at, text in texts.items():
        ends = [0, *(end for _, spans in covers for end in spans.get(at, (-1, -1))), len(text)]
        if ends == sorted(ends):
            for gap, start, end in zip(gaps, ends[::2], ends[1::2], strict=True):
                gap[at] = text[start:end]
    if not covers or not gaps[0]:
        return
    parts: list[_Part] = []
    for gap, cover in zip(gaps, [*covers, None], strict=True):
        if (part := _part(goal, gap, solve)) is None:
            return
        parts.append(part)
        if cover:
            parts.append(as_spelled(goal, texts, cover))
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
        if all(_gives_only_initial(column.texts[at], text) for at, text in texts.items()):
            initial = call(f"{read(column)}[:1]", read(column), cost=3)
            best = best_term(goal.for_texts(initials), (initial, *in_each_case(initial)))
            if best and (rest := _part(goal, {at: text[1:] for at, text in texts.items()}, solve)):
                yield _concatenated([best, rest])
            return


def _gives_only_initial(value: str, text: str) -> bool:
    gives_more = len(value) > 3 and text.lower().startswith(value[:4].lower())
    return value[:1].lower() == text[0].lower() and not gives_more


def _concatenated(parts: Sequence[_Part]) -> Term:
    parts = [part for part in parts if part]
    terms = [part for part in parts if isinstance(part, Term)]
    cost = 1 + sum(content(part) for part in parts if isinstance(part, str))
    is_optional = len(terms) > 1 and any(column.is_ever_blank for term in terms for column in term.columns)
    is_plain = all(term.is_copy for term in terms)
    has_escapes = any("\\" in literal(part) for part in parts if isinstance(part, str))
    if is_plain and not is_optional and not has_escapes:
        slots = (
            f"{{{part}}}" if isinstance(part, Term) else part.replace("{", "{{").replace("}", "}}")
            for part in parts
        )
        return call("f" + literal("".join(slots)), *terms, cost=cost)
    texts = [part.text if isinstance(part, Term) else literal(part) for part in parts]
    has_one_separator = parts[::2] == terms and len(parts) % 2 == 1 and len(set(parts[1::2])) == 1
    if has_one_separator:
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
