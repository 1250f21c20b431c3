"""A value as it stands in the source, with a cast at most; a constant; and an element's position."""

from collections import Counter
from collections.abc import Iterator

from ari_cli.artifacts.conversions import Conversion
from ari_cli.examples.codes import are_labels, may_be_stated
from ari_cli.examples.columns import Column
from ari_cli.examples.comparing import leaves
from ari_cli.examples.goals import Goal
from ari_cli.examples.scopes import Scope
from ari_cli.examples.terms import Term, call, constant, read
from ari_cli.values.scalars import to_boolean, to_integer

_MOST_CONSTANTS = 3
_MOST_COLUMNS = 12


def alike_columns(goal: Goal) -> list[Column]:
    """Those that hold a wanted value in some spelling. The likeliest first."""
    hits = Counter(
        column for at in goal.seeds for column in goal.scope.columns_like(goal.texts.get(at, ""), at)
    )
    return likeliest(goal, hits, _MOST_COLUMNS)


def likeliest(goal: Goal, hits: dict[Column, int], most: int) -> list[Column]:
    columns = (column for column, count in hits.items() if count)
    return sorted(columns, key=lambda column: goal.cost_of(read(column)) - 4 * hits[column])[:most]


def flag_columns(goal: Goal, *, inverted: bool) -> list[Column]:
    """Those whose truth is the wanted one, or its opposite."""
    wanted = {at: truth for at in goal.seeds if (truth := to_boolean(goal.wanted[at])) is not None}
    if len(wanted) < len(goal.seeds):
        return []
    hits = {
        column: sum(to_boolean(column.texts[at]) is (truth != inverted) for at, truth in wanted.items())
        for column in goal.scope.shared(_flags)
    }
    return likeliest(goal, hits, _MOST_COLUMNS)


def _flags(scope: Scope) -> list[Column]:
    return [
        column
        for column in scope.plain_columns
        if all(to_boolean(text) is not None for text in column.texts if text)
    ]


def copies(goal: Goal) -> Iterator[Term]:
    for column in (*alike_columns(goal), *flag_columns(goal, inverted=False)):
        source = read(column)
        yield source
        # A target that takes several types casts nothing by itself.
        if goal.types == {str} and str not in column.types:
            yield call(f"str({source})", source, cost=1, convert=Conversion(cast="string"))
        elif str in column.types and not goal.types & {str, bool}:
            yield call(f"number({source})", source, cost=1)
    if goal.scope.is_in_list:
        positions = goal.scope.shown.positions
        for start in 0, 1:
            if goal.is_most(sum(to_integer(goal.wanted[at]) == positions[at] + start for at in goal.seeds)):
                yield Term("position() + 1" if start else "position()", cost=3, is_loose=bool(start))


def constants(goal: Goal) -> Iterator[Term]:
    """A value that only some examples have must be a code."""
    for own, count in goal.counts.most_common(_MOST_CONSTANTS):
        holders = [at for at, other in goal.essences.items() if other == own]
        value = goal.wanted[holders[0]]
        examples = goal.scope.examples_among(holders)
        if count == goal.scope.size:
            is_safe = examples > 1 and all(
                may_be_stated(leaf, goal.words, examples) for _, leaf in leaves(value)
            )
        else:
            is_usual = examples > 3 and 4 * count >= 3 * len(goal.wanted) and are_labels([value], goal.words)
            is_safe = is_usual or goal.has_codes or value == 0
        if is_safe or value in goal.field.enum:
            yield constant(value, goal.cost_of_stating(value))
