"""What a plan does with each value of a source record. The audit holds records against this."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from ari_cli.artifacts.conversions import Split
from ari_cli.migration.plan.nodes import Choice, OmitNull, SourceSteps, declared
from ari_cli.migration.plan.routes import Route
from ari_cli.values.scalars import JsonType


class Fate(Enum):
    CARRIED = 1
    CARRIED_UNLESS_NULL = 2
    DROPPED = 3
    NAMED = 4  # a field in its own right, which a map's wildcard does not cover


class Claim(NamedTuple):
    steps: SourceSteps
    fate: Fate | Split | JsonType  # a split carries one piece; a type carries the values of that type


def route_claims(route: Route) -> Iterator[Claim]:
    if route.source is None or route.aligns:
        return
    split = route.conversion.split
    if split and split.position is not None:
        yield Claim(route.source, split)
    elif OmitNull() in route.operations:
        yield Claim(route.source, Fate.CARRIED_UNLESS_NULL)
    else:
        yield Claim(route.source, Fate.CARRIED)
    # To choose one element is to decide against the others.
    for depth, step in enumerate(route.source):
        if isinstance(step, Choice) and step != Choice():
            yield Claim(declared(route.source), Fate.DROPPED)
            for below, _ in step.where:
                yield Claim((*route.source[: depth + 1], *below), Fate.CARRIED)
                yield Claim((*declared(route.source[: depth + 1]), *below), Fate.DROPPED)
