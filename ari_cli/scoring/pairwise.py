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
    first, second = graph.edges.T
    joint = np.hstack([graph.relations, graph.nodes[first], graph.nodes[second]])  # a row for each edge
    return _crf(weights, graph) + relu(joint @ weights["joint"]) @ weights["output"]


def _message_passing(weights: Arrays, graph: CandidateGraph) -> Any:
    """Twice, each candidate hears the mean of its neighbours. An edge then scores how its two ends agree."""
    first, second = graph.edges.T
    state = relu(graph.nodes @ weights["nodes"])  # (nodes, width)
    gates = graph.relations @ weights["gates"]  # (edges, width): how much of a state passes along each edge
    ones = np.ones((len(first), 1))
    neighbours = 1 + graph.gathered(ones, 0) + graph.gathered(ones, 1)  # (nodes, 1)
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
