"""Why a pair got its unary score: the model's own account, column by column."""

from collections import defaultdict

import numpy as np

from ari_cli.artifacts.features import Features
from ari_cli.artifacts.model import Model
from ari_cli.scoring.passes import input_for, passes_for, unscored
from ari_cli.scoring.unary import unary_model
from ari_cli.support.arrays import Indexes, PairIndex


def contributions(features: Features, model: Model, pairs: Indexes, top_k: int) -> list[dict[str, float]]:
    """For each (source, target), log-odds by `kind.column`; empty for a pair that is no candidate."""
    found: list[dict[str, float]] = [defaultdict(float) for _ in pairs]
    scored = unscored(features)
    for row in passes_for(features, model):
        evidence = input_for(row.stage, scored, top_k)
        scored = evidence.after(row)
        positions = PairIndex(evidence.scored.features.candidates).find(*pairs.T)
        if len(present := np.flatnonzero(positions >= 0)):
            parts = unary_model(row).contributions(evidence.table(row.columns, positions[present]))
            parts *= np.broadcast_to(evidence.applies, len(scored.scores))[positions[present], None]
            for number, values in zip(present, parts.tolist(), strict=True):
                for name, value in zip(row.columns, values, strict=True):
                    found[number][name] += value
    return [dict(parts) for parts in found]
