"""What is open at one node of a plan, and how a source value is read from there."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ari_cli.migration.plan.nodes import Choice, Read, SourceSteps, source_path, within
from ari_cli.schema.paths import Filter, Wildcard


@dataclass(frozen=True)
class Scopes:
    # The source elements and objects that enclosing nodes are at. None is a scope that holds a number.
    walked: tuple[SourceSteps | None, ...] = ((),)
    position: Read | int | None = None  # of the target element in its list, if that is known
    depth_scope: int = 0  # the one that holds how deep the innermost definition lies
    is_grouped: bool = False  # scope 0 holds the rows of a group

    def entering(self, collection: SourceSteps) -> "Scopes":
        return replace(self, walked=(*self.walked, collection))

    def numbered(self) -> "Scopes":
        return replace(self, walked=(*self.walked, None), position=Read(len(self.walked), (), ""))

    def at_position(self, position: int | None) -> "Scopes":
        return replace(self, position=position)

    def in_definition(self, place: SourceSteps) -> "Scopes":
        return Scopes((*self.walked, place, None), None, len(self.walked) + 1, self.is_grouped)

    @cached_property
    def _innermost_first(self) -> list[tuple[int, int, SourceSteps]]:
        places = ((len(place), scope, place) for scope, place in enumerate(self.walked) if place is not None)
        return sorted(places, key=lambda each: each[:2], reverse=True)

    def _around(self, steps: SourceSteps) -> Iterator[tuple[int, int]]:
        """Each scope that holds `steps`, the innermost first: how many of them lead to it, and its number."""
        for length, scope, place in self._innermost_first:
            if steps[:length] == place:
                yield length, scope

    def unwalked(self, steps: SourceSteps, *, with_filters: bool = False) -> list[SourceSteps]:
        """The collections on the way to `steps` that are still open, outermost first."""
        kinds = (Wildcard, Filter) if with_filters else Wildcard
        depths = range(next(self._around(steps))[0], len(steps))
        return [steps[: depth + 1] for depth in depths if isinstance(steps[depth], kinds)]

    def read(self, steps: SourceSteps) -> Read:
        """A list that nothing walks must hold one element at most."""
        length, scope = next(self._around(steps))
        rest = tuple(Choice() if isinstance(step, Wildcard) else step for step in steps[length:])
        return Read(scope, rest, source_path(steps), is_shared=self.is_grouped and scope == 0)

    def read_input(self, steps: SourceSteps, *, is_listed: bool) -> Read:
        """Below a list that nothing walks, it is a list of values. So it is if the expression needs one."""
        around = list(self._around(steps))
        kinds = (Wildcard, Filter) if is_listed else Wildcard
        for length, scope in around if is_listed else around[:1]:
            has_list = any(isinstance(step, kinds) for step in steps[length:])
            if self.is_grouped and scope == 0 and (is_listed or has_list):
                return Read(0, (Wildcard.ITEMS, *steps), source_path(steps), gathers=True)
            if has_list:
                return Read(scope, steps[length:], source_path(steps), gathers=True)
        return self.read(steps)

    def reads_one_of_several(self, steps: SourceSteps) -> bool:
        """Behind a filter, or from the rows of a group."""
        read = self.read_input(steps, is_listed=False)
        return read.is_shared or (not read.gathers and any(isinstance(step, Filter) for step in read.steps))

    def presence(self, steps: SourceSteps, through: SourceSteps = ()) -> Read:
        """The value at `steps`, or the first open collection on the way there that `through` is not in."""
        others = [collection for collection in self.unwalked(steps) if not within(through, collection)]
        if others:
            return self.read(others[0][:-1])
        return self.read(steps)
