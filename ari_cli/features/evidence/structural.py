"""Structural evidence: where in their trees two fields lie."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from ari_cli.artifacts.columns import Column, Columns, low_and_high
from ari_cli.features.pairs import Pairs
from ari_cli.features.schema_views import SchemaViews
from ari_cli.support.arrays import Floats, group_rank


def structural_columns(pairs: Pairs) -> Columns:
    children = pairs.each(lambda side: side.fields.child_counts)
    return {
        Column("depth_gap", "position", "lowers"): pairs.gap(_depths),
        Column("array_gap", "position", "lowers"): pairs.gap(_lists_above),
        Column("position_gap", "position", "lowers"): pairs.gap(_position_in_schema),
        Column("sibling_position_gap", "position", "lowers"): pairs.gap(_position_among_siblings),
        Column("containers", "types", "either"): np.sign(children[0]) + np.sign(children[1]),
        Column("required", "types", "either"): pairs.total(_is_required),
        **low_and_high(Column("depth", "position", "either"), *pairs.each(_depths)),
        **low_and_high(Column("children", "children", "either"), *children),
        **low_and_high(Column("namesakes", "position", "either"), *pairs.each(_namesakes)),
        **low_and_high(Column("namesake_order", "position", "either"), *pairs.each(_namesake_order)),
        **low_and_high(Column("extra_depth", "position", "lowers"), *pairs.each(_extra_depth)),
        **_direction_columns(pairs),
    }


def _direction_columns(pairs: Pairs) -> Columns:
    """Records travel one way: a value can be put in a list or an object more easily than taken from one."""

    def step(measure: Callable[[SchemaViews], np.typing.ArrayLike]) -> Floats:
        of_source, of_target = pairs.each(measure)
        return of_target - of_source

    return {
        Column("depth_step", "position", "either"): step(_depths),
        Column("list_step", "position", "either"): step(_is_repeated),
        Column("container_step", "types", "either"): step(lambda side: np.sign(side.fields.child_counts)),
        Column("target_required", "types", "raises"): pairs.each(_is_required)[1],
    }


def _depths(side: SchemaViews) -> list[int]:
    return [path.count("/") for path in side.plain_paths]


def _lists_above(side: SchemaViews) -> list[int]:
    return [field.path.count("[*]") for field in side.fields]


def _is_repeated(side: SchemaViews) -> list[bool]:
    return ["array" in field.types or "[*]" in field.path for field in side.fields]


def _is_required(side: SchemaViews) -> list[bool]:
    return [field.required for field in side.fields]


def _position_in_schema(side: SchemaViews) -> Floats:
    return (np.arange(len(side.fields)) + 0.5) / len(side.fields)


def _position_among_siblings(side: SchemaViews) -> Floats:
    family = side.parents + 1  # so that TOP is a group too
    place = group_rank(family, np.zeros(len(family)))  # ties go to the earlier field
    return (place + 0.5) / np.bincount(family)[family]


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
    depths = _depths(side)
    least: dict[tuple[str, ...], int] = {}
    for label, depth in zip(side.words["label"], depths, strict=True):
        least[label] = min(depth, least.get(label, depth))
    return [depth - least[label] for label, depth in zip(side.words["label"], depths, strict=True)]
