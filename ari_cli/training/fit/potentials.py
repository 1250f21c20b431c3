"""Fitting pairwise potentials and the hierarchy penalty, by descending through mean-field inference."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.extend import defvjp, primitive

from ari_cli.artifacts.gold import RIGHT, UNJUDGED
from ari_cli.artifacts.model import DEFAULT_NODE_COLUMNS, DEFAULT_RELATIONS, PotentialsRow
from ari_cli.scoring.candidate_graph import CandidateGraph, candidate_graph
from ari_cli.scoring.pairwise import PAIRWISE_MODELS
from ari_cli.scoring.passes import Scored
from ari_cli.scoring.unary import Arrays, as_weights
from ari_cli.solving.hierarchy import anchor_links
from ari_cli.support.arrays import Floats, Indexes
from ari_cli.training.fit.container_labels import labels_with_containers
from ari_cli.training.fit.optimizer import Adam
from ari_cli.training.options import TrainOptions

_INFERENCE_ROUNDS, _STEPS, _RATE, _DECAY = 2, 80, 0.03, 0.002
_LIVE = -4.0
# What a new model reads. Its file names them, so they may be changed here.
_COLUMNS, _RELATIONS = DEFAULT_NODE_COLUMNS, DEFAULT_RELATIONS

# The gradient of a sum over groups: each row gets that of its group.
_summed = primitive(CandidateGraph.summed)
defvjp(_summed, lambda _result, _values, groups, _size: lambda slope: slope[groups])


class _Differentiable(CandidateGraph):
    summed = staticmethod(_summed)


@dataclass(frozen=True)
class _RandomField:
    """Every example's candidates as one random field. The arrays over them are (candidates, 1)."""

    graph: CandidateGraph
    scores: Floats
    needy: Floats  # 1 for a candidate that wants an anchor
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
        name: _starting_weights(shape, generator)
        for name, shape in (shapes | {"hierarchy": (1, 1), "bias": (1, 1), "scale": (1, 1)}).items()
    }

    def loss(arrays: Arrays) -> Any:
        potentials = model.forward(arrays, field.graph) if model else np.zeros((len(field.graph.edges), 1))
        log_odds = _inferred(arrays, potentials, field)
        return anp.sum(field.weight * (anp.logaddexp(0, log_odds) - field.right * log_odds))

    steppers = {name: Adam(values, _RATE) for name, values in arrays.items()}
    for step in range(_STEPS):
        for name, gradient in grad(loss)(arrays).items():
            decay = _DECAY if name in shapes else 0
            steppers[name].step(gradient + decay * arrays[name], pace=1 - step / _STEPS)
        arrays["hierarchy"].clip(0, out=arrays["hierarchy"])
    hierarchy = round(arrays["hierarchy"].item(), 2)
    if options.pairwise == "none":
        return None, hierarchy
    kept = as_weights({name: arrays[name] for name in shapes})
    row = PotentialsRow(model=options.pairwise, columns=_COLUMNS, relations=_RELATIONS, weights=kept)
    return row, hierarchy


def _starting_weights(shape: tuple[int, int], generator: np.random.Generator) -> Floats:
    """Those that give an output start at 0, so that the fit starts from no potentials at all."""
    inputs, outputs = shape
    spread = 0 if outputs == 1 else inputs**-0.5
    weights: Floats = generator.standard_normal(shape) * spread
    return weights


def _inferred(arrays: Arrays, potentials: Any, field: _RandomField) -> Any:
    """Each candidate's log-odds after mean-field rounds, in which a neighbour counts by the belief in it."""
    graph = field.graph
    first, second = graph.edges.T
    dependent, anchor = field.links.T
    # The bias and scale are not kept. They stop the potentials from standing in for calibration.
    own = field.scores * (1 + arrays["scale"]) + arrays["bias"]
    log_odds = own
    for _ in range(_INFERENCE_ROUNDS):
        belief = 0.5 + 0.5 * anp.tanh(log_odds / 2)  # the sigmoid
        from_later = graph.gathered(potentials * belief[second], 0)
        from_earlier = graph.gathered(potentials * belief[first], 1)
        anchored = anp.minimum(graph.summed(belief[anchor], dependent, len(field.scores)), 1)
        log_odds = own + (from_later + from_earlier) - arrays["hierarchy"] * field.needy * (1 - anchored)
    return log_odds


def _joined(examples: Sequence[Scored], weights: Floats) -> _RandomField:
    parts, start = [], 0
    for scored, weight in zip(examples, weights, strict=True):
        features, pairs = scored.features, scored.features.candidates
        graph = candidate_graph(features, scored.scores, _COLUMNS, _RELATIONS)
        needy, links = anchor_links(features.sources, features.targets, pairs, pairs, "anchored")
        labels = labels_with_containers(features)
        parts.append(
            {
                "nodes": graph.nodes,
                "edges": graph.edges + start,
                "relations": graph.relations,
                "links": links + start,
                "scores": scored.scores,
                "needy": needy,
                "right": labels == RIGHT,
                "weight": np.where(labels == UNJUDGED, 0, weight),
            }
        )
        start += len(pairs)
    joined = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}

    def upright(key: str) -> Floats:
        return joined[key][:, None].astype(np.float64)

    right, shares = upright("right"), upright("weight")
    shares /= max((shares * right).sum(), 1e-9)
    graph = _Differentiable(joined["nodes"], joined["edges"], joined["relations"])
    return _RandomField(graph, upright("scores"), upright("needy"), joined["links"], right, shares)
