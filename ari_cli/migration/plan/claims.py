"""What a plan does with each value of a source record. The audit holds records against this."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from ari_cli.artifacts.conversions import Split
from ari_cli.migration.plan.filters import filters_in
from ari_cli.migration.plan.nodes import Choice, Option, SourceSteps, declared, source_path, within
from ari_cli.migration.plan.routes import Route
from ari_cli.migration.plan.value_steps import OmitNull
from ari_cli.values.scalars import JsonType


class Fate(Enum):
    CARRIED = 1
    CARRIED_UNLESS_NULL = 2
    DROPPED = 3
    NAMED = 4  # a field in its own right, which a map's wildcard does not cover
    KEPT = 5  # whatever no other claim names is carried, from here on down
    DROPPED_IF_NULL = 6


@dataclass(frozen=True)
class Recurs:
    """The claims of a definition hold here."""

    options: tuple[Option, ...]
    path: str
    stays: bool = False  # no row names the value, so a drop of it comes first


@dataclass(frozen=True)
class Definition:
    """Not a claim on any one place: the claims that `Recurs` refers to, with steps from their object."""

    number: int
    path: str
    claims: tuple["Claim", ...]


class Claim(NamedTuple):
    steps: SourceSteps
    # A split carries one piece; a type carries the values of that type.
    fate: Fate | Split | JsonType | Recurs | Definition


def route_claims(route: Route) -> Iterator[Claim]:
    if route.aligns:
        return
    for each in route.inputs:
        for steps in each.carried:
            yield Claim(steps, Fate.KEPT if each.yields_to_drops and steps == each.steps else Fate.CARRIED)
    if route.source is not None:
        yield from (Claim(route.source, fate) for fate in _fates(route, route.source))
    for steps in route.reads:
        yield from _qualifier_claims(steps, Fate.CARRIED)
        # To pick one element is to decide against the others.
        for depth, step in enumerate(steps):
            if isinstance(step, Choice) and step != Choice():
                yield Claim(declared(steps), Fate.DROPPED)
                for below, _ in step.where:
                    yield Claim((*steps[: depth + 1], *below), Fate.CARRIED)
                    yield Claim((*declared(steps[: depth + 1]), *below), Fate.DROPPED)


def drop_claims(steps: SourceSteps) -> Iterator[Claim]:
    yield Claim(steps, Fate.DROPPED)
    yield from _qualifier_claims(steps, Fate.DROPPED)


def claims_below(claims: Iterable[Claim], place: SourceSteps) -> tuple[Claim, ...]:
    """With their steps from that place on."""
    below = (claim for claim in claims if len(claim.steps) > len(place) and within(claim.steps, place))
    return tuple(dict.fromkeys(Claim(steps[len(place) :], fate) for steps, fate in below))


def _fates(route: Route, steps: SourceSteps) -> list[Fate | Split | JsonType | Recurs]:
    split, omits_null = route.conversion.split, OmitNull() in route.operations
    if route.calls:
        recurs = Recurs(route.calls, source_path(steps))
        return [recurs, Fate.DROPPED_IF_NULL] if omits_null else [recurs]
    if split and split.position is not None:
        return [split]
    if route.only:
        return [*route.only.types] if omits_null else [*route.only.types, "null"]
    return [Fate.CARRIED_UNLESS_NULL if omits_null else Fate.CARRIED]


def _qualifier_claims(steps: SourceSteps, fate: Fate) -> Iterator[Claim]:
    """What a filter tests goes the way of the value that it finds."""
    for depth, step in filters_in(steps):
        for place, _ in step.conditions:
            if not within(qualifier := (*steps[: depth + 1], *place), steps):
                yield Claim(qualifier, fate)
