"""The candidate pairs of two profiles, and the shapes that evidence about them takes."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from ari_cli.features.schema_views import SchemaViews
from ari_cli.language.lexicon import Lexicon
from ari_cli.support.arrays import Floats, Indexes, best_rival

# Missing evidence is NaN, never zero.
Columns = dict[str, Floats]

_CHUNK = 2048


@dataclass(frozen=True)
class Pairs:
    source: SchemaViews
    target: SchemaViews
    sources: Indexes
    targets: Indexes
    lexicon: Lexicon

    def each(self, measure: Callable[[SchemaViews], np.typing.ArrayLike]) -> tuple[Floats, Floats]:
        """A measure of single fields, for both ends of every pair."""
        left, right = (np.asarray(measure(side), np.float32) for side in (self.source, self.target))
        return left[self.sources], right[self.targets]

    def equal(self, key: Callable[[SchemaViews], Sequence[Hashable]]) -> Floats:
        """1 or 0; NaN where either key is empty."""
        numbers: dict[Hashable, int] = {}
        left, right = self.each(
            lambda side: [numbers.setdefault(value, len(numbers)) if value else np.nan for value in key(side)]
        )
        return 1 - np.minimum(np.abs(left - right), 1)

    def inner(self, left: Floats, right: Floats) -> Floats:
        return inner_products(left, right, self.sources, self.targets)

    def margins(self, name: str, values: Floats) -> Columns:
        """How far each pair leads the best rival for its source, and for its target."""
        known = np.nan_to_num(values)
        leads = (values - best_rival(ends, known, 0.0) for ends in (self.sources, self.targets))
        return low_and_high(f"{name}_lead", *leads)


def low_and_high(name: str, one: Floats, other: Floats) -> Columns:
    """Low and high, not source and target, so that swapping the schemas changes nothing."""
    return {f"{name}_low": np.minimum(one, other), f"{name}_high": np.fmax(one, other)}


def inner_products(left: Floats, right: Floats, ones: Indexes, others: Indexes) -> Floats:
    """Of each left[one] and right[other]; NaN where either is zero."""
    products = np.full(len(ones), np.nan, np.float32)
    present = np.flatnonzero(np.take(left.any(axis=1), ones) & np.take(right.any(axis=1), others))
    for start in range(0, len(present), _CHUNK):
        rows = present[start : start + _CHUNK]
        products[rows] = np.einsum("ij,ij->i", left[ones[rows]], right[others[rows]])
    return products
