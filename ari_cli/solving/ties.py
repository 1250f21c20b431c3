"""Breaking exact ties by position, so that identical blocks map in order and CBC meets no symmetry."""

from dataclasses import replace

import numpy as np

from ari_cli.solving.graphs import components, numbered
from ari_cli.solving.problem import MatchingProblem
from ari_cli.support.arrays import Indexes

_NUDGE = 1e-6  # above CBC's tolerances, and far below any difference that a score means
_FARTHEST = 5


def with_ties_broken(problem: MatchingProblem) -> MatchingProblem:
    """Among rivals of equal weight, the n-th source leans to the n-th target. Other weights stay."""
    tied = components(np.concatenate([_equals(problem, fields) for fields, _ in problem.sides]), len(problem))
    distance = np.abs(_rank(tied, problem.source) - _rank(tied, problem.target))
    return replace(problem, weight=problem.weight - _NUDGE * np.minimum(distance, _FARTHEST) ** 2)


def _equals(problem: MatchingProblem, fields: Indexes) -> Indexes:
    order = np.lexsort([problem.weight, fields])
    same = (np.diff(fields[order]) == 0) & (np.diff(problem.weight[order]) == 0)
    return np.column_stack([order[:-1], order[1:]]).compress(same, axis=0)


def _rank(tied: Indexes, fields: Indexes) -> Indexes:
    """Where each candidate's field stands among the fields of its tie."""
    groups, ties = numbered(tied, fields)
    return groups - np.searchsorted(ties, tied).astype(np.intp)
