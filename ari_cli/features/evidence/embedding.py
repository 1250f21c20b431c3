"""Embedding evidence: the inner product of f(s) and g(t) under each view."""

import numpy as np

from ari_cli.artifacts.columns import Column, Columns
from ari_cli.features.pairs import Pairs
from ari_cli.features.schema_views import SchemaViews
from ari_cli.support.arrays import Floats, unit_rows

_COSINES = {  # by view
    "label": Column("label_cosine", "meaning", "raises"),
    "text": Column("text_cosine", "descriptions", "raises"),
    "parent": Column("parent_cosine", "paths", "raises"),
    "context": Column("context_cosine", "paths", "raises"),
    "path": Column("path_cosine", "paths", "raises"),
    "children": Column("children_cosine", "children", "raises"),
    "meaning": Column("meaning_cosine", "meaning", "raises"),
    "lineage": Column("lineage_cosine", "meaning", "raises"),
    "whole": Column("whole_cosine", "meaning", "raises"),
    "distinctive": Column("distinctive_cosine", "meaning", "raises"),
    "siblings": Column("siblings_cosine", "neighbours", "raises"),
}


def embedding_columns(pairs: Pairs) -> Columns:
    left, right = _vectors(pairs.source), _vectors(pairs.target)

    def either_way(view: str, other_view: str) -> Floats:
        return np.fmax(pairs.inner(left[view], right[other_view]), pairs.inner(left[other_view], right[view]))

    columns = {column: pairs.inner(left[view], right[view]) for view, column in _COSINES.items()}
    columns[Column("label_text_cosine", "descriptions", "raises")] = either_way("label", "text")
    columns[Column("label_parent_cosine", "paths", "raises")] = either_way("label", "parent")
    for view in ("label", "meaning", "whole", "distinctive", "lineage"):
        columns |= pairs.leads(_COSINES[view], columns[_COSINES[view]])
    return columns


def _vectors(side: SchemaViews) -> dict[str, Floats]:
    views = side.vectors
    meaning = views["meaning"]
    whole = unit_rows(meaning + 0.6 * views["path"])
    # The sum over each field's children. The extra row is for the top level, since TOP is -1.
    family = np.zeros((len(whole) + 1, whole.shape[1]), np.float32)
    for parent, vector in zip(side.fields.parents, meaning, strict=True):
        family[parent] += vector
    return views | {
        "whole": whole,
        # Less what the whole schema is about, which tells its fields apart from nothing.
        "distinctive": unit_rows(whole - whole.sum(axis=0) / (len(whole) + 5)),
        "siblings": unit_rows(family[side.parents]),
    }
