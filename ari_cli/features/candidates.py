"""C(s): the pairs worth describing, found block by block so that no |S| x |T| matrix is ever whole."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

import numpy as np

from ari_cli.features.hashing import gram_vectors
from ari_cli.features.schema_views import SchemaViews
from ari_cli.features.text_holders import with_texts_for_holders
from ari_cli.schema.tree import TOP
from ari_cli.support.arrays import Floats, Indexes, unique_pairs, unit_rows

_BLOCK_CELLS = 2_000_000
_POSITION_PULL = 0.02  # so that among many equal fields, those at the same place are found
# Each search mixes views by these weights, and takes so many neighbours for a field of the smaller schema.
_SEARCHES: list[tuple[dict[str, float], int]] = [
    ({"label": 1.0, "grams": 0.6, "path": 0.4}, 12),
    ({"label": 0.8, "text": 0.8, "path": 0.8, "children": 0.5}, 24),
    ({"label": 0.5, "context": 1.0, "path": 0.5}, 8),
    ({"lineage": 1.0, "parent": 0.3}, 16),
]


def search_vectors(side: SchemaViews) -> list[Floats]:
    labels = ["".join(label) for label in side.words["label"]]
    views = side.vectors | {"grams": gram_vectors(labels, side.vectors["label"].shape[1])}
    return [unit_rows(reduce(np.add, (views[view] * mix[view] for view in mix))) for mix, _ in _SEARCHES]


def find_candidates(source: SchemaViews, target: SchemaViews, given: Indexes) -> Indexes:
    """Sorted, unique (source, target) positions, among them all the `given` ones."""
    source_size, target_size = len(source.fields), len(target.fields)
    found = [_same_paths(source, target)]
    for left, right, (_, count) in zip(
        search_vectors(source), search_vectors(target), _SEARCHES, strict=True
    ):
        found += nearest(left, right, _share(count, source_size, target_size))
        backwards = nearest(right, left, _share(count, target_size, source_size))
        found += [np.fliplr(pairs) for pairs in backwards]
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


def nearest(queries: Floats, others: Floats, count: int, pull: float = _POSITION_PULL) -> Iterator[Indexes]:
    """Blocks of (position in `queries`, position in `others`): `count` of them for each query."""
    rows = max(1, _BLOCK_CELLS // len(others))
    queries, others = _with_position(queries, pull), _with_position(others, pull)
    for start in range(0, len(queries), rows):
        similarity = queries[start : start + rows] @ others.T
        best = np.argpartition(similarity, -count, axis=1)[:, -count:]
        yield np.column_stack([np.repeat(np.arange(start, start + len(best)), count), best.ravel()])


def _with_position(vectors: Floats, pull: float) -> Floats:
    """Two more dimensions, which add up to `pull` to the product of vectors at like places in their lists."""
    angles = np.linspace(0, np.pi, len(vectors), dtype=np.float32)[:, None]
    return np.hstack([vectors, pull**0.5 * np.hstack([np.cos(angles), np.sin(angles)])])


def _same_paths(source: SchemaViews, target: SchemaViews) -> Indexes:
    targets = defaultdict(list)
    for position, path in enumerate(target.plain_paths):
        targets[path].append(position)
    pairs = [(s, t) for s, path in enumerate(source.plain_paths) for t in targets[path][:8]]
    return np.array(pairs, np.intp).reshape(-1, 2)
