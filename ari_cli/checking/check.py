"""Whether a mapping still fits its schemas, and is fully decided. No model is needed."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, cast

import pydantic

from ari_cli.artifacts.jsonl import Row
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, Match, Rejected, Same, StatusRow, pairs_in
from ari_cli.checking.rules import SEVERITIES, RuleId, Severity
from ari_cli.mapping.coverage import without_covered
from ari_cli.mapping.decisions import inputs_of, needs_no_match, paths_in, subjects_of
from ari_cli.mapping.drift.changes import Drift
from ari_cli.mapping.elements import qualifiers
from ari_cli.mapping.same_row import under_same_row
from ari_cli.migration.plan.compile import plan_problems
from ari_cli.migration.plan.problems import Problem
from ari_cli.schema.fields import SIDES, Field, Side, end_on
from ari_cli.schema.reader import Schema
from ari_cli.schema.tree import FieldTree, Trees
from ari_cli.support.errors import Warn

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
    drift = Drift(mapping, sources, targets)
    pairs = [pair for row in mapping.rows for pair in pairs_in(row)]
    above_matches = {side: trees[side].above(end_on(pair, side) for pair in pairs) for side in SIDES}
    # A row that was added by hand leaves behind the unmatched rows of its fields.
    in_effect = set(map(id, without_covered(mapping.rows, keeps=needs_no_match)))

    findings = []
    for index, row in rows.items():
        faults = list(_changes(row, trees, drift))
        faults += _refusals(problems[index], has_changed=bool(faults))
        if not faults and id(row) in in_effect and _waits_for_review(row, trees, above_matches):
            faults.append(("unreviewed", f"its status is {row.status}; decide it with `ari review`"))
        line = mapping.lines[index] if mapping.lines else None
        findings += [_finding(mapping, *fault, line, row.source, row.target) for fault in faults]
    for problem in problems[None]:
        rule: RuleId = "required-unfilled" if problem.rule == "required-unfilled" else "cannot-apply"
        findings.append(_finding(mapping, rule, problem.advice, target=problem.subject))
    carries_a_value = any(isinstance(row, Match | Computed | Same) for row in mapping.rows)
    if not carries_a_value and all(finding.id == "unreviewed" for finding in findings):
        findings.append(_finding(mapping, "cannot-apply", "no row carries a source value; add a match"))
    if any(isinstance(row, Same) for row in rows.values()):
        undecided = [field for field, target in under_same_row(mapping, sources, targets) if target is None]
    else:
        undecided = list(_undecided(rows.values(), sources))
    for field in undecided:
        message = f"this source field has no row; {_MAP_AGAIN}"
        findings.append(_finding(mapping, "source-undecided", message, source=field.path))
    return findings


def check_examples(mapping: Mapping, source: Schema, target: Schema, warn: Warn) -> list[Finding]:
    from ari_cli.checking.replayed import mismatches  # most mappings name no examples
    from ari_cli.examples.pairs import read_examples

    findings = []
    for row, *ends, message in mismatches(mapping, read_examples(mapping.header, source, target, warn)):
        line = mapping.lines[row] if mapping.lines and row is not None else None
        findings.append(_finding(mapping, "example-mismatch", message, line, *ends))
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
    if isinstance(row, Match) or needs_no_match(row):
        for side, path in paths_in(row):
            if trees[side].get(path) is None:
                yield "field-gone", f"the {side} schema has no field {path}; {_MAP_AGAIN}"
    for change in drift.changes(row):
        if change.id in SEVERITIES:
            yield cast(RuleId, change.id), f"{change.message}; {_MAP_AGAIN}, and review the row"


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
    if isinstance(row, Match) or needs_no_match(row):
        return True
    ((side, path),) = subjects_of(row)
    field = trees[side].get(path)
    if field is None or field.path in above_matches[side]:
        return False
    return side == "source" or row.status == "needs-review"


def _undecided(rows: Collection[StatusRow], sources: FieldTree) -> Iterator[Field]:
    """A row speaks for the containers above it and, if no row lies below it, for all that does."""
    paths = [path for row in rows for side, path in paths_in(row) if side == "source"]
    paths += [qualifier.path for path in paths for qualifier in qualifiers(path)]
    listed = {field.path for path in paths if (field := sources.get(path))}
    above = sources.above(listed)
    inputs = {field.path for row in rows for path in inputs_of(row) if (field := sources.get(path))}
    whole = (listed - above) | inputs
    for field in sources:
        if field.parent in whole:
            whole.add(field.path)
        elif field.path not in listed and field.path not in above:
            yield field
