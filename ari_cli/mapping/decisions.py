"""A person's decisions: as constraints for the solver, and as rows of its answer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ari_cli.artifacts.common import Constraints, PathPair
from ari_cli.artifacts.conversions import ABSENT
from ari_cli.artifacts.mapping import Mapping, MappingRow, Match, Rejected, Unmatched
from ari_cli.solving.options import SolveOptions
from ari_cli.support.errors import AriError

Ends = tuple[str | None, str | None]

# Notes by which a later run knows where a row came from.
PINNED = "pinned by the hints"
CHANGED = "changed since it was decided: "


def ends(row: MappingRow) -> Ends:
    return row.pair if isinstance(row, Rejected) else (row.source, row.target)


def is_decision(row: MappingRow) -> bool:
    """As far as the row alone tells. ari writes no constant, and no note on a confident row."""
    return (
        isinstance(row, Rejected)
        or row.status == "accepted"
        or is_held(row)
        or (row.status == "confident" and row.note is not None)
        or (isinstance(row, Unmatched) and row.constant is not ABSENT)
    )


def is_held(row: MappingRow) -> bool:
    """Whether it was decided for fields that have changed since, and waits for a second look."""
    return not isinstance(row, Rejected) and row.status != "accepted" and CHANGED in (row.note or "")


def fields_of(rows: Iterable[MappingRow]) -> set[tuple[int, str]]:
    return {(side, path) for row in rows for side, path in enumerate(ends(row)) if path is not None}


def overlaid(upper: Sequence[MappingRow], lower: Sequence[MappingRow]) -> tuple[MappingRow, ...]:
    """All of `upper`, and the rows of `lower` about pairs and fields that it leaves open."""
    pairs, taken = set(map(ends, upper)), fields_of(row for row in upper if not isinstance(row, Rejected))
    rest = (row for row in lower if ends(row) not in pairs)
    return (*upper, *(row for row in rest if isinstance(row, Rejected) or taken.isdisjoint(fields_of([row]))))


def in_force(decisions: Sequence[MappingRow]) -> tuple[MappingRow, ...]:
    """A row that waits for a second look gives way to what was decided after it."""
    return overlaid([row for row in decisions if not is_held(row)], list(filter(is_held, decisions)))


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


def with_earlier_lines(mapping: Mapping, proposals: Sequence[MappingRow]) -> Mapping:
    """A proposal that says the same as before keeps its line, so that a diff shows only real changes."""
    earlier = {ends(row): row for row in proposals}
    rows = (old if _says_the_same(old := earlier.get(ends(row), row), row) else row for row in mapping.rows)
    return replace(mapping, rows=tuple(rows))


def _says_the_same(old: MappingRow, new: MappingRow) -> bool:
    if is_decision(new) or (new.note or "") not in (old.note or ""):
        return False
    figures = {"confidence", "alternatives", "note"}
    return all(value == getattr(old, key) for key, value in new if key not in figures)


def _rejections(rows: Iterable[MappingRow]) -> Iterable[Rejected]:
    return dict.fromkeys(row for row in rows if isinstance(row, Rejected))


def _with_shapes(row: MappingRow, fresh: MappingRow) -> MappingRow:
    """Rows that a person wrote have none."""
    missing = {key: value for key, value in fresh if key.endswith("shape") and getattr(row, key) is None}
    return row.model_copy(update=missing) if missing else row


def with_pins_noted(mapping: Mapping, pins: Sequence[PathPair]) -> Mapping:
    pinned = set(pins)
    rows = (row.model_copy(update={"note": PINNED}) if ends(row) in pinned else row for row in mapping.rows)
    return replace(mapping, rows=tuple(rows))


def refuse_shared_fields(
    hinted: Sequence[PathPair], decided: Sequence[PathPair], options: SolveOptions
) -> None:
    """Accepted rows may share a field under any cardinality. A new pin that does is more likely a slip."""
    for side, may_share in enumerate((options.fans_out, options.fans_in)):
        holders, settled = {pair[side]: pair for pair in decided}, set(decided)
        for pin in hinted:
            if not may_share and pin not in settled and (holder := holders.setdefault(pin[side], pin)) != pin:
                raise AriError(
                    f"contradictory constraints: the pin {' -> '.join(pin)} and the "
                    f"{'accepted match' if holder in settled else 'pin'} {' -> '.join(holder)} both use "
                    f"{pin[side]}; remove one of them, or allow both with --cardinality"
                )
