"""The harmful changes of each row. What held when a row was written was there for its reviewer to see."""

from collections.abc import Iterator
from functools import cached_property

from ari_cli.artifacts.conversions import NO_CONVERSION
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Change, Computed, Match, Rejected, Same, StatusRow, Unmatched
from ari_cli.mapping.decisions import inputs_of, is_repointed, paths_in
from ari_cli.mapping.drift.computed import computed_changes
from ari_cli.mapping.drift.copies import harmful_differences
from ari_cli.mapping.drift.filters import filter_changes
from ari_cli.mapping.drift.limits import LIST_LIMITS, filler_changes, limit_changes
from ari_cli.mapping.drift.presence import Presence
from ari_cli.mapping.drift.types import Locate
from ari_cli.mapping.drift.values import map_value_changes, value_changes
from ari_cli.mapping.shapes import as_it_was, recorded_shape
from ari_cli.schema.fields import SIDES, Field, Side, is_list
from ari_cli.schema.tree import FieldTree, Trees
from ari_cli.values.absence import ABSENT


class Drift:
    def __init__(
        self, mapping: Mapping, sources: FieldTree, targets: FieldTree, locate: Locate | None = None
    ) -> None:
        self._trees: Trees = {"source": sources, "target": targets}
        self._locate: Locate = locate or (lambda side, path: self._trees[side].get(path))
        self._mapping = mapping
        self._rows = [row for row in mapping.rows if not isinstance(row, Rejected)]
        self._changed: dict[tuple[Side, str], Field] = {}  # as they were
        for row in self._rows:
            for side in SIDES:
                field = self._locate(side, getattr(row, side))
                if field and not is_repointed(row):
                    before = as_it_was(field, recorded_shape(row, side), is_brief=isinstance(row, Unmatched))
                    if before is not field:
                        self._changed[side, field.path] = before

    def changes(self, row: StatusRow) -> list[Change]:
        source, target = self._locate("source", row.source), self._locate("target", row.target)
        found: list[Change] = []
        if isinstance(row, Computed):
            found += computed_changes(row, self._locate)
        elif isinstance(row, Same) and row.known is not None:
            differences = harmful_differences(self._mapping, self._trees["source"], self._trees["target"])
            known = set(row.known.split())
            found += (change for digest, change in differences.items() if digest not in known)
        elif isinstance(row, Match) and source and target:
            found += self._of_match(row, source, target)
        elif isinstance(row, Unmatched) and target:
            found += self._of_empty_target(row, target)
        for side, path in paths_in(row):
            found += filter_changes(side, path, self._locate)
        return found

    def _of_match(self, row: Match, source: Field, target: Field) -> Iterator[Change]:
        # The shapes on a row that was pointed elsewhere by hand are those of other fields.
        shapes = (None, None) if is_repointed(row) else (row.source_shape, row.target_shape)
        convert = row.convert or NO_CONVERSION
        yield from value_changes(convert, shapes, (source, target))
        yield from map_value_changes(shapes, (source, target))
        if convert.default is ABSENT:
            yield from self._of_presence(source, target)
        else:
            yield from filler_changes(convert.default, target)

    def _of_empty_target(self, row: Unmatched, target: Field) -> Iterator[Change]:
        """A constant fills it, or it is a list that takes its elements from the rows below it."""
        if row.constant is not ABSENT:
            yield from filler_changes(row.constant, target)
        elif is_list(target) and self._changed and (source := self._source_lists.get(target.path)):
            before = self._before("source", source), self._before("target", target)
            yield from limit_changes(NO_CONVERSION, before, (source, target), LIST_LIMITS)
            yield from self._of_presence(source, target)

    def _of_presence(self, source: Field, target: Field) -> Iterator[Change]:
        if not self._changed or self._presence_before.may_lack(source, target):
            return
        if self._presence_now.may_lack(source, target):
            message = 'the target is required, and a record may now lack the source; give the row a "default"'
            yield Change(id="required-mismatch", message=message)

    def _before(self, side: Side, field: Field) -> Field:
        return self._changed.get((side, field.path), field)

    @cached_property
    def _pairs(self) -> list[tuple[Field, Field]]:
        located = (
            (self._locate("source", source), self._locate("target", row.target))
            for row in self._rows
            for source in (row.source, *inputs_of(row))
        )
        return [(source, target) for source, target in located if source and target]

    @cached_property
    def _presence_now(self) -> Presence:
        return Presence(
            self._pairs, self._trees["source"], self._trees["target"], state=lambda _, field: field
        )

    @cached_property
    def _presence_before(self) -> Presence:
        return Presence(self._pairs, self._trees["source"], self._trees["target"], state=self._before)

    @cached_property
    def _source_lists(self) -> dict[str, Field]:
        """For each target list with matches inside, the list that they come from, or else their source."""
        found: dict[str, Field] = {}
        for source, target in self._pairs:
            target_list = next(filter(is_list, self._trees["target"].ancestors(target.path)), None)
            source_list = next(filter(is_list, self._trees["source"].ancestors(source.path)), None)
            if target_list and (source_list or target_list.path not in found):
                found[target_list.path] = source_list or source
        return found
