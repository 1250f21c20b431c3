"""The parts of an audit that run on each value. `audit.py` chooses them, and puts them together."""

from collections.abc import Callable, Sequence
from typing import Any

from ari_cli.artifacts.conversions import Split
from ari_cli.migration.plan.nodes import Choice, SourceStep, SourceSteps
from ari_cli.migration.run.navigation import chosen_position, filter_test, locate
from ari_cli.schema.paths import Filter, Step, Wildcard, child_path
from ari_cli.values.scalars import Rejection, json_type

Audit = Callable[[Any, list[str]], None]  # a value, and where to note the path of each that is dropped
KeyAudit = Callable[[str, Any, list[str]], None]  # the same, after the value's key
_UNMAPPED = "the mapping neither carries nor drops this value; decide it there, or pass --drop-unmapped"


def passing(value: Any, dropped: list[str]) -> None:
    pass


def dropping(path: str) -> Audit:
    return lambda value, dropped: dropped.append(path)


def dropping_null(path: str, other: Audit) -> Audit:
    def audit(value: Any, dropped: list[str]) -> None:
        if value is None:
            dropped.append(path)
        else:
            other(value, dropped)

    return audit


def leftover(fates: Sequence[object], path: str, *, may_drop: bool, has_claims_below: bool) -> Audit:
    """For a value into which no claim goes on."""
    splits = [fate for fate in fates if isinstance(fate, Split)]
    reason = f"no row takes one piece of this text: {_UNMAPPED}" if splits else _UNMAPPED

    def audit(value: Any, dropped: list[str]) -> None:
        kind = json_type(value)
        if kind != "object" and (kind in fates or (kind == "integer" and "number" in fates)):
            return
        if splits and (value is None or (kind == "string" and _all_pieces_are_taken(value, splits))):
            return
        if has_claims_below and kind in ("object", "array") and not value:
            return
        # A null in the place of a container only says that the fields below it are absent.
        if not may_drop and not (has_claims_below and value is None):
            raise Rejection(reason, path)
        dropped.append(path)

    return audit


def _all_pieces_are_taken(text: str, splits: Sequence[Split]) -> bool:
    for separator in {split.separator for split in splits}:
        alike = [split for split in splits if split.separator == separator]
        start_of_rest = min((split.position or 0 for split in alike if split.rest), default=None)
        taken = {split.position for split in alike}
        pieces = text.split(separator)[:start_of_rest]
        if all(position in taken or not piece for position, piece in enumerate(pieces)):
            return True
    return False


def in_object(named: dict[str, Audit | None], audit_other_key: KeyAudit | None, other: Audit) -> Audit:
    """None stands for a value that is carried whole. `other` takes what is no object."""
    has_only_named_keys = frozenset(named).issuperset
    partly_carried = [(key, audit) for key, audit in named.items() if audit is not None]

    def audit(value: Any, dropped: list[str]) -> None:
        if type(value) is not dict:
            other(value, dropped)
            return
        if audit_other_key and not has_only_named_keys(value):
            for key in value:
                if key not in named:
                    audit_other_key(key, value[key], dropped)
        if partly_carried:  # most objects have none, and even an empty loop takes time
            for key, audit_member in partly_carried:
                if key in value:
                    audit_member(value[key], dropped)

    return audit


def map_key(path: str, audit_value: Audit) -> KeyAudit:
    def audit(key: str, value: Any, dropped: list[str]) -> None:
        try:
            audit_value(value, dropped)
        except Rejection as rejection:
            raise locate(rejection, path, Wildcard.VALUES, key) from None

    return audit


def unmapped_key(path: str, *, may_drop: bool) -> KeyAudit:
    def audit(key: str, value: Any, dropped: list[str]) -> None:
        if not may_drop:
            raise Rejection(_UNMAPPED, child_path(path, key))
        dropped.append(child_path(path, key))

    return audit


def in_list(
    path: str, selectors: SourceSteps, element_audit: Callable[[SourceSteps], Audit], other: Audit
) -> Audit:
    """`selectors` are positions, filters and choices. An element's audit depends on those that select it."""
    audit_plain_element = element_audit(())

    def audit(value: Any, dropped: list[str]) -> None:
        if type(value) is not list:
            other(value, dropped)
            return
        selected = _selected(value, selectors, path) if selectors else {}
        position = 0
        try:
            for element in value:
                if position in selected:
                    element_audit(selected[position])(element, dropped)
                else:
                    audit_plain_element(element, dropped)
                position += 1
        except Rejection as rejection:
            raise locate(rejection, path, step_in_paths(selected.get(position, ())), position) from None

    return audit


def step_in_paths(selectors: SourceSteps) -> Step:
    """How a path names the element that these select."""
    return next((step for step in selectors if isinstance(step, int | Filter)), Wildcard.ITEMS)


def _selected(elements: list[Any], selectors: SourceSteps, path: str) -> dict[object, SourceSteps]:
    """By position, those that select it."""
    selected: dict[object, SourceSteps] = {}
    for step in selectors:
        for position in _positions(elements, step, path):
            selected[position] = (*selected.get(position, ()), step)
    return selected


def _positions(elements: list[Any], step: SourceStep, path: str) -> Sequence[object]:
    if isinstance(step, Filter):
        meets = filter_test(step)
        return [position for position, element in enumerate(elements) if meets(element)]
    return [chosen_position(elements, step, path) if isinstance(step, Choice) else step]
