"""Whether a mapping still fits its schemas, and is fully decided. No model is needed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import pydantic

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.artifacts.jsonl import Row
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Match, Rejected, StatusRow, constant_of
from ari_cli.checking.rules import SEVERITIES, RuleId, Severity
from ari_cli.mapping.decisions import subjects_of
from ari_cli.mapping.drift.changes import Drift
from ari_cli.migration.plan.compile import plan_problems
from ari_cli.migration.plan.problems import Problem
from ari_cli.schema.fields import SIDES, Field, Side
from ari_cli.schema.tree import FieldTree, Trees

_MAP_AGAIN = "run `ari map --keep`"


class Finding(Row, frozen=True):
    kind: Literal["finding"] = "finding"
    id: RuleId
    severity: Severity
    file: str
    line_number: int | None = pydantic.Field(default=None, serialization_alias="line")
    source: str | None = None
    target: str | None = None
    message: str

    @property
    def subject(self) -> str:
        return " -> ".join(filter(None, (self.source, self.target))) or "the mapping"


def check_mapping(mapping: Mapping, sources: FieldTree, targets: FieldTree) -> list[Finding]:
    """In the order of the rows."""
    trees: Trees = {"source": sources, "target": targets}
    rows = {index: row for index, row in enumerate(mapping.rows) if not isinstance(row, Rejected)}
    problems = defaultdict(list)
    for problem in plan_problems(mapping, sources, targets):
        problems[problem.row].append(problem)
    drift = Drift(mapping.rows, sources, targets)
    above_matches = {side: trees[side].above(getattr(row, side) for row in mapping.matches) for side in SIDES}

    findings = []
    for index, row in rows.items():
        faults = list(_changes(row, trees, drift))
        faults += _refusals(problems[index], has_changed=bool(faults))
        if not faults and _waits_for_review(row, trees, above_matches):
            faults.append(("unreviewed", f"its status is {row.status}; decide it with `ari review`"))
        line = mapping.lines[index] if mapping.lines else None
        findings += [_finding(mapping, *fault, line, row.source, row.target) for fault in faults]
    for problem in problems[None]:
        findings.append(_finding(mapping, "required-unfilled", problem.advice, target=problem.subject))
    if not mapping.matches and all(finding.id == "unreviewed" for finding in findings):
        findings.append(_finding(mapping, "cannot-apply", "no row carries a source value; add a match"))
    for field in _undecided(rows.values(), sources):
        message = f"this source field has no row; {_MAP_AGAIN}"
        findings.append(_finding(mapping, "source-undecided", message, source=field.path))
    return findings


def _finding(
    mapping: Mapping,
    rule: RuleId,
    message: str,
    line: int | None = None,
    source: str | None = None,
    target: str | None = None,
) -> Finding:
    return Finding(
        id=rule,
        severity=SEVERITIES[rule],
        file=mapping.name,
        line_number=line,
        source=source,
        target=target,
        message=message,
    )


def _changes(row: StatusRow, trees: Trees, drift: Drift) -> Iterator[tuple[RuleId, str]]:
    if isinstance(row, Match) or constant_of(row) is not ABSENT:
        for side, path in subjects_of(row):
            if trees[side].get(path) is None:
                yield "field-gone", f"the {side} schema has no field {path}; {_MAP_AGAIN}"
    for change in drift.changes(row):
        if change.id != "field-moved" and change.id != "unrecorded":
            yield change.id, f"{change.message}; {_MAP_AGAIN}, and review the row"


def _refusals(problems: Sequence[Problem], *, has_changed: bool) -> Iterator[tuple[RuleId, str]]:
    """A row that a change broke is reported as that, and not again."""
    for problem in problems:
        if problem.rule == "required-unfilled":
            yield "required-unfilled", problem.advice
        elif problem.rule != "unknown-field" and not has_changed:
            yield "cannot-apply", problem.advice


def _waits_for_review(row: StatusRow, trees: Trees, above_matches: dict[Side, set[str]]) -> bool:
    """Only rows that carry or drop a value, or that ari doubts."""
    if row.status == "accepted":
        return False
    if isinstance(row, Match):
        return True
    ((side, path),) = subjects_of(row)
    field = trees[side].get(path)
    if field is None or field.path in above_matches[side]:
        return False
    return side == "source" or row.status == "needs-review"


def _undecided(rows: Iterable[StatusRow], sources: FieldTree) -> Iterator[Field]:
    """A row speaks for the containers above it and, if no row lies below it, for all that does."""
    listed = {field.path for row in rows if (field := sources.get(row.source))}
    above = sources.above(listed)
    whole = listed - above
    for field in sources:
        if field.parent in whole:
            whole.add(field.path)
        elif field.path not in listed and field.path not in above:
            yield field
