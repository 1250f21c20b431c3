"""Predicting with LightGBM's trees in NumPy, since importing LightGBM takes a third of a small `ari map`.

The method is QuickScorer's. Every split of every tree is tested at once. A split that sends a row to the
right rules out the leaves on its left, and the row ends in the leftmost leaf that none rules out.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ari_cli.support.arrays import Floats

_ROWS_AT_ONCE = 256  # so that the tests of all splits fit the cache of a core
_DEFAULTS_LEFT, _KNOWS_MISSING = 2, 8  # bits of LightGBM's `decision_type`


@dataclass(frozen=True)
class _Tree:
    # One entry for each split.
    columns: list[int]
    thresholds: list[float]
    missing_goes_right: list[bool]
    left_leaves: list[int]  # a bit for each leaf on its left
    # One entry for each leaf, from left to right.
    values: list[float]

    @classmethod
    def read(cls, text: str) -> Self:
        lists = {key: items.split() for key, _, items in (line.partition("=") for line in text.splitlines())}
        thresholds = [float(threshold) for threshold in lists["threshold"]]
        left_leaves = [0] * len(thresholds)
        values: list[float] = []

        def visit(node: int) -> None:
            if node < 0:  # leaf 0 is written -1
                values.append(float(lists["leaf_value"][-node - 1]))
                return
            first = len(values)
            visit(int(lists["left_child"][node]))
            left_leaves[node] = (1 << len(values)) - (1 << first)
            visit(int(lists["right_child"][node]))

        visit(0 if thresholds else -1)
        columns = [int(column) for column in lists["split_feature"]]
        goes_right = list(map(_missing_goes_right, map(int, lists["decision_type"]), thresholds))
        return cls(columns, thresholds, goes_right, left_leaves, values)


def _missing_goes_right(decision_type: int, threshold: float) -> bool:
    """A split that met no missing value in training takes one for 0."""
    if decision_type & _KNOWS_MISSING:
        return not decision_type & _DEFAULTS_LEFT
    return threshold < 0


class Trees:
    """Of up to 64 leaves each, with splits on numbers: what `ari train` fits."""

    def __init__(self, text: str) -> None:
        trees = [_Tree.read(part) for part in text.partition("end of trees")[0].split("\nTree=")[1:]]
        most_leaves = max(len(tree.values) for tree in trees)
        # These are (split, tree). A small tree is filled up with splits that rule nothing out.
        shape = most_leaves - 1, len(trees)
        columns, thresholds = np.zeros(shape, np.intp), np.zeros(shape)
        missing_goes_right = np.zeros(shape, bool)
        self._left_leaves = np.zeros(shape, np.min_scalar_type(2**most_leaves - 1))
        self._values = np.zeros((len(trees), most_leaves))
        for number, tree in enumerate(trees):
            splits = slice(len(tree.columns)), number
            columns[splits], thresholds[splits] = tree.columns, tree.thresholds
            missing_goes_right[splits] = tree.missing_goes_right
            self._left_leaves[splits] = tree.left_leaves
            self._values[number, : len(tree.values)] = tree.values
        # A reading is a column with its missing values put at one end, so that a split is one comparison.
        readings, reading_of_split = np.unique(2 * columns + missing_goes_right, return_inverse=True)
        self._reading_of_split = reading_of_split.reshape(shape)
        self._columns = readings // 2
        self._for_missing = np.where(readings % 2, np.inf, -np.inf).astype(np.float32)
        self._thresholds = _rounded_down(thresholds)

    def predict(self, values: Floats) -> Floats:
        parts = np.array_split(values, 1 + len(values) // _ROWS_AT_ONCE)
        return np.concatenate([self._sums(part) for part in parts])

    def _sums(self, values: Floats) -> Floats:
        readings = np.ascontiguousarray(values.T[self._columns])  # (reading, row)
        readings = np.where(np.isnan(readings), self._for_missing[:, None], readings)
        goes_right = readings[self._reading_of_split] > self._thresholds[:, :, None]  # (split, tree, row)
        ruled_out = np.bitwise_or.reduce(goes_right * self._left_leaves[:, :, None], axis=0)
        leaves = np.bitwise_count(ruled_out & ~(ruled_out + 1))  # the ones below the lowest zero
        first_leaves = np.arange(0, self._values.size, self._values.shape[1])
        sums: Floats = self._values.take(first_leaves[:, None] + leaves).sum(axis=0)
        return sums


def _rounded_down(thresholds: Floats) -> Floats:
    """To finite float32s, which the same float32 values exceed."""
    largest = np.finfo(np.float32).max
    nearest = thresholds.clip(-largest, largest).astype(np.float32)
    return np.where(nearest > thresholds, np.nextafter(nearest, -largest), nearest)
