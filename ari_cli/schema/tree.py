"""The fields of one schema, found by any spelling of their paths, with their parents and children."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Self

from ari_cli.schema.fields import Field, Side
from ari_cli.schema.paths import (
    ROOT,
    Steps,
    Wildcard,
    canonical_path,
    format_path,
    parse_path,
)
from ari_cli.schema.step_tree import StepTree
from ari_cli.support.errors import AriError

TOP = -1  # the position of the record itself, which is no field


class FieldTree(StepTree):
    """Fields in schema order. Each index is built on first use, and then serves every stage.

    From field to field, `$.lines[*].sku` is a child of `$.lines`.

    A path may narrow a field down to one element, by a filter, a position or a map's key. It then finds the
    field of its wildcard form: `$.lines[0].sku` finds `$.lines[*].sku`, and `$.tags[0]` finds `$.tags`.
    """

    @classmethod
    def of_paths(cls, paths: Iterable[str]) -> Self:
        """For when no schema is at hand: each path goes below the longest other one that it extends."""
        known: dict[Steps, str] = {}
        for path in paths:
            known.setdefault(_with_one_wildcard(path), path)
        known.pop((), None)  # the record itself is no field, and would be its own parent
        fields = []
        for steps, path in known.items():
            above = (known[steps[:end]] for end in range(len(steps) - 1, 0, -1) if steps[:end] in known)
            fields.append(Field(path=path, parent=next(above, ROOT)))
        return cls(fields)

    # Finding a field by any spelling of its path.

    @cached_property
    def positions(self) -> dict[str, int]:
        return {field.path: position for position, field in enumerate(self)}

    def find(self, path: str) -> int | None:
        if path in self.positions:
            return self.positions[path]
        if (position := self.positions.get(canonical_path(path))) is not None:
            return position
        holder = self._holder(self.declared(parse_path(path)) or ())
        return None if holder is None else self.positions[holder.path]

    def get(self, path: str | None) -> Field | None:
        """For one element of a list or a map, the field has the types of an element."""
        if path in self.positions:
            return self[self.positions[path]]
        return None if path is None else self.field_at(parse_path(path))

    def steps_of(self, path: str) -> Steps | None:
        """With its filters, positions and keys, and with each wildcard as the schema has it."""
        if path in self.positions:
            return self._steps[self.positions[path]]
        steps = parse_path(path)
        if not (declared := self.declared(steps)) or self.field_at(declared) is None:
            return None
        both = zip(steps, declared, strict=True)
        return tuple(known if isinstance(step, Wildcard) else step for step, known in both)

    def spelled(self, path: str) -> str | None:
        """The path as a row spells it. Unlike the path of its field, this keeps filters and positions."""
        steps = self.steps_of(path)
        return None if steps is None else format_path(steps)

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


def _with_one_wildcard(path: str) -> Steps:
    """RFC 9535 gives `.*` and `[*]` one meaning."""
    return tuple(Wildcard.ITEMS if isinstance(step, Wildcard) else step for step in parse_path(path))


Trees = dict[Side, FieldTree]
