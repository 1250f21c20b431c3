"""Carrying the decisions of an earlier mapping over to the present schemas."""

from dataclasses import dataclass

from ari_cli.artifacts.common import Constraints
from ari_cli.artifacts.conversions import CodeCrosswalk, Conversion
from ari_cli.artifacts.kept_rows import KeptRows
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import (
    Change,
    Computed,
    MappingRow,
    Match,
    Rejected,
    Same,
    StatusRow,
    Unmatched,
    fingerprint,
)
from ari_cli.mapping.decisions import (
    Ends,
    Subject,
    ends,
    in_force,
    is_decision,
    is_edited,
    overlaid,
    path_on,
    paths_in,
    paths_in_words,
    settled_by,
)
from ari_cli.mapping.drift.changes import Drift
from ari_cli.mapping.edits import is_unrecorded, rival_conversion, with_repointed_accepted
from ari_cli.mapping.moves import Moves
from ari_cli.mapping.shapes import recorded_shape, with_computed_shapes, with_shapes_of
from ari_cli.mapping.staleness import accepted, with_changes
from ari_cli.migration.propose.proposals import hinted_codes
from ari_cli.schema.fields import SIDES, Field, Side
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.wording import counted, listing
from ari_cli.values.absence import ABSENT


@dataclass(frozen=True)
class PresentRun:
    """The schemas and the hints of this run."""

    sources: FieldTree
    targets: FieldTree
    hinted: Constraints | None  # None without a hints file
    codes: tuple[CodeCrosswalk, ...]


def carry_over(old: Mapping, present: PresentRun, warn: Warn) -> KeptRows:
    carrier = _Carrier(old, present)
    carrier.warn_of_losses(warn)
    return carrier.kept_rows()


def keep_when_replacing(old: Mapping | None, kept: KeptRows, present: PresentRun, warn: Warn) -> KeptRows:
    """Add the decisions of a mapping that is about to be written over. They outrank the others."""
    if old is None:
        return kept
    carrier = _Carrier(old, present)
    if len(carrier.lost) + len(carrier.broken) > len(carrier.decisions) - len(carrier.broken):
        raise AriError(
            f"{old.name}: most of its decisions are about fields that these schemas lack, so it was not "
            f"written over; write to another file, or pass `--keep {old.name}` to let them go:"
            + listing([*carrier.lost, *carrier.broken])
        )
    carrier.warn_of_losses(warn)
    own = carrier.kept_rows()
    if not carrier.decisions:  # then it is as good as a fresh run, but for rows that may have been edited
        return kept.with_rows(kept.decisions, [*kept.proposals, *filter(is_unrecorded, own.proposals)])
    return own.with_rows(overlaid(own.decisions, kept.decisions), own.proposals)


