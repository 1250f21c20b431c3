"""Why a pair got its unary score: the model's own account, column by column."""

from collections import defaultdict

import numpy as np

from ari_cli.artifacts.columns import Column
from ari_cli.artifacts.common import UNCONSTRAINED, Constraints
from ari_cli.artifacts.features import Features
from ari_cli.artifacts.model import Model
from ari_cli.scoring.model_choice import passes_for
from ari_cli.scoring.passes import run_passes
from ari_cli.scoring.unary import unary_model
from ari_cli.support.arrays import Indexes, PairIndex


def contributions(
    features: Features, model: Model, pairs: Indexes, top_k: int, settled: Constraints = UNCONSTRAINED
) -> list[dict[Column, float]]:
    """For each (source, target), log-odds by column; empty for a pair that is no candidate."""
    found: list[dict[Column, float]] = [defaultdict(float) for _ in pairs]
    for row, seen, _ in run_passes(features, passes_for(features, model), top_k, settled):
        positions = PairIndex(seen.scored.features.candidates).find(pairs[:, 0], pairs[:, 1])
        present = np.flatnonzero(positions >= 0)
        if not len(present):
            continue
        parts = unary_model(row).contributions(
            seen.table(row.columns, positions[present])
        )  # (pairs, columns)
        parts[~seen.applies[positions[present]]] = 0
        declared = {**features.declared, **{column.name: column for column in seen.derived}}
        columns = [declared.get(name, Column(name)) for name in row.columns]
        for number, values in zip(present, parts.tolist(), strict=True):
            for column, value in zip(columns, values, strict=True):
                found[number][column] += value
    return [dict(parts) for parts in found]
