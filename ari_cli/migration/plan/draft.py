"""Read all rows of a mapping against its two schemas, and against each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from shlex import quote
from typing import Literal

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Match, Unmatched
from ari_cli.migration.plan.layout import Layout
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.plan.routes import Origin, Route, constant_route, match_route, steps_to
from ari_cli.schema.paths import Steps, format_path, parse_path, prefixes
from ari_cli.schema.tree import FieldTree
from ari_cli.values.scalars import json_text

Trust = Literal["accepted", "confident", "all"]
_TRUSTED = {
    "accepted": {"accepted"},
    "confident": {"accepted", "confident"},
    "all": {"accepted", "confident", "needs-review"},
}


class Draft:
    """A mapping read against its two schemas."""

    def __init__(
        self,
        mapping: Mapping,
        sources: FieldTree,
        targets: FieldTree,
        *,
        trust: Trust,
        omit_nulls: bool = False,
    ) -> None:
        self._sources, self._targets, self._trusted = sources, targets, _TRUSTED[trust]
        self._name = mapping.name
        self.problems: list[Problem] = []
        self.left_out: list[Origin] = []  # matches and drops that are not trusted
        self.carried_anyway: list[Origin] = []  # accepted drops inside a field that is copied whole
        self.routes: list[Route] = []
        self.dropped: list[Steps] = []
        origins = [
            Origin(index, place, row)
            for index, (place, row) in enumerate(mapping.placed_rows())
            if isinstance(row, Match | Unmatched)
        ]
        located = list(self._locate(origins))
        # Untrusted rows count here too: leaving one out must not turn its parent into a whole copy.
        self._above_sources = prefixes(source for _, source, _ in located if source)
        self._above_targets = prefixes(target for _, _, target in located)
        for origin, source, target in located:
            self._add_route(origin, source, target, omit_nulls)
        copied = {source for _, source, target in located if source and not self.aligns(source, target)}
        self._add_drops(origins, copied)
        self.layout = Layout(self.routes, sources, targets)
        self.problems += [*self.layout.problems, *self._unfilled(origins, located)]
        self.problems.sort(key=lambda problem: len(mapping.rows) if problem.row is None else problem.row)
        self.left_out.sort(key=lambda origin: origin.index)

    def aligns(self, source: Steps, target: Steps) -> bool:
        """Whether a match only says that two containers correspond."""
        below = target in self._above_targets or (
            source in self._above_sources and bool(self._targets.next_steps(target))
        )
        return below and self._sources.is_container(source)

    def _is_trusted(self, origin: Origin) -> bool:
        return origin.row.status in self._trusted

    def _locate(self, origins: Sequence[Origin]) -> Iterator[tuple[Origin, Steps | None, Steps]]:
        """The rows that write a target, with their fields."""
        seen = set()
        for origin in origins:
            row = origin.row
            if row.target is None or (isinstance(row, Unmatched) and row.constant is ABSENT):
                continue
            try:
                source = steps_to(self._sources, row.source, "source") if row.source else None
                target = steps_to(self._targets, row.target, "target")
            except ValueError as error:
                if self._is_trusted(origin):
                    self.problems.append(origin.problem("unknown-field", str(error)))
                else:
                    self.left_out.append(origin)
                continue
            if isinstance(row, Match) and row.convert is None:
                if (source, target, row.status) in seen:  # a repeated row says nothing new
                    continue
                seen.add((source, target, row.status))
            yield origin, source, target

    def _add_route(self, origin: Origin, source: Steps | None, target: Steps, omit_nulls: bool) -> None:
        try:
            if isinstance(origin.row, Unmatched):  # only a person writes a constant
                self.routes.append(constant_route(origin, origin.row.constant, target, self._targets))
            elif not self._is_trusted(origin):
                self.left_out.append(origin)
            elif source:
                aligns = self.aligns(source, target)
                route = match_route(
                    origin, source, target, self._sources, self._targets, aligns=aligns, omit_nulls=omit_nulls
                )
                self.routes.append(route)
        except ValueError as error:
            self.problems.append(origin.problem("bad-conversion", str(error)))

    def _add_drops(self, origins: Sequence[Origin], copied: set[Steps]) -> None:
        """An unmatched source drops its value, unless matches lie below it or a copy holds it."""
        untrusted = []
        for origin in origins:
            if origin.row.source is None or origin.row.target is not None:
                continue
            # A key that the schema does not declare can be dropped too.
            steps = self._sources.steps_of(origin.row.source) or parse_path(origin.row.source)
            if steps in self._above_sources:
                continue
            if not copied.isdisjoint(prefixes([steps])):
                if origin.row.status == "accepted":
                    self.carried_anyway.append(origin)
            elif self._is_trusted(origin):
                self.dropped.append(steps)
            else:
                self.left_out.append(origin)
                untrusted.append(steps)
        undecided = prefixes(untrusted)
        self.dropped = [steps for steps in self.dropped if steps not in undecided]

    def _unfilled(
        self, origins: Sequence[Origin], located: Sequence[tuple[Origin, Steps | None, Steps]]
    ) -> Iterator[Problem]:
        left_out = {origin.index for origin in self.left_out}
        written = {
            target
            for origin, source, target in located
            if origin.index not in left_out and not (source and self.aligns(source, target))
        }
        opened = prefixes(written)
        doubtful = {target for origin, _, target in located if origin.index in left_out}
        awaited = doubtful | prefixes(doubtful)
        rows = {origin.row.target: origin for origin in origins}
        writers: dict[Steps, list[Origin]] = defaultdict(list)
        for writer, _, target in located:
            if target in written:
                for parent in prefixes([target]):
                    writers[parent].append(writer)
        for parent in sorted(opened - written, key=format_path):
            for step in self._targets.required_steps(parent):
                steps = (*parent, step)
                if steps in written or steps in opened:
                    continue
                path = format_path(steps)
                if steps in awaited:
                    advice = (
                        "the target is required, and its match is left out; review it, or pass --trust all"
                    )
                else:
                    advice = self._how_to_fill(steps, writers)
                if origin := rows.get(path):
                    yield origin.problem("required-unfilled", advice)
                else:
                    yield Problem("required-unfilled", None, self._name, path, advice)

    def _how_to_fill(self, target: Steps, writers: dict[Steps, list[Origin]]) -> str:
        field = self._targets.at[target]
        if self._targets.next_steps(target):
            ways = "`ari review` can --match a source to a field inside it, or give one a --constant"
        else:
            constant = quote(f"{field.path}={json_text(field.enum[0]) if field.enum else 'VALUE'}")
            ways = f"`ari review` can --match a source to it, or give it --constant {constant}"
        for depth in reversed(range(1, len(target))):
            above = target[:depth]
            if above in self._targets.at and not self._targets.at[above].required:
                first, *others = writers[above]
                rows = f"{first.subject} and {len(others):,} more" if others else first.subject
                ways += f". Or use --leave-out {quote(format_path(above))}, which gives up {rows}"
                break
        return f"the target is required and nothing fills it; {ways}"
