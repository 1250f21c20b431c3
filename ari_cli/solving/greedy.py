"""A feasible solution without a solver, for when CBC stops before it has one."""

from collections import defaultdict
from collections.abc import Iterable
from math import inf

import numpy as np

from ari_cli.solving.problem import MatchingProblem
from ari_cli.support.arrays import Flags, Floats


def greedy_solution(problem: MatchingProblem, preference: Floats) -> Flags:
    """Take candidates by preference, then by weight, for as long as one adds to the objective."""
    neighbours: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
    terms: Iterable[tuple[list[int], float]] = [
        *zip(problem.edges.tolist(), problem.pairwise.tolist(), strict=True),
        *((pair, -inf) for pair in problem.exclusions.tolist()),
    ]
    for (first, second), term in terms:
        neighbours[first].append((second, term))
        neighbours[second].append((first, term))
    dependents = defaultdict(list)
    for dependent, anchor in problem.links.tolist():
        dependents[anchor].append(dependent)

    gain, unanchored_cost = problem.weight.copy(), problem.unanchored_cost.copy()
    gain[problem.forced] = inf
    sides = [(fields, fan_cost, np.zeros(len(problem))) for fields, fan_cost in problem.sides]
    chosen = np.zeros(len(problem), dtype=bool)
    waiting = np.lexsort([-problem.weight, -preference]).tolist()
    while True:
        for candidate in waiting:
            crowding = sum(costs[fields[candidate]] for fields, _, costs in sides)
            if gain[candidate] > unanchored_cost[candidate] + crowding:
                chosen[candidate] = True
                unanchored_cost[dependents[candidate]] = 0.0
                for fields, fan_cost, costs in sides:
                    costs[fields[candidate]] = fan_cost
                for neighbour, term in neighbours[candidate]:
                    gain[neighbour] += term
        if not chosen[waiting].any():
            return chosen
        waiting = [candidate for candidate in waiting if not chosen[candidate]]
