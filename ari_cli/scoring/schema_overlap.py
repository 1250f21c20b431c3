"""How alike two schemas are as a whole. The same score means more between two that share little."""

from collections.abc import Mapping
from math import log, log1p

import numpy as np

from ari_cli.scoring.passes import Scored
from ari_cli.support.arrays import Floats, sigmoid

# Each measure is held within the range that training sees, so that nothing is extrapolated.
_LEVELS, _SIZES, _TYPICAL_SIZE = (-1.0, 4.0), (10, 400), 50
_MOST_DEPTH, _MOST_NAMESAKES = 4, log(10)
_BENEFIT_OF_DOUBT = 2.0
_FEW_FIELDS = 25  # below this, two fields have few chances to look alike by accident


def overlap_measures(scored: Scored) -> dict[str, float]:
    features, (in_source, in_target) = scored.features, scored.ranks()
    is_best = (in_source == 0) & (in_target == 0)  # the pairs that both of their fields prefer
    best = scored.scores[is_best]
    chance = sigmoid(best)
    size, larger_size = sorted((len(features.sources), len(features.targets)))
    namesakes = np.log(features.column("structural.namesakes_high"))

    def typical(values: Floats) -> float:
        """Among the pairs that have any chance."""
        weight = sigmoid(best + _BENEFIT_OF_DOUBT)
        return float(weight @ np.nan_to_num(values[is_best]) / (weight.sum() + 0.3))

    return {
        "constant": 1.0,
        "level": float(np.clip(chance @ best / (chance.sum() + 0.3), *_LEVELS)),  # of the likely matches
        "size": float(np.log(np.clip(size, *_SIZES) / _TYPICAL_SIZE)),
        "coverage": float(np.log(chance.sum() / size + 0.02)),
        "both_small": float(np.clip(np.log(_FEW_FIELDS / larger_size), 0, 1)),
        # Deep fields and namesakes have rivals that only the solver tells apart, so all of them score low.
        "depth": log1p(min(typical(features.column("structural.depth_low")), _MOST_DEPTH)),
        "namesakes": log1p(min(typical(namesakes), _MOST_NAMESAKES)),
    }


def weighed(measures: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum(value * weights.get(name, 0) for name, value in measures.items())
