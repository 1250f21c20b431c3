"""The quadratic problem as an integer linear program. docs/solver.md states the rows."""

from math import inf

import numpy as np

from ari_cli.solving.graphs import both_ways, max_by, numbered
from ari_cli.solving.problem import MatchingProblem
from ari_cli.solving.program import Coefficients, Program
from ari_cli.support.arrays import Indexes


def linearize(problem: MatchingProblem) -> Program:
    """The first columns are the candidates, in order.

    The prices are exact when every field can have its best match with all of its best rewards.
    """
    program = Program(integers=len(problem))
    program.add_columns(problem.weight, least=problem.forced.astype(float))
    rows = np.arange(len(problem.exclusions))
    program.add_rows(len(rows), 1, *((rows, end, 1.0) for end in problem.exclusions.T))
    _add_rewards(program, problem)
    _add_penalties(program, problem)
    _add_hierarchy(program, problem)
    for fields, fan_cost in problem.sides:
        _limit_matches(program, fields, fan_cost)
    return program


def _limit_matches(program: Program, fields: Indexes, fan_cost: float) -> None:
    rivals = np.flatnonzero(np.bincount(fields)[fields] > 1)
    contested, rows, counts = np.unique(fields[rivals], return_inverse=True, return_counts=True)
    terms: list[Coefficients] = [(rows, rivals, 1.0)]
    if fan_cost < inf:
        further = program.add_columns(np.full(len(contested), -fan_cost), most=counts - 1.0)
        terms.append((np.arange(len(contested)), further, -1.0))
    best = max_by(rows, program.net_gains[rivals], len(contested))
    program.add_rows(len(contested), 1, *terms, prices=np.minimum(best, fan_cost))


def _add_rewards(program: Program, problem: MatchingProblem) -> None:
    """A candidate earns at most one reward from each clique, which is tighter than a row for each reward."""
    rewarded = problem.pairwise > 0
    earned = np.tile(program.add_columns(problem.pairwise[rewarded]), 2)
    owner, neighbour = both_ways(problem.edges[rewarded])
    rows, owners = numbered(owner, problem.cliques[neighbour])
    halves = max_by(rows, program.gains[earned], len(owners)) / 2
    program.add_rows(
        len(owners), 0, (rows, earned, 1.0), (np.arange(len(owners)), owners, -1.0), prices=halves
    )


def _add_penalties(program: Program, problem: MatchingProblem) -> None:
    penalized = problem.pairwise < 0
    owner, neighbour = problem.edges[penalized].T
    sizes = -problem.pairwise[penalized]
    rows, owners = numbered(owner, problem.cliques[neighbour])
    largest = max_by(rows, sizes, len(owners))
    paid, each = program.add_columns(-largest), np.arange(len(owners))
    shares = sizes / largest[rows]
    program.add_rows(len(owners), 1, (each, owners, 1.0), (rows, neighbour, shares), (each, paid, -1.0))


def _add_hierarchy(program: Program, problem: MatchingProblem) -> None:
    dependent, anchor = problem.links.T
    needy, rows = np.unique(dependent, return_inverse=True)
    costs = problem.unanchored_cost[needy]
    soft = np.flatnonzero(costs < inf)
    unanchored = program.add_columns(-costs[soft])
    each = np.arange(len(needy))
    program.add_rows(len(needy), 0, (each, needy, 1.0), (rows, anchor, -1.0), (soft, unanchored, -1.0))
