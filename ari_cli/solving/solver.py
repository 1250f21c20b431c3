"""From scores to the best set of matches, verified."""

import time
from dataclasses import dataclass
from math import inf, isclose
from typing import TYPE_CHECKING

from ari_cli.artifacts.common import UNCONSTRAINED, Constraints
from ari_cli.artifacts.mapping import SolverReport
from ari_cli.artifacts.scores import Scores
from ari_cli.solving.constraints import Rules, resolve_rules
from ari_cli.solving.graphs import locate
from ari_cli.solving.greedy import greedy_solution
from ari_cli.solving.linearization import linearize
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.presolve import presolve
from ari_cli.solving.problem import MatchingProblem, build_problem
from ari_cli.solving.ties import with_ties_broken
from ari_cli.solving.verification import objective
from ari_cli.support.arrays import Flags, Floats, Indexes
from ari_cli.support.errors import AriError

if TYPE_CHECKING:
    from ari_cli.solving.cbc import Stop

_PATIENCE = 60.0  # seconds, with no time limit: one node of a large search can take very long
_LARGE = 1000  # candidates; CBC settles fewer at once, from any prices
_ROUNDING = 1e-7


@dataclass(frozen=True)
class Solution:
    chosen: Flags  # over the candidates
    allowed: Flags  # over the candidates: not ruled out by types or by a person's decisions
    pairs: Indexes  # (n, 2) every match, sorted, with the pins that were no candidates
    rules: Rules
    report: SolverReport


def solve_problem(scores: Scores, options: SolveOptions, decided: Constraints = UNCONSTRAINED) -> Solution:
    rules = resolve_rules(scores, options, decided)
    problem, pairs = build_problem(scores, options, rules)
    chosen, rest, positions = presolve(with_ties_broken(problem))
    stopped_by, shortfall = None, 0.0
    if len(rest):
        chosen[positions], stopped_by, shortfall = _search(rest, options)
    value = objective(problem, chosen)
    if value == -inf:
        raise AriError("the solver's answer breaks a constraint; report this bug with the scores file")
    report = SolverReport(
        optimal=stopped_by is None,
        objective=round(value, 6),
        gap=round(shortfall / max(abs(value), 1.0), 6),
        stopped_by=stopped_by,
    )
    return Solution(
        chosen=locate(scores.candidates, pairs[chosen]) >= 0,
        allowed=locate(scores.candidates, pairs) >= 0,
        pairs=pairs[chosen],
        rules=rules,
        report=report,
    )


def _search(problem: MatchingProblem, options: SolveOptions) -> tuple[Flags, "Stop | None", float]:
    """The best solution found, what stopped the search, and how far below the optimum it may lie."""
    deadline = time.monotonic() + (_PATIENCE if options.time_limit is None else options.time_limit)
    program = linearize(problem)
    hints: list[Floats] = [program.net_gains[: len(problem)]]
    if len(problem) >= _LARGE:
        from ari_cli.solving.pricing import repriced

        if objective(problem, guess := greedy_solution(problem, hints[0])) >= program.bound - _ROUNDING:
            return guess, None, 0.0
        program, values = repriced(program, deadline)
        hints.append(values[: len(problem)])

    from ari_cli.solving.cbc import run_cbc  # PuLP loads only when there is work left for it

    outcome = run_cbc(program, options.node_limit, max(deadline - time.monotonic(), 0.0))
    rounded = outcome.values > 0.5
    is_as_claimed = isclose(objective(problem, rounded), outcome.bound, rel_tol=1e-8, abs_tol=1e-5)
    if outcome.stopped_by is None and is_as_claimed:
        return rounded, None, 0.0
    attempts = rounded, *(greedy_solution(problem, hint) for hint in (outcome.values, *hints))
    best = max(attempts, key=lambda chosen: objective(problem, chosen))
    bound = min(program.bound, outcome.bound if outcome.stopped_by else inf)
    return best, outcome.stopped_by or "solver-failure", max(bound - objective(problem, best), 0.0)
