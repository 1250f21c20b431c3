"""Follow steps into a source record."""

from typing import Any

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.migration.plan.nodes import Choice, SourceSteps
from ari_cli.schema.paths import Wildcard, child_path
from ari_cli.values.scalars import Rejection, to_text


def follow(value: Any, steps: SourceSteps, path: str) -> Any:
    for step in steps:
        if type(step) is str:
            if type(value) is not dict:
                return ABSENT
            value = value.get(step, ABSENT)
        elif type(value) is not list:
            return ABSENT
        else:
            position = chosen_position(value, step, path) if type(step) is Choice else step
            if type(position) is not int or position >= len(value):
                return ABSENT
            value = value[position]
    return value


def chosen_position(elements: list[Any], choice: Choice, path: str) -> int | None:
    positions = [position for position, element in enumerate(elements) if _qualifies(element, choice, path)]
    if choice.position is not None:
        return positions[choice.position] if -len(positions) <= choice.position < len(positions) else None
    if len(positions) > 1:
        raise too_many(len(positions), path)
    return positions[0] if positions else None


def _qualifies(element: Any, choice: Choice, path: str) -> bool:
    for steps, text in choice.where:
        found = follow(element, steps, path)
        if found is ABSENT or to_text(found) != text:
            return False
    return True


def too_many(count: int, path: str = "") -> Rejection:
    return Rejection(
        f'{count} list elements would go into one place; choose one with "pick" on the row', path
    )


def locate(rejection: Rejection, collection: str, wildcard: Wildcard, key: int | str) -> Rejection:
    """Put the element's own position or key into the rejection's path."""
    prefix = child_path(collection, wildcard)
    if rejection.path.startswith(prefix):
        rejection.path = child_path(collection, key) + rejection.path.removeprefix(prefix)
    return rejection
