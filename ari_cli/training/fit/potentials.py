"""Fitting pairwise potentials and the hierarchy penalty against the integer program's own answers.

Each example is solved twice: with its scores nudged towards the gold, and nudged away from it. What the
first answer has more of than the second is the slope of F1 (direct loss minimization).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

import numpy as np
from autograd import make_vjp
from autograd.extend import defvjp, primitive

from ari_cli.artifacts.gold import RIGHT, UNJUDGED
from ari_cli.artifacts.model import DEFAULT_NODE_COLUMNS, DEFAULT_RELATIONS, Model, PotentialsRow
from ari_cli.artifacts.scores import Penalties, Scores
from ari_cli.scoring.candidate_graph import CandidateGraph, candidate_graph
from ari_cli.scoring.options import TOP_K
from ari_cli.scoring.pairwise import PAIRWISE_MODELS, PairwiseModel
from ari_cli.scoring.passes import Scored
from ari_cli.scoring.score import state_problem
from ari_cli.scoring.unary import Arrays, as_weights
from ari_cli.solving.hierarchy import anchored
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.solver import solve_problem
from ari_cli.support.arrays import Floats
from ari_cli.training.fit.container_labels import labels_with_containers
from ari_cli.training.fit.optimizer import Adam
from ari_cli.training.options import TrainOptions

_EPOCHS, _BATCH, _RATE, _DECAY = 6, 24, 0.06, 0.003
_USUAL_F1 = 0.7  # what a wrong match costs, where a right one gains 2 less this
_CONTAINER_VOICE = 0.3  # their labels are only derived
# What a new model reads; its file names them. The second pass has weighed the siblings already, and a
# weight for each of their relations only loses accuracy.
_COLUMNS, _LINEAL_RELATIONS = DEFAULT_NODE_COLUMNS, ("parent", "grandparent")

# The gradient of a sum over groups: each row gets that of its group.
_summed = primitive(CandidateGraph.summed)
defvjp(_summed, lambda _result, _values, groups, _size: lambda slope: slope[groups])


class _Differentiable(CandidateGraph):
    summed = staticmethod(_summed)


@dataclass(frozen=True)
class _Exercise:
    problem: Scores  # with every edge of the graph
    graph: CandidateGraph
    nudge: Floats  # for each candidate, what choosing it does to F1
    size: int  # matches and gold pairs together, roughly


def fit_potentials(
    unstructured: Model, examples: Sequence[Scored], weights: Floats, options: TrainOptions
) -> Model:
    """The model with its potentials, and the cost of a match that no container match anchors."""
    relations = DEFAULT_RELATIONS if options.pairwise in ("cross-encoder", "gnn") else _LINEAL_RELATIONS
    exercises = [_exercise(scored, unstructured, relations) for scored in examples]
    pairwise = PAIRWISE_MODELS.get(options.pairwise)
    generator = np.random.default_rng(options.seed)
    shapes = pairwise.shapes(1 + len(_COLUMNS), len(relations)) if pairwise else {}
    arrays = {
        name: _starting_weights(shape, generator) for name, shape in (shapes | {"hierarchy": (1, 1)}).items()
    }
    steppers = {name: Adam(values, _RATE) for name, values in arrays.items()}
    has_structure = np.array([len(exercise.graph.edges) > 0 for exercise in exercises])
    batches = _batches(weights * has_structure, generator)
    for step, batch in enumerate(batches):
        slopes = [_slope(exercises[number], arrays, pairwise) for number in batch]
        for name, stepper in steppers.items():
            gain = np.mean([slope[name] for slope in slopes], axis=0)
            stepper.step(_DECAY * arrays[name] - gain, pace=1 - step / len(batches))
        # A penalty between parent and child would, over many children, sink their container.
        for name in arrays.keys() & {"hierarchy", "relations"}:
            arrays[name].clip(0, out=arrays[name])

    penalties = Penalties(hierarchy=round(arrays.pop("hierarchy").item(), 2))
    model = replace(unstructured, header=unstructured.header.model_copy(update={"penalties": penalties}))
    if options.pairwise == "none":
        return model
    kept = as_weights(arrays)
    row = PotentialsRow(model=options.pairwise, columns=_COLUMNS, relations=relations, weights=kept)
    return replace(model, potentials=row)


def _exercise(scored: Scored, model: Model, relations: Sequence[str]) -> _Exercise:
    features = scored.features
    graph = candidate_graph(features, scored.scores, _COLUMNS, relations)
    problem = state_problem(scored, model, TOP_K)
    labels = labels_with_containers(features)
    gain = np.select([labels == RIGHT, labels == UNJUDGED], [2 - _USUAL_F1, 0], -_USUAL_F1)
    return _Exercise(
        replace(problem, edges=graph.edges),
        _Differentiable(graph.nodes, graph.edges, graph.relations),
        nudge=np.where(features.labels == UNJUDGED, _CONTAINER_VOICE * gain, gain),
        size=2 * max(int((features.labels == RIGHT).sum()), 1),
    )


def _starting_weights(shape: tuple[int, int], generator: np.random.Generator) -> Floats:
    """Those that give an output start at 0, so that the fit starts from no potentials at all."""
    inputs, outputs = shape
    spread = 0 if outputs == 1 else inputs**-0.5
    weights: Floats = generator.standard_normal(shape) * spread
    return weights


def _batches(weights: Floats, generator: np.random.Generator) -> list[list[int]]:
    """Examples are drawn by their weights, so that each draw then counts the same."""
    if not weights.any():
        return []
    drawn = generator.choice(len(weights), _EPOCHS * np.count_nonzero(weights), p=weights / weights.sum())
    count = max(_EPOCHS, ceil(len(drawn) / _BATCH))
    return [batch.tolist() for batch in np.array_split(drawn, count)]


def _slope(exercise: _Exercise, arrays: Arrays, pairwise: PairwiseModel | None) -> Arrays:
    """How the example's F1 grows with each weight."""
    problem, edges = exercise.problem, exercise.graph.edges

    def potentials_of(arrays: Arrays) -> Any:
        if pairwise is None:  # none at all, in a form that autograd can follow
            return arrays["hierarchy"][0] * np.zeros(len(edges))
        return pairwise.forward(arrays, exercise.graph)[:, 0]

    pull_back, potentials = make_vjp(potentials_of)(arrays)
    penalties = Penalties(hierarchy=arrays["hierarchy"].item())
    header = problem.header.model_copy(update={"penalties": penalties})

    def answer(nudge: Floats) -> tuple[Floats, int]:
        """The edges that the best mapping has both ends of, and the count of its unanchored matches."""
        nudged = replace(problem, header=header, unary=problem.unary + nudge, pairwise=potentials)
        solution = solve_problem(nudged, SolveOptions())
        is_anchored = anchored(problem.sources, problem.targets, solution.pairs, solution.pairs)
        return solution.chosen[edges].all(axis=1).astype(float), int((~is_anchored).sum())

    better_edges, better_unanchored = answer(exercise.nudge)
    worse_edges, worse_unanchored = answer(-exercise.nudge)
    slope: Arrays = pull_back((better_edges - worse_edges) / exercise.size)
    return slope | {"hierarchy": np.full((1, 1), (worse_unanchored - better_unanchored) / exercise.size)}
