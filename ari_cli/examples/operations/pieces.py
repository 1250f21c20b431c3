"""A piece of a text: between separators, at fixed places, or by a pattern."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import mode

from ari_cli.artifacts.conversions import Conversion, Split
from ari_cli.examples.columns import Column
from ari_cli.examples.goals import Goal
from ari_cli.examples.operations.copies import likeliest
from ari_cli.examples.operations.patterns import Cut, patterns
from ari_cli.examples.operations.respellings import in_each_case, respelled
from ari_cli.examples.terms import Term, call, literal, pattern_literal, read
from ari_cli.language.words import squashed
from ari_cli.values.scalars import to_number

_MOST_COLUMNS = 3
_LONGEST_SEARCHED = 5000


def pieces(goal: Goal) -> Iterator[Term]:
    texts = {at: goal.texts[at] for at in goal.seeds if at in goal.texts}
    if bool in goal.types or not texts or (goal.whole and len(goal.counts) < 2):
        return
    hits = {column: _containing(goal, column, texts) for column in goal.scope.plain_columns}
    for column in likeliest(goal, hits, _MOST_COLUMNS):
        cuts = {at: cut for at, text in texts.items() if (cut := _cut(column.texts[at], text))}
        changes_case = any(texts[at] not in column.texts[at] for at in cuts)
        for term in _of_column(goal, column, list(cuts.values())):
            yield term
            if changes_case:
                yield from in_each_case(term)
            if not goal.types & {str, bool}:
                yield call(f"number({term})", term, cost=0.5)
    yield from _cleaned(goal, texts)


def _containing(goal: Goal, column: Column, texts: dict[int, str]) -> int:
    """In how many seeds it holds the wanted text; 0 if that may well be chance."""
    if len(goal.counts) == 1 and goal.scope.size > 1 and not (column.varies or goal.is_part):
        return 0
    if goal.is_numeric and any(
        "." in column.texts[at] and to_number(column.texts[at]) is not None for at in texts
    ):
        return 0  # that is for arithmetic
    present = [at for at in texts if column.texts[at]]
    holding = [
        at for at in present if texts[at].casefold() in column.texts[at][:_LONGEST_SEARCHED].casefold()
    ]
    is_proper = any(len(texts[at]) < len(column.texts[at]) for at in holding)
    return len(holding) if is_proper and 5 * len(holding) >= 3 * len(present) else 0


def _cut(whole: str, piece: str) -> Cut | None:
    """At the first place where the piece is whole words, or else at the first."""
    starts = [
        found.start() for found in re.finditer(re.escape(piece), whole[:_LONGEST_SEARCHED], re.IGNORECASE)
    ]
    cuts = [
        Cut(whole[:start], whole[start : start + len(piece)], whole[start + len(piece) :])
        for start in starts[:20]
    ]
    return min(cuts, key=lambda cut: cut.left[-1:].isalnum() + cut.right[:1].isalnum(), default=None)


def _of_column(goal: Goal, column: Column, cuts: list[Cut]) -> Iterator[Term]:
    source = read(column)
    if column.types != {str}:
        source = call(f"str({source})", source, cost=2)
    if not cuts:
        return
    simple = [*_between_separators(source, cuts), *_at_places(source, cuts), *_remainders(goal, column, cuts)]
    yield from simple
    fits = [fit for term in simple if term.cost < 5 and (fit := goal.judge(term))]
    if len(cuts) < 8 or not any(fit.is_exact for fit in fits):
        without = [column.texts[at] for at in sorted(goal.blank)[:5] if column.texts[at]]
        others = [value for value in column.other_values[:50] if type(value) is str and value]
        for pattern, cost in patterns(cuts, without, others):
            yield call(f"extract({source}, {pattern_literal(pattern)})", source, cost=cost).having("pattern")


def _between_separators(source: Term, cuts: list[Cut]) -> Iterator[Term]:
    separators = Counter(separator for cut in cuts for separator in _separators(cut))
    has_spaces = any(cut.left.endswith(" ") or cut.right.startswith(" ") for cut in cuts)
    for separator, _ in separators.most_common(3):
        terms = _splits(source, separator, cuts)
        yield from terms
        if has_spaces and " " not in separator:
            yield from (call(f"trim({term})", term, cost=0.3) for term in terms)


def _splits(source: Term, separator: str, cuts: list[Cut]) -> list[Term]:
    """The piece as counted from the start, and from the end; as all the rest; and as a run of pieces."""
    before = mode(cut.left.count(separator) for cut in cuts)
    after = mode(cut.right.count(separator) for cut in cuts)
    sign = literal(separator)
    split = f"split({source}, {sign})"
    one = Conversion(split=Split(separator=separator, position=before))
    terms = [
        call(f"{split}[{before}]", source, cost=3 + before, convert=one),
        call(f"{split}[{-1 - after}]", source, cost=3.5 + after),
    ]
    if before and not after:
        rest = Conversion(split=Split(separator=separator, position=before, rest=True))
        cost = 1.9 + before + (before - 1 if separator.isspace() else 0)
        terms.append(call(f"split({source}, {sign}, {before})[{before}]", source, cost=cost, convert=rest))
    if any(separator in cut.piece for cut in cuts) and 0 < after <= 3 - before:
        terms.append(call(f"join({split}[{before}:{-after}], {sign})", source, cost=3 + before + after))
    if separator.isspace() and before and after:  # a name or a street may have any number of words
        return [term.having("pattern", cost=2) for term in terms]
    return terms


def _separators(cut: Cut) -> list[str]:
    """The signs on either side of the piece, with their spaces and without."""
    runs = re.findall(r"[\W_]+$", cut.left[-5:]) + re.findall(r"^[\W_]+", cut.right[:5])
    nearest = [
        character for character in (cut.left[-1:], cut.right[:1]) if character and not character.isalnum()
    ]
    return list(dict.fromkeys(filter(None, [*runs, *(run.strip() for run in runs), *nearest])))


def _at_places(source: Term, cuts: list[Cut]) -> Iterator[Term]:
    """Fixed places are likely in texts of one length, and for the start or the end of any text."""
    left, length, right = (mode(map(len, texts)) for texts in zip(*cuts, strict=True))
    is_fixed = len({len("".join(cut)) for cut in cuts}) == 1 and len(cuts) > 2
    cost = 4 if is_fixed else 6
    longest = max(len(cut.piece) for cut in cuts)
    for start, end in dict.fromkeys(
        [(left, left + length), (left, left + longest), (left, -right), (-length - right, -right)]
    ):
        yield call(f"{source}[{start or ''}:{end or ''}]", source, cost=cost + 2 * bool(start and end))


def _remainders(goal: Goal, column: Column, cuts: list[Cut]) -> Iterator[Term]:
    """What is left of a text without another field's value."""
    source, cut = read(column), max(cuts, key=lambda each: len(each.left + each.right))
    removed = (cut.left or cut.right).strip(" ,;:/-")
    for at in goal.seeds:
        if removed and column.texts[at] == "".join(cut):
            for other in goal.scope.columns_like(removed, at)[:3]:
                part = read(other)
                size = f"len(str(first({part}, '')))"
                rest = f"{source}[{size}:]" if cut.left else f"{source}[:len({source}) - {size}]"
                test = f"{'starts' if cut.left else 'ends'}_with({source}, first({part}, ''))"
                yield call(f"trim({rest} if {test} else {source}, ' ,;:/-')", source, part, cost=3)


def _cleaned(goal: Goal, texts: dict[int, str]) -> Iterator[Term]:
    """The digits of a text, or its start or end without separators: `DE 123.456` gives `123456`."""
    if not all(text.isalnum() and len(text) > 4 for text in texts.values()):
        return
    hits = {
        column: sum(
            squashed(text) in squashed(column.texts[at]) and text not in column.texts[at]
            for at, text in texts.items()
        )
        for column in goal.scope.plain_columns
        if column.types == {str}
    }
    for column in likeliest(goal, hits, 2):
        source = read(column)
        yield call(rf"regex_replace({source}, r'\D', '')", source, cost=3)
        pairs = [(column.texts[at], text) for at, text in texts.items() if column.texts[at]]
        lost = mode(len(squashed(given)) - len(wanted) for given, wanted in pairs)
        for term in respelled(source, pairs) if lost > 0 else ():
            yield call(f"{term.operand}[{lost}:]", term, cost=4)
            yield call(f"{term.operand}[-{len(pairs[0][1])}:]", term, cost=4)
