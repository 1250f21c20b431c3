from math import inf
from random import Random
from typing import get_args

import numpy as np
import pytest

from ari_cli.solving import presolve as presolving
from ari_cli.solving import solver
from ari_cli.solving.constraints import resolve_rules
from ari_cli.solving.greedy import greedy_solution
from ari_cli.solving.linearization import linearize
from ari_cli.solving.options import Cardinality, Hierarchy, SolveOptions
from ari_cli.solving.problem import build_problem
from ari_cli.solving.solver import solve_problem
from ari_cli.solving.verification import objective
from ari_cli.support.errors import AriError
from tests.solving.instances import RandomProblem, matched_paths

every_mode = pytest.mark.parametrize(
    "options",
    [SolveOptions(hierarchy, kind) for hierarchy in get_args(Hierarchy) for kind in get_args(Cardinality)],
    ids=lambda options: f"{options.hierarchy}-{options.cardinality}",
)


def check_against_brute_force(options, seeds):
    for seed in seeds:
        problem = RandomProblem(Random(f"{options.hierarchy} {options.cardinality} {seed}"))
        best = problem.best_value(options)
        if best == -inf:
            with pytest.raises(AriError, match="the pin"):
                solve_problem(problem.scores, options)
            continue
        solution = solve_problem(problem.scores, options)
        assert solution.report.optimal, seed
        assert solution.report.objective == pytest.approx(best, abs=1e-6), seed
        assert problem.value(matched_paths(problem.scores, solution), options) == pytest.approx(best), seed


@every_mode
def test_the_solver_equals_brute_force(options):
    check_against_brute_force(options, range(40))


@pytest.fixture
def no_presolve(monkeypatch):
    """Presolve settles most small problems, and would hide a wrong row."""
    monkeypatch.setattr(presolving, "_most_worth", lambda problem: np.full(len(problem), inf))
    monkeypatch.setattr(presolving, "_least_worth", lambda problem: np.full(len(problem), -inf))


@every_mode
def test_cbc_alone_equals_brute_force(options, no_presolve):
    check_against_brute_force(options, range(100, 125))


@every_mode
def test_the_way_of_large_problems_equals_brute_force(options, no_presolve, monkeypatch):
    monkeypatch.setattr(solver, "_LARGE", 0)
    check_against_brute_force(options, range(200, 210))


@every_mode
def test_the_fallback_is_feasible_and_any_prices_bound_it(options):
    solved = 0
    for seed in range(40):
        scores = RandomProblem(Random(seed)).scores
        try:
            problem, _ = build_problem(scores, options, resolve_rules(scores, options))
        except AriError:
            continue
        chosen, rest, positions = presolving.presolve(problem)
        chosen[positions] = greedy_solution(rest, np.random.default_rng(seed).random(len(rest)))
        assert objective(problem, chosen) > -inf, seed
        program = linearize(rest)
        program.prices *= np.random.default_rng(seed).random(len(program.prices)) * 2
        assert objective(rest, chosen[positions]) <= program.bound + 1e-9, seed
        solved += 1
    assert solved > 15
