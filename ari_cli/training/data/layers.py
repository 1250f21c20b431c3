"""D: labelled schema pairs in four layers, their weights, and the folds that keep a family together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ari_cli.artifacts.features import Features
from ari_cli.artifacts.gold import RIGHT
from ari_cli.support.arrays import Floats, Indexes, numbered_keys
from ari_cli.training.options import TrainOptions

Layer = Literal["pre", "gold", "feedback", "negatives"]


@dataclass(frozen=True)
class Example:
    features: Features
    layer: Layer
    family: str  # pairs that share schemas
    gold_size: int | None = None  # known where the gold is at hand; it may hold pairs that are no candidates
    stranger: str | None = None  # in a pair of unrelated schemas, the family of the other one

    @property
    def is_real(self) -> bool:
        return self.layer in ("gold", "feedback")

    @property
    def size(self) -> int:
        return max(len(self.features.sources), len(self.features.targets))

    @property
    def found(self) -> int:
        return int((self.features.labels == RIGHT).sum())

    @property
    def right(self) -> int:
        return self.gold_size or self.found


def layer_weights(options: TrainOptions) -> dict[Layer, float]:
    return {"pre": options.alpha, "gold": options.beta, "feedback": options.gamma, "negatives": options.delta}


def row_weights(examples: Sequence[Example], options: TrainOptions) -> Floats:
    """The weight of each example's rows.

    A layer weighs what its option says, and its families share that equally. Within a family, a pair with
    four times the matches counts twice.
    """
    sizes = np.array([max(example.right, 1) for example in examples]) ** 0.5
    totals: dict[tuple[Layer, str], float] = defaultdict(float)
    for example, size in zip(examples, sizes, strict=True):
        totals[example.layer, example.family] += size
    families, layers = Counter(layer for layer, _ in totals), layer_weights(options)
    shares = [layers[e.layer] / families[e.layer] / totals[e.layer, e.family] for e in examples]
    weights: Floats = np.array(shares) / sizes
    return weights


def family_folds(examples: Sequence[Example], count: int) -> Indexes:
    """A fold for each example. The families of each layer are dealt out in turn."""
    order = sorted({(example.layer == "pre", example.family) for example in examples})
    numbers = dict(zip((family for _, family in order), numbered_keys(order) % count, strict=True))
    return np.array([numbers[example.family] for example in examples])
