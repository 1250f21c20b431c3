"""What the first pass says about a pair's rivals and neighbours: the second pass's evidence."""

from itertools import product

import numpy as np

from ari_cli.artifacts.features import Features
from ari_cli.features.pairs import Columns, low_and_high
from ari_cli.scoring.context.agreement import agreement, convention_columns
from ari_cli.scoring.context.order import order_columns
from ari_cli.support.arrays import Floats, Indexes, PairIndex, best_rival, group_rank, group_sum, sigmoid

_ROUNDS = 12


def context_columns(features: Features, scores: Floats) -> Columns:
    rivals = rival_columns(features.candidates, scores)
    belief = sigmoid(rivals["context.belief"])
    columns = (
        _tree_columns(features, belief)
        | order_columns(features, belief)
        | convention_columns(features, belief)
    )
    return rivals | _named(columns)


def rival_columns(pairs: Indexes, scores: Floats) -> Columns:
    log_odds = _belief_log_odds(pairs, scores)
    belief = sigmoid(log_odds)
    return _named(
        {
            "first": scores,
            "belief": log_odds,
            "rank": np.maximum(*(group_rank(ends, scores) for ends in pairs.T)).astype(float),
            **low_and_high("lead", *(scores - best_rival(ends, scores, -10.0) for ends in pairs.T)),
            **low_and_high("taken", *(group_sum(ends, belief) - belief for ends in pairs.T)),
            **low_and_high("belief_lead", *(belief - best_rival(ends, belief, 0.0) for ends in pairs.T)),
        }
    )


def _named(columns: Columns) -> Columns:
    return {f"context.{name}": values for name, values in columns.items()}


def _belief_log_odds(pairs: Indexes, scores: Floats) -> Floats:
    """Log-odds of each pair once its fields may have one match each, by belief propagation."""
    odds = np.exp(np.clip(scores, -30, 20))
    free: list[Floats] = [np.ones(len(odds)), np.ones(len(odds))]
    for side in (0, 1) * _ROUNDS:
        claims = odds * free[1 - side]
        free[side] = 1 / (1 + np.maximum(group_sum(pairs[:, side], claims) - claims, 0))
    log_odds: Floats = np.log(odds * free[0] * free[1])
    return log_odds


def _tree_columns(features: Features, belief: Floats) -> Columns:
    pairs, index = features.candidates, PairIndex(features.candidates)
    # The root, at -1, is its own parent.
    parents = [np.array([*fields.parents, -1]) for fields in (features.sources, features.targets)]
    sides = list(zip(parents, pairs.T, strict=True))
    above = [(up[ends], up[up[ends]]) for up, ends in sides]
    padded = np.append(belief, 0.0)
    anchors = [np.where((s < 0) & (t < 0), np.nan, padded[index.find(s, t)]) for s, t in product(*above)]
    below = np.bincount(index.find(above[0][0], above[1][0]) + 1, belief, len(belief) + 1)[1:]
    fewest = np.minimum(*(np.bincount(up[:-1] + 1, minlength=len(up))[ends + 1] for up, ends in sides))
    clans = [np.where(up[up] < 0, up, up[up]) + 1 for up in parents]
    return {
        "parents": anchors[0],
        "anchor": np.fmax.reduce(anchors),
        "children": np.where(fewest > 0, below / np.maximum(fewest, 1), np.nan),
        **agreement("family", pairs, [up + 1 for up in parents], belief),
        **agreement("clan", pairs, clans, belief),
    }
