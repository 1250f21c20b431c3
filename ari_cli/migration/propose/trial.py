"""Try each proposed row on the sample records. A doubt gives counts and causes, and never a value."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple, assert_never

from msgspec import structs

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, Match
from ari_cli.meaning.reading import meaning_of
from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.draft import Draft
from ari_cli.migration.plan.routes import Route, field_of
from ari_cli.migration.propose.unlike_values import unlike_the_targets
from ari_cli.migration.run.makers import Maker, presence_reader, reader
from ari_cli.migration.run.navigation import filter_test, gather
from ari_cli.migration.run.operations import converter
from ari_cli.migration.run.transform import maker
from ari_cli.migration.suggest.suggestion import doubted
from ari_cli.schema.field_rules import broken_keyword
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import Wildcard
from ari_cli.schema.reader import Schema
from ari_cli.schema.tree import Trees
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection

OpenValues = list[Any]  # a record, then the element that each open list is at


class _Tried(NamedTuple):
    is_present: list[bool]  # for each of the scopes
    doubt: str | None


class SampleTrial:
    """It remembers each row's result, since a review solves again after every answer."""

    def __init__(self, source: Schema, target: Schema) -> None:
        self._sources, self._targets = source.fields, target.fields
        self.trees: Trees = {"source": source.fields, "target": target.fields}
        records = source.sampled_records()
        # Where the schema describes an array, its elements may also come one at a time.
        self._records = [
            [[each] if self._sources.is_list and type(each) is dict else each] for each in records
        ]
        self._remembered: dict[tuple[str, ...], _Tried] = {}
        self._routes: dict[str, Route] = {}
        self._doubts: dict[int, str] = {}

    def judged(self, mapping: Mapping, settled: Collection[tuple[str | None, str | None]]) -> Mapping:
        """A row that would reject or mangle a sample needs review, unless a person has settled it."""
        if not self._records:
            return mapping
        draft = Draft(mapping, self._sources, self._targets, trust="all")
        self._routes, self._doubts = {str(route.origin): route for route in draft.routes}, {}
        if draft.homes is None:
            # Rows are grouped only when they are migrated, so here each is a group of its own.
            records = [[each] for each in self._records] if draft.regrouping.into else self._records
            self._try(draft.layout.root, records, (repr(draft.regrouping),), is_always_made=True)
        else:
            for home in draft.homes:
                inside = [
                    [record, each, 0] for (record,) in self._records for each in _objects(record, home.source)
                ]
                self._try(draft.homes.layout(home).root, inside, (repr(home.source),))
        rows = list(mapping.rows)
        for index, doubt in self._doubts.items():
            row = rows[index]
            if (
                isinstance(row, Match | Computed)
                and row.status != "accepted"
                and (row.source, row.target) not in settled
            ):
                rows[index] = doubted(row, doubt)
        return replace(mapping, rows=tuple(rows))

    def _try(
        self,
        node: nodes.Node,
        scopes: list[OpenValues],
        walked: tuple[str, ...],
        *,
        is_always_made: bool = False,
    ) -> list[bool]:
        """Whether the node yields something in each of the scopes. `walked` names the open lists."""
        match node:
            case nodes.Value() | nodes.Calculated():
                return self._try_value(node, scopes, walked)
            case nodes.Members():
                return self._try_members(node, scopes, walked, is_always_made)
            case nodes.Each():
                return self._try_each(node, scopes, walked)
            case nodes.Constant():
                return [True] * len(scopes)
            case nodes.Remnant() | nodes.Kept():
                return [False] * len(scopes)
            case nodes.Call():
                return [value is not ABSENT for value in _results(reader(node.read), scopes)]
            case nodes.Defined():
                objects = zip(scopes, _results(reader(node.read), scopes), strict=True)
                scopes, walked = [[*outer, value, 0] for outer, value in objects], (*walked, repr(node.read))
                parts = [body.node for body in node.bodies.values()]
            case nodes.Guarded():
                guards = (
                    presence_reader(each) if isinstance(each, nodes.Read) else maker(each)
                    for each in node.guards
                )
                rows = zip(*(_results(guard, scopes) for guard in guards), strict=True)
                is_open = [any(value is not ABSENT for value in row) for row in rows] or [False] * len(scopes)
                inside = [each for each, passes in zip(scopes, is_open, strict=True) if passes]
                self._try(node.node, inside, (*walked, repr(node.guards)))
                return is_open
            case nodes.Otherwise():
                parts = [node.first, node.second]
            case nodes.Merged():
                parts = list(node.forms)
            case nodes.Marked() | nodes.Records():
                parts, is_always_made = [node.node], False
            case nodes.Concatenated():
                parts, is_always_made = list(node.parts), False
            case nodes.Joined():
                parts = [part for _, part in node.parts]
            case nodes.Slots():
                parts = [slot for slot in node.slots if slot is not None]
            case _:
                assert_never(node)
        results = [self._try(part, scopes, walked, is_always_made=is_always_made) for part in parts]
        return [any(column) for column in zip(*results, strict=True)]

    def _try_each(self, node: nodes.Each, scopes: list[OpenValues], walked: tuple[str, ...]) -> list[bool]:
        collections = _results(reader(node.read), scopes)
        inner = []
        for outer, collection in zip(scopes, collections, strict=True):
            if type(collection) is list and node.wildcard is Wildcard.ITEMS:
                elements = filter(filter_test(node.only), collection) if node.only else collection
                for position, element in enumerate(elements):
                    inner.append([*outer, element, position] if node.is_numbered else [*outer, element])
            elif type(collection) is dict and node.wildcard is Wildcard.VALUES:
                inner += [[*outer, value] for key, value in collection.items() if key not in node.named_keys]
        self._try(node.item, inner, (*walked, repr((node.read, node.only))), is_always_made=not node.skips)
        return [type(collection) in (list, dict) for collection in collections]

    def _try_members(
        self, node: nodes.Members, scopes: list[OpenValues], walked: tuple[str, ...], is_always_made: bool
    ) -> list[bool]:
        results = {
            name: self._try(member, scopes, walked, is_always_made=is_always_made and name in node.blanks)
            for name, member in node.members.items()
        }
        is_filled = [any(column) for column in zip(*results.values(), strict=True)]
        for name, member in node.members.items():
            if (
                isinstance(member, nodes.Value | nodes.Calculated)
                and self._target_of(route := self._routes[member.place]).required
            ):
                both = zip(is_filled, results[name], strict=True)
                if lacking := sum((filled or is_always_made) and not present for filled, present in both):
                    mend = "give it a fallback" if route.expression else 'add a "default"'
                    doubt = f"{lacking:,} of the samples lack it, and the target is required; {mend}"
                    self._doubts.setdefault(route.origin.index, doubt)
        return is_filled

    def _try_value(
        self, node: nodes.Value | nodes.Calculated, scopes: list[OpenValues], walked: tuple[str, ...]
    ) -> list[bool]:
        route = self._routes[node.place]
        key = *walked, route.origin.subject, repr(structs.replace(node, place=""))
        if key not in self._remembered:
            target = self._target_of(route)
            if isinstance(node, nodes.Calculated):
                self._remembered[key] = _calculated(node, scopes, target)
            else:
                source = self._sources.get(route.origin.row.source)
                self._remembered[key] = _tried(node, scopes, source, target, route)
        is_present, doubt = self._remembered[key]
        if doubt is not None:
            self._doubts[route.origin.index] = doubt
        return is_present

    def _target_of(self, route: Route) -> Field:
        return field_of(self._targets, route.target)


