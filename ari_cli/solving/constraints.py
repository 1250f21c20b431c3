"""A person's pins, bans, exclusions and closed fields, as positions and checked against each other."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ari_cli.artifacts.common import UNCONSTRAINED, Constraints, PathPair
from ari_cli.artifacts.scores import Scores
from ari_cli.schema.fields import Side, end_on
from ari_cli.schema.tree import TOP, FieldTree
from ari_cli.solving.compatibility import incompatible
from ari_cli.solving.graphs import locate, marked
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.sharing import sharing
from ari_cli.solving.slots import slot_exclusions
from ari_cli.support.arrays import Flags, Indexes
from ari_cli.support.errors import AriError

PositionPair = tuple[int, int]


@dataclass(frozen=True)
class Rules:
    """Arrays of pairs are sorted, and hold source and target positions."""

    pins: Indexes
    required: Indexes  # the pins, with the parent pairs that a strict hierarchy demands for them
    bans: Indexes
    exclusions: Indexes  # (k, 2, 2)
    closed_sources: Flags
    closed_targets: Flags


def resolve_rules(scores: Scores, options: SolveOptions, decided: Constraints = UNCONSTRAINED) -> Rules:
    """The constraints that the problem states, and those of a person's decisions."""
    stated = scores.header.constraints + decided
    sources, targets = scores.sources, scores.targets

    def pairs(paths: Iterable[PathPair], role: str) -> list[PositionPair]:
        return [
            (sources.require(source, "source", role), targets.require(target, "target", role))
            for source, target in paths
        ]

    def closed(fields: FieldTree, side: Side, paths: Iterable[str]) -> Flags:
        positions = [fields.require(path, side, "closed field") for path in paths]
        return marked(np.array(positions, dtype=np.intp), len(fields))

    pins = pairs(stated.pins, "pin")
    origins = {pin: pin for pin in pins}
    if options.hierarchy == "strict":
        origins = _with_parent_pairs(scores, origins)
    exclusions = [pairs(exclusion, "exclusion") for exclusion in stated.exclusions]
    scored = scores.candidates[scores.exclusions]
    if scores.header.model is not None:  # a person's word overrides a model's
        scored = scored[~_both_among(scored, _sorted(origins))]
    of_slots = slot_exclusions(scores, _sorted(origins))
    scored = np.concatenate([scored, of_slots[~_both_among(of_slots, _sorted(origins))]])
    rules = Rules(
        pins=_sorted(pins),
        required=_sorted(origins),
        bans=_sorted(pairs(stated.bans, "forbidden pair")),
        exclusions=np.concatenate([np.array(exclusions, dtype=np.intp).reshape(-1, 2, 2), scored]),
        closed_sources=closed(sources, "source", stated.closed_sources),
        closed_targets=closed(targets, "target", stated.closed_targets),
    )
    _refuse_contradictions(scores, options, rules, origins)
    return rules


def allowed_pairs(scores: Scores, options: SolveOptions, rules: Rules, pairs: Indexes) -> Flags:
    """Which pairs the types and a person's decisions leave open. A pin overrides the types."""
    source, target = pairs.T
    barred = incompatible(scores.sources, scores.targets, pairs) | (locate(pairs, rules.bans) >= 0)
    barred |= rules.closed_sources[source] | rules.closed_targets[target]
    shares, pin_shares = sharing(scores, pairs), sharing(scores, rules.required)
    for end, may_fan in enumerate((options.fans_out, options.fans_in)):
        if not may_fan:
            barred |= ~shares[end] & np.isin(pairs[:, end], rules.required[~pin_shares[end], end])
    return ~barred | (locate(pairs, rules.required) >= 0)


def _sorted(pairs: Iterable[PositionPair]) -> Indexes:
    return np.array(sorted(set(pairs)), dtype=np.intp).reshape(-1, 2)


def _both_among(exclusions: Indexes, pairs: Indexes) -> Flags:
    """Which exclusions have both of their pairs among the sorted `pairs`."""
    return (locate(exclusions[:, 0], pairs) >= 0) & (locate(exclusions[:, 1], pairs) >= 0)


def _spelled(scores: Scores, pair: PositionPair) -> str:
    return f"{scores.sources[pair[0]].path} -> {scores.targets[pair[1]].path}"


def _with_parent_pairs(
    scores: Scores, pins: dict[PositionPair, PositionPair]
) -> dict[PositionPair, PositionPair]:
    """Each pair that the pins need under a strict hierarchy, with a pin that needs it."""
    source_parents, target_parents = scores.sources.parents, scores.targets.parents
    origins = dict(pins)
    for pin in pins:
        pair = pin
        while (pair := (source_parents[pair[0]], target_parents[pair[1]])) != (TOP, TOP):
            if TOP in pair:
                raise AriError(
                    f"the pin {_spelled(scores, pin)} joins fields at different depths, which "
                    "--hierarchy strict forbids; remove the pin, or use --hierarchy anchored"
                )
            origins.setdefault(pair, pin)
    return origins


def _refuse_contradictions(
    scores: Scores, options: SolveOptions, rules: Rules, origins: dict[PositionPair, PositionPair]
) -> None:
    def named(pair: PositionPair) -> str:
        pin = f"the pin {_spelled(scores, origins[pair])}"
        if origins[pair] == pair:
            return pin
        return f"{_spelled(scores, pair)} (which {pin} needs under --hierarchy strict)"

    def contradiction(facts: str) -> AriError:
        return AriError(f"contradictory constraints: {facts}; remove one of them")

    for source, target in rules.bans.tolist():
        if (source, target) in origins:
            raise contradiction(f"{named((source, target))} is also forbidden")
    broken = rules.exclusions[_both_among(rules.exclusions, rules.required)]
    if len(broken):
        first, second = broken[0].tolist()
        raise contradiction(f"{named(tuple(first))} and {named(tuple(second))} exclude each other")
    # Pins may share a field whatever the cardinality, and may use a closed one. Their parent pairs may not.
    sides: tuple[tuple[Side, FieldTree, Flags, bool], ...] = (
        ("source", scores.sources, rules.closed_sources, options.fans_out),
        ("target", scores.targets, rules.closed_targets, options.fans_in),
    )
    for side, fields, closed, may_share in sides:
        holders: dict[int, PositionPair] = {}
        for pair, pin in origins.items():
            position = end_on(pair, side)
            holder, path = holders.setdefault(position, pair), fields[position].path
            if pair != pin and closed[position]:
                raise contradiction(f"{named(pair)} uses {path}, which is settled without it")
            if pair not in (pin, holder) and not may_share:
                raise contradiction(f"{named(holder)} and {named(pair)} both use {path}")
