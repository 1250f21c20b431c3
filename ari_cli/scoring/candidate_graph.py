"""The candidate graph: which two matches bear on each other, and how their four fields relate."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ari_cli.artifacts.features import Features, Readings
from ari_cli.schema.tree import FieldTree
from ari_cli.support.arrays import Flags, Floats, Indexes, PairIndex, numbered_keys, pair_keys

_PLAUSIBLE = -4.0  # log-odds below which no neighbour can make a pair win
_NODE_COLUMNS = (
    "lexical.best_words",
    "lexical.path_ratio",
    "embedding.label_cosine",
    "embedding.whole_cosine",
    "embedding.context_cosine",
    "ontology.same_type",
    "structural.containers",
)


@dataclass(frozen=True)
class CandidateGraph:
    nodes: Floats  # a row for each candidate
    edges: Indexes  # (m, 2): the parent or the earlier sibling first
    relations: Floats  # a row for each edge

    def gathered(self, messages: Any, end: int) -> Any:
        """For each node, the sum of the messages on the edges that it is this end of."""
        return self.summed(messages, self.edges[:, end], len(self.nodes))

    @staticmethod
    def summed(values: Any, groups: Indexes, size: int) -> Any:
        return np.column_stack([np.bincount(groups, column, size) for column in values.T])


class _Tree:
    def __init__(self, fields: FieldTree, readings: Readings) -> None:
        self.parent = np.array([*fields.parents, -1])
        self.previous = np.full(len(fields), -1)
        latest: dict[int, int] = {}
        for position, parent in enumerate(self.parent[:-1].tolist()):
            self.previous[position], latest[parent] = latest.get(parent, -1), position
        words = [label.split() for label in readings.labels]
        self._keys: dict[str, Sequence[Hashable]] = {
            "first word": [tuple(label[:1]) for label in words],
            "last word": [tuple(label[-1:]) for label in words],
            "concept": [concept or position for position, concept in enumerate(readings.concepts)],
        }

    def share(self, key: str, one: Indexes, other: Indexes) -> Flags:
        numbers = numbered_keys(self._keys[key])
        same: Flags = numbers[one] == numbers[other]
        return same


def candidate_graph(features: Features, scores: Floats) -> CandidateGraph:
    source, target = map(_Tree, (features.sources, features.targets), features.readings)
    live = np.flatnonzero(scores > _PLAUSIBLE)
    pairs = features.candidates[live]
    edges = live[np.concatenate([_lineal(pairs, source, target), _adjacent(pairs, source, target)])]
    (s, t), (later_s, later_t) = (features.candidates[end].T for end in edges.T)
    siblings = source.previous[later_s] == s
    direct = (source.parent[later_s] == s) & (target.parent[later_t] == t)
    relations = [
        direct,
        ~siblings & ~direct,
        siblings,
        siblings & (target.previous[later_t] == t),
        siblings & (later_t < t),
        siblings & (target.parent[t] < 0),
    ]
    for key in "first word", "last word", "concept":
        shared = source.share(key, s, later_s), target.share(key, t, later_t)
        relations += [shared[0] & shared[1], shared[0] ^ shared[1]]
    nodes = [np.tanh(scores / 4), *(np.nan_to_num(features.column(name)) for name in _NODE_COLUMNS)]
    return CandidateGraph(np.column_stack(nodes), edges, np.column_stack(relations).astype(np.float64))


def _lineal(pairs: Indexes, source: _Tree, target: _Tree) -> Indexes:
    """A pair with that of its parents, also where one side has a level more."""
    index, (s, t) = PairIndex(pairs), (source.parent[pairs[:, 0]], target.parent[pairs[:, 1]])
    above = np.concatenate(
        [index.find(*ends) for ends in ((s, t), (source.parent[s], t), (s, target.parent[t]))]
    )
    return np.column_stack([above, np.tile(np.arange(len(pairs)), 3)])[above >= 0]


def _adjacent(pairs: Indexes, source: _Tree, target: _Tree) -> Indexes:
    """Adjacent source siblings whose targets are siblings too. All sibling pairs would be quadratic."""
    family = target.parent[pairs[:, 1]] + 1
    found = _joined(pair_keys(pairs[:, 0], family), pair_keys(source.previous[pairs[:, 0]], family))
    distinct: Indexes = found[pairs[found[:, 0], 1] != pairs[found[:, 1], 1]]
    return distinct


def inversions(features: Features, scores: Floats) -> Indexes:
    """Two matches that would turn a parent and its child upside down exclude each other."""
    live = np.flatnonzero(scores > _PLAUSIBLE)
    sources, targets = features.candidates[live].T
    above_source, above_target = (np.array(side.parents) for side in (features.sources, features.targets))
    return live[
        _joined(pair_keys(sources, above_target[targets] + 1), pair_keys(above_source[sources], targets + 1))
    ]


def _joined(left: Indexes, right: Indexes) -> Indexes:
    """Every (position in `left`, position in `right`) with equal keys."""
    order = np.argsort(left, kind="stable")
    starts, ends = np.searchsorted(left[order], right, "left"), np.searchsorted(left[order], right, "right")
    others = np.repeat(np.arange(len(right)), ends - starts)
    return np.column_stack(
        [order[starts[others] + np.arange(len(others)) - np.searchsorted(others, others)], others]
    )
