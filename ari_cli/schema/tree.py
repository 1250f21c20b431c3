"""The fields of one schema, and every way of moving among them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Self

from ari_cli.schema.fields import Field, Side
from ari_cli.schema.paths import ROOT, Step, Steps, Wildcard, canonical_path, parse_path
from ari_cli.support.errors import AriError

TOP = -1  # the position of the record itself, which is no field


class FieldTree(tuple[Field, ...]):
    """Fields in schema order. Each index is built on first use, and then serves every stage.

    By field, `$.lines[*].sku` is a child of `$.lines`. By step, the list's `[*]` lies between the two.
    """

    @classmethod
    def of_paths(cls, paths: Iterable[str]) -> Self:
        """For when no schema is at hand: each path goes below the longest other one that it extends."""
        known: dict[Steps, str] = {}
        for path in paths:
            known.setdefault(_with_one_wildcard(path), path)
        fields = []
        for steps, path in known.items():
            above = (known[steps[:end]] for end in range(len(steps) - 1, 0, -1) if steps[:end] in known)
            fields.append(Field(path=path, parent=next(above, ROOT)))
        return cls(fields)

    # Finding a field by any spelling of its path.

    @cached_property
    def positions(self) -> dict[str, int]:
        return {field.path: position for position, field in enumerate(self)}

    @cached_property
    def _positions_by_steps(self) -> dict[Steps, int]:
        return {_with_one_wildcard(path): position for path, position in self.positions.items()}

    def find(self, path: str) -> int | None:
        if path in self.positions:
            return self.positions[path]
        if (position := self.positions.get(canonical_path(path))) is not None:
            return position
        return self._positions_by_steps.get(_with_one_wildcard(path))

    def get(self, path: str | None) -> Field | None:
        position = None if path is None else self.find(path)
        return None if position is None else self[position]

    def require(self, path: str, side: Side, place: str) -> int:
        """The field's position, or an error that starts with `place`."""
        try:
            position = self.find(path)
        except AriError as error:
            raise AriError(f"{place}: {error}") from None
        if position is None:
            raise AriError(f"{place}: {self.no_such_field(path, side)}")
        return position

    def no_such_field(self, path: str, side: Side) -> str:
        """A message that suggests the nearest path."""
        from rapidfuzz import fuzz, process

        nearest = process.extractOne(path, list(self.positions), scorer=fuzz.ratio, processor=str.casefold)
        advice = f"did you mean {nearest[0]}?" if nearest else "it has no fields"
        return f"the {side} schema has no field {path}; {advice}"

    # From field to field.

    @cached_property
    def parents(self) -> list[int]:
        """The position of each field's parent, or TOP."""
        return [self.positions.get(field.parent, TOP) for field in self]

    @cached_property
    def grandparents(self) -> list[int]:
        """The position of the parent of each field's parent, or TOP."""
        return [TOP if parent == TOP else self.parents[parent] for parent in self.parents]

    @cached_property
    def previous_siblings(self) -> list[int]:
        """The position of the sibling just before each field, or TOP for a first child."""
        previous = []
        latest_child: dict[int, int] = {}
        for position, parent in enumerate(self.parents):
            previous.append(latest_child.get(parent, TOP))
            latest_child[parent] = position
        return previous

    @cached_property
    def child_counts(self) -> list[int]:
        return [len(self.children(field.path)) for field in self]

    @cached_property
    def _children(self) -> dict[str, list[Field]]:
        children = defaultdict(list)
        for field in self:
            children[field.parent].append(field)
        return dict(children)

    def children(self, path: str) -> list[Field]:
        return self._children.get(path, [])

    def descendants(self, path: str) -> Iterator[Field]:
        for child in self.children(path):
            yield child
            yield from self.descendants(child.path)

    def ancestors(self, path: str) -> Iterator[Field]:
        """The nearest first. A path that names no field has none."""
        position = self.find(path)
        while position is not None and (position := self.parents[position]) != TOP:
            yield self[position]

    def above(self, paths: Iterable[str]) -> set[str]:
        """The paths of the fields that hold any of these."""
        return {ancestor.path for path in paths for ancestor in self.ancestors(path)}

    # From step to step.

    @cached_property
    def _steps(self) -> list[Steps]:
        return [parse_path(field.path) for field in self]

    @cached_property
    def at(self) -> dict[Steps, Field]:
        return dict(zip(self._steps, self, strict=True))

    def steps_of(self, path: str) -> Steps | None:
        position = self.find(path)
        return None if position is None else self._steps[position]

    @cached_property
    def _next_steps(self) -> dict[Steps, dict[Step, None]]:
        following: dict[Steps, dict[Step, None]] = defaultdict(dict)
        for steps in self._steps:
            for depth in reversed(range(len(steps))):
                known = steps[:depth] in following
                following[steps[:depth]][steps[depth]] = None
                if known:
                    break
        return dict(following)

    def next_steps(self, steps: Steps) -> list[Step]:
        """The steps that lead on from here, in schema order."""
        return list(self._next_steps.get(steps, ()))

    def required_steps(self, steps: Steps) -> list[Step]:
        fields = ((step, self.at.get((*steps, step))) for step in self.next_steps(steps))
        return [step for step, field in fields if field and field.required and not isinstance(step, Wildcard)]

    def is_container(self, steps: Steps) -> bool:
        """Also an object or a list with no declared fields."""
        return steps in self._next_steps or bool({"object", "array"} & set(self.at[steps].types))

    @property
    def is_list(self) -> bool:
        """Whether the schema describes an array of records."""
        return self.next_steps(()) == [Wildcard.ITEMS]


def _with_one_wildcard(path: str) -> Steps:
    """RFC 9535 gives `.*` and `[*]` one meaning."""
    return tuple(Wildcard.ITEMS if isinstance(step, Wildcard) else step for step in parse_path(path))


Trees = dict[Side, FieldTree]
