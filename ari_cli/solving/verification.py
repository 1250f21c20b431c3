"""The value of a solution, from the problem's definition and nothing that presolve or CBC worked out."""

from math import fsum, inf

from ari_cli.solving.graphs import marked
from ari_cli.solving.problem import MatchingProblem
from ari_cli.support.arrays import Flags


def objective(problem: MatchingProblem, chosen: Flags) -> float:
    """Minus infinity for a solution that breaks a constraint."""
    if (problem.forced & ~chosen).any() or chosen[problem.exclusions].all(axis=1).any():
        return -inf
    dependent, anchor = problem.links.T
    unanchored = chosen & ~marked(dependent[chosen[anchor]], len(problem))
    terms = [
        *problem.weight[chosen].tolist(),
        *problem.pairwise[chosen[problem.edges].all(axis=1)].tolist(),
        *(-problem.unanchored_cost[unanchored]).tolist(),
    ]
    for fields, cost in problem.sides:
        further = _further_matches(fields[chosen].tolist())
        if cost == inf:  # a person may pin one field twice
            further -= _further_matches(fields[problem.forced].tolist())
        if further:
            terms.append(-cost * further)
    return fsum(terms)


def _further_matches(fields: list[int]) -> int:
    return len(fields) - len(set(fields))
