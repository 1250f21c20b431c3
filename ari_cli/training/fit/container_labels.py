"""People list the fields inside containers, and seldom the containers. The matches below them tell."""

import numpy as np
from numpy.typing import NDArray

from ari_cli.artifacts.features import Features
from ari_cli.artifacts.gold import RIGHT, UNJUDGED, WRONG
from ari_cli.schema.tree import TOP
from ari_cli.support.arrays import PairIndex, group_max


def labels_with_containers(features: Features) -> NDArray[np.int8]:
    """Two containers are right if each has most of its matches with the other, and wrong if it has none."""
    sources, targets, labels = features.sources, features.targets, features.labels
    source, target = features.candidates.T
    index, shared = PairIndex(features.candidates), np.zeros(len(labels))
    right_source, right_target = features.candidates[labels == RIGHT].T
    for above_source, above_target, weight in (
        (sources.parents, targets.parents, 1.0),
        (sources.grandparents, targets.parents, 0.4),
        (sources.parents, targets.grandparents, 0.4),
        (sources.grandparents, targets.grandparents, 0.3),
    ):
        above = index.find(np.take(above_source, right_source), np.take(above_target, right_target))
        shared += weight * np.bincount(above[above != TOP], minlength=len(labels))
    most_of_source, most_of_target = group_max(source, shared), group_max(target, shared)
    is_best = (shared >= 1) & (shared == most_of_source) & (shared == most_of_target)
    is_apart = (shared == 0) & (np.maximum(most_of_source, most_of_target) >= 1)
    are_containers = (np.take(sources.child_counts, source) > 0) & (np.take(targets.child_counts, target) > 0)
    is_open = are_containers & (labels == UNJUDGED)
    return np.select([is_open & is_best, is_open & is_apart], [RIGHT, WRONG], labels).astype(np.int8)
