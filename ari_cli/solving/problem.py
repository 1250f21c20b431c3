"""The MAP problem over candidates, free of paths and schemas."""

from dataclasses import dataclass
from math import inf

import numpy as np

from ari_cli.artifacts.scores import Scores
from ari_cli.solving.constraints import Rules, allowed_pairs
from ari_cli.solving.graphs import locate
from ari_cli.solving.hierarchy import anchor_links
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.sharing import seats
from ari_cli.support.arrays import Flags, Floats, Indexes, unique_pairs


@dataclass(frozen=True)
class MatchingProblem:
    """Choose candidates for the largest sum of weights and pairwise terms, less costs.

    An infinite cost is a hard constraint.
    """

    source: Indexes
    target: Indexes
    weight: Floats
    forced: Flags
    unanchored_cost: Floats  # paid by a chosen candidate when none of its anchors is chosen
    links: Indexes  # (dependent, anchor)
    edges: Indexes
    pairwise: Floats
    exclusions: Indexes
    fan_out: float
    fan_in: float

    def __len__(self) -> int:
        return len(self.weight)

    @property
    def sides(self) -> tuple[tuple[Indexes, float], tuple[Indexes, float]]:
        """Each candidate's field on either side, with the cost of a further match of one field."""
        return (self.source, self.fan_out), (self.target, self.fan_in)

    @property
    def cliques(self) -> Indexes:
        """A number for each candidate, such that at most one of each number can be chosen."""
        for fields, fan_cost in self.sides:
            if fan_cost == inf:
                return fields
        return np.arange(len(self))


def build_problem(scores: Scores, options: SolveOptions, rules: Rules) -> tuple[MatchingProblem, Indexes]:
    """The problem over the allowed candidates and the pins, and the pair that each variable stands for."""
    pairs = unique_pairs(np.concatenate([scores.candidates, rules.required]))
    pairs = pairs[allowed_pairs(scores, options, rules, pairs)]
    edges = locate(scores.candidates, pairs)[scores.edges]
    exclusions = locate(rules.exclusions.reshape(-1, 2), pairs).reshape(-1, 2)
    live_edges = (edges >= 0).all(axis=1) & (scores.pairwise != 0)
    needy, links = anchor_links(scores.sources, scores.targets, pairs, pairs, options.hierarchy)
    penalties = scores.header.penalties
    weight = np.zeros(len(pairs))  # a pin that is no candidate weighs nothing
    positions = locate(pairs, scores.candidates)
    weight[positions >= 0] = scores.unary[positions[positions >= 0]]
    source, target = seats(scores, pairs)
    problem = MatchingProblem(
        source=source,
        target=target,
        weight=weight,
        forced=locate(pairs, rules.required) >= 0,
        unanchored_cost=np.where(needy, inf if options.hierarchy == "strict" else penalties.hierarchy, 0.0),
        links=links,
        edges=edges[live_edges],
        pairwise=scores.pairwise[live_edges],
        exclusions=exclusions[(exclusions >= 0).all(axis=1)],
        fan_out=penalties.fan_out if options.fans_out else inf,
        fan_in=penalties.fan_in if options.fans_in else inf,
    )
    return problem, pairs
