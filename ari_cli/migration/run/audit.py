"""Find the values of a source record that a plan does not carry."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from ari_cli.artifacts.conversions import Split
from ari_cli.migration.plan.claims import Claim, Definition, Fate, Recurs
from ari_cli.migration.plan.nodes import Choice, SourceStep
from ari_cli.migration.run.navigation import (
    chosen_definition,
    chosen_position,
    filter_test,
    locate,
    relocate,
    too_deep,
)
from ari_cli.schema.paths import ROOT, Filter, Step, Wildcard, child_path
from ari_cli.values.scalars import Rejection, json_type

Audit = Callable[[Any, list[str]], None]  # a value, and where to note the path of each that is dropped
_ClaimsByStep = dict[SourceStep, list[Claim]]
_UNMAPPED = "the mapping neither carries nor drops this value; decide it there, or pass --drop-unmapped"


@dataclass(frozen=True, eq=False)
class _Definitions:
    by_number: dict[int, Definition]
    audits: dict[Hashable, Audit]  # made on first use, since definitions refer to each other


class _Terms(NamedTuple):
    """What a value inherits from those above it."""

    definitions: _Definitions
    may_drop: bool
    keeps: bool = False  # a value without a claim stays as it is


def auditor(claims: Sequence[Claim], *, drop_unmapped: bool) -> Audit:
    """The audit raises Rejection for a value that is neither carried nor dropped."""
    definitions = {fate.number: fate for _, fate in claims if isinstance(fate, Definition)}
    others = [claim for claim in claims if not isinstance(claim.fate, Definition)]
    audit = _audit(others, ROOT, _Terms(_Definitions(definitions, {}), drop_unmapped)) or _nothing

    def audit_within_depth(value: Any, dropped: list[str]) -> None:
        try:
            audit(value, dropped)
        except RecursionError:
            raise too_deep() from None

    return audit_within_depth if definitions else audit


def _nothing(value: Any, dropped: list[str]) -> None:
    pass


def _audit(claims: Sequence[Claim], path: str, terms: _Terms) -> Audit | None:
    """None when the whole value is carried. The steps of `claims` start at `path`."""
    fates = [claim.fate for claim in claims if not claim.steps]
    if Fate.CARRIED in fates:
        return None
    if Fate.CARRIED_UNLESS_NULL in fates:
        return _null_audit(path, _nothing)
    if Fate.DROPPED_IF_NULL in fates:
        rest = [claim for claim in claims if claim != Claim((), Fate.DROPPED_IF_NULL)]
        return _null_audit(path, _audit(rest, path, terms) or _nothing)
    recurrences = [fate for fate in fates if isinstance(fate, Recurs)]
    if any(not (each.stays and Fate.DROPPED in fates) for each in recurrences):
        return _recurring_audit(claims, path, terms)
    if Fate.DROPPED in fates:
        terms = terms._replace(may_drop=True, keeps=False)
    if Fate.KEPT in fates:
        terms = terms._replace(keeps=True)
    if any(isinstance(fate, Split) for fate in fates):
        terms = terms._replace(keeps=False)
    in_objects, in_lists = _claims_by_first_step(claims)
    has_claims_below = bool(in_objects or in_lists)
    if terms.keeps and not has_claims_below:
        return None
    if terms.may_drop and not has_claims_below and set(fates) <= {Fate.DROPPED, Fate.NAMED}:
        return lambda value, dropped: dropped.append(path)
    # Each audit hands a value that is not of its type to the one before it.
    audit = _nothing if terms.keeps else _leftover_audit(fates, path, terms.may_drop, has_claims_below)
    if in_lists:
        audit = _list_audit(in_lists, path, terms, audit)
    if in_objects:
        audit = _object_audit(in_objects, path, terms, audit)
    return audit


def _recurring_audit(claims: Sequence[Claim], path: str, terms: _Terms) -> Audit:
    """Dropped values count under the paths of the mapping, and not under a new one for each depth."""
    recurrences = [fate for steps, fate in claims if not steps and isinstance(fate, Recurs)]
    own = tuple(dict.fromkeys(claim for claim in claims if claim.steps or not isinstance(claim.fate, Recurs)))
    definitions = terms.definitions

    @cache
    def audit_for(numbers: tuple[int | None, ...]) -> tuple[str, Audit]:
        held = [definitions.by_number[number] for number in numbers if number is not None]
        start = held[0].path if held and not any(steps for steps, _ in own) else recurrences[0].path
        if (key := (start, own, numbers, terms)) not in definitions.audits:
            all_claims = [*own, *(claim for definition in held for claim in definition.claims)]
            definitions.audits[key] = _audit(all_claims, start, terms) or _nothing
        return start, definitions.audits[key]

    is_fixed = not any(each.options[0].signs for each in recurrences)
    first = tuple(each.options[0].number for each in recurrences)

    def audit(value: Any, dropped: list[str]) -> None:
        numbers = (
            first if is_fixed else tuple(chosen_definition(each.options, value, path) for each in recurrences)
        )
        start, audit_value = audit_for(numbers)
        try:
            audit_value(value, dropped)
        except Rejection as rejection:
            raise relocate(rejection, start, path) from None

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


def _null_audit(path: str, other: Audit) -> Audit:
    def audit(value: Any, dropped: list[str]) -> None:
        if value is None:
            dropped.append(path)
        else:
            other(value, dropped)

    return audit


def _leftover_audit(fates: Sequence[object], path: str, may_drop: bool, has_claims_below: bool) -> Audit:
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


def _object_audit(below: _ClaimsByStep, path: str, terms: _Terms, other: Audit) -> Audit:
    named = {}
    for step, claims in below.items():
        if isinstance(step, str):
            of_any_key = [] if Claim((), Fate.NAMED) in claims else below.get(Wildcard.VALUES, [])
            named[step] = _audit([*claims, *of_any_key], child_path(path, step), terms)
    may_drop, minds_other_keys = terms.may_drop, not terms.keeps or Wildcard.VALUES in below
    has_only_named_keys = frozenset(named).issuperset
    partly_carried = tuple((key, audit) for key, audit in named.items() if audit is not None)
    audit_map_value = None
    if Wildcard.VALUES in below:
        values_path = child_path(path, Wildcard.VALUES)
        audit_map_value = _audit(below[Wildcard.VALUES], values_path, terms) or _nothing

    def audit(value: Any, dropped: list[str]) -> None:
        if type(value) is not dict:
            other(value, dropped)
            return
        if minds_other_keys and not has_only_named_keys(value):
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


def _list_audit(below: _ClaimsByStep, path: str, terms: _Terms, other: Audit) -> Audit:
    common = below.get(Wildcard.ITEMS, [])
    special = [step for step in below if step is not Wildcard.ITEMS]

    @cache
    def element_audit(steps: tuple[SourceStep, ...]) -> Audit:
        """For an element that these positions, filters and choices all lead to."""
        claims = [*common, *(claim for step in steps for claim in below[step])]
        return _audit(claims, child_path(path, _slot(steps)), terms) or _nothing

    audit_plain_element = element_audit(())

    def audit(value: Any, dropped: list[str]) -> None:
        if type(value) is not list:
            other(value, dropped)
            return
        reached: dict[object, tuple[SourceStep, ...]] = {}  # the steps that lead to each position
        if special:
            for step in special:
                for at in _positions(value, step, path):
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
            raise locate(rejection, path, _slot(reached.get(position, ())), position) from None

    return audit


def _slot(steps: Sequence[SourceStep]) -> Step:
    return next((step for step in steps if isinstance(step, int | Filter)), Wildcard.ITEMS)


def _positions(elements: list[Any], step: SourceStep, path: str) -> Sequence[object]:
    if isinstance(step, Filter):
        meets = filter_test(step)
        return [position for position, element in enumerate(elements) if meets(element)]
    return [chosen_position(elements, step, path) if isinstance(step, Choice) else step]
