"""Whether a mapping still fits its schemas, and is fully decided. No model is needed."""

from collections.abc import Iterator
from typing import Literal

import pydantic

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.artifacts.jsonl import Row
from ari_cli.artifacts.mapping import Mapping, Match, Rejected, Unmatched
from ari_cli.checking.rules import SEVERITIES, RuleId, Severity
from ari_cli.mapping.decisions import ends
from ari_cli.mapping.drift import misfits
from ari_cli.migration.plan.compile import plan_problems
from ari_cli.schema.fields import SIDES
from ari_cli.schema.tree import FieldTree

_Fault = tuple[int | None, RuleId, str | None, str]  # row, rule, the field if there is no row, message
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


def check_mapping(mapping: Mapping, sources: FieldTree, targets: FieldTree, file: str) -> list[Finding]:
    """In the order of the rows. `file` is the mapping's name in them."""
    schemas = sources, targets
    faults = list(_changes(mapping, schemas))
    broken = {row for row, *_ in faults}
    for problem in plan_problems(mapping, sources, targets):
        if problem.rule == "required-unfilled":
            faults.append((problem.row, problem.rule, problem.subject, problem.advice))
        elif problem.rule != "unknown-field" and problem.row not in broken:
            faults.append((problem.row, "cannot-apply", None, problem.advice))
    if not mapping.matches and not faults:
        faults.append((None, "cannot-apply", None, "no row carries a source value; add a match"))
    broken = {row for row, *_ in faults}
    faults += [fault for fault in _unreviewed(mapping, schemas) if fault[0] not in broken]
    faults += _undecided(mapping, schemas[0])
    faults.sort(key=lambda fault: len(mapping.rows) if fault[0] is None else fault[0])
    return [_finding(mapping, file, *fault) for fault in faults]


def _finding(
    mapping: Mapping, file: str, index: int | None, rule: RuleId, path: str | None, message: str
) -> Finding:
    line, source, target = None, None, path
    if rule == "source-undecided":
        source, target = path, None
    elif index is not None and not isinstance(row := mapping.rows[index], Rejected):
        line = int(mapping.places[index].rpartition(" ")[2]) if mapping.places else None
        source, target = row.source, row.target
    return Finding(
        id=rule,
        severity=SEVERITIES[rule],
        file=file,
        line_number=line,
        source=source,
        target=target,
        message=message,
    )


def _changes(mapping: Mapping, schemas: tuple[FieldTree, FieldTree]) -> Iterator[_Fault]:
    for number, row in enumerate(mapping.rows):
        if isinstance(row, Rejected) or (isinstance(row, Unmatched) and row.constant is ABSENT):
            continue
        for side, schema, path in zip(SIDES, schemas, ends(row), strict=True):
            if path is not None and schema.get(path) is None:
                yield (
                    number,
                    "field-gone",
                    None,
                    f"the {side} schema has no field {path}; {_MAP_AGAIN}",
                )
        if (
            isinstance(row, Match)
            and (source := schemas[0].get(row.source))
            and (target := schemas[1].get(row.target))
        ):
            for rule, problem in misfits(row, source, target):
                yield number, rule, None, f"{problem}; {_MAP_AGAIN}, and review the row"


def _unreviewed(mapping: Mapping, schemas: tuple[FieldTree, FieldTree]) -> Iterator[_Fault]:
    """Only rows that carry or drop a value, or that ari doubts."""
    ways = [
        schema.above(getattr(row, side) for row in mapping.matches)
        for side, schema in zip(SIDES, schemas, strict=True)
    ]
    for number, row in enumerate(mapping.rows):
        if isinstance(row, Rejected) or row.status == "accepted":
            continue
        if isinstance(row, Unmatched):
            side = int(row.source is None)
            field = schemas[side].get(ends(row)[side])
            if field is None or field.path in ways[side] or (side and row.status == "confident"):
                continue
        yield number, "unreviewed", None, f"its status is {row.status}; decide it with `ari review`"


def _undecided(mapping: Mapping, sources: FieldTree) -> Iterator[_Fault]:
    """A row speaks for the containers above it and, if no row lies below it, for all that does."""
    found = (sources.get(row.source) for row in mapping.rows if not isinstance(row, Rejected))
    listed = {field.path for field in found if field}
    above = sources.above(listed)
    whole = listed - above
    for field in sources:
        if field.parent in whole:
            whole.add(field.path)
        elif field.path not in listed and field.path not in above:
            yield None, "source-undecided", field.path, f"this source field has no row; {_MAP_AGAIN}"
