"""The fields that only a same row speaks for."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator

from ari_cli.migration.plan.homes import Home, Homes
from ari_cli.migration.plan.nodes import declared, within
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import Steps, Wildcard
from ari_cli.schema.tree import FieldTree

HomesAt = Callable[[Steps, Steps], list[Home]]  # those whose rows hold for a source and a target object


def unnamed_fields(
    homes: Homes, sources: FieldTree, targets: FieldTree, homes_at: HomesAt | None = None
) -> list[tuple[Field, Field | None]]:
    """Each with the target that it is copied to, or None. A pair of definitions counts at its first place.

    The fields alone do not tell that one definition extends another, as `homes_at` may.
    """
    homes_by_definitions: dict[tuple[Steps, Steps], list[Home]] = defaultdict(list)
    for home in homes:
        key = sources.definition_of(declared(home.source)), targets.definition_of(home.target)
        homes_by_definitions[key].append(home)

    found: list[tuple[Field, Field | None]] = []
    seen = set()
    # With what the rows above have taken, and where they move it: None for a value that is used up.
    pending: deque[tuple[Steps, Steps, dict[Steps, Steps | None]]] = deque([((), (), {})])
    while pending:
        source, target, taken = pending.popleft()
        key = sources.definition_of(source), targets.definition_of(target)
        if key in seen and not taken:
            continue
        if not taken:
            seen.add(key)
        for home in homes_at(source, target) if homes_at else homes_by_definitions[key]:
            taken = taken | dict(_taken_at(home, source, target))
        for step in sources.next_steps(source):
            steps = (*source, step)
            below = {way: end for way, end in taken.items() if within(way, steps) and way != steps}
            place = taken.get(steps, (*target, step))
            if place is None:
                continue
            field, counterpart = sources.at.get(steps), _field_in_any_branch(place, targets)
            if field and steps not in taken and (counterpart or not below):
                found.append((field, counterpart))
            if below or (counterpart and targets.next_steps(targets.listed(place))):
                # Breadth first by fields, so the elements of a list are no deeper than the list.
                pending.insert(0 if isinstance(step, Wildcard) else len(pending), (steps, place, below))
    return found


def _taken_at(home: Home, source: Steps, target: Steps) -> Iterator[tuple[Steps, Steps | None]]:
    ends = {route.source: route.target for route in home.routes if route.calls}
    for steps in home.taken:
        end = ends.get(steps)
        yield (*source, *declared(steps[len(home.source) :])), end and (*target, *end[len(home.target) :])


def _field_in_any_branch(steps: Steps, targets: FieldTree) -> Field | None:
    """What the items of a list lack, the tuple in another branch of its union may have."""
    if field := targets.field_at(steps):
        return field
    last = max((depth for depth, step in enumerate(steps) if step is Wildcard.ITEMS), default=None)
    return None if last is None else targets.field_at((*steps[:last], 0, *steps[last + 1 :]))
