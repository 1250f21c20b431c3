"""The candidate pairs of two schemas, and the ways of measuring them that all evidence shares."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from ari_cli.artifacts.columns import Column, Columns, low_and_high
from ari_cli.features.schema_views import SchemaViews
from ari_cli.language.lexicon import Lexicon
from ari_cli.support.arrays import Floats, Indexes, best_rival

_CHUNK = 192  # pairs whose vectors fit the cache of a core

_Key = Callable[[SchemaViews], Sequence[Hashable]]


@dataclass(frozen=True)
class Pairs:
    source: SchemaViews
    target: SchemaViews
    sources: Indexes  # the position of each pair's source field
    targets: Indexes
    lexicon: Lexicon

    def each(self, measure: Callable[[SchemaViews], np.typing.ArrayLike]) -> tuple[Floats, Floats]:
        """A measure of single fields, for both ends of every pair."""
        left = np.asarray(measure(self.source), np.float32)
        right = np.asarray(measure(self.target), np.float32)
        return left[self.sources], right[self.targets]

    def gap(self, measure: Callable[[SchemaViews], np.typing.ArrayLike]) -> Floats:
        """How far the two ends differ in a measure; for a yes or no, 1 where only one end has it."""
        left, right = self.each(measure)
        return np.abs(left - right)

    def total(self, measure: Callable[[SchemaViews], np.typing.ArrayLike]) -> Floats:
        """The sum of a measure over the two ends; for a yes or no, how many of them have it."""
        left, right = self.each(measure)
        return left + right

    def equal(self, key: _Key) -> Floats:
        """1 or 0; NaN where either key is empty."""
        left, right = _numbered(key(self.source), key(self.target))
        one, other = left[self.sources], right[self.targets]
        return np.where((one == 0) | (other == 0), np.float32(np.nan), one == other)

    def sole(self, key: _Key, target_key: _Key | None = None) -> Floats:
        """1 where the ends have one key and no other field has it, less the more do, and 0 where they differ.

        NaN where either key is empty.
        """
        left, right = _numbered(key(self.source), (target_key or key)(self.target))
        one, other = left[self.sources], right[self.targets]
        holders = np.bincount(left)[one] * np.bincount(right)[other]
        return np.where((one == 0) | (other == 0), np.nan, (one == other) / np.sqrt(holders))

    def inner(self, left: Floats, right: Floats) -> Floats:
        return inner_products(left, right, self.sources, self.targets)

    def leads(self, column: Column, values: Floats) -> Columns:
        """How far each pair leads the best rival for its source, and for its target."""
        is_missing = np.isnan(values)
        if is_missing.all():
            return low_and_high(column.suffixed("lead"), values, values)
        known = np.where(is_missing, 0, values)
        in_source = values - best_rival(self.sources, known, 0.0)
        in_target = values - best_rival(self.targets, known, 0.0)
        return low_and_high(column.suffixed("lead"), in_source, in_target)


def _numbered(left: Sequence[Hashable], right: Sequence[Hashable]) -> tuple[Indexes, Indexes]:
    """Equal keys get equal numbers, and empty ones get 0."""
    numbers = {key: number if key else 0 for number, key in enumerate({*left, *right}, 1)}
    return np.array([numbers[key] for key in left]), np.array([numbers[key] for key in right])


def inner_products(left: Floats, right: Floats, ones: Indexes, others: Indexes) -> Floats:
    """Of each left[one] and right[other]; NaN where either is zero."""
    products = np.full(len(ones), np.nan, np.float32)
    present = np.flatnonzero(np.take(left.any(axis=1), ones) & np.take(right.any(axis=1), others))
    for start in range(0, len(present), _CHUNK):
        rows = present[start : start + _CHUNK]
        products[rows] = np.einsum("ij,ij->i", left.take(ones[rows], 0), right.take(others[rows], 0))
    return products
