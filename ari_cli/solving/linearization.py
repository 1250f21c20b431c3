"""The quadratic problem as an integer linear program. docs/solver.md states the rows."""

from collections.abc import Iterator
from math import inf

import numpy as np
import pulp

from ari_cli.arrays import Floats, Indexes
from ari_cli.solving.graphs import both_ways, max_by, numbered, sum_by
from ari_cli.solving.problem import Problem

Terms = tuple[Indexes, Indexes, Floats | float]  # rows, columns, coefficients


class _Program:
    """A PuLP model, filled a block of rows or columns at a time."""

    def __init__(self) -> None:
        self.model = pulp.LpProblem("mapping", pulp.LpMinimize)
        self.variables: list[pulp.LpVariable] = []
        self.gains: Floats = np.zeros(0)

    def add_columns(self, gains: Floats, most: int | None = 1, category: str = pulp.LpContinuous) -> Indexes:
        columns = np.arange(len(self.gains), len(self.gains) + len(gains))
        self.variables += [self.model.add_variable(f"v{at:07}", 0, most, category) for at in columns.tolist()]
        self.gains = np.concatenate([self.gains, gains])
        return columns

    def add_rows(self, count: int, limit: float, *terms: Terms, sense: int = pulp.LpConstraintLE) -> None:
        """By default, each row's sum is at most `limit`."""
        sums: list[dict[pulp.LpVariable, float]] = [{} for _ in range(count)]
        for row, column, coefficient in _entries(terms):
            variable = self.variables[column]
            sums[row][variable] = sums[row].get(variable, 0.0) + coefficient
        for row_sum in sums:
            self.model.addConstraint(pulp.LpConstraint(pulp.LpAffineExpression(row_sum), sense, rhs=limit))

    def add_priced_rows(self, prices: Floats, limit: float, *terms: Terms) -> None:
        """The same rows, with `prices` times each row moved out of the objective, whose value stays.

        The dual simplex starts from prices of zero, so this starts it from ours. Among many near ties
        that saves most of its steps.
        """
        slacks = np.arange(len(prices)), self.add_columns(np.zeros(len(prices)), most=None), 1.0
        for rows, columns, coefficients in (*terms, slacks):
            self.gains -= sum_by(columns, prices[rows] * coefficients, len(self.gains))
        self.add_rows(len(prices), limit, *terms, slacks, sense=pulp.LpConstraintEQ)
        self.add_columns(np.array([limit * prices.sum()]))  # MPS files hold no constant


def _entries(terms: tuple[Terms, ...]) -> Iterator[tuple[int, int, float]]:
    for rows, columns, coefficients in terms:
        values = np.broadcast_to(coefficients, len(rows))
        yield from zip(rows.tolist(), columns.tolist(), values.tolist(), strict=True)


def linearize(problem: Problem) -> pulp.LpProblem:
    """Minimizes the negated objective. The first columns are the candidates, in order."""
    program = _Program()
    program.add_columns(problem.weight, category=pulp.LpInteger)
    for candidate in np.flatnonzero(problem.forced):
        program.variables[candidate].lowBound = 1
    rows = np.arange(len(problem.exclusions))
    program.add_rows(len(rows), 1, *((rows, end, 1.0) for end in problem.exclusions.T))
    _add_rewards(program, problem)
    _add_penalties(program, problem)
    _add_hierarchy(program, problem)
    for fields, fan_cost in problem.sides:
        _limit_matches(program, fields, fan_cost)
    costs = zip(program.variables, (-program.gains).tolist(), strict=True)
    program.model.setObjective(pulp.LpAffineExpression(costs))
    return program.model


def _limit_matches(program: _Program, fields: Indexes, fan_cost: float) -> None:
    rivals = np.flatnonzero(np.bincount(fields)[fields] > 1)
    contested, rows = np.unique(fields[rivals], return_inverse=True)
    terms: list[Terms] = [(rows, rivals, 1.0)]
    if fan_cost < inf:
        further = program.add_columns(np.full(len(contested), -fan_cost), most=None)
        terms.append((np.arange(len(contested)), further, -1.0))
    best = max_by(rows, program.gains[rivals], len(contested))
    program.add_priced_rows(np.minimum(best, fan_cost), 1, *terms)


def _add_rewards(program: _Program, problem: Problem) -> None:
    """A candidate earns at most one reward from each clique, which is tighter than a row for each reward."""
    rewarded = problem.pairwise > 0
    earned = np.tile(program.add_columns(problem.pairwise[rewarded]), 2)
    owner, neighbour = both_ways(problem.edges[rewarded])
    rows, owners = numbered(owner, problem.cliques[neighbour])
    halves = max_by(rows, program.gains[earned], len(owners)) / 2
    program.add_priced_rows(halves, 0, (rows, earned, 1.0), (np.arange(len(owners)), owners, -1.0))


def _add_penalties(program: _Program, problem: Problem) -> None:
    penalized = problem.pairwise < 0
    owner, neighbour = problem.edges[penalized].T
    sizes = -problem.pairwise[penalized]
    rows, owners = numbered(owner, problem.cliques[neighbour])
    largest = max_by(rows, sizes, len(owners))
    paid, each = program.add_columns(-largest), np.arange(len(owners))
    shares = sizes / largest[rows]
    program.add_rows(len(owners), 1, (each, owners, 1.0), (rows, neighbour, shares), (each, paid, -1.0))


def _add_hierarchy(program: _Program, problem: Problem) -> None:
    dependent, anchor = problem.links.T
    needy, rows = np.unique(dependent, return_inverse=True)
    costs = problem.unanchored_cost[needy]
    soft = np.flatnonzero(costs < inf)
    unanchored = program.add_columns(-costs[soft])
    each = np.arange(len(needy))
    program.add_rows(len(needy), 0, (each, needy, 1.0), (rows, anchor, -1.0), (soft, unanchored, -1.0))
