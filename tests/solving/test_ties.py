from dataclasses import replace
from itertools import product
from math import inf

import numpy as np
import pytest

from ari_cli.solving.constraints import resolve_rules
from ari_cli.solving.linearization import linearize
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.pricing import repriced
from ari_cli.solving.problem import build_problem
from ari_cli.solving.solver import solve_problem
from tests.solving.generated import identical_blocks
from tests.solving.instances import matched_paths, scores_of


def solved(scores, **options):
    solution = solve_problem(scores, SolveOptions(**options))
    assert solution.report.optimal
    return matched_paths(scores, solution)


@pytest.mark.parametrize("hierarchy", ["anchored", "strict", "off"])
def test_identical_blocks_map_in_order_with_no_branching(hierarchy):
    scores = identical_blocks(330, width=2)
    in_order = {(field.path, field.path.replace("$.s", "$.t")) for field in scores.sources}
    assert solved(scores, hierarchy=hierarchy, node_limit=1) == in_order


@pytest.mark.parametrize(("sources", "targets"), [(12, 12), (4, 9), (9, 4)])
def test_fields_that_all_score_alike_map_in_order(sources, targets):
    unary = {(f"$.s{one}", f"$.t{other}"): 2.0 for one, other in product(range(sources), range(targets))}
    assert solved(scores_of(unary)) == {(f"$.s{n}", f"$.t{n}") for n in range(min(sources, targets))}


def test_a_schema_with_repeated_blocks_maps_onto_itself():
    blocks = ["$.home", "$.work", "$.order.billing", "$.order.shipping"]
    unary = {("$.order", "$.order"): 3.0}
    for (one, other), leaf in product(product(blocks, repeat=2), ["", ".city", ".zip"]):
        unary[one + leaf, other + leaf] = 3.0
    assert solved(scores_of(unary)) == {(path, path) for path, _ in unary}


def test_a_small_real_difference_outweighs_order():
    unary = {("$.a", "$.x"): 1.0, ("$.a", "$.y"): 1.0, ("$.b", "$.x"): 1.0001, ("$.b", "$.y"): 1.0}
    assert solved(scores_of(unary)) == {("$.a", "$.y"), ("$.b", "$.x")}


def test_among_near_ties_the_prices_come_close_to_the_optimum():
    scores, options = identical_blocks(200), SolveOptions()
    scores = replace(scores, unary=scores.unary + np.random.default_rng(0).normal(0, 0.2, len(scores.unary)))
    best = solve_problem(scores, options).report
    rough = linearize(build_problem(scores, options, resolve_rules(scores, options))[0])
    assert best.optimal
    assert best.objective - 1e-6 <= repriced(rough, inf)[0].bound < 1.001 * best.objective
    assert rough.bound > 1.02 * best.objective
