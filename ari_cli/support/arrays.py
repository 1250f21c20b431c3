"""Array types, and the few operations on grouped rows that every stage needs."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indexes = NDArray[np.intp]
Flags = NDArray[np.bool_]

_NUMBERS_A_ROW = 16  # up to here, unused numbers cost less than sorting them away


def unit_rows(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def sigmoid(values: Floats) -> Floats:
    result: Floats = 0.5 + 0.5 * np.tanh(0.5 * values)
    return result


def numbered_keys(keys: Iterable[Hashable]) -> Indexes:
    """Equal keys get equal numbers."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def joint_groups(groups: Indexes, other_groups: Indexes) -> Indexes:
    """Rows that agree in both get one number. Not every number below the highest need be in use."""
    joint: Indexes = groups * (other_groups.max(initial=0) + 1) + other_groups
    if joint.max(initial=0) < _NUMBERS_A_ROW * len(joint):
        return joint
    return np.unique(joint, return_inverse=True)[1]


def group_sum(groups: Indexes, values: Floats) -> Floats:
    """For each row, the sum over its group."""
    return np.bincount(groups, values)[groups].astype(np.float64, copy=False)


def group_max(groups: Indexes, values: Floats) -> Floats:
    """For each row, the largest value in its group."""
    return _maxima(groups, values)[groups]


def _maxima(groups: Indexes, values: Floats) -> Floats:
    """For each group."""
    best = np.full(groups.max(initial=0) + 1, -np.inf, values.dtype)
    np.maximum.at(best, groups, values)
    return best


def best_rival(groups: Indexes, values: Floats, alone: float) -> Floats:
    """For each row, the largest value among the other rows of its group, and at least `alone`."""
    best = group_max(groups, values)
    leaders = np.flatnonzero(values == best)
    sole_leaders = leaders[np.bincount(groups[leaders])[groups[leaders]] == 1]
    others = values.copy()
    others[sole_leaders] = -np.inf
    best[sole_leaders] = _maxima(groups, others)[groups[sole_leaders]]
    return np.maximum(best, alone)


def group_rank(groups: Indexes, values: Floats) -> Indexes:
    """0 for the largest value of each group; ties go to the earlier row. No group is negative."""
    narrow = groups.astype(np.min_scalar_type(groups.max(initial=0)))  # which NumPy sorts in one pass
    order = np.lexsort((-values, narrow))
    ranks = np.empty(len(groups), np.intp)
    in_order = groups[order]
    ranks[order] = np.arange(len(groups)) - np.searchsorted(in_order, in_order)
    return ranks


class PairIndex:
    """Finds (source, target) pairs among sorted, unique ones."""

    def __init__(self, pairs: Indexes) -> None:
        self._keys = np.append(pair_keys(pairs[:, 0], pairs[:, 1]), np.iinfo(np.intp).max)

    def find(self, sources: Indexes, targets: Indexes) -> Indexes:
        """The position of each pair, or -1. A negative field position is in no pair."""
        keys = pair_keys(sources, targets)
        found = np.searchsorted(self._keys, keys)
        return np.where((self._keys[found] == keys) & (sources >= 0) & (targets >= 0), found, -1)


def pair_keys(sources: Indexes, targets: Indexes) -> Indexes:
    return (sources << 32) + targets


def unique_pairs(pairs: Indexes, fewest: int = 1) -> Indexes:
    """Sorted, and only those that occur at least `fewest` times."""
    keys, counts = np.unique(pair_keys(pairs[:, 0], pairs[:, 1]), return_counts=True)
    keys = keys[counts >= fewest]
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])