class _Carrier:
    def __init__(self, old: Mapping, present: PresentRun) -> None:
        old = with_repointed_accepted(old)
        self._present = present
        self._hinted_ends = None if present.hinted is None else settled_by(present.hinted)
        self._moves = Moves(old.rows, {"source": present.sources, "target": present.targets})
        self._field_now = self._moves.field_now
        self._drift = Drift(old, present.sources, present.targets, self._field_now)
        self.decisions: list[MappingRow] = []
        self.lost: list[str] = []
        self.broken: list[str] = []  # computed rows that lost a field; they are too much work to drop
        self._proposals: list[MappingRow] = []
        for place, row in old.placed_rows():
            self._sort(row, place)

    def kept_rows(self) -> KeptRows:
        return KeptRows(codes=self._present.codes).with_rows(in_force(self.decisions), self._proposals)

    def warn_of_losses(self, warn: Warn) -> None:
        if self.lost:
            warn(f"dropped {counted(len(self.lost), 'outdated decision')}:{listing(self.lost)}")
        if self.broken:
            warn(f"these computed rows name a field that is gone; mend or delete them:{listing(self.broken)}")

    def _sort(self, row: MappingRow, place: str) -> None:
        """Into a decision to carry over, a proposal to replace, or a pin that the hints have taken back.

        Such a pin of version 1 may have been edited. Among the proposals, it is named if it is replaced.
        """
        if is_decision(row) and not self._is_unpinned(row):
            self._carry(self._recorded_if_pinned(row), place, [])
        elif isinstance(row, Match) and row.proposed is None and (rival := self._rival_conversion(row)):
            message = f"its conversion may be a person's, since ari now proposes {rival.as_written()}"
            # From here on it is for a person to decide, even if it began as a pin.
            self._carry(
                row.model_copy(update={"by": None}), place, [Change(id="unrecorded", message=message)]
            )
        elif not is_decision(row) or is_unrecorded(row):
            self._proposals.append(row)

    def _recorded_if_pinned(self, row: MappingRow) -> MappingRow:
        """A pin of version 1 is known to be unedited once the hints and ari's conversion both bear it out."""
        hinted = self._present.hinted
        if not isinstance(row, Match) or row.by != "hints" or row.proposed is not None or hinted is None:
            return row
        if self._rival_conversion(row) is not None:
            return row
        return row.model_copy(update={"proposed": fingerprint(row)})

    def _is_unpinned(self, row: MappingRow) -> bool:
        """Or no longer ignored."""
        if not isinstance(row, Match | Unmatched) or row.by != "hints" or self._hinted_ends is None:
            return False
        return ends(row) not in self._hinted_ends and not is_edited(row)

    def _rival_conversion(self, row: Match) -> Conversion | None:
        source, target = self._field_now("source", row.source), self._field_now("target", row.target)
        if source is None or target is None:
            return row.convert  # `_carry` will name the row as lost
        if row.convert is None and "object" in (*target.types, *target.item_types):
            return None
        hinted = hinted_codes(
            self._present.codes, source, target, self._present.sources, self._present.targets
        )
        return rival_conversion(row, source, target, hinted)

    def _carry(self, row: MappingRow, place: str, changes: list[Change]) -> None:
        gone = [(side, path) for side, path in paths_in(row) if self._moves.path_now(side, path) is None]
        if gone and not isinstance(row, Computed):
            side, path = gone[0]
            self.lost.append(f"{place}: the {side} field {path} is gone")
            return
        source, target = (self._field_now(side, path_on(row, side)) for side in SIDES)
        if isinstance(row, Unmatched) and target and _has_become_required(row, target):
            self.lost.append(f"{place}: the target field {target.path} is now required")
            return
        if isinstance(row, Rejected):
            row = row.model_copy(update={"pair": self._ends_now(row)})
        else:
            changes = [*map(_gone, gone), *self._moves.changes(row), *self._harmful_changes(row), *changes]
            row = self._at_present_paths(row)
            if isinstance(row, Computed):
                row = with_computed_shapes(row, self._present.sources, self._present.targets)
            elif isinstance(row, Same):
                row = row.model_copy(update={"known": None})  # recorded afresh once the rows are final
            else:
                row = with_shapes_of(row, source, target)
            if changes:
                row = with_changes(row, changes)
            elif row.stale and row.status == "accepted":  # by hand
                row = accepted(row)
        self._refuse_contradiction(row, place)
        self.decisions.append(row)
        if gone:
            self.broken.append(f"{place}: {paths_in_words(row)}")

    def _harmful_changes(self, row: StatusRow) -> list[Change]:
        """A bare row was written for the schemas at hand, for all that ari knows."""
        is_bare = not isinstance(row, Same) and not any(recorded_shape(row, side) for side in SIDES)
        return [] if is_bare else self._drift.changes(row)

    def _ends_now(self, row: MappingRow) -> Ends:
        source, target = ends(row)
        return source and self._path_now("source", source), target and self._path_now("target", target)

    def _path_now(self, side: Side, path: str) -> str:
        return self._moves.path_now(side, path) or path

    def _at_present_paths(self, row: StatusRow) -> StatusRow:
        update: dict[str, object] = {}
        if self._ends_now(row) != ends(row):
            moved = zip(SIDES, self._ends_now(row), strict=True)
            # Its fingerprint would now make it look pointed elsewhere by hand.
            update = {side: path for side, path in moved if path} | {"proposed": None}
        if isinstance(row, Computed):
            update["inputs"] = {name: self._path_now("source", path) for name, path in row.inputs.items()}
        if isinstance(row, Match) and row.convert and (pick := row.convert.pick) and pick.list:
            moved_pick = pick.model_copy(update={"list": self._path_now("source", pick.list)})
            update["convert"] = row.convert.model_copy(update={"pick": moved_pick})
        return row.model_copy(update=update)

    def _refuse_contradiction(self, row: MappingRow, place: str) -> None:
        hinted = self._present.hinted
        if hinted is None:
            return
        if isinstance(row, Match):
            verb, is_contradicted = "forbid", ends(row) in hinted.bans
        elif isinstance(row, Rejected):
            verb, is_contradicted = "pin", row.pair in hinted.pins
        else:
            verb = "pin"
            is_contradicted = any(
                row.source == source or row.target == target for source, target in hinted.pins
            )
        if is_contradicted:
            paths = paths_in_words(row)
            raise AriError(f"{place}: the hints {verb} {paths}, and this row says otherwise; remove one")


def _has_become_required(row: Unmatched, target: Field) -> bool:
    return target.required and row.constant is ABSENT and row.shape is not None and not row.shape.required


def _gone(subject: Subject) -> Change:
    side, path = subject
    if side == "source":
        return Change(id="input-gone", message=f"the input {path} is gone, so mend or delete this row")
    return Change(id="target-gone", message="the target is gone, so mend or delete this row")
