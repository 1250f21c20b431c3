"""Read all rows of a mapping against its two schemas, and against each other."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, Match, Rejected, Same, Unmatched, fingerprint
from ari_cli.migration.plan.alignment import by_position
from ari_cli.migration.plan.homes import Homes
from ari_cli.migration.plan.layout import Layout
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.plan.recursion import Recursion
from ari_cli.migration.plan.required import unfilled
from ari_cli.migration.plan.routes import (
    Origin,
    Route,
    computed_route,
    constant_route,
    field_of,
    match_route,
    of_plain_branch,
    steps_to,
)
from ari_cli.schema.paths import Step, Steps, parse_path, prefixes
from ari_cli.schema.tree import FieldTree

Trust = Literal["accepted", "confident", "all"]
_TRUSTED = {
    "accepted": {"accepted"},
    "confident": {"accepted", "confident"},
    "all": {"accepted", "confident", "needs-review"},
}


class _Located(NamedTuple):
    """A row that writes a target, with its fields."""

    origin: Origin
    source: Steps | None
    target: Steps
    inputs: tuple[Steps, ...] = ()


class Draft:
    """A mapping read against its two schemas. Under a same row, it has `homes` in place of a `layout`."""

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
        self._omit_nulls = omit_nulls
        self.problems: list[Problem] = []
        self.left_out: list[Origin] = []  # rows that would move or drop data, and are not trusted
        self.carried_anyway: list[Origin] = []  # accepted drops inside a field that is copied whole
        self.routes: list[Route] = []
        origins = [
            Origin(index, place, row)
            for index, (place, row) in enumerate(mapping.placed_rows())
            if not isinstance(row, Rejected)
        ]
        sames = [origin for origin in origins if isinstance(origin.row, Same)]
        self.left_out += [origin for origin in sames if not self._is_trusted(origin)]
        self.same = next(filter(self._is_trusted, sames), None)
        located = list(self._locate(origins))
        # Untrusted rows count here too: leaving one out must not turn its parent into a whole copy.
        self._above_sources = prefixes(steps for row in located for steps in (row.source or (), *row.inputs))
        self._above_matched_sources = prefixes(row.source for row in located if row.source)
        self._above_targets = prefixes(row.target for row in located)
        named = {row.target for row in located}
        located = [self._by_element(row, named) for row in located]
        for row in located:
            self._add_route(row)
        self.routes = by_position(self.routes)

        left_out = {origin.index for origin in self.left_out}
        self.homes: Homes | None = None
        if self.same:
            behind = [
                (row.origin, row.source) for row in located if row.origin.index in left_out and row.source
            ]
            drops = [*self._drops(origins), *behind]
            self.left_out += [
                origin for origin, _ in drops if origin.row.target is None and not self._is_trusted(origin)
            ]
            self.homes = Homes(self.routes, drops, sources, targets)
            self.problems += self.homes.problems
        else:
            recursion = Recursion(self.routes, sources, targets)
            self.routes = recursion.routes
            dropped = self._dropped(origins, located, recursion)
            self.layout = Layout(
                self.routes, sources, targets, dropped=dropped, recurring=recursion.recurring
            )
            self.problems += self.layout.problems
        written = [
            (row.origin, row.target)
            for row in located
            if row.origin.index not in left_out and not self._aligns(row)
        ]
        written += [(route.origin, route.target) for route in self.routes if route.calls]
        awaited = {row.target for row in located if row.origin.index in left_out}
        is_kept = self.homes.is_kept if self.homes else None
        self.problems += unfilled(written, awaited, origins, targets, mapping.name, is_kept)
        self.problems = list(dict.fromkeys(self.problems))
        self.problems.sort(key=lambda problem: len(mapping.rows) if problem.row is None else problem.row)
        self.left_out.sort(key=lambda origin: origin.index)

    def _aligns(self, row: _Located) -> bool:
        """Whether a match only says that two containers correspond. Under a same row, it moves the rest."""
        if row.source is None or self.same:
            return False
        below = row.target in self._above_targets or (
            row.source in self._above_matched_sources
            and bool(self._targets.next_steps(self._targets.listed(row.target)))
        )
        return below and self._sources.is_container(row.source)

    def _is_trusted(self, origin: Origin) -> bool:
        row = origin.row
        if isinstance(row, Unmatched) and row.constant is not ABSENT and row.proposed != fingerprint(row):
            return True  # a person wrote this constant
        return row.status in self._trusted

    def _locate(self, origins: Sequence[Origin]) -> Iterator[_Located]:
        seen = set()
        for origin in origins:
            row = origin.row
            if row.target is None or (isinstance(row, Unmatched) and row.constant is ABSENT):
                continue
            try:
                source = steps_to(self._sources, row.source, "source") if row.source else None
                paths = row.inputs.values() if isinstance(row, Computed) else ()
                inputs = tuple(steps_to(self._sources, path, "source") for path in paths)
                target = steps_to(self._targets, row.target, "target")
            except ValueError as error:
                if row.status in self._trusted:
                    self.problems.append(origin.problem("unknown-field", str(error)))
                else:
                    self.left_out.append(origin)
                continue
            if isinstance(row, Match) and row.convert is None:
                if (source, target, row.status) in seen:  # a repeated row says nothing new
                    continue
                seen.add((source, target, row.status))
            yield _Located(origin, source, target, inputs)

    def _by_element(self, row: _Located, written: set[Steps]) -> _Located:
        """A list or map of plain values is still copied, though another row adds a value to its target."""
        if row.source is None or row.target not in self._above_targets or self.same:
            return row
        step = _step_to_plain_values(row.source, self._sources)
        if step is None or step != _step_to_plain_values(row.target, self._targets):
            return row
        elements = _Located(row.origin, (*row.source, step), (*row.target, step))
        return row if elements.target in written else elements

    def _add_route(self, row: _Located) -> None:
        origin, source, target, inputs = row
        trees = self._sources, self._targets
        try:
            if not self._is_trusted(origin):
                self.left_out.append(origin)
            elif isinstance(origin.row, Unmatched):
                self.routes.append(constant_route(origin, origin.row.constant, target, self._targets))
            elif source is None:
                self.routes.append(computed_route(origin, inputs, target, *trees))
            else:
                aligns = self._aligns(row)
                route = match_route(
                    origin, source, target, *trees, aligns=aligns, omit_nulls=self._omit_nulls
                )
                has_branches = source in self._above_matched_sources and not aligns and not self.same
                self.routes.append(of_plain_branch(route, *trees) if has_branches else route)
        except ValueError as error:
            self.problems.append(origin.problem("bad-conversion", str(error)))

    def _drops(self, origins: Sequence[Origin]) -> Iterator[tuple[Origin, Steps]]:
        for origin in origins:
            if origin.row.source is not None and origin.row.target is None:
                # A key that the schema does not declare can be dropped too.
                yield origin, self._sources.steps_of(origin.row.source) or parse_path(origin.row.source)

    def _dropped(
        self, origins: Sequence[Origin], located: Sequence[_Located], recursion: Recursion
    ) -> list[Steps]:
        """An unmatched source drops its value, unless its fields have matches or a copy holds it."""
        not_copies = {route.origin.index for route in recursion.routes if route.calls or route.only}
        copied = {
            row.source
            for row in located
            if row.source and row.origin.index not in not_copies and not self._aligns(row)
        }
        inputs = {steps for row in located for steps in row.inputs}
        dropped, untrusted = [], []
        for origin, steps in self._drops(origins):
            if steps in self._above_sources and self._sources.next_steps(steps):
                continue
            if not copied.isdisjoint(above := prefixes([steps])):
                if origin.row.status == "accepted":
                    self.carried_anyway.append(origin)
            elif not inputs.isdisjoint(above):
                continue  # the expression decides
            elif self._is_trusted(origin):
                dropped.append(steps)
            else:
                self.left_out.append(origin)
                untrusted.append(steps)
        undecided = prefixes(untrusted)
        return [steps for steps in dropped if steps not in undecided]


def _step_to_plain_values(steps: Steps, fields: FieldTree) -> Step | None:
    place = fields.place_of(steps)
    following = fields.all_next_steps(place)
    is_plain = not fields.next_steps(place) and not field_of(fields, steps).unexpanded
    return following[0] if is_plain and len(following) == 1 else None
