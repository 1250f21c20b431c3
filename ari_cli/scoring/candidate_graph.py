"""The candidate graph: which two matches bear on each other, and how their four fields relate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ari_cli.artifacts.features import Features, Readings
from ari_cli.schema.tree import TOP
from ari_cli.support.arrays import Flags, Floats, Indexes, PairIndex, numbered_keys, pair_keys

_PLAUSIBLE = -4.0  # log-odds below which no neighbour can make a pair win


@dataclass(frozen=True)
class CandidateGraph:
    nodes: Floats  # (candidates, 1 + columns): the squashed score, then some features
    edges: Indexes  # (edges, 2): positions of candidates, the parent or the earlier sibling first
    relations: Floats  # (edges, relations): 1 or 0

    def gathered(self, messages: Any, end: int) -> Any:
        """From (edges, width) to (nodes, width): each node sums the edges that it is this end of."""
        return self.summed(messages, self.edges[:, end], len(self.nodes))

    @staticmethod
    def summed(values: Any, groups: Indexes, size: int) -> Any:
        """A method, so that training can put one with a gradient in its place."""
        return np.column_stack([np.bincount(groups, column, size) for column in values.T])


def candidate_graph(
    features: Features, scores: Floats, columns: Sequence[str], relations: Sequence[str]
) -> CandidateGraph:
    """Columns and relations are read by name, and a missing one reads as 0. An edge has some relation."""
    live = np.flatnonzero(scores > _PLAUSIBLE)
    pairs = features.candidates[live]
    edges = live[np.concatenate([_lineal(pairs, features), _adjacent(pairs, features)])]
    nodes = [np.tanh(scores / 4), *(np.nan_to_num(features.column(name)) for name in columns)]
    known = _relations(features, edges)
    holds = np.column_stack([known.get(name, np.zeros(len(edges), bool)) for name in relations])
    related = holds.any(axis=1)
    return CandidateGraph(np.column_stack(nodes), edges[related], holds[related].astype(np.float64))


def _relations(features: Features, edges: Indexes) -> dict[str, Flags]:
    """For each edge, how the fields of its later pair relate to those of its first."""
    sources, targets = features.sources, features.targets
    source, target = features.candidates[edges[:, 0]].T
    later_source, later_target = features.candidates[edges[:, 1]].T
    siblings = np.take(sources.previous_siblings, later_source) == source
    source_is_parent = np.take(sources.parents, later_source) == source
    target_is_parent = np.take(targets.parents, later_target) == target
    parent = source_is_parent & target_is_parent
    relations = {
        "parent": parent,
        "grandparent": ~siblings & ~parent,  # on one side
        "siblings": siblings,
        "same_order": siblings & (np.take(targets.previous_siblings, later_target) == target),
        "reversed_order": siblings & (later_target < target),
        "top_level": siblings & (np.take(targets.parents, target) == TOP),
    }
    source_traits, target_traits = map(_traits, features.readings)
    for trait in source_traits:
        sources_share = source_traits[trait][source] == source_traits[trait][later_source]
        targets_share = target_traits[trait][target] == target_traits[trait][later_target]
        relations[f"{trait}_both"] = sources_share & targets_share
        relations[f"{trait}_one"] = sources_share != targets_share
    return relations


def _traits(readings: Readings) -> dict[str, Indexes]:
    """For each trait, a number for each field, equal for the fields that share it."""
    labels = [tuple(label.split()) for label in readings.labels]
    return {
        "first_word": numbered_keys(label[:1] for label in labels),
        "last_word": numbered_keys(label[-1:] for label in labels),
        # Fields with no concept share none, so each gets its position instead.
        "concept": numbered_keys(concept or position for position, concept in enumerate(readings.concepts)),
    }


def _lineal(pairs: Indexes, features: Features) -> Indexes:
    """A pair with that of its parents, also where one side has a level more."""
    sources, targets = features.sources, features.targets
    index, edges = PairIndex(pairs), []
    for above_source, above_target in (
        (sources.parents, targets.parents),
        (sources.grandparents, targets.parents),
        (sources.parents, targets.grandparents),
    ):
        above = index.find(np.take(above_source, pairs[:, 0]), np.take(above_target, pairs[:, 1]))
        below = np.flatnonzero(above >= 0)
        edges.append(np.column_stack([above[below], below]))
    return np.concatenate(edges)


def _adjacent(pairs: Indexes, features: Features) -> Indexes:
    """Adjacent source siblings whose targets are siblings too. All sibling pairs would be quadratic."""
    sources, targets = pairs.T
    target_family = np.take(features.targets.parents, targets) + 1  # a key's second half is never negative
    source_before = np.take(features.sources.previous_siblings, sources)
    edges = _joined(pair_keys(sources, target_family), pair_keys(source_before, target_family))
    distinct: Indexes = edges[targets[edges[:, 0]] != targets[edges[:, 1]]]
    return distinct


def inversions(features: Features, scores: Floats) -> Indexes:
    """Two matches that would turn a parent and its child upside down exclude each other."""
    live = np.flatnonzero(scores > _PLAUSIBLE)
    sources, targets = features.candidates[live].T
    # (parent, child) meets (child, parent) where both give the same two parents.
    with_target_parent = pair_keys(sources, np.take(features.targets.parents, targets) + 1)
    with_source_parent = pair_keys(np.take(features.sources.parents, sources), targets + 1)
    return live[_joined(with_target_parent, with_source_parent)]


def _joined(left: Indexes, right: Indexes) -> Indexes:
    """Every (position in `left`, position in `right`) with equal keys."""
    order = np.argsort(left, kind="stable")
    # The matches of each right key are one run of the sorted left keys.
    starts, ends = np.searchsorted(left[order], right, "left"), np.searchsorted(left[order], right, "right")
    in_right = np.repeat(np.arange(len(right)), ends - starts)
    place_in_run = np.arange(len(in_right)) - np.searchsorted(in_right, in_right)
    return np.column_stack([order[starts[in_right] + place_in_run], in_right])
