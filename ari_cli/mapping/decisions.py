"""A person's decisions: as constraints for the solver, and as rows of its answer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ari_cli.artifacts.common import Constraints, PathPair
from ari_cli.artifacts.conversions import ABSENT
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import (
    MappingRow,
    Match,
    Rejected,
    StatusRow,
    Unmatched,
    fields_digest,
    fingerprint,
)
from ari_cli.schema.fields import SIDES, Side, end_on
from ari_cli.solving.options import SolveOptions
from ari_cli.support.errors import AriError

Ends = tuple[str | None, str | None]

Subject = tuple[Side, str]  # a field, by its side and its path


def ends(row: MappingRow) -> Ends:
    return row.pair if isinstance(row, Rejected) else (row.source, row.target)


def path_on(row: MappingRow, side: Side) -> str | None:
    return end_on(ends(row), side)


def paths_in_words(row: MappingRow) -> str:
    return " -> ".join(path for path in ends(row) if path)


def subjects_of(row: MappingRow) -> list[Subject]:
    return [(side, path) for side, path in zip(SIDES, ends(row), strict=True) if path is not None]


def fields_of(rows: Iterable[MappingRow]) -> set[Subject]:
    return {subject for row in rows for subject in subjects_of(row)}


def is_decision(row: MappingRow) -> bool:
    """Whether a person or the hints stand behind the row, so that ari may not replace it."""
    if isinstance(row, Rejected) or row.status == "accepted" or is_stale(row) or is_edited(row):
        return True
    # ari writes no constant, and no note on a confident row.
    has_constant = isinstance(row, Unmatched) and row.constant is not ABSENT
    return has_constant or (row.status == "confident" and row.note is not None)


def is_stale(row: MappingRow) -> bool:
    """Whether it was decided for fields that have changed since, and waits for a second look."""
    return not isinstance(row, Rejected) and row.status != "accepted" and bool(row.stale)


def is_edited(row: StatusRow) -> bool:
    return row.proposed is not None and row.proposed != fingerprint(row)


def is_repointed(row: StatusRow) -> bool:
    """Whether a person has put another field on a row that ari wrote."""
    return row.proposed is not None and not row.proposed.startswith(fields_digest(row))


def overlaid(upper: Sequence[MappingRow], lower: Sequence[MappingRow]) -> tuple[MappingRow, ...]:
    """All of `upper`, and the rows of `lower` about pairs and fields that it leaves open."""
    pairs = set(map(ends, upper))
    taken = fields_of(row for row in upper if not isinstance(row, Rejected))

    def is_open(row: MappingRow) -> bool:
        if ends(row) in pairs:
            return False
        return isinstance(row, Rejected) or taken.isdisjoint(subjects_of(row))

    return (*upper, *filter(is_open, lower))


def in_force(decisions: Sequence[MappingRow]) -> tuple[MappingRow, ...]:
    """A row that waits for a second look gives way to what was decided after it."""
    return overlaid([row for row in decisions if not is_stale(row)], list(filter(is_stale, decisions)))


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
    rows = [row for fresh in solved.rows for row in decided.get(ends(fresh), [fresh])]
    return replace(solved, rows=(*rows, *_rejections(decisions)))


def _rejections(rows: Iterable[MappingRow]) -> Iterable[Rejected]:
    return dict.fromkeys(row for row in rows if isinstance(row, Rejected))


def with_pins_marked(mapping: Mapping, pins: Sequence[PathPair]) -> Mapping:
    pinned, marks = set(pins), {"by": "hints", "note": "pinned by the hints"}
    rows = (row.model_copy(update=marks) if ends(row) in pinned else row for row in mapping.rows)
    return replace(mapping, rows=tuple(rows))


def with_fingerprints(mapping: Mapping, decisions: Sequence[MappingRow]) -> Mapping:
    """Each row that ari wrote records what it says, so that a later run can tell an edit."""
    decided = set(map(ends, decisions))

    def recorded(row: MappingRow) -> MappingRow:
        if isinstance(row, Rejected) or ends(row) in decided or not (isinstance(row, Match) or row.note):
            return row
        return row.model_copy(update={"proposed": fingerprint(row)})

    return replace(mapping, rows=tuple(map(recorded, mapping.rows)))


def refuse_shared_fields(
    hinted: Sequence[PathPair], decided: Sequence[PathPair], options: SolveOptions
) -> None:
    """Accepted rows may share a field under any cardinality. A new pin that does is more likely a slip."""
    settled = set(decided)
    may_share = {"source": options.fans_out, "target": options.fans_in}
    for side in SIDES:
        if may_share[side]:
            continue
        holders = {end_on(pair, side): pair for pair in decided}
        for pin in hinted:
            if pin in settled:
                continue
            path = end_on(pin, side)
            holder = holders.setdefault(path, pin)
            if holder != pin:
                raise AriError(
                    f"contradictory constraints: the pin {' -> '.join(pin)} and the "
                    f"{'accepted match' if holder in settled else 'pin'} {' -> '.join(holder)} both use "
                    f"{path}; remove one of them, or allow both with --cardinality"
                )
