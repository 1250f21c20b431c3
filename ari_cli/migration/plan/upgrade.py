"""The plan for a same row: one body for each pair of definitions that meet, and that some row bears on."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from msgspec import structs

from ari_cli.artifacts.conversions import Split
from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.call_graph import leading_to, reached_from
from ari_cli.migration.plan.claims import Claim, Definition, Fate, Recurs, claims_below
from ari_cli.migration.plan.homes import Home, Homes
from ari_cli.migration.plan.nodes import Option, declared, source_path, within
from ari_cli.migration.plan.routes import Route
from ari_cli.schema.fields import NO_SIGNS, BranchSigns
from ari_cli.schema.languages.json_schema.branches import Branches
from ari_cli.schema.languages.json_schema.merged import MergedSchema
from ari_cli.schema.languages.json_schema.outline import Outline, members
from ari_cli.schema.paths import ROOT, Filter, Step, Steps, Wildcard, child_path
from ari_cli.support.errors import AriError
from ari_cli.values.absence import ABSENT

_MOST_MEETINGS = 20_000
_START = -1  # the number of the body for the record itself


class _Meeting(NamedTuple):
    source: MergedSchema | None  # None where the schema does not declare it
    target: MergedSchema | None
    homes: tuple[Home, ...] = ()  # whose rows hold here
    taken: frozenset[Steps] = frozenset()  # by the rows of an object above
    hollow_keys: tuple[str, ...] | None = None


class _Part(NamedTuple):
    """What a meeting does to its value."""

    kept: nodes.Kept
    claims: list[Claim]  # of its rows

    def calls(self) -> list[int]:
        moves = [fate.options for _, fate in self.claims if isinstance(fate, Recurs)]
        return [number for options in (*self.kept.changes.values(), *moves) for number in _numbers(options)]

    def changes_by_itself(self) -> bool:
        return bool(self.kept.added or self.kept.omitted_nulls) or () in self.kept.changes.values()

    def may_drop(self) -> bool:
        counted = Fate.DROPPED, Fate.DROPPED_IF_NULL, Fate.CARRIED_UNLESS_NULL
        return any(fate in counted or isinstance(fate, Split) for _, fate in self.claims)

    def only_into(self, wanted: set[int]) -> "_Part":
        changes = {
            step: options
            for step, options in self.kept.changes.items()
            if not options or not wanted.isdisjoint(_numbers(options))
        }
        return self._replace(kept=structs.replace(self.kept, changes=changes))

    def definition(self, number: int) -> Definition:
        path = self.kept.path
        inner = [
            Claim((step,), Recurs(options, child_path(path, step), stays=True))
            for step, options in self.kept.changes.items()
            if options
        ]
        return Definition(number, path, (Claim((), Fate.KEPT), *self.claims, *inner))


class Upgrade:
    def __init__(
        self, homes: Homes, sources: Outline, targets: Outline, place: str, *, omit_nulls: bool
    ) -> None:
        self._homes, self._sources, self._targets = homes, sources, targets
        self._place, self._omit_nulls = place, omit_nulls
        self._branches = Branches(sources)
        self._shapes = {
            home: (source, target)
            for home in homes
            if (source := sources.at(declared(home.source), sources.top))
            if (target := targets.at(home.target, targets.top))
        }
        self._numbers: dict[_Meeting, int] = {}
        self._found: list[tuple[_Meeting, str]] = []  # by number, each with the shallowest of its paths
        start = self._options(sources.top, targets.top, (), ROOT)
        parts = [self._part(meeting, path) for meeting, path in self._found]  # which grows meanwhile

        # Most meetings change nothing, down to any depth. Such a value is passed on unseen.
        calls = {number: part.calls() for number, part in enumerate(parts)}
        changing = leading_to(
            {number for number, part in enumerate(parts) if part.changes_by_itself()}, calls
        )
        audited = leading_to({number for number, part in enumerate(parts) if part.may_drop()}, calls)
        parts = [part.only_into(changing) for part in parts]
        called = sorted(
            reached_from(_numbers(start), {number: part.calls() for number, part in enumerate(parts)})
        )
        bodies = {
            _START: nodes.Body(nodes.Call(nodes.Read(1, (), ROOT), start, 2, False, place), 1, ROOT, ABSENT)
        }
        for number in called:
            kept = parts[number].kept
            bodies[number] = nodes.Body(kept, 1, kept.path, ABSENT, takes_any_value=True)
        self.root = nodes.Defined(bodies, nodes.Read(0, (), ROOT))
        self.claims = [Claim((), parts[number].only_into(audited).definition(number)) for number in called]
        self.claims.append(Claim((), Recurs(start, ROOT) if audited else Fate.CARRIED))

    def homes_at(self, source: Steps, target: Steps) -> list[Home]:
        shapes = self._sources.at(source, self._sources.top), self._targets.at(target, self._targets.top)
        return self._homes_of(*shapes)

    def _options(
        self,
        source: MergedSchema | None,
        target: MergedSchema | None,
        taken: Iterable[Steps],
        path: str,
        hollow_keys: tuple[str, ...] | None = None,
    ) -> tuple[Option, ...]:
        """One for each set of branches with rows of their own, and a last one for any other value."""
        holding = self._homes_of(source, target)
        signs = {home: self._signs(source, home) for home in holding} if source else {}
        in_branches = [home for home in signs if signs[home] != NO_SIGNS]
        always = tuple(home for home in holding if home not in in_branches)
        options = []
        for homes in self._combinations(source, in_branches) if source else [()]:
            meeting = _Meeting(source, target, always + homes, frozenset(taken), hollow_keys)
            if meeting not in self._numbers:
                if len(self._found) >= _MOST_MEETINGS:
                    raise self._too_many_meetings()
                self._numbers[meeting] = len(self._found)
                self._found.append((meeting, source_path(meeting.homes[0].source) if meeting.homes else path))
            options.append(Option(self._numbers[meeting], tuple(signs[home] for home in homes)))
        return tuple(options)

    def _homes_of(self, source: MergedSchema | None, target: MergedSchema | None) -> list[Home]:
        if source is None or target is None:
            return []
        return [
            home
            for home, (own_source, own_target) in self._shapes.items()
            if self._sources.has(source, own_source) and self._targets.has(target, own_target)
        ]

    def _signs(self, union: MergedSchema, home: Home) -> BranchSigns:
        """That an object may be of another branch matters only if it has a key that the rows take."""
        signs = self._branches.signs(union, self._shapes[home][0])
        taken = [*home.taken, *(steps for route in home.routes for steps in route.reads)]
        keys = {step for steps in taken for step in steps[len(home.source) :][:1]}
        shared = tuple(key for key in signs.shared_keys if key in keys)
        return signs._replace(shared_keys=shared) if shared else signs.against()

    def _combinations(self, union: MergedSchema, homes: list[Home]) -> list[tuple[Home, ...]]:
        """The sets of them that one object may have, the largest first."""
        found: list[tuple[Home, ...]] = [()]
        for home in homes:
            excludes = partial(self._branches.exclude_each_other, union, self._shapes[home][0])
            excluded = {other for other in homes if excludes(self._shapes[other][0])}
            found += [(*others, home) for others in found if excluded.isdisjoint(others)]
            if len(found) > _MOST_MEETINGS:
                raise self._too_many_meetings()
        return sorted(found, key=len, reverse=True)

    def _too_many_meetings(self) -> AriError:
        advice = f"the schemas' definitions meet in over {_MOST_MEETINGS:,} ways"
        return AriError(f"{self._place}: {advice}; start lower down, with FILE#/pointer")

    def _part(self, meeting: _Meeting, path: str) -> _Part:
        source = meeting.source
        taken = set(meeting.taken)
        taken |= {declared(steps[len(home.source) :]) for home in meeting.homes for steps in home.taken}
        named = [step for step in members(source) if isinstance(step, str)] if source else []
        changes: dict[Step, tuple[Option, ...]] = {}
        firsts = sorted({way[0] for way in taken}, key=repr)
        for step in dict.fromkeys([*firsts, *(source.children if source else ())]):
            if (step,) in taken:
                changes[step] = ()
            elif options := self._options_below(meeting, step, _below(taken, (step,)), path):
                changes[step] = options
        nulls = tuple(name for name in named if (name,) not in taken and self._omits_null(meeting, name))
        claims = [Claim((name,), Fate.DROPPED_IF_NULL) for name in nulls]
        if source and Wildcard.VALUES in source.children:
            claims += [Claim((name,), Fate.NAMED) for name in named]
        added = []
        for home in meeting.homes:
            layout = self._homes.layout(home, partial(self._moved, home, meeting, taken))
            claims += claims_below(layout.claims, home.source)
            added += [(layout.root, source_path(home.source))] if home.routes else []
        positions = [step for step, child in members(source).items() if child.firm] if source else []
        own = tuple(step for step in dict.fromkeys([*named, *positions]) if isinstance(step, str | int))
        kept = nodes.Kept(changes, own, nulls, meeting.hollow_keys, tuple(added), path, self._place)
        return _Part(kept, claims)

    def _options_below(
        self, meeting: _Meeting, step: Step, taken: set[Steps], path: str
    ) -> tuple[Option, ...]:
        source, target = self._sources.below(meeting.source, step), self._targets.below(meeting.target, step)
        hollow_keys: tuple[str, ...] | None = () if taken and target is None else None
        if isinstance(step, Filter):
            hollow_keys = tuple(str(place[0]) for place, _ in step.conditions if place)
        if not self._is_declared(meeting.source, step):
            source = target = None  # one element: the wildcard brings the rows of its definition
        if not taken and not (source and target and source.children):
            return ()
        return self._options(source, target, taken, child_path(path, step), hollow_keys)

    def _is_declared(self, shape: MergedSchema | None, step: Step) -> bool:
        """Not a position in one branch of a union, if the items of another are of the same definition."""
        if shape is None or step not in shape.children:
            return False
        if not isinstance(step, int) or shape.children[step].firm:
            return True
        own, items = self._sources.below(shape, step), self._sources.below(shape, Wildcard.ITEMS)
        return not (own and items and self._sources.has(items, own))

    def _moved(self, home: Home, meeting: _Meeting, taken: set[Steps], route: Route) -> tuple[Option, ...]:
        steps = declared((route.source or ())[len(home.source) :])
        source = self._sources.at(steps, meeting.source)
        target = self._targets.at(route.target[len(home.target) :], meeting.target)
        return self._options(source, target, _below(taken, steps), source_path(route.source or ()))

    def _omits_null(self, meeting: _Meeting, name: str) -> bool:
        given, wanted = self._sources.member(meeting.source, name), self._targets.member(meeting.target, name)
        if given is None or wanted is None or wanted.types is None or "null" in wanted.types:
            return False
        return self._omit_nulls or any(shape.notes.get("null_is_absent") for shape in (given, wanted))


def _below(ways: Iterable[Steps], place: Steps) -> set[Steps]:
    return {way[len(place) :] for way in ways if len(way) > len(place) and within(way, place)}


def _numbers(options: Iterable[Option]) -> list[int]:
    return [option.number for option in options]
