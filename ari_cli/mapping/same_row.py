"""The fields that a same row speaks for."""

from collections.abc import Iterator, Sequence

from ari_cli.artifacts.mapping_rows import MappingRow, Rejected, Unmatched
from ari_cli.mapping.decisions import needs_no_match, paths_in
from ari_cli.schema.fields import Field, Side
from ari_cli.schema.paths import ROOT
from ari_cli.schema.tree import FieldTree


class SameRow:
    """Each field of a definition counts once, at the place where rows about it are written."""

    def __init__(self, rows: Sequence[MappingRow], sources: FieldTree, targets: FieldTree) -> None:
        self._sources, self._targets = sources, targets
        self._named: dict[Side, set[str]] = {"source": set(), "target": set()}
        for row in rows:
            if isinstance(row, Rejected) or (
                isinstance(row, Unmatched) and row.target and not needs_no_match(row)
            ):
                continue
            for side, path in paths_in(row):
                if field := (sources if side == "source" else targets).get(path):
                    self._named[side].add(field.path)
        self._above_named = sources.above(self._named["source"])
        self.copied: list[tuple[Field, Field]] = []
        self.without_target: list[Field] = []
        self._sort(self._own_fields(ROOT))

    def _sort(self, fields: Iterator[Field]) -> None:
        for source in fields:
            if source.path in self._named["source"]:
                continue
            if source.path in self._targets.positions:
                if source.path not in self._named["target"]:
                    self.copied.append((source, self._targets[self._targets.positions[source.path]]))
                self._sort(self._own_fields(source.path))
            elif source.path in self._above_named:
                self._sort(self._own_fields(source.path))
            elif not self._is_taken_whole(source.parent):
                self.without_target.append(source)

    def _own_fields(self, parent: str) -> Iterator[Field]:
        holder = self._sources.get(parent) if parent != ROOT else None
        for field in self._sources.children(parent):
            earlier = (
                repeat.place + field.path.removeprefix(parent + repeat.route)
                for repeat in (holder.repeats if holder else ())
                if field.path.startswith(parent + repeat.route)
            )
            if not any(path in self._sources.positions for path in earlier):
                yield field

    def _is_taken_whole(self, parent: str) -> bool:
        """Whether the target has that place, and lists no fields in it."""
        return parent in self._targets.positions and not self._targets.children(parent)
