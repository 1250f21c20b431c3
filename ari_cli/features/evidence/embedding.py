"""Embedding evidence: the inner product of f(s) and g(t) under each view."""

import numpy as np

from ari_cli.features.pairs import Columns, Pairs
from ari_cli.features.schema_views import SchemaViews
from ari_cli.support.arrays import Floats, unit_rows


def embedding_columns(pairs: Pairs) -> Columns:
    left, right = _vectors(pairs.source), _vectors(pairs.target)
    columns = {f"{view}_cosine": pairs.inner(left[view], right[view]) for view in left if view != "gloss"}
    columns["label_text_cosine"] = np.fmax(
        pairs.inner(left["label"], right["text"]), pairs.inner(left["text"], right["label"])
    )
    columns["label_parent_cosine"] = np.fmax(
        pairs.inner(left["label"], right["parent"]), pairs.inner(left["parent"], right["label"])
    )
    for view in ("label", "meaning", "whole", "distinctive", "lineage"):
        columns |= pairs.margins(f"{view}_cosine", columns[f"{view}_cosine"])
    return columns


def _vectors(side: SchemaViews) -> dict[str, Floats]:
    views = side.vectors
    meaning = views["meaning"]
    whole = unit_rows(meaning + 0.6 * views["path"])
    family = np.zeros((len(whole) + 1, whole.shape[1]), np.float32)
    np.add.at(family, side.parents, meaning)
    return views | {
        "whole": whole,
        # Less what the whole schema is about, which tells its fields apart from nothing.
        "distinctive": unit_rows(whole - whole.sum(axis=0) / (len(whole) + 5)),
        "siblings": unit_rows(family)[side.parents],
    }
