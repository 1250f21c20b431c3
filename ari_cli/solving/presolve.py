"""Exact reductions: settle the candidates whose fate does not depend on the rest."""

from dataclasses import replace
from math import inf

import numpy as np

from ari_cli.solving.graphs import both_ways, marked, max_by, numbered, sum_by
from ari_cli.solving.problem import MatchingProblem
from ari_cli.support.arrays import Flags, Floats, Indexes, best_rival

_LEAST_PROGRESS = 0.005  # the share of candidates that a round must settle to earn another
_BOUND_PASSES = 6  # each tightens the bounds one level further up; all of them are valid
_ROUNDING = 1e-9


def presolve(problem: MatchingProblem) -> tuple[Flags, MatchingProblem, Indexes]:
    """The candidates chosen so far, the problem that is left, and where its candidates stood."""
    chosen = problem.forced.copy()
    problem, positions = _settle(problem, problem.forced, np.zeros(len(problem), dtype=bool))
    while size := len(problem):
        most = _most_worth(problem)
        taken = problem.forced | (_least_worth(problem) > _cost_of_room(problem, most) + _ROUNDING)
        chosen[positions[taken]] = True
        problem, kept = _settle(problem, taken, most <= 0)
        positions = positions[kept]
        if size - len(problem) < _LEAST_PROGRESS * size:
            break
    return chosen, problem, positions


def _best_case(problem: MatchingProblem, terms: Floats) -> Floats:
    """The most that each candidate can collect of these terms on its edges: one from each clique."""
    positive = terms > 0
    owner, neighbour = both_ways(problem.edges[positive])
    groups, owners = numbered(owner, problem.cliques[neighbour])
    return sum_by(owners, max_by(groups, np.tile(terms[positive], 2), len(owners)), len(problem))


def _most_worth(problem: MatchingProblem) -> Floats:
    """A bound on what any solution loses by giving up each candidate."""
    own = np.where(problem.forced, inf, problem.weight + _best_case(problem, problem.pairwise))
    dependent, anchor = problem.links.T
    groups, anchors = numbered(anchor, problem.cliques[dependent])
    most = np.full(len(problem), inf)
    for _ in range(_BOUND_PASSES):
        # A dependent that loses its anchor pays for that or leaves too, whichever is cheaper.
        losses = np.minimum(problem.unanchored_cost, most)[dependent]
        most = own + sum_by(anchors, max_by(groups, losses, len(anchors)), len(problem))
    return most


def _least_worth(problem: MatchingProblem) -> Floats:
    """A bound on what any solution with room for a candidate gains by taking it."""
    return problem.weight - problem.unanchored_cost - _best_case(problem, -problem.pairwise)


def _cost_of_room(problem: MatchingProblem, most: Floats) -> Floats:
    """A bound on what any solution loses by making room for each candidate."""
    losses = np.maximum(most, 0)
    owner, excluded = both_ways(problem.exclusions)
    cost = sum_by(owner, losses[excluded], len(problem))
    for fields, fan_cost in problem.sides:
        # Taking one rival's place leaves the field's number of matches as it was.
        cost += np.minimum(best_rival(fields, losses, 0.0), fan_cost)
    return cost


def _settle(problem: MatchingProblem, taken: Flags, dropped: Flags) -> tuple[MatchingProblem, Indexes]:
    """The problem given that `taken` are chosen and `dropped` are not, and which candidates it keeps."""
    size = len(problem)
    owner, neighbour = both_ways(problem.edges)
    earned = np.where(taken[neighbour], np.tile(problem.pairwise, 2), 0.0)
    weight = problem.weight + sum_by(owner, earned, size)
    owner, excluded = both_ways(problem.exclusions)
    weight[owner[taken[excluded] | (owner == excluded)]] = -inf
    sides = []
    for fields, fan_cost in problem.sides:
        # Every further match of a used field pays in full, so its candidates no longer compete.
        count = int(fields.max(initial=-1)) + 1
        used = marked(fields[taken], count)[fields]
        weight[used] -= fan_cost
        sides.append(np.where(used, count + np.arange(size), fields))
    dependent, anchor = problem.links.T
    cost = np.where(marked(dependent[taken[anchor]], size), 0.0, problem.unanchored_cost)
    undecided = ~taken & ~dropped & (weight > -inf)
    while True:
        may_be_anchored = marked(dependent[undecided[anchor]], size)
        orphans = undecided & ~may_be_anchored & (cost == inf)
        if not orphans.any():
            break
        undecided &= ~orphans
    weight -= np.where(may_be_anchored, 0.0, cost)
    cost[~may_be_anchored] = 0.0
    # A taken candidate stays only for the sake of the anchor that it still wants.
    kept = undecided | (taken & (cost > 0))
    renumbered = np.cumsum(kept) - 1
    live_edges = undecided[problem.edges].all(axis=1)
    source, target = (np.unique(fields[kept], return_inverse=True)[1] for fields in sides)
    smaller = replace(
        problem,
        source=source,
        target=target,
        weight=np.where(taken, 0.0, weight)[kept],
        forced=taken[kept],
        unanchored_cost=cost[kept],
        links=renumbered[problem.links[kept[dependent] & (cost[dependent] > 0) & undecided[anchor]]],
        edges=renumbered[problem.edges[live_edges]],
        pairwise=problem.pairwise[live_edges],
        exclusions=renumbered[problem.exclusions[undecided[problem.exclusions].all(axis=1)]],
    )
    return smaller, np.flatnonzero(kept)
