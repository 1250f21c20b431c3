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
    unseen: frozenset[str]  # the sources inside a twin whose target lists no fields

    def constraints(self, stated: Constraints) -> Constraints:
        """Twins go to each other, unless a person has said something else of them or their containers."""
        taken_sources = {*stated.closed_sources, *(source for source, _ in stated.pins)}
        taken_targets = {*stated.closed_targets, *(target for _, target in stated.pins)}
        barred = {*stated.bans, *(pair for exclusion in stated.exclusions for pair in exclusion)}
        pins = tuple(
            (source, target)
            for source, target in self.targets.items()
            if source not in taken_sources and target not in taken_targets and (source, target) not in barred
        )
        return Constraints(pins=pins, closed_sources=tuple(sorted(self.unseen - taken_sources)))


def twins_of(sources: FieldTree, targets: FieldTree) -> Twins:
    in_tuples = {at_any_position(target.path): target for target in targets if "[0]" in target.path}
    twins: dict[str, str] = {}
    unseen: set[str] = set()
    for source in sources:
        if source.parent != ROOT and source.parent not in twins:
            if source.parent in unseen:
                unseen.add(source.path)
            continue
        if source.parent != ROOT and not targets.children(twins[source.parent]):
            unseen.add(source.path)
            continue
        target = targets[targets.positions[source.path]] if source.path in targets.positions else None
        if target is None and in_tuples and "[*]" in source.path:
            target = in_tuples.get(parse_path(source.path))
            target = None if target is None or target.path in sources.positions else target
        if target is not None and {_is_object(source), _is_object(target)} != {True, False}:
            twins[source.path] = target.path
    return Twins(twins, frozenset(unseen))


def are_versions(sources: FieldTree, targets: FieldTree) -> bool:
    """Whether the two are so large and so alike that only their differences are worth a row."""
    shared = [source for source in sources if source.path in targets.positions]
    has_definitions = any(source.definition for source in shared)
    if len(shared) < (_MANY_IN_DEFINITIONS if has_definitions else _MANY):
        return False
    twins = twins_of(sources, targets)
    return len(twins.targets) >= _LEAST_SHARE * (len(sources) - len(twins.unseen))


def at_any_position(path: str) -> Steps:
    """A list may have become a tuple, in one branch of a union."""
    return tuple(Wildcard.ITEMS if type(step) is int else step for step in parse_path(path))


def _is_object(field: Field) -> bool | None:
    """Itself or, in a list, its elements. None if it may be one or not."""
    types = (own_types(field) | set(field.item_types)) - {"array", "null"}
    return types == {"object"} if types and (types == {"object"} or "object" not in types) else None
