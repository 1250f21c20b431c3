"""The places in the records before that a rule may read."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from ari_cli.examples.codes import is_code
from ari_cli.examples.columns import narrowings
from ari_cli.examples.comparing import is_blank
from ari_cli.examples.element_kinds import kinds_in
from ari_cli.migration.run.navigation import filter_test
from ari_cli.schema.paths import Steps, Wildcard
from ari_cli.schema.tree import FieldTree

DEEPEST = 24  # steps
_MOST_POSITIONS, _MOST_POSITIONS_OF_OBJECTS = 4, 2
_MOST_NARROWINGS = 3


class SourcePlace(NamedTuple):
    steps: Steps
    is_gathered: bool  # it is read as a list of values


class PlaceFinder:
    """All scopes share one, since each list's scope asks again about the places outside that list."""

    def __init__(self, fields: FieldTree) -> None:
        self._fields = fields
        self.field_at = cache(fields.field_at)
        self._next_steps = cache(lambda steps: fields.all_next_steps(fields.listed(steps)))

    def below(self, values: list[Any], at: Steps, is_gathered: bool = False) -> Iterator[SourcePlace]:
        """Each place that these values fill."""
        if len(at) >= DEEPEST:
            return
        if objects := [value for value in values if type(value) is dict]:
            yield from self._in_objects(objects, at, is_gathered)
        if any(lists := [value for value in values if type(value) is list]):
            yield from self._in_lists(lists, at, is_gathered)

    def _at_and_below(self, values: list[Any], at: Steps, is_gathered: bool) -> Iterator[SourcePlace]:
        if not all(map(is_blank, values)) and self.field_at(at):
            yield SourcePlace(at, is_gathered)
            yield from self.below(values, at, is_gathered)
        elif Wildcard.ITEMS in self._next_steps(at):
            yield from self.below(values, at, is_gathered)

    def _in_objects(
        self, objects: list[dict[str, Any]], at: Steps, is_gathered: bool
    ) -> Iterator[SourcePlace]:
        following = self._next_steps(at)
        for key in dict.fromkeys(key for each in objects for key in each):
            if key in following or is_code(key):  # the key of a map may be personal
                members = [each[key] for each in objects if key in each]
                yield from self._at_and_below(members, (*at, key), is_gathered)
        if following == [Wildcard.VALUES] and self._fields.next_steps(self._fields.listed(at)):
            members = [value for each in objects for value in each.values()]
            yield from self._at_and_below(members, (*at, Wildcard.VALUES), is_gathered=True)

    def _in_lists(self, lists: list[list[Any]], at: Steps, is_gathered: bool) -> Iterator[SourcePlace]:
        """All elements together, then those at one position, and those of one kind."""
        elements = [element for each in lists for element in each]
        yield from self._at_and_below(elements, (*at, Wildcard.ITEMS), is_gathered=True)
        if is_gathered or len(narrowings(at)) >= _MOST_NARROWINGS:
            return
        longest = max(map(len, lists))
        is_tuple = all(len(each) == longest for each in lists) or type(elements[0]) is not dict
        for position in range(min(longest, _MOST_POSITIONS if is_tuple else _MOST_POSITIONS_OF_OBJECTS)):
            chosen = [each[position] for each in lists if position < len(each)]
            yield from self._at_and_below(chosen, (*at, position), is_gathered=False)
        for kind in kinds_in(lists):
            by_list = [list(filter(filter_test(kind), each)) for each in lists]
            chosen = [element for each in by_list for element in each]
            yield from self._at_and_below(chosen, (*at, kind), any(len(each) > 1 for each in by_list))
