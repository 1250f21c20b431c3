"""Try each proposed row on the sample records. A doubt gives counts and causes, and never a value."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple, assert_never

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Match
from ari_cli.meaning.reading import meaning_of
from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.draft import Draft
from ari_cli.migration.plan.routes import Route
from ari_cli.migration.plan.value_steps import item_of
from ari_cli.migration.propose.unlike_values import unlike_the_targets
from ari_cli.migration.run.navigation import follow
from ari_cli.migration.run.operations import converter
from ari_cli.migration.suggest.suggestion import doubted
from ari_cli.schema.field_rules import broken_keyword
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import Wildcard
from ari_cli.schema.reader import Schema
from ari_cli.values.scalars import Rejection

Scopes = list[Any]  # a record, then the element that each open list is at


class _Tried(NamedTuple):
    is_present: list[bool]  # for each of the scopes
    doubt: str | None


class SampleTrial:
    """It remembers each row's result, since a review solves again after every answer."""

    def __init__(self, source: Schema, target: Schema) -> None:
        self._sources, self._targets = source.fields, target.fields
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
        self._try(draft.layout.root, self._records, (), is_always_made=True)
        rows = list(mapping.rows)
        for index, doubt in self._doubts.items():
            row = rows[index]
            if (
                isinstance(row, Match)
                and row.status != "accepted"
                and (row.source, row.target) not in settled
            ):
                rows[index] = doubted(row, doubt)
        return replace(mapping, rows=tuple(rows))

    def _try(
        self, node: nodes.Node, scopes: list[Scopes], walked: tuple[str, ...], *, is_always_made: bool = False
    ) -> list[bool]:
        """Whether the node yields something in each of the scopes. `walked` names the open lists."""
        match node:
            case nodes.Value():
                return self._try_value(node, scopes, walked)
            case nodes.Members():
                return self._try_members(node, scopes, walked, is_always_made)
            case nodes.Each():
                return self._try_each(node, scopes, walked)
            case nodes.Constant():
                return [True] * len(scopes)
            case nodes.Remnant():
                return [False] * len(scopes)
            case nodes.Guarded():
                is_open = [any(_read(read, each) is not ABSENT for read in node.reads) for each in scopes]
                inside = [each for each, passes in zip(scopes, is_open, strict=True) if passes]
                self._try(node.node, inside, (*walked, repr(node.reads)))
                return is_open
            case nodes.Otherwise():
                parts = [node.first, node.second]
            case nodes.Merged():
                parts = list(node.forms)
            case nodes.Joined():
                parts = [part for _, part in node.parts]
            case nodes.Slots():
                parts = [slot for slot in node.slots if slot is not None]
            case _:
                assert_never(node)
        results = [self._try(part, scopes, walked, is_always_made=is_always_made) for part in parts]
        return [any(column) for column in zip(*results, strict=True)]

    def _try_each(self, node: nodes.Each, scopes: list[Scopes], walked: tuple[str, ...]) -> list[bool]:
        collections = [_read(node.read, each) for each in scopes]
        inner = []
        for outer, collection in zip(scopes, collections, strict=True):
            if type(collection) is list and node.wildcard is Wildcard.ITEMS:
                inner += [[*outer, element] for element in collection]
            elif type(collection) is dict and node.wildcard is Wildcard.VALUES:
                inner += [[*outer, value] for key, value in collection.items() if key not in node.named_keys]
        self._try(node.item, inner, (*walked, repr(node.read)), is_always_made=True)
        return [type(collection) in (list, dict) for collection in collections]

    def _try_members(
        self, node: nodes.Members, scopes: list[Scopes], walked: tuple[str, ...], is_always_made: bool
    ) -> list[bool]:
        results = {
            name: self._try(member, scopes, walked, is_always_made=is_always_made and name in node.blanks)
            for name, member in node.members.items()
        }
        is_filled = [any(column) for column in zip(*results.values(), strict=True)]
        for name, member in node.members.items():
            if (
                isinstance(member, nodes.Value)
                and self._target_of(route := self._routes[member.place]).required
            ):
                both = zip(is_filled, results[name], strict=True)
                if lacking := sum((filled or is_always_made) and not present for filled, present in both):
                    doubt = f'{lacking:,} of the samples lack it, and the target is required; add a "default"'
                    self._doubts.setdefault(route.origin.index, doubt)
        return is_filled

    def _try_value(self, node: nodes.Value, scopes: list[Scopes], walked: tuple[str, ...]) -> list[bool]:
        route = self._routes[node.place]
        key = *walked, route.origin.subject, repr(node.read), repr(node.operations)
        if key not in self._remembered:
            source = self._sources.get(route.origin.row.source)
            self._remembered[key] = _tried(node, scopes, source, self._target_of(route), route)
        is_present, doubt = self._remembered[key]
        if doubt is not None:
            self._doubts[route.origin.index] = doubt
        return is_present

    def _target_of(self, route: Route) -> Field:
        at = self._targets.at
        return at[route.target] if route.target in at else item_of(at[route.target[:-1]])


def _read(read: nodes.Read, scopes: Scopes) -> Any:
    """A Rejection stands for several elements that would go into one place."""
    try:
        return follow(scopes[read.scope], read.steps, read.path)
    except Rejection as rejection:
        return rejection


def _tried(
    node: nodes.Value, scopes: list[Scopes], source: Field | None, target: Field, route: Route
) -> _Tried:
    values = [_read(node.read, each) for each in scopes]
    convert, broken = converter(node.operations), broken_keyword(target)
    causes: Counter[str] = Counter()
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
                    cause = "the target takes no null" if result is None else f'by the target\'s "{keyword}"'
                    causes[cause] += 1
        except Rejection:
            causes["the conversion fails on them"] += 1
        is_present.append(result is not ABSENT)
    if not causes:
        if source and route.conversion.scale and (doubt := meaning_of(source).doubt_from(values)):
            return _Tried(is_present, f"its samples {doubt}")
        return _Tried(is_present, unlike_the_targets(converted, target))
    tried, cause = sum(value is not ABSENT for value in values), causes.most_common(1)[0][0]
    return _Tried(is_present, f"{causes.total():,} of {tried:,} sample values would be rejected ({cause})")
