"""Order: designers list related fields together, so neighbours tend to match neighbours."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ari_cli.artifacts.features import Features
from ari_cli.features.pairs import Columns, low_and_high
from ari_cli.support.arrays import Floats, Indexes, PairIndex, group_rank

_REACH, _WINDOW = 5, 8  # in fields
_NEGLIGIBLE = 0.01
_PRIOR = 0.2  # the weight of "anywhere" against the neighbours' word


def order_columns(features: Features, belief: Floats) -> Columns:
    (sources, targets), sizes = features.candidates.T, (len(features.sources), len(features.targets))
    one, other = _around(sources, targets, belief, *sizes), _around(targets, sources, belief, *sizes[::-1])
    columns = _diagonal_columns(features.candidates, belief)
    for name in one:
        columns |= low_and_high(name, one[name], other[name])
    return columns


def _diagonal_columns(pairs: Indexes, belief: Floats) -> Columns:
    """Belief in the pairs that lie just before, or just after, in both schemas."""
    index, likely = PairIndex(pairs), np.flatnonzero(belief > _NEGLIGIBLE)
    sources, targets = pairs[likely].T

    def near(steps: Sequence[tuple[int, int]]) -> Floats:
        down, across = np.array(steps).T[:, :, None]
        found = index.find(sources + down, targets + across) + 1
        weights = belief[likely] / np.maximum(abs(down), abs(across))
        return np.bincount(found.ravel(), weights.ravel(), len(belief) + 1)[1:].astype(float)

    ahead = list(product(range(1, _REACH + 1), range(1, _REACH + 1)))
    return {
        **low_and_high("next", near([(1, 1)]), near([(-1, -1)])),
        **low_and_high("nearby", near(ahead), near([(-down, -across) for down, across in ahead])),
        "crossed": near([(sign * down, -sign * across) for down, across in ahead for sign in (1, -1)]),
    }


def _around(own: Indexes, other: Indexes, belief: Floats, own_size: int, other_size: int) -> Columns:
    """Whether the fields around one end went near the other end, on the same side, and as far away."""
    best = group_rank(own, belief) == 0
    partner, trust = np.zeros((2, own_size + 2 * _WINDOW), np.float32)
    partner[own[best] + _WINDOW], trust[own[best] + _WINDOW] = other[best], belief[best]
    steps = np.array([*range(-_WINDOW, 0), *range(1, _WINDOW + 1)])
    neighbours = own[:, None] + _WINDOW + steps
    apart = partner[neighbours] - other[:, None]
    weight = trust[neighbours] * (apart != 0) / np.abs(steps)
    close, total = weight * np.exp(-np.abs(apart) / _REACH), weight.sum(axis=1) + _PRIOR
    by_chance = min(0.5, _WINDOW / other_size)
    return {
        "nearby_close": np.log((close.sum(axis=1) / by_chance + _PRIOR) / total + 0.1),
        "nearby_ordered": (close * np.sign(apart * steps)).sum(axis=1) / total,
        "nearby_step": (weight * (apart == steps)).sum(axis=1) / total,
    }
