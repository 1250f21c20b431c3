"""Read all rows of a mapping against its two schemas, and against each other."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from ari_cli.artifacts.conversions import LAST_POSITION
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, Match, Rejected, Same, Unmatched, has_own_constant
from ari_cli.migration.plan.alignment import by_position
from ari_cli.migration.plan.computed_routes import computed_route, with_parts_of_inputs
from ari_cli.migration.plan.drops import Drop, all_drops, lies_in, not_above
from ari_cli.migration.plan.layout import Layout
from ari_cli.migration.plan.match_routes import match_route, of_plain_branch
from ari_cli.migration.plan.nodes import declared
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.plan.recursion import Recursion
from ari_cli.migration.plan.regrouping import Regrouping
from ari_cli.migration.plan.required import unfilled
from ari_cli.migration.plan.routes import Origin, Route, constant_route, field_of, steps_to
from ari_cli.schema.paths import Step, Steps, prefixes
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT

if TYPE_CHECKING:
    from ari_cli.migration.plan.homes import Homes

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
        self.regrouping = Regrouping.of(mapping, sources, targets)
        self.problems: list[Problem] = [*self.regrouping.problems]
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
        self._above_sources = prefixes(row.source for row in located if row.source)
        self._above_targets = prefixes(row.target for row in located)
        named = {row.target for row in located}
        located = [self._by_element(row, named) for row in located]
        for row in located:
            self._add_route(row)
        self.routes = by_position(self.routes)

        left_out = {origin.index for origin in self.left_out}
        drops = all_drops(origins, sources)
        self.homes: Homes | None = None
        if self.same:
            behind = (row for row in located if row.origin.index in left_out)
            self.homes = self._homes(
                self.same, drops, [Drop(row.origin, row.source) for row in behind if row.source]
            )
        else:
            self.layout = self._layout(located, drops)
        self.problems += (self.homes or self.layout).problems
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

    def _homes(self, same: Origin, drops: Sequence[Drop], left_behind: Sequence[Drop]) -> "Homes":
        from ari_cli.migration.plan.homes import Homes  # few mappings have a use for it

        if self.regrouping:
            advice = (
                'it turns one record into one record; remove it, or "each" and "group_by" from the header'
            )
            self.problems.append(same.problem("misaligned", advice))
        self.left_out += [drop.origin for drop in drops if not self._is_trusted(drop.origin)]
        dropped = [drop.steps for drop in (*drops, *left_behind)]
        return Homes(self.routes, dropped, self._sources, self._targets)

    def _layout(self, located: Sequence[_Located], drops: Sequence[Drop]) -> Layout:
        recursion = Recursion(self.routes, self._sources, self._targets)
        accepted = [drop for drop in drops if drop.origin.row.status == "accepted"]
        self.routes = with_parts_of_inputs(recursion.routes, [drop.steps for drop in accepted], self._sources)
        in_parts = {route.origin.index for route in self.routes if route.calls or route.only}
        whole = (row for row in located if row.origin.index not in in_parts and not self._aligns(row))
        copied = {row.source for row in whole if row.source}
        inputs = {steps for row in located for steps in row.inputs}
        read = inputs | {row.source for row in located if row.source}
        drops = not_above(drops, read, self._sources)
        accepted = not_above(accepted, read, self._sources)
        self.carried_anyway += [drop.origin for drop in accepted if lies_in(drop, copied)]
        used = {declared(steps) for route in self.routes for each in route.inputs for steps in each.carried}
        # Inside what an expression takes, only a person's drop counts.
        drops = [drop for drop in drops if not lies_in(drop, copied)]
        drops = [drop for drop in drops if drop.origin.row.status == "accepted" or not lies_in(drop, used)]
        untrusted = [drop for drop in drops if not self._is_trusted(drop.origin)]
        self.left_out += [drop.origin for drop in untrusted]
        undecided = prefixes(drop.steps for drop in untrusted)
        dropped = [
            drop.steps for drop in drops if self._is_trusted(drop.origin) and drop.steps not in undecided
        ]
        return Layout(
            self.routes,
            self._sources,
            self._targets,
            dropped=dropped,
            recurring=recursion.recurring,
            regrouping=self.regrouping,
        )

    def _aligns(self, row: _Located) -> bool:
        """Whether a match only says that two containers correspond. Under a same row, it moves the rest."""
        if row.source is None or self.same:
            return False
        below = row.target in self._above_targets or (
            row.source in self._above_sources
            and bool(self._targets.next_steps(self._targets.listed(row.target)))
        )
        return below and self._sources.is_container(row.source)

    def _is_trusted(self, origin: Origin) -> bool:
        row = origin.row
        return row.status in self._trusted or (has_own_constant(row) and not row.stale)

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
                if any(type(step) is int and step > LAST_POSITION for step in target):
                    raise ValueError(f"a target has positions up to {LAST_POSITION}; correct its path")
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
                    origin,
                    source,
                    target,
                    *trees,
                    self.regrouping,
                    aligns=aligns,
                    omit_nulls=self._omit_nulls,
                )
                has_branches = source in self._above_sources and not aligns and not self.same
                self.routes.append(of_plain_branch(route, *trees) if has_branches else route)
        except ValueError as error:
            self.problems.append(origin.problem("bad-conversion", str(error)))


def _step_to_plain_values(steps: Steps, fields: FieldTree) -> Step | None:
    place = fields.place_of(steps)
    following = fields.all_next_steps(place)
    is_plain = not fields.next_steps(place) and not field_of(fields, steps).unexpanded
    return following[0] if is_plain and len(following) == 1 else None
