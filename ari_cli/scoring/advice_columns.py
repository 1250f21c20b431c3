"""What advisers say of each candidate.

Each measure has a column for a capable adviser and one for a middling one, multiplied by the chance that
the adviser is such. So a useless one changes no score.
"""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from ari_cli.artifacts.advice_rows import Opinion
from ari_cli.artifacts.columns import Column, Columns
from ari_cli.artifacts.features import Features, pair_positions
from ari_cli.schema.slots import declared_positions
from ari_cli.schema.tree import FieldTree
from ari_cli.scoring.adviser_grades import grade_chances
from ari_cli.support.arrays import Flags, Floats, sigmoid

_HOPELESS = -4.0  # below it, a score tells only that ari does not see the pair, or sees a rival


def advised_pairs(features: Features) -> Flags:
    return features.among(pair for opinion in features.header.carried.advice for pair in opinion.pairs)


def graded(features: Features, scores: Floats) -> list[dict[str, float]]:
    """For each adviser, the chance of each grade."""
    advised = (_confidences(features, opinion) > 0 for opinion in features.header.carried.advice)
    return [grade_chances(features.candidates, scores, each) for each in advised]


def advice_columns(features: Features, scores: Floats, grades: Sequence[dict[str, float]]) -> Columns:
    """Several advisers count as one, in which each has a part as large as its chance to be of use."""
    columns: Columns = {}
    useful = max(sum(1 - chances["useless"] for chances in grades), 1)
    for opinion, chances in zip(features.header.carried.advice, grades, strict=True):
        for grade, (name, values) in product(
            ("capable", "middling"), _measures(features, scores, opinion).items()
        ):
            column = Column(f"advice.{grade}_{name}", "advice")
            columns[column] = columns.get(column, 0) + chances[grade] / useful * values
    return columns


def _confidences(features: Features, opinion: Opinion) -> Floats:
    """0 for a pair that it does not advise. Advice about a list's field holds for each slot of that field."""
    stated: dict[tuple[int, int], float] = {}
    for row in opinion.rows:
        for source, target in pair_positions(features.sources, features.targets, row.pairs).tolist():
            stated[source, target] = max(row.confidence, stated.get((source, target), 0))
    sources, targets = declared_positions(features.sources), declared_positions(features.targets)
    return np.array(
        [
            stated.get((source, target)) or stated.get((sources[source], targets[target]), 0.0)
            for source, target in features.candidates.tolist()
        ]
    )


def _measures(features: Features, scores: Floats, opinion: Opinion) -> dict[str, Floats]:
    confidence = _confidences(features, opinion)
    sources, targets = features.candidates.T
    advised = confidence > 0
    asked = ~_among(features.sources, opinion.unasked_sources)[sources]
    asked &= ~_among(features.targets, opinion.unasked_targets)[targets]
    # An adviser lists the fields inside two containers, and seldom the containers.
    asked &= ~(_containers(features.sources)[sources] & _containers(features.targets)[targets])
    passed_over = asked & ~advised
    has_other = np.isin(sources, sources[advised]) | np.isin(targets, targets[advised])
    # Silence tells only as far as the adviser has spoken of what ari is sure of.
    sure = asked * sigmoid(scores) ** 4
    thoroughness = (sure @ has_other + 0.5) / (sure.sum() + 1)
    stated = confidence.clip(0.2, 0.98)
    # The products with ari's score let the pass learn how much of that still counts.
    return {
        "advised": advised * 1.0,
        "advised_confidence": advised * np.log(stated / (1 - stated)),
        "advised_score": advised * scores,
        "advised_below_hope": advised * np.minimum(scores - _HOPELESS, 0),
        "other_advised": (passed_over & has_other) * 1.0,
        "other_advised_score": (passed_over & has_other) * scores,
        "silent": (passed_over & ~has_other) * thoroughness**2,
    }


def _among(fields: FieldTree, paths: Iterable[str]) -> Flags:
    listed = set(paths)
    return np.array([field.path in listed for field in fields], bool)


def _containers(fields: FieldTree) -> Flags:
    return np.array(fields.child_counts) > 0
