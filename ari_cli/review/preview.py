"""What one row makes of the sample records, by the plan that `apply` would run."""

from collections.abc import Iterator
from typing import Any

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, Match
from ari_cli.mapping.decisions import ends
from ari_cli.migration.plan.draft import Draft
from ari_cli.migration.run.transform import maker
from ari_cli.schema.field_rules import broken_keyword
from ari_cli.schema.paths import Filter, Steps, Wildcard, parse_path
from ari_cli.schema.reader import Schema
from ari_cli.schema.tree import FieldTree
from ari_cli.values.scalars import Rejection, shown

_TRIED, _SHOWN = 200, 3
NO_SAMPLE = "no sample to try it on; give records with --samples FILE"


class Preview:
    def __init__(self, source: Schema, targets: FieldTree) -> None:
        self._sources, self._targets = source.fields, targets
        self._records = [
            [record] if source.fields.is_list and type(record) is dict else record
            for record in source.sampled_records()[:_TRIED]
        ]

    def lines(self, mapping: Mapping, row: Match | Computed) -> list[str]:
        """A few results, and the first failure with the count of all."""
        rows = row, *_in_the_same_list(mapping, row)
        draft = Draft(Mapping(mapping.header, rows), self._sources, self._targets, trust="all")
        for problem in draft.problems:
            if problem.row in (0, None) and problem.rule != "required-unfilled":
                return [f"`ari apply` would refuse this row: {problem.advice}"]
        if not self._records:
            return [NO_SAMPLE]
        make, target = maker(draft.layout.root), self._targets.get(row.target)
        broken = broken_keyword(target) if target else lambda _: None
        # With `each`, a record gives a list of records. With `into`, each is tried as a group of its own.
        steps = (Wildcard.ITEMS,) * bool(draft.regrouping.each) + parse_path(row.target)
        results, failures = [], []
        for record in self._records:
            given = _given(row, record)
            try:
                values = list(_values_at(make([[record] if draft.regrouping.into else record]), steps))
            except Rejection as rejection:
                failures.append(f"{given}: {rejection.reason}")
                continue
            result = f"{given} -> {_in_words(values, steps)}"
            if keyword := next(filter(None, map(broken, values)), None):
                failures.append(f'{result}, which breaks the target\'s "{keyword}"')
            else:
                results.append((not values, result))
        distinct = dict.fromkeys(result for _, result in sorted(results, key=lambda each: each[0]))
        lines = list(distinct)[:_SHOWN]
        if failures:
            lines.append(
                f"{len(failures)} of {len(self._records)} samples would be rejected, as {failures[0]}"
            )
        return lines


def _in_the_same_list(mapping: Mapping, row: Match | Computed) -> list[Match]:
    """They tell which source list the elements come from. A doubtful proposal could only mislead."""
    steps = parse_path(row.target)
    depth = next((depth for depth, step in enumerate(steps) if isinstance(step, Wildcard)), None)
    if depth is None:
        return []
    others = [
        other
        for other in mapping.matches
        if parse_path(other.target)[:depth] == steps[:depth]
        and ends(other) != ends(row)
        and not (isinstance(row, Computed) and other.target == row.target)
    ]
    decided = [other for other in others if other.status == "accepted"]
    return decided or [other for other in others if other.status == "confident"]


def _given(row: Match | Computed, record: Any) -> str:
    def read(path: str) -> str:
        return _in_words(list(_values_at(record, parse_path(path))), parse_path(path))

    if isinstance(row, Match):
        return read(row.source)
    return ", ".join(f"{name} = {read(path)}" for name, path in row.inputs.items()) or "no input"


def _in_words(values: list[Any], steps: Steps) -> str:
    if not values:
        return "absent"
    is_one = len(values) == 1 and not any(isinstance(step, Wildcard) for step in steps)
    return shown(values[0] if is_one else values)


def _values_at(value: Any, steps: Steps) -> Iterator[Any]:
    if not steps:
        yield from () if value is ABSENT else (value,)
        return
    members = dict(enumerate(value)) if type(value) is list else value if type(value) is dict else {}
    step = steps[0]
    if isinstance(step, Wildcard):
        inner = list(members.values())
    elif isinstance(step, Filter):
        inner = [each for each in members.values() if _qualifies(each, step)]
    else:
        inner = [members.get(step, ABSENT)]
    for each in inner:
        yield from _values_at(each, steps[1:])


def _qualifies(element: Any, step: Filter) -> bool:
    return all(wanted in _values_at(element, place) for place, wanted in step.conditions)
