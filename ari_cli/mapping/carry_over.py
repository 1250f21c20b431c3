"""Carrying the decisions of an earlier mapping over to the present schemas."""

from collections.abc import Sequence
from dataclasses import dataclass

from ari_cli.artifacts.carried import Carried
from ari_cli.artifacts.common import Constraints
from ari_cli.artifacts.conversions import ABSENT, CodeCrosswalk
from ari_cli.artifacts.folders import holds_mapping
from ari_cli.artifacts.mapping import Mapping, MappingRow, Match, Rejected, Shape, Unmatched, read_mapping
from ari_cli.mapping.decisions import CHANGED, PINNED, ends, fields_of, in_force, is_decision, overlaid
from ari_cli.mapping.drift import misfits
from ari_cli.mapping.edits import has_own_conversion, with_repointed_accepted
from ari_cli.schema.fields import SIDES, Field
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import FileName
from ari_cli.support.wording import counted, listing


@dataclass(frozen=True)
class Present:
    """The schemas and the hints of this run."""

    sources: FieldTree
    targets: FieldTree
    hinted: Constraints | None  # None without a hints file
    codes: tuple[CodeCrosswalk, ...]


def carry_over(old: Mapping, present: Present, warn: Warn) -> Carried:
    carrier = Carrier(old, present)
    carrier.warn_of_losses(warn)
    return carrier.carried()


def keep_when_replacing(file: FileName | None, carried: Carried, present: Present, warn: Warn) -> Carried:
    """Add the decisions in `file`, which is about to be written over. They outrank the others."""
    if file is None or not holds_mapping(file):
        return carried
    try:
        old = read_mapping(file)
    except AriError as error:
        raise AriError(f"{error} ({file} may hold decisions, so it was not written over)") from None
    carrier = Carrier(old, present)
    if len(carrier.lost) > len(carrier.decisions):
        raise AriError(
            f"{file}: most of its decisions are about fields that these schemas lack, so it was not written "
            f"over; write to another file, or pass `--keep {file}` to let them go:{listing(carrier.lost)}"
        )
    if not carrier.decisions:
        return carried
    carrier.warn_of_losses(warn)
    own = carrier.carried()
    return own.model_copy(update={"decisions": overlaid(own.decisions, carried.decisions)})


