"""Fitting pairwise potentials and the hierarchy penalty, by descending through mean-field inference."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.extend import defvjp, primitive

from ari_cli.artifacts.gold import RIGHT, UNJUDGED
from ari_cli.artifacts.model import PotentialsRow
from ari_cli.scoring.candidate_graph import CandidateGraph, candidate_graph
from ari_cli.scoring.pairwise import PAIRWISE_MODELS
from ari_cli.scoring.passes import Scored
from ari_cli.scoring.unary import Arrays, as_weights
from ari_cli.solving.hierarchy import anchor_links
from ari_cli.support.arrays import Floats, Indexes
from ari_cli.training.fit.optimizer import Adam
from ari_cli.training.options import TrainOptions

_INFERENCE_ROUNDS, _STEPS, _RATE, _DECAY = 2, 80, 0.03, 0.002
_LIVE = -4.0

_summed = primitive(CandidateGraph.summed)
defvjp(_summed, lambda _result, _values, groups, _size: lambda slope: slope[groups])


class _Differentiable(CandidateGraph):
    summed = staticmethod(_summed)


@dataclass(frozen=True)
class _Field:
    """Every example's candidates as one random field. Arrays over candidates are columns."""

    graph: CandidateGraph
    scores: Floats
    needy: Floats
    links: Indexes  # (dependent, anchor)
    right: Floats
    weight: Floats


def fit_potentials(
    examples: Sequence[Scored], weights: Floats, options: TrainOptions
) -> tuple[PotentialsRow | None, float]:
    """The potentials, and the cost of a match that no container match anchors."""
    field = _joined([scored.subset(scored.scores > _LIVE) for scored in examples], weights)
    model = PAIRWISE_MODELS.get(options.pairwise)
    generator = np.random.default_rng(options.seed)
    shapes = model.shapes(field.graph.nodes.shape[1], field.graph.relations.shape[1]) if model else {}
    arrays = {
        name: generator.standard_normal(shape) * (0 if shape[1] == 1 else shape[0] ** -0.5)
        for name, shape in (shapes | {"hierarchy": (1, 1), "bias": (1, 1), "scale": (1, 1)}).items()
    }

    def loss(arrays: Arrays) -> Any:
        potentials = model.forward(arrays, field.graph) if model else np.zeros((len(field.graph.edges), 1))
        log_odds = _inferred(arrays, potentials, field)
        return anp.sum(field.weight * (anp.logaddexp(0, log_odds) - field.right * log_odds))

    steppers = {name: Adam(values, _RATE) for name, values in arrays.items()}
    for step in range(_STEPS):
        for name, gradient in grad(loss)(arrays).items():
            steppers[name].step(gradient + _DECAY * arrays[name] * (name in shapes), pace=1 - step / _STEPS)
        arrays["hierarchy"].clip(0, out=arrays["hierarchy"])
    hierarchy = round(arrays["hierarchy"].item(), 2)
    if options.pairwise == "none":
        return None, hierarchy
    return PotentialsRow(
        model=options.pairwise, weights=as_weights({n: arrays[n] for n in shapes})
    ), hierarchy


def _inferred(arrays: Arrays, potentials: Any, field: _Field) -> Any:
    graph, (first, second) = field.graph, field.graph.edges.T
    # The bias and scale are not kept. They stop the potentials from standing in for calibration.
    log_odds = own = field.scores * (1 + arrays["scale"]) + arrays["bias"]
    for _ in range(_INFERENCE_ROUNDS):
        belief = 0.5 + 0.5 * anp.tanh(log_odds / 2)
        support = graph.gathered(potentials * belief[second], 0) + graph.gathered(
            potentials * belief[first], 1
        )
        anchored = anp.minimum(
            graph.summed(belief[field.links[:, 1]], field.links[:, 0], len(field.scores)), 1
        )
        log_odds = own + support - arrays["hierarchy"] * field.needy * (1 - anchored)
    return log_odds


def _joined(examples: Sequence[Scored], weights: Floats) -> _Field:
    parts, start = [], 0
    for scored, weight in zip(examples, weights, strict=True):
        features, pairs = scored.features, scored.features.candidates
        graph = candidate_graph(features, scored.scores)
        needy, links = anchor_links(features.sources, features.targets, pairs, pairs, "anchored")
        labels = features.labels == RIGHT, weight * (features.labels != UNJUDGED)
        parts.append(
            (graph.nodes, graph.edges + start, graph.relations, links + start, scored.scores, needy, *labels)
        )
        start += len(pairs)
    nodes, edges, relations, links, *columns = map(np.concatenate, zip(*parts, strict=True))
    scores, in_need, right, shares = (column[:, None].astype(np.float64) for column in columns)
    shares /= max((shares * right).sum(), 1e-9)
    return _Field(_Differentiable(nodes, edges, relations), scores, in_need, links, right, shares)
