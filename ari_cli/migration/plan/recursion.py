"""Matches of two fields that lead back into objects above them, whose rows then hold there too."""

from collections.abc import Iterator, Sequence

from ari_cli.artifacts.conversions import NO_CONVERSION
from ari_cli.migration.plan.nodes import Option, SourceSteps, declared
from ari_cli.migration.plan.routes import Route
from ari_cli.schema.fields import NO_SIGNS, BranchSigns
from ari_cli.schema.paths import Steps, Wildcard, parse_path
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT

ObjectPair = tuple[SourceSteps, Steps]  # a source object, and the target object that it becomes


class Recursion:
    def __init__(self, routes: Sequence[Route], sources: FieldTree, targets: FieldTree) -> None:
        self._sources, self._targets = sources, targets
        self.recurring: dict[ObjectPair, int] = {}  # with the number that routes call each by
        self.routes = [each for route in routes for each in self._routes_for(route)]

    def _may_recur(self, source: SourceSteps) -> bool:
        """Not if all its fields are listed."""
        field = self._sources.at.get(declared(source))
        return field is None or bool(field.unexpanded) or any(repeat.is_part for repeat in field.repeats)

    def _routes_for(self, route: Route) -> list[Route]:
        """A copy becomes an alignment of the two fields, and a call for the objects in them."""
        if route.source is None or not self._may_recur(route.source) or not is_structural(route):
            return [route]
        calls = []
        for ends, above in recurrences(route.source, route.target, self._sources, self._targets):
            calls.append(Route(route.origin, *ends, calls=tuple(map(self._option, above, above.values()))))
            if ends[0] != route.source and ends[1] != route.target:
                calls.append(Route(route.origin, *ends, aligns=True))
        if not calls:
            return [route]
        return [Route(route.origin, route.source, route.target, aligns=True, filler=route.filler), *calls]

    def _option(self, definition: ObjectPair, signs: BranchSigns) -> Option:
        number = self.recurring.setdefault(definition, len(self.recurring))
        return Option(number, () if signs == NO_SIGNS else (signs,))


def recurrences(
    source: SourceSteps, target: Steps, sources: FieldTree, targets: FieldTree
) -> list[tuple[ObjectPair, dict[ObjectPair, BranchSigns]]]:
    """The objects in two fields, each with those above that it repeats, and the signs of their branches."""
    found = []
    for into_source, into_target in ways_in(source, target, sources, targets):
        given = _reentered(declared(source), into_source, sources)
        wanted = _reentered(target, into_target, targets)
        if given and len(given) == len(wanted):
            both = zip(given, wanted, strict=True)
            above = {(source[:depth], target[:level]): signs for (depth, signs), (level, _) in both}
            found.append((((*source, *into_source), (*target, *into_target)), above))
    return found


def is_structural(route: Route) -> bool:
    """Whether its row leaves the values as they are."""
    rest = route.conversion.model_copy(update={"pick": None, "omit_null": False, "default": ABSENT})
    return route.conversion is NO_CONVERSION or rest == NO_CONVERSION


def ways_in(
    source: SourceSteps, target: Steps, sources: FieldTree, targets: FieldTree
) -> list[tuple[Steps, Steps]]:
    """The steps from two fields to the objects in them that correspond."""
    given = list(_ways_to_objects(declared(source), sources))
    if not given:
        return []
    wanted = list(_ways_to_objects(target, targets))
    if len(wanted) == 1:
        return [(way, wanted[0]) for way in given]
    return [(way, way) for way in given if way in wanted]


def _ways_to_objects(steps: Steps, fields: FieldTree) -> Iterator[Steps]:
    place = fields.place_of(steps)
    following = fields.all_next_steps(place)
    if place in fields.repeats or any(not isinstance(step, Wildcard) for step in following):
        yield ()
    for step in following:
        if isinstance(step, Wildcard):
            yield from ((step, *way) for way in _ways_to_objects((*place, step), fields))


def _reentered(field: Steps, way_in: Steps, fields: FieldTree) -> list[tuple[int, BranchSigns]]:
    """For each definition above that the field's object has: its depth, and the signs of its branch."""
    steps = (*field, *way_in)
    above = {fields.definition_of(field[:depth]): depth for depth in range(len(field))}  # the nearest of each
    if (own := fields.definition_of(steps)) in above:
        return [(above[own], NO_SIGNS)]
    parts = {parse_path(repeat.place): repeat for repeat in fields.repeats.get(fields.place_of(steps), ())}
    return sorted((above[place], repeat.signs) for place, repeat in parts.items() if place in above)
