"""Structures that only look alike, and that no conversion bridges."""

from collections.abc import Sequence

from ari_cli.artifacts.mapping_rows import Match
from ari_cli.meaning.kinds import element_members, key_and_value
from ari_cli.migration.plan.recursion import recurrences
from ari_cli.migration.suggest.conversions import suggest
from ari_cli.schema.fields import RECURSIVE, Field, is_list, own_types
from ari_cli.schema.paths import Filter, parse_path
from ari_cli.schema.tree import FieldTree

_MOST_PAIR_FIELDS = 3  # a key, a value, and perhaps its type


class StructureDoubts:
    def __init__(self, matches: Sequence[Match], sources: FieldTree, targets: FieldTree) -> None:
        self._sources, self._targets = sources, targets
        # A row with a filter has chosen its element already.
        self._filtered = {
            (sources.find(row.source), targets.find(row.target))
            for row in matches
            if any(isinstance(step, Filter) for path in (row.source, row.target) for step in parse_path(path))
        }

    def about(self, source: Field, target: Field) -> str | None:
        if (self._sources.find(source.path), self._targets.find(target.path)) in self._filtered:
            return None
        return (
            _pairs_against_object(source, self._sources, target, self._targets)
            or _pairs_against_object(target, self._targets, source, self._sources)
            or _other_map_values(source, target)
            or self._unseen_names(source, target)
        )

    def _unseen_names(self, source: Field, target: Field) -> str | None:
        """A field with nothing listed below it is copied whole, under its old names."""
        if RECURSIVE in (source.unexpanded, target.unexpanded) and self._recurs(source, target):
            return None
        if source.unexpanded is None:
            if target.unexpanded == RECURSIVE and self._sources.children(source.path):
                return "only the target is recursive, so the value would be copied whole, under its old names"
            return None
        if not (target.unexpanded or self._targets.children(target.path)):
            return None
        if source.unexpanded != RECURSIVE:
            is_same_definition = source.definition != "" and source.definition == target.definition
            return None if is_same_definition else "it is copied whole, and its inner names were not compared"
        return (
            "it is recursive and is copied whole, so its inner levels would keep their old names and values"
        )

    def _recurs(self, source: Field, target: Field) -> bool:
        """Whether the rows above hold inside the two."""
        return bool(
            recurrences(parse_path(source.path), parse_path(target.path), self._sources, self._targets)
        )


def _other_map_values(source: Field, target: Field) -> str | None:
    if source.map_values is None or target.map_values is None:
        return None
    found = suggest(source.map_values, target.map_values, guess=False)
    if found.conversion is None and found.doubt is None:
        return None
    return "the values of the two maps differ in type or meaning, and a map is copied as it is"


def _pairs_against_object(field: Field, own: FieldTree, other: Field, theirs: FieldTree) -> str | None:
    """`[{"key": "env", "value": "prod"}]` is not `{"env": "prod"}`, either way round."""
    lists_objects = is_list(field) and (bool(own.children(field.path)) or "object" in field.item_types)
    is_map = own_types(other) == {"object"} and not any(
        isinstance(step, str) for step in theirs.next_steps(theirs.steps_of(other.path) or ())
    )
    if lists_objects and is_map:
        return "one is a list of objects and the other a map or an open object, so their shapes differ"
    holder = field if lists_objects else next(own.ancestors(field.path), None)
    if holder is None or not _is_pair_list(holder, own):
        return None
    if any(map(is_list, (other, *theirs.ancestors(other.path)))):
        return None
    return (
        f"{holder.path} is a list of keys and values, so only one of its elements belongs here; add a filter"
    )


def _is_pair_list(field: Field, fields: FieldTree) -> bool:
    members = element_members(field, fields)
    return len(members) <= _MOST_PAIR_FIELDS and key_and_value(members) is not None
