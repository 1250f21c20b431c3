"""Order: designers list related fields together, so neighbours tend to match neighbours."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ari_cli.artifacts.columns import Column, Columns, low_and_high
from ari_cli.artifacts.features import Features
from ari_cli.support.arrays import Floats, Indexes, PairIndex, group_rank

_REACH, _WINDOW = 5, 8  # in fields
_NEGLIGIBLE = 0.01
_PRIOR = 0.2  # the weight of "anywhere" against the neighbours' word


def order_columns(features: Features, belief: Floats) -> Columns:
    sources, targets = features.candidates.T
    source_size, target_size = len(features.sources), len(features.targets)
    around_source = _around(sources, targets, belief, source_size, target_size)
    around_target = _around(targets, sources, belief, target_size, source_size)
    columns = _diagonal_columns(features.candidates, belief)
    for column in around_source:
        columns |= low_and_high(column, around_source[column], around_target[column])
    return columns


def _diagonal_columns(pairs: Indexes, belief: Floats) -> Columns:
    """Belief in the pairs that lie just before, or just after, in both schemas."""
    index, likely = PairIndex(pairs), np.flatnonzero(belief > _NEGLIGIBLE)
    sources, targets = pairs[likely].T

    def near(steps: Sequence[tuple[int, int]]) -> Floats:
        """Each likely pair hands its belief to the pairs that are these steps away, less to the far ones."""
        moves = np.array(steps)
        down, across = moves[:, :1], moves[:, 1:]  # (steps, 1): in the source, and in the target
        reached = index.find(sources + down, targets + across)  # (steps, likely pairs)
        weights = belief[likely] / np.maximum(abs(down), abs(across))
        # Bin 0 collects the steps that reach no candidate.
        return np.bincount(reached.ravel() + 1, weights.ravel(), len(belief) + 1)[1:].astype(float)

    ahead = list(product(range(1, _REACH + 1), range(1, _REACH + 1)))
    behind = [(-down, -across) for down, across in ahead]
    crossing = [(sign * down, -sign * across) for down, across in ahead for sign in (1, -1)]
    return {
        **low_and_high(Column("next", "neighbours", "raises"), near([(1, 1)]), near([(-1, -1)])),
        **low_and_high(Column("nearby", "neighbours", "raises"), near(ahead), near(behind)),
        Column("crossed", "neighbours", "either"): near(crossing),
    }


def _around(own: Indexes, other: Indexes, belief: Floats, own_size: int, other_size: int) -> Columns:
    """Whether the fields around one end went near the other end, on the same side, and as far away."""
    # Each own field's likeliest partner and the belief in it, with a window of zeros before and after.
    best = group_rank(own, belief) == 0
    partner = np.zeros(own_size + 2 * _WINDOW, np.float32)
    trust = np.zeros_like(partner)
    partner[own[best] + _WINDOW] = other[best]
    trust[own[best] + _WINDOW] = belief[best]

    # The tables below are (pairs, steps): one entry for each neighbour of the pair's own field.
    steps = np.array([*range(-_WINDOW, 0), *range(1, _WINDOW + 1)])
    neighbours = own[:, None] + _WINDOW + steps
    apart = partner[neighbours] - other[:, None]  # from the pair's other end to the neighbour's partner
    weight = np.where(apart == 0, 0, trust[neighbours]) / np.abs(steps)  # a rival is no witness
    close = weight * np.exp(-np.abs(apart) / _REACH)

    total = weight.sum(axis=1) + _PRIOR
    by_chance = min(0.5, _WINDOW / other_size)
    closer_than_chance = np.log((close.sum(axis=1) / by_chance + _PRIOR) / total + 0.1)
    on_the_same_side = (close * np.sign(apart * steps)).sum(axis=1) / total
    as_far_away = np.where(apart == steps, weight, 0).sum(axis=1) / total
    return {
        Column("nearby_close", "neighbours", "raises"): closer_than_chance,
        Column("nearby_ordered", "neighbours", "raises"): on_the_same_side,
        Column("nearby_step", "neighbours", "raises"): as_far_away,
    }
