"""Find the values of a source record that a plan does not carry."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from ari_cli.artifacts.conversions import Split
from ari_cli.migration.plan.claims import Claim, Fate
from ari_cli.migration.plan.nodes import Choice, SourceStep
from ari_cli.migration.run.navigation import chosen_position, locate
from ari_cli.schema.paths import ROOT, Wildcard, child_path
from ari_cli.values.scalars import JsonType, Rejection, json_type

Audit = Callable[[Any, list[str]], None]  # a value, and where to note the path of each that is dropped
_ClaimsByStep = dict[SourceStep, list[Claim]]
_UNMAPPED = "the mapping neither carries nor drops this value; decide it there, or pass --drop-unmapped"


def auditor(claims: Sequence[Claim], *, drop_unmapped: bool) -> Audit:
    """The audit raises Rejection for a value that is neither carried nor dropped."""
    return _audit(claims, ROOT, drop_unmapped) or _nothing


def _nothing(value: Any, dropped: list[str]) -> None:
    pass


def _audit(claims: Sequence[Claim], path: str, may_drop: bool) -> Audit | None:
    """None when the whole value is carried. The steps of `claims` start at `path`."""
    fates = [claim.fate for claim in claims if not claim.steps]
    if Fate.CARRIED in fates:
        return None
    if Fate.CARRIED_UNLESS_NULL in fates:
        return _null_audit(path)
    may_drop = may_drop or Fate.DROPPED in fates
    in_objects, in_lists = _claims_by_first_step(claims)
    has_claims_below = bool(in_objects or in_lists)
    if may_drop and not has_claims_below and set(fates) <= {Fate.DROPPED, Fate.NAMED}:
        return lambda value, dropped: dropped.append(path)
    # Each audit hands a value that is not of its type to the one before it.
    audit = _leftover_audit(fates, path, may_drop, has_claims_below)
    if in_lists:
        audit = _list_audit(in_lists, path, may_drop, audit)
    if in_objects:
        audit = _object_audit(in_objects, path, may_drop, audit)
    return audit


def _claims_by_first_step(claims: Sequence[Claim]) -> tuple[_ClaimsByStep, _ClaimsByStep]:
    """Those that go on into an object, and those that go on into a list, less that step."""
    in_objects: _ClaimsByStep = defaultdict(list)
    in_lists: _ClaimsByStep = defaultdict(list)
    for steps, fate in claims:
        if not steps:
            continue
        step = Wildcard.ITEMS if steps[0] == Choice() else steps[0]
        if isinstance(step, str) or step is Wildcard.VALUES:
            in_objects[step].append(Claim(steps[1:], fate))
        else:
            in_lists[step].append(Claim(steps[1:], fate))
    return in_objects, in_lists


def _null_audit(path: str) -> Audit:
    def audit(value: Any, dropped: list[str]) -> None:
        if value is None:
            dropped.append(path)

    return audit


def _leftover_audit(
    fates: Sequence[Fate | Split | JsonType], path: str, may_drop: bool, has_claims_below: bool
) -> Audit:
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


def _object_audit(below: _ClaimsByStep, path: str, may_drop: bool, other: Audit) -> Audit:
    named = {
        step: _audit(claims, child_path(path, step), may_drop)
        for step, claims in below.items()
        if isinstance(step, str)
    }
    has_only_named_keys = frozenset(named).issuperset
    partly_carried = tuple((key, audit) for key, audit in named.items() if audit is not None)
    audit_map_value = None
    if Wildcard.VALUES in below:
        values_path = child_path(path, Wildcard.VALUES)
        audit_map_value = _audit(below[Wildcard.VALUES], values_path, may_drop) or _nothing

    def audit(value: Any, dropped: list[str]) -> None:
        if type(value) is not dict:
            other(value, dropped)
            return
        if not has_only_named_keys(value):
            for key in value:
                if key in named:
                    continue
                if audit_map_value is not None:
                    try:
                        audit_map_value(value[key], dropped)
                    except Rejection as rejection:
                        raise locate(rejection, path, Wildcard.VALUES, key) from None
                elif may_drop:
                    dropped.append(child_path(path, key))
                else:
                    raise Rejection(_UNMAPPED, child_path(path, key))
        if partly_carried:
            for key, audit_member in partly_carried:
                if key in value:
                    audit_member(value[key], dropped)

    return audit


def _list_audit(below: _ClaimsByStep, path: str, may_drop: bool, other: Audit) -> Audit:
    common = below.get(Wildcard.ITEMS, [])
    special = [step for step in below if step is not Wildcard.ITEMS]

    @cache
    def element_audit(steps: tuple[SourceStep, ...]) -> Audit:
        """For an element that these positions and choices all lead to."""
        claims = [*common, *(claim for step in steps for claim in below[step])]
        slot = next((step for step in steps if isinstance(step, int)), Wildcard.ITEMS)
        return _audit(claims, child_path(path, slot), may_drop) or _nothing

    audit_plain_element = element_audit(())

    def audit(value: Any, dropped: list[str]) -> None:
        if type(value) is not list:
            other(value, dropped)
            return
        reached: dict[object, tuple[SourceStep, ...]] = {}  # the steps that lead to each position
        if special:
            for step in special:
                at = chosen_position(value, step, path) if isinstance(step, Choice) else step
                reached[at] = (*reached.get(at, ()), step)
        position = 0
        try:
            for item in value:
                if position in reached:
                    element_audit(reached[position])(item, dropped)
                else:
                    audit_plain_element(item, dropped)
                position += 1
        except Rejection as rejection:
            raise locate(rejection, path, Wildcard.ITEMS, position) from None

    return audit
