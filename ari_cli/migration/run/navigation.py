"""Follow steps into a source record."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from ari_cli.migration.plan.nodes import Choice, Option, SourceSteps
from ari_cli.schema.fields import BranchSigns, tag_text
from ari_cli.schema.paths import Filter, Step, Wildcard, child_path
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, differ, to_text

MAX_DEPTH = 100  # of objects whose definitions recur


def follow(value: Any, steps: SourceSteps, path: str) -> Any:
    for step in steps:
        if type(step) is str:
            if type(value) is not dict:
                return ABSENT
            value = value.get(step, ABSENT)
        elif type(value) is not list:
            return ABSENT
        else:
            position = chosen_position(value, step, path) if isinstance(step, Choice | Filter) else step
            if type(position) is not int or position >= len(value):
                return ABSENT
            value = value[position]
    return value


def gather(value: Any, steps: SourceSteps, path: str, *, with_gaps: bool = True) -> Any:
    """All the values that the steps lead to. ABSENT if they do not even lead to the first collection.

    An element that lacks the value has None in its place, so that two such lists line up.
    """
    found, has_collection = [value], False
    for step in steps:
        if isinstance(step, Wildcard | Filter):
            kind = dict if step is Wildcard.VALUES else list
            collections = [each for each in found if type(each) is kind]
            has_collection = has_collection or bool(collections)
            found = [item for each in collections for item in (each.values() if type(each) is dict else each)]
            if isinstance(step, Filter):
                found = list(filter(filter_test(step), found))
        elif type(step) is str:
            found = [each.get(step, ABSENT) if type(each) is dict else ABSENT for each in found]
        else:
            found = [follow(each, (step,), path) for each in found]
    if not has_collection:
        return ABSENT
    return [None if each is ABSENT else each for each in found if with_gaps or each is not ABSENT]


@lru_cache(4096)
def filter_test(step: Filter) -> Callable[[Any], bool]:
    conditions = step.conditions

    def meets(element: Any) -> bool:
        for place, wanted in conditions:  # noqa: SIM110 - a generator takes twice the time
            if differ(follow(element, place, ""), wanted):
                return False
        return True

    return meets


def chosen_position(elements: list[Any], choice: Choice | Filter, path: str) -> int | None:
    if isinstance(choice, Filter):
        meets = filter_test(choice)
        positions = [position for position, element in enumerate(elements) if meets(element)]
    else:
        positions = [at for at, element in enumerate(elements) if _qualifies(element, choice, path)]
        if choice.position is not None:
            return positions[choice.position] if -len(positions) <= choice.position < len(positions) else None
    if len(positions) > 1 and isinstance(choice, Filter):
        advice = "narrow the filter, or take them all into a list"
        raise Rejection(f"{len(positions)} elements meet the filter, and one is wanted; {advice}", path)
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


def locate(rejection: Rejection, collection: str, wildcard: Step, key: int | str) -> Rejection:
    """Put the element's own position or key into the rejection's path."""
    prefix = child_path(collection, wildcard)
    if rejection.path.startswith(prefix):
        rejection.path = child_path(collection, key) + rejection.path.removeprefix(prefix)
    return rejection


def relocate(rejection: Rejection, definition: str, place: str) -> Rejection:
    """From where the rows of a definition are written, to the place that has called on them."""
    rest = rejection.path.removeprefix(definition)
    if rejection.path.startswith(definition) and rest[:1] in ("", ".", "["):
        rejection.path = place + rest
    return rejection


def chosen_definition(options: Sequence[Option], value: Any, path: str) -> int | None:
    for option in options:
        if type(value) is not dict or not any(_contradicts(value, signs) for signs in option.signs):
            _refuse_if_unclear(value, option, path)
            return option.number
    return None


def _contradicts(value: dict[str, Any], signs: BranchSigns) -> bool:
    return (
        any(key in value and tag_text(value[key]) not in texts for key, texts in signs.tags)
        or any(key in value for key in signs.other_keys)
        or any(key not in value for key in signs.required_keys)
    )


def _refuse_if_unclear(value: Any, option: Option, path: str) -> None:
    for signs in option.signs if type(value) is dict else ():
        shared = [key for key in signs.shared_keys if key in value]
        if shared and value.keys().isdisjoint(signs.own_keys):
            raise Rejection(
                f"it fits several branches of a union, and the row for {shared[0]} is about only one; "
                "give each branch a tag or a required key in the source schema",
                path,
            )


def too_deep() -> Rejection:
    return Rejection(f"it nests more than {MAX_DEPTH} levels deep, which is the limit; split the record")
