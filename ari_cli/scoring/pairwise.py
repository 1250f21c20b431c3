"""p_theta: the pairwise models. Each is a forward pass from weights and a graph to a score an edge."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ari_cli.scoring.candidate_graph import CandidateGraph
from ari_cli.scoring.unary import Arrays, relu

_WIDTH = 8


@dataclass(frozen=True)
class PairwiseModel:
    shapes: Callable[[int, int], dict[str, tuple[int, int]]]  # from the widths of a node and of a relation
    forward: Callable[[Arrays, CandidateGraph], Any]  # (edges, 1)


def _crf(weights: Arrays, graph: CandidateGraph) -> Any:
    return graph.relations @ weights["relations"]


def _cross_encoder(weights: Arrays, graph: CandidateGraph) -> Any:
    """Reads how s relates to t, s' to t', s to s' and t to t', all at once."""
    joint = np.hstack([graph.relations, *(graph.nodes[end] for end in graph.edges.T)])
    return _crf(weights, graph) + relu(joint @ weights["joint"]) @ weights["output"]


def _message_passing(weights: Arrays, graph: CandidateGraph) -> Any:
    first, second = graph.edges.T
    state, gates = relu(graph.nodes @ weights["nodes"]), graph.relations @ weights["gates"]
    neighbours = 1 + sum(graph.gathered(np.ones((len(first), 1)), end) for end in (0, 1))
    for step in "near", "far":
        heard = graph.gathered(state[second] * gates, 0) + graph.gathered(state[first] * gates, 1)
        state = state + relu((heard / neighbours) @ weights[step])
    return _crf(weights, graph) + (state[first] * state[second] * gates) @ weights["output"]


PAIRWISE_MODELS = {
    "crf": PairwiseModel(lambda _, relation: {"relations": (relation, 1)}, _crf),
    "cross-encoder": PairwiseModel(
        lambda node, relation: {
            "relations": (relation, 1),
            "joint": (relation + 2 * node, 2 * _WIDTH),
            "output": (2 * _WIDTH, 1),
        },
        _cross_encoder,
    ),
    "gnn": PairwiseModel(
        lambda node, relation: {
            "relations": (relation, 1),
            "nodes": (node, _WIDTH),
            "gates": (relation, _WIDTH),
            "near": (_WIDTH, _WIDTH),
            "far": (_WIDTH, _WIDTH),
            "output": (_WIDTH, 1),
        },
        _message_passing,
    ),
}
