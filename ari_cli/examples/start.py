"""Where the search starts: one instance for each record after."""

from typing import Any, NamedTuple

from ari_cli.examples.columns import Instance
from ari_cli.examples.pairs import Examples
from ari_cli.examples.places import PlaceFinder
from ari_cli.examples.scopes import Scope, of_records
from ari_cli.migration.run.navigation import gather
from ari_cli.schema.paths import Filter, Steps, Wildcard
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import json_text


class GroupedRows(NamedTuple):
    """Under `group_by`: the target's elements that the rows of a group make, and each example's rows."""

    into: Steps
    groups: list[list[Any]]


class Start(NamedTuple):
    scope: Scope
    wanted: dict[int, Any]
    rows: GroupedRows | None


def start_of(examples: Examples, others: dict[int, Any]) -> Start:
    groups = [[examples.before.records[at] for at in pair.before] for pair in examples.pairs]
    shown = of_records([rows[0] for rows in groups], range(len(groups)))
    scope = Scope(
        PlaceFinder(examples.source.fields), ((),), shown, of_records(list(others.values()), list(others))
    )
    each, into = examples.regrouping.each, examples.regrouping.into
    for depth, step in enumerate(each):
        if isinstance(step, Wildcard | Filter):
            scope = _along(scope, each[: depth + 1])
    wanted = [examples.after.records[at] for pair in examples.pairs for at in pair.after]
    return Start(scope, dict(enumerate(wanted)), GroupedRows(into, groups) if into else None)


def other_records(examples: Examples) -> dict[int, Any]:
    """Those of the source's sample that are no examples, by their position."""
    sample = examples.source.sampled_records()
    if examples.source.fields.is_list:
        sample = [[record] if type(record) is dict else record for record in sample]
    answered = {json_text(examples.before.records[at]) for pair in examples.pairs for at in pair.before}
    return {at: record for at, record in enumerate(sample) if json_text(record) not in answered}


def _along(scope: Scope, element: Any) -> Scope:
    rest = element[len(scope.bases[-1]) :]

    def elements(instances: list[Instance]) -> dict[int, list[Any]]:
        found = {at: gather(instance[-1], rest, "") for at, instance in enumerate(instances)}
        return {at: each for at, each in found.items() if each is not ABSENT}

    return scope.walking(element, elements(scope.shown.values), elements(scope.others.values))
