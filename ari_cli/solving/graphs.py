"""Array operations on candidates and on the pairs that join them."""

import numpy as np

from ari_cli.support.arrays import Flags, Floats, Indexes, PairIndex, pair_keys


def locate(wanted: Indexes, pairs: Indexes) -> Indexes:
    """Where each wanted pair stands among the sorted `pairs`; -1 when it is absent."""
    return PairIndex(pairs).find(*wanted.T)


def marked(positions: Indexes, size: int) -> Flags:
    mask = np.zeros(size, dtype=bool)
    mask[positions] = True
    return mask


def numbered(first: Indexes, second: Indexes) -> tuple[Indexes, Indexes]:
    """A group number for each (first, second), and the `first` of each group."""
    keys, groups = np.unique(pair_keys(first, second), return_inverse=True)
    return groups, keys >> 32


def sum_by(groups: Indexes, values: Floats, size: int) -> Floats:
    return np.bincount(groups, values, size).astype(np.float64)


def max_by(groups: Indexes, values: Floats, size: int) -> Floats:
    """The largest value of each group, and at least 0."""
    largest = np.zeros(size)
    np.maximum.at(largest, groups, values)
    return largest


def both_ways(pairs: Indexes) -> tuple[Indexes, Indexes]:
    """The two ends of every pair, then of every pair reversed."""
    return np.concatenate([pairs[:, 0], pairs[:, 1]]), np.concatenate([pairs[:, 1], pairs[:, 0]])


def components(pairs: Indexes, size: int) -> Indexes:
    """For each of `size` nodes, the lowest node that `pairs` connect it to."""
    labels = np.arange(size)
    while True:
        ends = labels[pairs]
        if (ends[:, 0] == ends[:, 1]).all():
            return labels
        # The higher label of each pair points to the lower one, and every node follows the pointers down.
        np.minimum.at(labels, ends.max(axis=1), ends.min(axis=1))
        while (labels[labels] != labels).any():
            labels = labels[labels]
