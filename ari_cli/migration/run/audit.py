"""Find the values of a source record that a plan does not carry."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import cache
from typing import Any, NamedTuple

from ari_cli.artifacts.conversions import Split
from ari_cli.migration.plan.nodes import Choice, OmitNull, SourceStep, SourceSteps, declared
from ari_cli.migration.plan.routes import Route
from ari_cli.migration.run.reading import chosen_position, locate
from ari_cli.schema.paths import ROOT, Wildcard, child_path
from ari_cli.values.scalars import JsonType, Rejection, json_type


class Fate(Enum):
    CARRIED = 1
    CARRIED_UNLESS_NULL = 2
    DROPPED = 3
    NAMED = 4  # a field in its own right, which a map's wildcard does not cover


class Claim(NamedTuple):
    steps: SourceSteps
    fate: Fate | Split | JsonType  # a split carries one piece; a type carries the values of that type


Audit = Callable[[Any, list[str]], None]  # a value, and where to note the path of each that is dropped
_UNMAPPED = "the mapping neither carries nor drops this value; decide it there, or pass --drop-unmapped"


def route_claims(route: Route) -> Iterator[Claim]:
    if route.source is None or route.aligns:
        return
    split = route.conversion.split
    if split and split.position is not None:
        yield Claim(route.source, split)
    else:
        yield Claim(
            route.source, Fate.CARRIED_UNLESS_NULL if OmitNull() in route.operations else Fate.CARRIED
        )
    # To choose one element is to decide against the others.
    for depth, step in enumerate(route.source):
        if isinstance(step, Choice) and step != Choice():
            yield Claim(declared(route.source), Fate.DROPPED)
            for below, _ in step.where:
                yield Claim((*route.source[: depth + 1], *below), Fate.CARRIED)
                yield Claim((*declared(route.source[: depth + 1]), *below), Fate.DROPPED)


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
        return lambda value, dropped: dropped.append(path) if value is None else None
    may_drop = may_drop or Fate.DROPPED in fates
    below: dict[SourceStep, list[Claim]] = defaultdict(list)
    for steps, fate in claims:
        if steps:
            below[Wildcard.ITEMS if steps[0] == Choice() else steps[0]].append(Claim(steps[1:], fate))
    if may_drop and not below and not set(fates) - {Fate.DROPPED, Fate.NAMED}:
        return lambda value, dropped: dropped.append(path)
    splits = [fate for fate in fates if isinstance(fate, Split)]

    def leftover(value: Any, dropped: list[str]) -> None:
        kind = json_type(value)
        if kind != "object" and (kind in fates or (kind == "integer" and "number" in fates)):
            return
        if splits and (value is None or (kind == "string" and _covered(value, splits))):
            return
        if below and kind in ("object", "array") and not value:
            return
        # A null in the place of a container only says that the fields below it are absent.
        if not may_drop and not (below and value is None):
            raise Rejection(("no row takes one piece of this text: " if splits else "") + _UNMAPPED, path)
        dropped.append(path)

    in_objects: dict[SourceStep, list[Claim]] = {
        step: found for step, found in below.items() if isinstance(step, str) or step is Wildcard.VALUES
    }
    in_lists = {step: found for step, found in below.items() if step not in in_objects}
    audit: Audit = leftover
    if in_lists:
        audit = _list_audit(in_lists, path, may_drop, audit)
    return _object_audit(in_objects, path, may_drop, audit) if in_objects else audit


def _covered(text: str, splits: Sequence[Split]) -> bool:
    for separator in {split.separator for split in splits}:
        rows = [split for split in splits if split.separator == separator]
        end = min((split.position or 0 for split in rows if split.rest), default=None)
        taken = {split.position for split in rows}
        if all(at in taken or not piece for at, piece in enumerate(text.split(separator)[:end])):
            return True
    return False


def _object_audit(below: dict[SourceStep, list[Claim]], path: str, may_drop: bool, other: Audit) -> Audit:
    named = {
        step: _audit(claims, child_path(path, step), may_drop)
        for step, claims in below.items()
        if isinstance(step, str)
    }
    are_known = frozenset(named).issuperset
    inner = tuple((key, audit) for key, audit in named.items() if audit is not None)
    values_path = child_path(path, Wildcard.VALUES)
    is_map = Wildcard.VALUES in below
    each = _audit(below[Wildcard.VALUES], values_path, may_drop) or _nothing if is_map else None

    def audit(value: Any, dropped: list[str]) -> None:
        if type(value) is not dict:
            other(value, dropped)
            return
        if not are_known(value):
            for key in value:
                if key in named:
                    continue
                if each is not None:
                    try:
                        each(value[key], dropped)
                    except Rejection as rejection:
                        raise locate(rejection, path, Wildcard.VALUES, key) from None
                elif may_drop:
                    dropped.append(child_path(path, key))
                else:
                    raise Rejection(_UNMAPPED, child_path(path, key))
        if inner:
            for key, member in inner:
                if key in value:
                    member(value[key], dropped)

    return audit


def _list_audit(below: dict[SourceStep, list[Claim]], path: str, may_drop: bool, other: Audit) -> Audit:
    common = below.get(Wildcard.ITEMS, [])
    special = [step for step in below if step is not Wildcard.ITEMS]

    @cache
    def element(steps: tuple[SourceStep, ...]) -> Audit:
        """For an element that these positions and choices all lead to."""
        claims = [*common, *(claim for step in steps for claim in below[step])]
        slot = next((step for step in steps if isinstance(step, int)), Wildcard.ITEMS)
        return _audit(claims, child_path(path, slot), may_drop) or _nothing

    plain = element(())

    def audit(value: Any, dropped: list[str]) -> None:
        if type(value) is not list:
            other(value, dropped)
            return
        reached: dict[object, tuple[SourceStep, ...]] = {}
        if special:
            for step in special:
                at = chosen_position(value, step, path) if isinstance(step, Choice) else step
                reached[at] = (*reached.get(at, ()), step)
        position = 0
        try:
            for item in value:
                (element(reached[position]) if position in reached else plain)(item, dropped)
                position += 1
        except Rejection as rejection:
            raise locate(rejection, path, Wildcard.ITEMS, position) from None

    return audit
