"""One value from a list: its last element, its greatest, its length, or all of them joined."""

from collections.abc import Iterator

from ari_cli.artifacts.conversions import Conversion, Join
from ari_cli.examples.codes import are_codes
from ari_cli.examples.columns import Column, items_of
from ari_cli.examples.goals import Goal
from ari_cli.examples.operations.respellings import in_each_case
from ari_cli.examples.scopes import Scope
from ari_cli.examples.terms import Term, call, literal, operation, read


def plain_lists(scope: Scope) -> dict[Column, Term]:
    """Lists of plain values, each with the term that reads it.

    One that is a field is read as that, and not by its elements.
    """
    return {
        column: listed(column)
        for column in scope.columns
        if column.types == {list}
        and not (column.is_gathered and column.path.endswith("[*]"))
        and not any(type(item) in (list, dict) for value in column.values for item in items_of(value))
    }


def listed(column: Column) -> Term:
    """Below a filter, an input is a list only where the expression can mean nothing else."""
    source = read(column)
    is_clear = not column.is_gathered or "*" in column.path
    return source if is_clear else call(f"[v for v in {source}]", source, cost=0)


def aggregates(goal: Goal) -> Iterator[Term]:
    for column, source in goal.scope.shared(plain_lists).items():
        items = {at: column.item_texts[at] for at in goal.seeds}
        if goal.is_most(sum(goal.texts.get(at) in found for at, found in items.items())):
            yield call(f"first({source})", source, cost=3)
            if any(len(found) > 1 for found in items.values()):
                yield call(f"{source}[-1]", source, cost=3.5)
                yield from (call(f"{function}({source})", source, cost=4) for function in ("min", "max"))
            if goal.types == {bool}:
                yield from (call(f"{function}({source})", source, cost=2) for function in ("any", "all"))
        separators = (_separator(found, goal.texts.get(at, "")) for at, found in items.items() if found[1:])
        for separator in dict.fromkeys(separators):
            if separator is not None:
                yield from _joined(source, separator)
        if goal.types == {bool} and are_codes(set().union(*items.values()), column.words):
            yield from _memberships(goal, source, items)


def _separator(items: list[str], text: str) -> str | None:
    """What stands between the first two items in the text, if it holds them all."""
    folded = text.casefold()
    if len(set(items)) < 2 or not all(item and item.casefold() in folded for item in items):
        return None
    starts = sorted({(folded.index(item.casefold()), len(item)) for item in items})
    if len(starts) < 2 or starts[0][0] > 0:
        return None
    between = text[starts[0][1] : starts[1][0]]
    return between if len(between) <= 5 and not any(map(str.isalnum, between)) else None


def _joined(source: Term, separator: str) -> Iterator[Term]:
    convert = Conversion(join=Join(separator=separator))
    joined = call(f"join({source}, {literal(separator)})", source, cost=3, convert=convert)
    yield joined
    yield from in_each_case(joined)
    for inner in f"sorted({source})", f"unique({source})", f"sorted(unique({source}))":
        yield call(f"join({inner}, {literal(separator)})", source, cost=4 + inner.count("("))


def _memberships(goal: Goal, source: Term, items: dict[int, list[str]]) -> Iterator[Term]:
    holders = [set(found) for at, found in items.items() if goal.wanted[at]]
    if len(holders) < 2:
        return
    for code in sorted(set.intersection(*holders)):
        yield operation(f"{literal(code)} in first({source}, [])", source, cost=4).having("condition")
