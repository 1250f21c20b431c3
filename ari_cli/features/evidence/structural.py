"""Structural evidence: where in their trees two fields lie."""

from collections import Counter

import numpy as np

from ari_cli.features.pairs import Columns, Pairs, low_and_high
from ari_cli.features.schema_views import SchemaViews
from ari_cli.support.arrays import Floats, group_rank


def structural_columns(pairs: Pairs) -> Columns:
    def apart(ends: tuple[Floats, Floats]) -> Floats:
        return np.abs(ends[0] - ends[1])

    depths = pairs.each(lambda side: [path.count("/") for path in side.plain_paths])
    children = pairs.each(_child_counts)
    return {
        "depth_gap": apart(depths),
        "array_gap": apart(pairs.each(lambda side: [field.path.count("[*]") for field in side.fields])),
        "position_gap": apart(
            pairs.each(lambda side: (np.arange(len(side.fields)) + 0.5) / len(side.fields))
        ),
        "sibling_position_gap": apart(pairs.each(_position_among_siblings)),
        "containers": np.sign(children[0]) + np.sign(children[1]),
        "required": np.add(*pairs.each(lambda side: [field.required for field in side.fields])),
        **low_and_high("depth", *depths),
        **low_and_high("children", *children),
        **low_and_high("namesakes", *pairs.each(_namesakes)),
        **low_and_high("namesake_order", *pairs.each(_namesake_order)),
        **low_and_high("extra_depth", *pairs.each(_extra_depth)),
    }


def _child_counts(side: SchemaViews) -> Floats:
    return np.bincount(side.parents + 1, minlength=len(side.fields) + 1)[1:].astype(np.float32)


def _position_among_siblings(side: SchemaViews) -> Floats:
    family = side.parents + 1
    return (group_rank(family, np.zeros(len(family))) + 0.5) / np.bincount(family)[family]


def _namesakes(side: SchemaViews) -> list[int]:
    counts = Counter(side.words["label"])
    return [counts[label] for label in side.words["label"]]


def _namesake_order(side: SchemaViews) -> list[int]:
    seen: Counter[tuple[str, ...]] = Counter()
    order = []
    for label in side.words["label"]:
        order.append(seen[label])
        seen[label] += 1
    return order


def _extra_depth(side: SchemaViews) -> list[int]:
    """How much deeper a field lies than its shallowest namesake."""
    depths = [path.count("/") for path in side.plain_paths]
    least: dict[tuple[str, ...], int] = {}
    for label, depth in zip(side.words["label"], depths, strict=True):
        least[label] = min(depth, least.get(label, depth))
    return [depth - least[label] for label, depth in zip(side.words["label"], depths, strict=True)]
