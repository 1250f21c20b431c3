"""The places of one schema, step by step: through lists, maps and recursion."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from ari_cli.schema.fields import Field, Repeat, item_of, value_of
from ari_cli.schema.paths import Step, Steps, Wildcard, parse_path, prefixes


class _Place(NamedTuple):
    declared: Steps
    listed: Steps  # the same, unless the way there leads through recursion


_RECORD = _Place((), ())


class StepTree(tuple[Field, ...]):
    """What a FieldTree knows by steps. Between `$.lines` and `$.lines[*].sku` lies the step `[*]`."""

    @cached_property
    def _steps(self) -> list[Steps]:
        return [parse_path(field.path) for field in self]

    @cached_property
    def at(self) -> dict[Steps, Field]:
        return dict(zip(self._steps, self, strict=True))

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