class Carrier:
    def __init__(self, old: Mapping, present: Present) -> None:
        self._present, self._rows = present, old.rows
        self._schemas = present.sources, present.targets
        self._renamed = [self._follow(side) for side in (0, 1)]
        self.decisions: list[MappingRow] = []
        self.lost: list[str] = []
        self._proposals: list[MappingRow] = []
        self._places: list[str] = []
        for place, row in with_repointed_accepted(old).placed_rows():
            if self._is_decided(row):
                self._carry(row, place)
            elif not is_decision(row):
                self._proposals.append(row)
        self._refuse_contradictions()

    def carried(self) -> Carried:
        return Carried(
            decisions=in_force(self.decisions), proposals=tuple(self._proposals), codes=self._present.codes
        )

    def warn_of_losses(self, warn: Warn) -> None:
        if self.lost:
            warn(f"dropped {counted(len(self.lost), 'outdated decision')}:{listing(self.lost)}")

    def _now(self, row: MappingRow) -> list[Field | None]:
        paths = enumerate(ends(row))
        return [self._schemas[side].get(path) or self._renamed[side].get(path or "") for side, path in paths]

    def _follow(self, side: int) -> dict[str, Field]:
        paths = {path: None for row in self._rows if (path := ends(row)[side])}
        if not (gone := [path for path in paths if self._schemas[side].get(path) is None]):
            return {}
        from ari_cli.mapping.renames import Known, follow_renames

        known = dict.fromkeys(paths, Known())
        for row in self._rows:
            if not isinstance(row, Rejected) and (path := ends(row)[side]):
                known[path] = Known(
                    getattr(row, _shape_key(row, side)), self._schemas[1 - side].get(ends(row)[1 - side])
                )
        return follow_renames(known, gone, self._schemas[side])

    def _is_decided(self, row: MappingRow) -> bool:
        if not isinstance(row, Match):
            return is_decision(row)
        hinted = self._present.hinted
        is_unpinned = row.note == PINNED and hinted is not None and ends(row) not in hinted.pins
        if is_decision(row) and not is_unpinned:
            return True
        source, target = self._now(row)
        if (
            source is None
            or target is None
            or (row.convert is None and (is_unpinned or _is_container(target)))
        ):
            return False
        return has_own_conversion(row, source, target, self._present.codes)

    def _carry(self, row: MappingRow, place: str) -> None:
        fields = self._now(row)
        for side, path, field in zip(SIDES, ends(row), fields, strict=True):
            if path is not None and field is None:
                return self.lost.append(f"{place}: the {side} field {path} is gone")
        if isinstance(row, Unmatched) and fields[1] and _has_become_required(row, fields[1]):
            return self.lost.append(f"{place}: the target field {fields[1].path} is now required")
        paths = [field and field.path for field in fields]
        moved = (
            row.model_copy(update={"pair": tuple(paths)})
            if isinstance(row, Rejected)
            else self._moved(row, fields)
        )
        self._places.append(place)
        return self.decisions.append(moved)

    def _moved(self, row: Match | Unmatched, fields: Sequence[Field | None]) -> MappingRow:
        update: dict[str, object] = {}
        changes = []
        for side, (path, field) in enumerate(zip(ends(row), fields, strict=True)):
            if field is not None:
                update |= {SIDES[side]: field.path, _shape_key(row, side): Shape.of(field)}
                changes += [f"the {SIDES[side]} was {path}"] * (path in self._renamed[side])
        if isinstance(row, Match) and fields[0] and fields[1]:
            if row.source_shape or row.target_shape:
                changes += [problem for _, problem in misfits(row, fields[0], fields[1])]
            if (
                row.convert
                and (pick := row.convert.pick)
                and (moved := self._renamed[0].get(pick.list or ""))
            ):
                update["convert"] = row.convert.model_copy(
                    update={"pick": pick.model_copy(update={"list": moved.path})}
                )
            if row.convert and row.convert.date and not is_decision(row):
                update["status"] = "needs-review"  # either an edit, or a description that changed
        if changes:
            remark, _, earlier = (row.note or "").partition(CHANGED)
            waiting = [earlier] * (row.status != "accepted")
            change = CHANGED + ", and ".join(filter(None, [*waiting, *changes]))
            note = "; ".join(filter(None, [remark.removesuffix("; "), change]))
            update |= {"status": "needs-review", "note": note}
        return row.model_copy(update=update)

    def _refuse_contradictions(self) -> None:
        hinted = self._present.hinted or Constraints()
        pins, bans = set(hinted.pins), set(hinted.bans)
        pinned = {(side, path) for pin in pins for side, path in enumerate(pin)}
        for place, row in zip(self._places, self.decisions, strict=True):
            if (
                (isinstance(row, Match) and ends(row) in bans)
                or (isinstance(row, Rejected) and row.pair in pins)
                or (isinstance(row, Unmatched) and fields_of([row]) <= pinned)
            ):
                raise AriError(
                    f"{place}: the hints {'forbid' if isinstance(row, Match) else 'pin'} "
                    f"{' -> '.join(filter(None, ends(row)))}, and this row says otherwise; remove one"
                )


def _shape_key(row: Match | Unmatched, side: int) -> str:
    return f"{SIDES[side]}_shape" if isinstance(row, Match) else "shape"


def _is_container(field: Field) -> bool:
    return "object" in (*field.types, *field.item_types)


def _has_become_required(row: Unmatched, target: Field) -> bool:
    return target.required and row.constant is ABSENT and row.shape is not None and not row.shape.required
