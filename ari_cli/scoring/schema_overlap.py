"""How alike two schemas are as a whole. The same score means more between two that share little."""

from collections.abc import Mapping

import numpy as np

from ari_cli.scoring.passes import Scored
from ari_cli.support.arrays import sigmoid

# Each measure is held within the range that training sees, so that nothing is extrapolated.
_LEVELS, _SIZES, _TYPICAL_SIZE = (-1.0, 4.0), (10, 400), 50


def overlap_measures(scored: Scored) -> dict[str, float]:
    in_source, in_target = scored.ranks()
    best = scored.scores[(in_source == 0) & (in_target == 0)]  # the pairs that both of their fields prefer
    chance, size = sigmoid(best), min(len(scored.features.sources), len(scored.features.targets))
    return {
        "constant": 1.0,
        "level": float(np.clip(chance @ best / (chance.sum() + 0.3), *_LEVELS)),  # of the likely matches
        "size": float(np.log(np.clip(size, *_SIZES) / _TYPICAL_SIZE)),
        "coverage": float(np.log(chance.sum() / size + 0.02)),
    }


def weighed(measures: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum(value * weights.get(name, 0) for name, value in measures.items())
