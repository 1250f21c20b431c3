"""The fields of one schema, and every way of moving among them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, Self

from ari_cli.schema.fields import Field, Repeat, Side, is_list
from ari_cli.schema.paths import (
    ROOT,
    Step,
    Steps,
    Wildcard,
    canonical_path,
    format_path,
    parse_path,
    prefixes,
)
from ari_cli.support.errors import AriError

TOP = -1  # the position of the record itself, which is no field


class _Place(NamedTuple):
    declared: Steps
    listed: Steps  # the same, unless the way there leads through recursion


_RECORD = _Place((), ())


class FieldTree(tuple[Field, ...]):
    """Fields in schema order. Each index is built on first use, and then serves every stage.

    By field, `$.lines[*].sku` is a child of `$.lines`. By step, the list's `[*]` lies between the two.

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

    # From step to step.

    @cached_property
    def _steps(self) -> list[Steps]:
        return [parse_path(field.path) for field in self]

    @cached_property
    def at(self) -> dict[Steps, Field]:
        return dict(zip(self._steps, self, strict=True))

    def steps_of(self, path: str) -> Steps | None:
        """With its filters, positions and keys, and with each wildcard as the schema has it."""
        if path in self.positions:
            return self._steps[self.positions[path]]
        steps = parse_path(path)
        if not (declared := self.declared(steps)) or self.field_at(declared) is None:
            return None
        both = zip(steps, declared, strict=True)
        return tuple(known if isinstance(step, Wildcard) else step for step, known in both)

    def declared(self, steps: Steps) -> Steps | None:
        """The same place as the schema knows it, with a wildcard for each step to an element."""
        found = self._resolved(steps)
        return None if found is None else found.declared

    def place_of(self, steps: Steps) -> Steps:
        """Where the schema lists this place. Inside recursion, that is further up."""
        found = self._resolved(steps)
        return steps if found is None else found.listed

    def listed(self, steps: Steps) -> Steps:
        """Where the schema lists the fields below this place."""
        place = self.place_of(steps)
        return place if place in self._next_steps else self.definition_of(place)

    def definition_of(self, steps: Steps) -> Steps:
        """The shallowest place of the definition that the object here has."""
        place = self.place_of(steps)
        whole = (repeat for repeat in self.repeats.get(place, ()) if not repeat.is_part)
        return next((parse_path(repeat.place) for repeat in whole), place)

    @cached_property
    def repeats(self) -> dict[Steps, list[Repeat]]:
        """By the place of the object."""
        repeats = defaultdict(list)
        for field in self:
            for repeat in field.repeats:
                repeats[parse_path(field.path + repeat.route)].append(repeat)
        return dict(repeats)

    @cached_property
    def _ways_to_repeats(self) -> set[Steps]:
        return prefixes(self.repeats) | set(self.repeats)

    def field_at(self, steps: Steps) -> Field | None:
        """Also for an element of a list or a map, and in recursion. Its path is that of a listed field."""
        if steps in self.at:
            return self.at[steps]
        found = self._resolved(steps)
        field = None if found is None else self._listed_field(found.listed)
        if found is None or field is None or found.listed == found.declared:
            return field
        holder = self._holder(found.declared) or field
        return field.model_copy(update={"path": holder.path, "parent": holder.parent})

    def _holder(self, declared: Steps) -> Field | None:
        above = (declared[:end] for end in range(len(declared), 0, -1))
        return next((self.at[steps] for steps in above if steps in self.at), None)

    def _listed_field(self, steps: Steps) -> Field | None:
        if not steps or steps in self.at:
            return self.at.get(steps)
        holder = self._listed_field(steps[:-1])
        if holder is None:
            return None
        return value_of(holder) if steps[-1] is Wildcard.VALUES else item_of(holder)

    def _resolved(self, steps: Steps, start: _Place = _RECORD) -> _Place | None:
        if not start.declared and (steps in self.at or steps in self._next_steps):
            return _Place(steps, steps)
        if not steps:
            return start
        ways = self._ways(steps[0], start.listed)
        if not ways:
            repeated = (parse_path(repeat.place) for repeat in self.repeats.get(start.listed, ()))
            ways = [way for place in repeated for way in self._ways(steps[0], place)]
        for way in ways:
            if found := self._resolved(steps[1:], _Place((*start.declared, way[-1]), way)):
                return found
        return None

    def _ways(self, step: Step, start: Steps) -> list[Steps]:
        """Where `step` may lead from there, the closest first."""
        following = self.all_next_steps(start)
        if isinstance(step, str):
            candidates: list[Step] = [step, Wildcard.VALUES] if following == [Wildcard.VALUES] else [step]
        elif isinstance(step, Wildcard):
            candidates = [step, *Wildcard]  # RFC 9535 gives `.*` and `[*]` one meaning
        else:
            candidates = [step, Wildcard.ITEMS]
        return [(*start, candidate) for candidate in dict.fromkeys(candidates) if candidate in following]

    def all_next_steps(self, steps: Steps) -> list[Step]:
        """Also those to elements that have no listed fields: plain values, and objects that recur."""
        following = self.next_steps(steps)
        field = self._listed_field(steps)
        if field and not following:
            if "array" in field.types:
                following.append(Wildcard.ITEMS)
            if "object" in field.types and not field.unexpanded:
                following.append(Wildcard.VALUES)
        following += [step for step in Wildcard if (*steps, step) in self._ways_to_repeats]
        return list(dict.fromkeys(following))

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
        if steps in self._next_steps:
            return True
        field = self.field_at(steps)
        return bool(self.next_steps(self.listed(steps)) or (field and {"object", "array"} & set(field.types)))

    @property
    def is_list(self) -> bool:
        """Whether the schema describes an array of records."""
        return self.next_steps(()) == [Wildcard.ITEMS]


def item_of(field: Field) -> Field:
    """An element of a list, as if it were a field."""
    types = field.item_types if is_list(field) else ()
    limits = {"min_items": None, "max_items": None, "unique_items": False}
    return field.model_copy(update={"types": types, "item_types": (), "required": False} | limits)


def value_of(field: Field) -> Field:
    """A value of a map, as if it were a field."""
    values = field.map_values or Field(path=field.path)
    return values.model_copy(update={"path": field.path, "parent": field.parent, "name": field.name})


def _with_one_wildcard(path: str) -> Steps:
    """RFC 9535 gives `.*` and `[*]` one meaning."""
    return tuple(Wildcard.ITEMS if isinstance(step, Wildcard) else step for step in parse_path(path))


Trees = dict[Side, FieldTree]
