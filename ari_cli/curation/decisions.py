"""A person's decisions: as constraints for the solver, and as rows of its answer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ari_cli.artifacts.common import Constraints
from ari_cli.artifacts.conversions import ABSENT
from ari_cli.artifacts.mapping import Mapping, MappingRow, Match, Rejected, Unmatched

Ends = tuple[str | None, str | None]


def ends(row: MappingRow) -> Ends:
    return row.pair if isinstance(row, Rejected) else (row.source, row.target)


def is_decision(row: MappingRow) -> bool:
    return (
        isinstance(row, Rejected)
        or row.status == "accepted"
        or (isinstance(row, Unmatched) and row.constant is not ABSENT)
    )


def constraints_of(decisions: Sequence[MappingRow]) -> Constraints:
    alone = [row for row in decisions if isinstance(row, Unmatched)]
    return Constraints(
        pins=tuple((row.source, row.target) for row in decisions if isinstance(row, Match)),
        bans=tuple(row.pair for row in decisions if isinstance(row, Rejected)),
        closed_sources=tuple(row.source for row in alone if row.source),
        closed_targets=tuple(row.target for row in alone if row.target),
    )


def with_decided_rows(solved: Mapping, decisions: Sequence[MappingRow]) -> Mapping:
    """Each decision stands in for the solver's row about the same fields. Rejections come last."""
    decided: dict[Ends, list[MappingRow]] = {}
    for row in decisions:
        if not isinstance(row, Rejected):
            decided.setdefault(ends(row), []).append(row)
    rows = [_with_shapes(row, fresh) for fresh in solved.rows for row in decided.get(ends(fresh), [fresh])]
    return replace(solved, rows=(*rows, *_rejections(decisions)))


def _rejections(rows: Iterable[MappingRow]) -> Iterable[Rejected]:
    return dict.fromkeys(row for row in rows if isinstance(row, Rejected))


def _with_shapes(row: MappingRow, fresh: MappingRow) -> MappingRow:
    """Rows that a person wrote have none."""
    missing = {key: value for key, value in fresh if key.endswith("shape") and getattr(row, key) is None}
    return row.model_copy(update=missing) if missing else row
