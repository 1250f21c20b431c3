"""Two versions of one schema: a `same` row for all that they share, and other rows for the differences."""

from collections.abc import Collection, Hashable, Sequence

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping_rows import Alternative, MappingRow, Match, Rejected, Same, Unmatched
from ari_cli.mapping.decisions import Subject
from ari_cli.mapping.proposing.revision import Revision, is_likely, used_by
from ari_cli.mapping.proposing.twins import Twins, at_any_position
from ari_cli.migration.plan.meetings import row_key
from ari_cli.schema.fields import RECURSIVE, Field, Side, own_types
from ari_cli.schema.paths import ROOT, parse_path
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import all_admitted

_NEAR = 2  # levels by which a field may have moved, up and down together


def with_twins_proposed(rows: Sequence[MappingRow], pins: Collection[PathPair]) -> tuple[MappingRow, ...]:
    """The solver was given these as pins, but no person has accepted them."""
    pinned = set(pins)
    return tuple(
        Match(source=row.source, target=row.target, status="confident")
        if isinstance(row, Match) and (row.source, row.target) in pinned
        else row
        for row in rows
    )


def give_up_long_shots(revision: Revision) -> None:
    """What one version removes is seldom what it adds. The drop names the solver's guess."""
    kept = {ROOT: ROOT}
    for match in revision.matches:  # a container comes before its fields
        is_pinned = match.confidence is None or revision.is_settled(match)
        if is_pinned or (is_likely(match) and _is_near(match, kept, revision)):
            kept[match.source] = match.target
        else:
            guess = Alternative(path=match.target, confidence=match.confidence or 0)
            drop = Unmatched(source=match.source, target=None, status="needs-review", alternatives=(guess,))
            revision.replace(match, drop)


def _is_near(match: Match, kept: dict[str, str], revision: Revision) -> bool:
    above_source = [*(field.path for field in revision.sources.ancestors(match.source)), ROOT]
    above_target = [*(field.path for field in revision.targets.ancestors(match.target)), ROOT]
    return any(
        kept.get(path) in above_target[: _NEAR + 1 - up] for up, path in enumerate(above_source[: _NEAR + 1])
    )


class Differences:
    """`settled` are the fields of decisions and pins, whose rows all stay."""

    def __init__(
        self, sources: FieldTree, targets: FieldTree, twins: Twins, settled: Collection[Subject]
    ) -> None:
        self._sources, self._targets, self._twins, self._settled = sources, targets, twins, settled

    def among(self, rows: Sequence[MappingRow]) -> tuple[MappingRow, ...]:
        """From a row for every field, the `same` row and the rows that it does not make needless."""
        matched = {(row.source, row.target) for row in rows if isinstance(row, Match)} | {(ROOT, ROOT)}
        carrying = (row for row in rows if not isinstance(row, Unmatched))
        read = {path for row in carrying for side, path in used_by(row) if side == "source"}
        dropped = {row.source for row in rows if isinstance(row, Unmatched) and row.source}
        dropped -= self._sources.above(read) | self._twins.unlisted
        needed = [row for row in rows if self._is_decided(row) or self._tells(row, matched, dropped)]
        same = () if any(isinstance(row, Same) for row in rows) else (self._same_row(),)
        return (*same, *self._once_for_each_definition(needed))

    def _same_row(self) -> Same:
        fields = (*self._sources, *self._targets)
        if any(field.unexpanded not in (None, RECURSIVE) for field in fields):
            return Same(status="needs-review", note="the fields that were left unexpanded were not compared")
        return Same(status="confident")

    def _is_decided(self, row: MappingRow) -> bool:
        if isinstance(row, Rejected | Same):
            return True
        return all(subject in self._settled for subject in used_by(row))

    def _tells(self, row: MappingRow, matched: set[PathPair], dropped: set[str]) -> bool:
        if isinstance(row, Match):
            return not self._is_copied_in_place(row, matched)
        if not isinstance(row, Unmatched):
            return True
        if row.source is None:
            return row.constant is not ABSENT or row.note is not None
        source = self._sources.get(row.source)
        return row.source not in self._twins.unlisted and not (source and source.parent in dropped)

    def _is_copied_in_place(self, row: Match, matched: set[PathPair]) -> bool:
        source, target = self._sources.get(row.source), self._targets.get(row.target)
        if source is None or target is None or row.convert:
            return False
        if row.note and not source.unexpanded:  # a match would copy that whole, but the same row looks inside
            return False
        holder = target.parent
        if (source.parent, holder) not in matched and (above := self._targets.get(holder)):
            holder = above.parent  # a position in a tuple is a field, and an element of a list is none
        is_in_place = _last_steps(row.source, source.parent) == _last_steps(row.target, holder)
        return is_in_place and (source.parent, holder) in matched and _keeps_its_type(source, target)

    def _once_for_each_definition(self, rows: list[MappingRow]) -> list[MappingRow]:
        """A row holds wherever its definitions meet, so the decided or else the shallowest place has it."""
        places: dict[Hashable, str] = {}
        repeated = set()
        for index, row in sorted(enumerate(rows), key=lambda found: self._precedence(found[1])):
            keys = self._keys(row)
            if self._is_decided(row) or all(places.get(key, path) == path for key, path in keys.items()):
                places = keys | places
            else:
                repeated.add(index)
        return [row for index, row in enumerate(rows) if index not in repeated]

    def _precedence(self, row: MappingRow) -> tuple[bool, int]:
        depths = [len(parse_path(path)) for _, path in used_by(row)]
        return not self._is_decided(row), min(depths, default=0)

    def _keys(self, row: MappingRow) -> dict[Hashable, str]:
        """The fields of definitions that the row speaks for, each with the path by which it does."""
        if isinstance(row, Match) and not _stays_in_its_object(row.source, row.target):
            # A value that leaves its object says nothing of the definition's other places.
            return {row_key(self._sources, self._targets, row.source, row.target): row.source}
        return {self._key(side, path): path for side, path in used_by(row)}

    def _key(self, side: Side, path: str) -> Hashable:
        ends = (path, None) if side == "source" else (None, path)
        return row_key(self._sources, self._targets, *ends)


def _stays_in_its_object(source: str, target: str) -> bool:
    holder = parse_path(source)[:-1]
    return parse_path(target)[: len(holder)] == holder


def _keeps_its_type(source: Field, target: Field) -> bool:
    """The `same` row copies a value as it is, with no cast and into no list."""
    pairs = (own_types(source), own_types(target)), (set(source.item_types), set(target.item_types))
    return all(not wanted or all_admitted(given, wanted) for given, wanted in pairs)


def _last_steps(path: str, parent: str) -> object:
    return at_any_position(path)[len(parse_path(parent)) :]
