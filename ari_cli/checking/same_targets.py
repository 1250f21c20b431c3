"""Where a mapping with a same row takes a source field that has no row of its own."""

from collections import defaultdict
from collections.abc import Sequence

from ari_cli.artifacts.mapping_rows import MappingRow, Match, Rejected
from ari_cli.mapping.decisions import needs_no_match
from ari_cli.schema.paths import Steps, format_path, parse_path
from ari_cli.schema.tree import FieldTree


class SameTargets:
    """Only with the source's fields is a row known to hold at the other places of its definition."""

    def __init__(self, rows: Sequence[MappingRow], sources: FieldTree | None) -> None:
        self._sources = sources
        self._named: dict[Steps, list[Steps]] = defaultdict(list)  # a dropped source has no targets
        self._written: set[Steps] = set()
        for row in rows:
            if isinstance(row, Rejected):
                continue
            if row.source is not None:
                self._named[parse_path(row.source)] += [parse_path(row.target)] if row.target else []
            if row.target and (isinstance(row, Match) or needs_no_match(row)):
                self._written.add(parse_path(row.target))

    def of(self, source: str) -> list[str]:
        steps = parse_path(source)
        return [] if steps in self._named else list(map(format_path, self._places(steps)))

    def _places(self, steps: Steps) -> list[Steps]:
        if not steps or steps in self._named:
            return self._named.get(steps, [()])
        holders = self._places(steps[:-1])
        first = self._sources.definition_of(steps[:-1]) if self._sources else steps[:-1]
        if (*first, steps[-1]) not in self._named:
            return [place for holder in holders if (place := (*holder, steps[-1])) not in self._written]
        return [
            (*holder, *target[len(home) :])
            for holder in holders
            for home in self._places(first)
            for target in self._named[*first, steps[-1]]
            if target[: len(home)] == home
        ]
