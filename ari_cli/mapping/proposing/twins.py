"""The fields that two versions of a schema share, and whether they are enough for a `same` row."""

from dataclasses import dataclass

from ari_cli.artifacts.common import Constraints
from ari_cli.schema.fields import Field, own_types
from ari_cli.schema.paths import ROOT, Steps, Wildcard, parse_path
from ari_cli.schema.tree import FieldTree

_LEAST_SHARE = 0.9  # of the source's fields
# Below these, a row for each field is still easy to read, and tells more to other programs.
_MANY, _MANY_IN_DEFINITIONS = 1000, 100


@dataclass(frozen=True)
class Twins:
    targets: dict[str, str]  # for each source that has one, the target at the same place
    unlisted: frozenset[str]  # the sources that keep their place, though the target lists no field there

    def constraints(
        self, stated: Constraints, inputs: set[str], sources: FieldTree, targets: FieldTree
    ) -> Constraints:
        """A field goes where its container goes, unless a person has said something else of it.

        The `inputs` of computed rows need no other place than their own.
        """
        places = {ROOT: ROOT} | dict(stated.pins)
        dropped = set(stated.closed_sources)
        taken = {*stated.closed_targets, *(target for _, target in stated.pins)}
        barred = {*stated.bans, *(pair for exclusion in stated.exclusions for pair in exclusion)}
        pins = []
        for source in sources:  # a container comes before its fields
            if source.path in places or source.path in dropped:
                continue
            if source.parent in dropped and source.path in self.targets:
                dropped.add(source.path)
            elif source.parent in places:
                target = self._inside(places[source.parent], source, targets)
                if target is not None and target not in taken and (source.path, target) not in barred:
                    places[source.path] = target
                    taken.add(target)
                    pins.append((source.path, target))
        read = inputs & sources.positions.keys()
        read |= {field.path for path in read for field in sources.descendants(path)}
        closed = sorted((dropped | read | self.unlisted) - places.keys())
        return Constraints(pins=tuple(pins), closed_sources=tuple(closed))

    def _inside(self, holder: str, source: Field, targets: FieldTree) -> str | None:
        if holder == self.targets.get(source.parent, source.parent):
            return self.targets.get(source.path)
        moved = holder + source.path.removeprefix(source.parent)
        return moved if moved in targets.positions else None


def twins_of(sources: FieldTree, targets: FieldTree) -> Twins:
    """A list may be a tuple in the other version, or in one branch of a union."""
    in_tuples = {at_any_position(target.path): target for target in targets if "[0]" in target.path}
    twins: dict[str, str] = {}
    unlisted: set[str] = set()
    whole: set[str] = set()  # the containers of which the target lists nothing
    for source in sources:
        if source.parent in whole:
            unlisted.add(source.path)
            whole.add(source.path)
        elif source.parent == ROOT or source.parent in twins or source.parent in unlisted:
            target = _at_the_same_place(source, targets, in_tuples)
            if target is None or {_is_object(source), _is_object(target)} == {True, False}:
                continue
            if target.path != source.path and ("[0]" not in target.path or target.path in sources.positions):
                unlisted.add(source.path)
            else:
                twins[source.path] = target.path
            if not targets.children(target.path):
                whole.add(source.path)
    return Twins(twins, frozenset(unlisted))


def _at_the_same_place(source: Field, targets: FieldTree, in_tuples: dict[Steps, Field]) -> Field | None:
    if source.path in targets.positions:
        return targets[targets.positions[source.path]]
    steps = parse_path(source.path)
    is_in_a_tuple = any(type(step) is int for step in steps)
    return targets.field_at(steps) if is_in_a_tuple else in_tuples.get(steps)


def are_versions(sources: FieldTree, targets: FieldTree) -> bool:
    """Whether the two are so large and so alike that only their differences are worth a row."""
    shared = [source for source in sources if source.path in targets.positions]
    has_definitions = any(source.definition for source in shared)
    if len(shared) < (_MANY_IN_DEFINITIONS if has_definitions else _MANY):
        return False
    twins = twins_of(sources, targets)
    return len(twins.targets) >= _LEAST_SHARE * (len(sources) - len(twins.unlisted))


def at_any_position(path: str) -> Steps:
    return tuple(Wildcard.ITEMS if type(step) is int else step for step in parse_path(path))


def _is_object(field: Field) -> bool | None:
    """Itself or, in a list, its elements. None if it may be one or not."""
    types = (own_types(field) | set(field.item_types)) - {"array", "null"}
    return types == {"object"} if types and (types == {"object"} or "object" not in types) else None
