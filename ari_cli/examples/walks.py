"""Which source list or map a target's elements follow, one for one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ari_cli.examples.columns import FAILED, Column
from ari_cli.examples.comparing import leaves
from ari_cli.examples.scopes import Scope
from ari_cli.language.words import split_words
from ari_cli.schema.paths import Filter, Wildcard
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import to_text

_MOST_WALKS = 2
_COMPARED = 20  # elements


class Walk(NamedTuple):
    scope: Scope
    wanted: list[Any]  # the target's element for each instance
    share: float = 1.0  # of the lists, those that are as long as their targets


class _Lead(NamedTuple):
    column: Column
    in_step: list[int]  # the instances in which it has as many elements as the target
    wanted: list[Any]
    share: float
    promise: float


def walks(scope: Scope, targets: dict[int, Any], step: Wildcard) -> Iterator[Walk]:
    """`targets` are lists or, for the step to a map's values, objects. The likeliest walk comes first."""
    if step is Wildcard.VALUES:
        targets = {at: list(each.values()) for at, each in targets.items()}
    leads = [_lead(column, targets) for column in scope.columns if _can_be_walked(column, scope, step)]
    for lead in sorted(filter(None, leads), key=lambda lead: -lead.promise)[:_MOST_WALKS]:
        shown = {at: _elements(lead.column.values[at]) for at in lead.in_step}
        others = dict(enumerate(map(_elements, lead.column.other_values)))
        yield Walk(scope.walking(lead.column.steps, shown, others), lead.wanted, lead.share)


def _lead(column: Column, targets: dict[int, list[Any]]) -> _Lead | None:
    """None unless most lengths agree, and shared words or several lengths show that this is no chance."""
    sources = {at: _elements(column.values[at]) for at in targets}
    filled = [at for at in targets if targets[at] or sources[at]]
    in_step = [at for at in filled if len(targets[at]) == len(sources[at])]
    if not in_step or 3 * len(in_step) < 2 * len(filled):
        return None
    wanted = [each for at in in_step for each in targets[at]]
    shared = _shared_words([each for at in in_step for each in sources[at]], wanted)
    if not shared and len({len(targets[at]) for at in in_step}) == 1:
        return None
    share = len(in_step) / len(filled)
    return _Lead(column, in_step, wanted, share, promise=shared * share - column.cost / 10)


def of_rows(scope: Scope, targets: dict[int, list[Any]], groups: list[list[Any]]) -> Walk:
    """Under `group_by`, the elements follow the rows of each group."""
    shown = {at: groups[at] for at in targets if len(groups[at]) == len(targets[at])}
    return Walk(scope.walking((), shown, {}), [element for at in shown for element in targets[at]])


def _can_be_walked(column: Column, scope: Scope, step: Wildcard) -> bool:
    *way, last = column.steps[len(scope.bases[column.level]) :] or (None,)
    is_one_list = column.is_gathered and not any(isinstance(each, Wildcard) for each in way)
    return is_one_list and (last is step or (isinstance(last, Filter) and step is Wildcard.ITEMS))


def _elements(gathered: Any) -> list[Any]:
    return [] if gathered is ABSENT or gathered is FAILED else list(gathered)


def _shared_words(sources: list[Any], targets: list[Any]) -> float:
    """On average, for an element and its counterpart."""
    pairs = list(zip(sources[:_COMPARED], targets, strict=False))
    return sum(len(_words(one) & _words(other)) for one, other in pairs) / len(pairs)


def _words(value: Any) -> set[str]:
    return {word for _, leaf in leaves(value) for word in split_words(to_text(leaf) or "")}
