"""The labelled rows that one pass learns from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ari_cli.artifacts.gold import RIGHT, UNJUDGED, WRONG
from ari_cli.scoring.passes import PassInput
from ari_cli.support.arrays import Floats, Indexes, group_rank, numbered_keys, sigmoid
from ari_cli.training.data.layers import Example, row_weights
from ari_cli.training.fit.losses import Targets
from ari_cli.training.options import TrainOptions

_EASY_SHARE = 0.1  # of the easy negatives, which are most rows and teach little


@dataclass(frozen=True)
class LabelledRows:
    columns: tuple[str, ...]
    values: Floats
    start: Floats  # the score from earlier passes
    targets: Targets
    examples: Indexes  # where each row comes from
    standards: Indexes  # equal for rows that were labelled alike: a family, or a synthetic pair

    def subset(self, rows: Indexes) -> "LabelledRows":
        arrays = self.values[rows], self.start[rows], self.targets.subset(rows)
        return LabelledRows(self.columns, *arrays, self.examples[rows], self.standards[rows])


def labelled_rows(
    examples: Sequence[Example], evidence: Iterable[PassInput], columns: Sequence[str], options: TrainOptions
) -> LabelledRows:
    generator = np.random.default_rng(options.seed)
    parts, first_group = [], 0
    for number, (example, seen) in enumerate(zip(examples, evidence, strict=True)):
        features, scores = seen.scored.features, seen.scored.scores
        chance = np.where((features.labels == RIGHT) | features.rejected, 1, _chance(seen))
        usable = features.labels == WRONG if example.layer == "negatives" else features.labels != UNJUDGED
        rows = np.flatnonzero(usable & seen.applies & (generator.random(len(scores)) < chance))
        # D_neg also holds the pairs that a person rejected, and those that earlier passes wrongly believed.
        hard = (features.labels == WRONG) & (features.rejected | (scores > 0))
        groups = features.candidates[rows] + first_group
        first_group += max(len(features.sources), len(features.targets))
        labels = features.labels[rows] == RIGHT, 1 / chance[rows], hard[rows], groups
        parts.append((seen.table(columns, rows), scores[rows], np.full(len(rows), number), *labels))
    values, start, origin, right, count, hard, groups = map(np.concatenate, zip(*parts, strict=True))
    weight = row_weights(examples, options)[origin]
    weight /= weight[right].mean() if right.any() else weight.max(initial=1e-9)
    standards = numbered_keys(at if e.layer == "pre" else e.family for at, e in enumerate(examples))
    targets = Targets(right, weight, count, 1 + options.delta * hard, groups)
    return LabelledRows(tuple(columns), values, start, targets, origin, standards[origin])


def _chance(evidence: PassInput) -> Floats:
    """How likely each negative is to be kept."""
    features, scores = evidence.scored.features, evidence.scored.scores
    if scores.any():
        return np.clip(60 * sigmoid(scores), _EASY_SHARE, 1)
    likeness = np.nan_to_num(features.column("embedding.whole_cosine"))
    ranks = np.minimum(*(group_rank(ends, likeness) for ends in features.candidates.T))
    return np.select([ranks < 2, ranks < 5], [1, 3 * _EASY_SHARE], _EASY_SHARE)
