"""The labelled rows that one pass learns from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ari_cli.artifacts.columns import Column
from ari_cli.artifacts.gold import RIGHT, UNJUDGED, WRONG
from ari_cli.scoring.passes import PassInput, Scored
from ari_cli.support.arrays import Floats, Indexes, numbered_keys, sigmoid
from ari_cli.training.data.layers import Example, row_weights
from ari_cli.training.fit.container_labels import labels_with_containers
from ari_cli.training.fit.losses import Targets
from ari_cli.training.options import TrainOptions

_EASY_SHARE = 0.1  # of the easy negatives, which are most rows and teach little


@dataclass(frozen=True)
class LabelledRows:
    columns: tuple[Column, ...]
    values: Floats  # (rows, columns)
    start: Floats  # the score from earlier passes
    targets: Targets
    examples: Indexes  # where each row comes from
    standards: Indexes  # equal for rows that were labelled alike: a family, or a synthetic pair

    def subset(self, rows: Indexes) -> "LabelledRows":
        return LabelledRows(
            self.columns,
            self.values[rows],
            self.start[rows],
            self.targets.subset(rows),
            self.examples[rows],
            self.standards[rows],
        )


def labelled_rows(
    examples: Sequence[Example], inputs: Sequence[PassInput], kinds: Collection[str], options: TrainOptions
) -> LabelledRows:
    """Over every column of these kinds that any example has. For the others it is missing evidence."""
    columns = {column.name: column for seen in inputs for column in seen.columns(kinds)}
    # Whether the parents match is for the solver to weigh, since it chooses them.
    columns = {name: column for name, column in columns.items() if column.topic != "parents"}
    generator = np.random.default_rng(options.seed)
    parts, first_group = [], 0
    for number, (example, seen) in enumerate(zip(examples, inputs, strict=True)):
        features, scores = seen.scored.features, seen.scored.scores
        # Containers are labelled from the right pairs below them, which the negatives must not teach.
        labels = features.labels if example.layer == "negatives" else labels_with_containers(features)
        chance = np.where((labels == RIGHT) | features.rejected, 1, _chance(seen.scored))
        usable = labels == WRONG if example.layer == "negatives" else labels != UNJUDGED
        rows = np.flatnonzero(usable & seen.applies & (generator.random(len(scores)) < chance))
        # D_neg also holds the pairs that a person rejected, and those that earlier passes wrongly believed.
        hard = (labels == WRONG) & (features.rejected | (scores > 0))
        parts.append(
            {
                "values": seen.table(list(columns), rows),
                "start": scores[rows],
                "example": np.full(len(rows), number),
                "right": labels[rows] == RIGHT,
                "count": 1 / chance[rows],
                "emphasis": np.where(hard[rows], 1.0 + options.delta, 1.0),
                "groups": features.candidates[rows] + first_group,  # so that no two examples share a field
            }
        )
        first_group += max(len(features.sources), len(features.targets))
    joined = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    origin, right = joined["example"], joined["right"]
    weight = row_weights(examples, options)[origin]
    weight /= weight[right].mean() if right.any() else weight.max(initial=1e-9)
    standards = numbered_keys(
        number if example.layer == "pre" else example.family for number, example in enumerate(examples)
    )
    targets = Targets(right, weight, joined["count"], joined["emphasis"], joined["groups"])
    return LabelledRows(
        tuple(columns.values()), joined["values"], joined["start"], targets, origin, standards[origin]
    )


def _chance(scored: Scored) -> Floats:
    """How likely each negative is to be kept. Before any pass, a cosine tells the hard ones from the easy."""
    if scored.scores.any():
        return np.clip(20 * sigmoid(scored.scores), _EASY_SHARE / 3, 1)
    cosines = np.nan_to_num(scored.features.column("embedding.whole_cosine"))
    ranks = np.minimum(*Scored(scored.features, cosines).ranks())
    return np.select([ranks < 2, ranks < 5], [1, 3 * _EASY_SHARE], _EASY_SHARE)
