"""C(s): the pairs worth describing."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

import numpy as np

from ari_cli.features.hashing import gram_vectors
from ari_cli.features.neighbours import nearest_both_ways
from ari_cli.features.schema_views import SchemaViews
from ari_cli.features.text_holders import with_texts_for_holders
from ari_cli.schema.tree import TOP
from ari_cli.support.arrays import Floats, Indexes, unique_pairs, unit_rows

_POSITION_PULL = 0.02  # so that among many equal fields, those at the same place are found
# Each search mixes views by these weights, and takes so many neighbours for a field of the smaller schema.
_SEARCHES: list[tuple[dict[str, float], int]] = [
    ({"label": 1.0, "grams": 0.6, "path": 0.4}, 12),
    ({"label": 0.8, "text": 0.8, "path": 0.8, "children": 0.5}, 24),
    ({"label": 0.5, "context": 1.0, "path": 0.5}, 8),
    ({"lineage": 1.0, "parent": 0.3}, 16),
]


def search_vectors(side: SchemaViews) -> Iterator[Floats]:
    labels = ["".join(label) for label in side.words["label"]]
    views = side.vectors | {"grams": gram_vectors(labels, side.vectors["label"].shape[1])}
    for mix, _ in _SEARCHES:
        yield unit_rows(reduce(np.add, (views[view] * weight for view, weight in mix.items())))


def find_candidates(source: SchemaViews, target: SchemaViews, given: Indexes) -> Indexes:
    """Sorted, unique (source, target) positions, among them all the `given` ones."""
    source_size, target_size = len(source.fields), len(target.fields)
    found = [_same_paths(source, target)]
    for left, right, (_, count) in zip(
        search_vectors(source), search_vectors(target), _SEARCHES, strict=True
    ):
        counts = _share(count, source_size, target_size), _share(count, target_size, source_size)
        found += nearest_both_ways(_with_position(left), _with_position(right), *counts)
    pairs = unique_pairs(
        np.concatenate([given, with_texts_for_holders(np.concatenate(found), source, target)])
    )
    # Two containers are a candidate too when several pairs of their children are.
    parents = np.column_stack([source.parents[pairs[:, 0]], target.parents[pairs[:, 1]]])
    parents = parents[(parents != TOP).all(axis=1)]
    return unique_pairs(np.concatenate([pairs, unique_pairs(parents, fewest=3)]))


def _share(count: int, own_size: int, other_size: int) -> int:
    """A field of the larger schema takes fewer neighbours, and so do all in very large schemas."""
    scale = min(1.0, other_size / own_size) * min(1.0, (200 / min(own_size, other_size)) ** 0.35)
    return min(other_size, max(2, round(count * scale)))


def _with_position(vectors: Floats) -> Floats:
    """Two more dimensions, which add a little to the product of vectors at like places in their lists."""
    angles = np.linspace(0, np.pi, len(vectors), dtype=np.float32)[:, None]
    return np.hstack([vectors, _POSITION_PULL**0.5 * np.hstack([np.cos(angles), np.sin(angles)])])


def _same_paths(source: SchemaViews, target: SchemaViews) -> Indexes:
    targets = defaultdict(list)
    for position, path in enumerate(target.plain_paths):
        targets[path].append(position)
    pairs = [(s, t) for s, path in enumerate(source.plain_paths) for t in targets[path][:8]]
    return np.array(pairs, np.intp).reshape(-1, 2)