def _objects(record: Any, steps: nodes.SourceSteps) -> list[Any]:
    try:
        found = gather([record], (Wildcard.ITEMS, *steps), "")
    except Rejection:
        return []
    return [each for each in found if type(each) is dict or not steps]


def _results(make: Maker, scopes: list[OpenValues]) -> list[Any]:
    """A Rejection stands in the place of a value that cannot be had."""
    results = []
    for each in scopes:
        try:
            results.append(make(each))
        except Rejection as rejection:
            results.append(rejection)
    return results


def _calculated(node: nodes.Calculated, scopes: list[OpenValues], target: Field) -> _Tried:
    results, broken = _results(maker(node), scopes), broken_keyword(target)
    causes: Counter[str] = Counter()
    for result in results:
        if isinstance(result, Rejection):
            causes["the expression fails on them"] += 1
        elif result is not ABSENT and (keyword := broken(result)) is not None:
            causes[f'by the target\'s "{keyword}"'] += 1
    is_present = [result is not ABSENT for result in results]
    return _Tried(is_present, _rejected(causes, sum(is_present)) if causes else None)


def _rejected(causes: Counter[str], tried: int) -> str:
    return f"{causes.total():,} of {tried:,} sample values would be rejected ({causes.most_common(1)[0][0]})"


def _tried(
    node: nodes.Value, scopes: list[OpenValues], source: Field | None, target: Field, route: Route
) -> _Tried:
    values = _results(reader(node.read), scopes)
    convert, broken = converter(node.operations), broken_keyword(target)
    causes: Counter[str] = Counter()
    no_null = "the target takes no null" + ("" if target.required else '; add "omit_null": true')
    converted = []
    is_present = []
    for value in values:
        result = value
        try:
            if isinstance(value, Rejection):
                causes["several list elements would go into one place"] += 1
            elif value is not ABSENT and (result := convert(value)) is not ABSENT:
                converted.append((value, result))
                if (keyword := broken(result)) is not None and route.conversion.join is None:
                    cause = no_null if result is None else f'by the target\'s "{keyword}"'
                    causes[cause] += 1
        except Rejection:
            causes["the conversion fails on them"] += 1
        is_present.append(result is not ABSENT)
    if not causes:
        if source and route.conversion.scale and (doubt := meaning_of(source).doubt_from(values)):
            return _Tried(is_present, f"its samples {doubt}")
        return _Tried(is_present, unlike_the_targets(converted, target))
    return _Tried(is_present, _rejected(causes, sum(value is not ABSENT for value in values)))
