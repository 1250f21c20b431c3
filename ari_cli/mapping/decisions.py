"""A person's decisions: as constraints for the solver, and as rows of its answer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ari_cli.artifacts.common import Constraints, PathPair
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import (
    Computed,
    MappingRow,
    Match,
    Rejected,
    Same,
    StatusRow,
    Unmatched,
    constant_of,
    fields_digest,
    fingerprint,
)
from ari_cli.mapping.coverage import without_covered
from ari_cli.mapping.elements import is_narrowed, with_elements_in_order
from ari_cli.schema.fields import SIDES, Side, end_on
from ari_cli.schema.tree import FieldTree
from ari_cli.solving.options import SolveOptions
from ari_cli.support.errors import AriError
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import json_text

Ends = tuple[str | None, str | None]

Subject = tuple[Side, str]  # a field, by its side and its path


def ends(row: MappingRow) -> Ends:
    return row.pair if isinstance(row, Rejected) else (row.source, row.target)


def path_on(row: MappingRow, side: Side) -> str | None:
    return end_on(ends(row), side)


def inputs_of(row: MappingRow) -> list[str]:
    """The sources that a computed row reads. It does not settle them: other rows may use them too."""
    return list(dict.fromkeys(row.inputs.values())) if isinstance(row, Computed) else []


def ends_in_words(row: MappingRow) -> tuple[str, str]:
    if isinstance(row, Same):
        return "all other fields", "the same place"
    source, target = ends(row)
    return source or ", ".join(inputs_of(row)), target or ""


def formula_of(row: MappingRow) -> str | None:
    """The expression or the constant that fills its target."""
    if isinstance(row, Computed):
        names = ", ".join(f"{name} = {path}" for name, path in row.inputs.items())
        return f"{row.compute}, with {names}" if names else row.compute
    return None if constant_of(row) is ABSENT else f"the constant {json_text(constant_of(row))}"


def paths_in_words(row: MappingRow) -> str:
    return " -> ".join(filter(None, ends_in_words(row)))


def subjects_of(row: MappingRow) -> list[Subject]:
    return [(side, path) for side, path in zip(SIDES, ends(row), strict=True) if path is not None]


def paths_in(row: MappingRow) -> list[Subject]:
    """Its subjects, and its inputs."""
    inputs: list[Subject] = [("source", path) for path in inputs_of(row)]
    return [*inputs, *subjects_of(row)]


def fields_of(rows: Iterable[MappingRow]) -> set[Subject]:
    return {subject for row in rows for subject in subjects_of(row)}


def is_decision(row: MappingRow) -> bool:
    """Whether a person or the hints stand behind the row, so that ari may not replace it."""
    if isinstance(row, Rejected) or row.status == "accepted" or is_stale(row) or is_edited(row):
        return True
    if needs_no_match(row):
        return row.proposed is None  # ari records each of these that it writes
    return row.status == "confident" and row.note is not None  # ari writes no note on a confident row


def needs_no_match(row: MappingRow) -> bool:
    """Whether it writes values in another way: by a constant, an expression, or as the same row."""
    return isinstance(row, Computed | Same) or constant_of(row) is not ABSENT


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
    """A row that waits for a second look gives way to what was decided after it.

    A computed row that was added by hand leaves its target's unmatched row behind, which is void.
    """
    computed = {ends(row) for row in decisions if isinstance(row, Computed)}
    valid = [row for row in decisions if needs_no_match(row) or ends(row) not in computed]
    standing = overlaid([row for row in valid if not is_stale(row)], list(filter(is_stale, valid)))
    kept = set(map(id, standing))
    return tuple(row for row in valid if id(row) in kept)


def constraints_of(decisions: Sequence[MappingRow], targets: FieldTree | None = None) -> Constraints:
    """With `targets`, the fields inside a computed target are closed too."""
    alone = [row for row in decisions if isinstance(row, Unmatched)]
    computed = [
        row.target
        for row in decisions
        if isinstance(row, Computed) and not any(change.id == "target-gone" for change in row.stale)
    ]
    inside = [field.path for path in computed for field in targets.descendants(path)] if targets else []
    return Constraints(
        pins=tuple((row.source, row.target) for row in decisions if isinstance(row, Match)),
        bans=tuple(row.pair for row in decisions if isinstance(row, Rejected)),
        closed_sources=tuple(row.source for row in alone if row.source),
        closed_targets=(*(row.target for row in alone if row.target), *computed, *inside),
    )


def with_decided_rows(solved: Mapping, decisions: Sequence[MappingRow]) -> Mapping:
    """Each decision stands in for the solver's row about the same fields.

    The same row comes first, and rejections come last.
    """
    decided: dict[Ends, list[MappingRow]] = {}
    for row in decisions:
        if not isinstance(row, Rejected):
            decided.setdefault(ends(row), []).append(row)
    rows = [*decided.get((None, None), [])]
    placed: set[Ends] = {(None, None), *map(ends, solved.rows)}
    # The solver may know only the whole field of a row that is about one element, and it knows no gone one.
    unplaced = [
        row
        for row in decisions
        if ends(row) not in placed and (isinstance(row, Match) or needs_no_match(row))
    ]
    for fresh in solved.rows:
        if ends(fresh) in decided:
            rows += decided[ends(fresh)]
        elif not any(_stands_in_for(fresh, row) for row in unplaced):
            rows.append(fresh)
    rows = without_covered([*rows, *unplaced], keeps=lambda row: ends(row) in decided)
    return replace(solved, rows=(*with_elements_in_order(rows, decisions), *_rejections(decisions)))


def _stands_in_for(fresh: MappingRow, decision: MappingRow) -> bool:
    if isinstance(fresh, Rejected) or fresh.status != "accepted" or (isinstance(fresh, Match) and fresh.by):
        return False
    return all(
        whole == part or (whole is not None and part is not None and is_narrowed(part, whole))
        for whole, part in zip(ends(fresh), ends(decision), strict=True)
    )


def _rejections(rows: Iterable[MappingRow]) -> Iterable[Rejected]:
    return dict.fromkeys(row for row in rows if isinstance(row, Rejected))


def settled_by(hinted: Constraints) -> dict[Ends, str]:
    """The ends of the rows that the hints decide, each with its note."""
    ignored: list[Ends] = [(source, None) for source in hinted.closed_sources]
    ignored += [(None, target) for target in hinted.closed_targets]
    notes = dict.fromkeys(ignored, "ignored by the hints")
    notes.update(dict.fromkeys(hinted.pins, "pinned by the hints"))
    return notes


def with_hinted_marked(mapping: Mapping, hinted: Constraints) -> Mapping:
    notes = settled_by(hinted)
    rows = (
        row.model_copy(update={"by": "hints", "note": notes[ends(row)]}) if ends(row) in notes else row
        for row in mapping.rows
    )
    return replace(mapping, rows=tuple(rows))


def with_fingerprints(mapping: Mapping, decisions: Sequence[MappingRow]) -> Mapping:
    """Each row that ari wrote records what it says, so that a later run can tell an edit."""
    decided = set(map(ends, decisions))

    def recorded(row: MappingRow) -> MappingRow:
        if isinstance(row, Rejected) or ends(row) in decided:
            return row
        if not (isinstance(row, Match) or needs_no_match(row) or row.note):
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
