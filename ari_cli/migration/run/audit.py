"""From the claims of a plan to its audit, which finds the values of a record that are not carried."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from ari_cli.artifacts.conversions import Split
from ari_cli.migration.plan.claims import Claim, Definition, Fate, Recurs
from ari_cli.migration.plan.nodes import Choice, SourceStep, SourceSteps
from ari_cli.migration.run import audit_checks as checks
from ari_cli.migration.run.audit_checks import Audit
from ari_cli.migration.run.navigation import chosen_definition, relocate, too_deep
from ari_cli.schema.paths import ROOT, Wildcard, child_path
from ari_cli.values.scalars import Rejection

_ClaimsByStep = dict[SourceStep, list[Claim]]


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
    audit = _audit(others, ROOT, _Terms(_Definitions(definitions, {}), drop_unmapped)) or checks.passing

    def audit_within_depth(value: Any, dropped: list[str]) -> None:
        try:
            audit(value, dropped)
        except RecursionError:
            raise too_deep() from None

    return audit_within_depth if definitions else audit


def _audit(claims: Sequence[Claim], path: str, terms: _Terms) -> Audit | None:
    """None when the whole value is carried. The steps of `claims` start at `path`."""
    fates = [claim.fate for claim in claims if not claim.steps]
    if Fate.CARRIED in fates:
        return None
    if Fate.CARRIED_UNLESS_NULL in fates:
        return checks.dropping_null(path, checks.passing)
    if Fate.DROPPED_IF_NULL in fates:
        rest = [claim for claim in claims if claim != Claim((), Fate.DROPPED_IF_NULL)]
        return checks.dropping_null(path, _audit(rest, path, terms) or checks.passing)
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
        return checks.dropping(path)
    # Each audit hands a value that is not of its type to the one before it.
    audit: Audit = checks.passing
    if not terms.keeps:
        audit = checks.leftover(fates, path, may_drop=terms.may_drop, has_claims_below=has_claims_below)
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
            definitions.audits[key] = _audit(all_claims, start, terms) or checks.passing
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


def _object_audit(below: _ClaimsByStep, path: str, terms: _Terms, other: Audit) -> Audit:
    of_any_key = below.get(Wildcard.VALUES, [])
    named = {}
    for step, claims in below.items():
        if isinstance(step, str):
            inherited = [] if Claim((), Fate.NAMED) in claims else of_any_key
            named[step] = _audit([*claims, *inherited], child_path(path, step), terms)
    if of_any_key:
        audit_value = _audit(of_any_key, child_path(path, Wildcard.VALUES), terms) or checks.passing
        return checks.in_object(named, checks.map_key(path, audit_value), other)
    audit_other_key = None if terms.keeps else checks.unmapped_key(path, may_drop=terms.may_drop)
    return checks.in_object(named, audit_other_key, other)


def _list_audit(below: _ClaimsByStep, path: str, terms: _Terms, other: Audit) -> Audit:
    of_any_element = below.get(Wildcard.ITEMS, [])

    @cache
    def element_audit(selectors: SourceSteps) -> Audit:
        claims = [*of_any_element, *(claim for step in selectors for claim in below[step])]
        return _audit(claims, child_path(path, checks.step_in_paths(selectors)), terms) or checks.passing

    selectors = tuple(step for step in below if step is not Wildcard.ITEMS)
    return checks.in_list(path, selectors, element_audit, other)
