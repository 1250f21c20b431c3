"""Fitting one pass of the unary score to the whole objective."""

from math import ceil

import numpy as np
from autograd import make_vjp

from ari_cli.artifacts.columns import Direction
from ari_cli.artifacts.model import NetworkRow, PassRow, Stage, TreesRow
from ari_cli.scoring.unary import Arrays, Network, as_weights, import_lightgbm
from ari_cli.support.arrays import Floats, Indexes
from ari_cli.training.fit.labelled_rows import LabelledRows
from ari_cli.training.fit.losses import Loss, Objective
from ari_cli.training.fit.optimizer import Adam
from ari_cli.training.options import TrainOptions

_FIRST_GUESS = -5.0  # most candidates are wrong
_LENIENCY_DECAY = 3.0

_TREES, _LEARNING_RATE = 80, {"second": 0.07, "memory": 0.15}
_BOOSTING = {
    "num_leaves": 15,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 5,
    "lambda_l2": 20,
    "max_delta_step": 3,
    "max_bin": 31,
    "feature_pre_filter": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,  # so that the trees do not depend on the number of cores
    "verbose": -1,
}
_MONOTONE: dict[Direction, int] = {"raises": 1, "lowers": -1, "either": 0}

_HIDDEN, _EPOCHS, _FEWEST_STEPS, _BATCH, _RATE, _DECAY = 48, 3, 300, 1024, 0.004, 0.0005


class _Fit:
    """The objective over a table, with a learned leniency for each family.

    People differ in how loose a match they accept. The leniencies absorb that and are then thrown away, so
    that the model learns what sets a match apart, not what tells one family from another.
    """

    def __init__(self, table: LabelledRows, guess: float, options: TrainOptions) -> None:
        self._table, self._guess = table, guess
        self._objective = Objective(options.contrastive, options.hard_negative, options.ranking)
        self._mass = np.bincount(table.standards, table.targets.weight * table.targets.right)
        self._leniency = np.zeros(len(self._mass))

    def loss(self, change: Floats, rows: Indexes | slice, pace: float) -> Loss:
        """The loss of these rows once `change` is added. It also moves the leniencies a step of `pace`."""
        table, leniency = self._table, self._leniency
        standards = table.standards[rows]
        scores = table.start[rows] + self._guess + change + leniency[standards]
        loss = self._objective(scores, table.targets.subset(rows))
        decay = _LENIENCY_DECAY * len(scores) / len(table.start) * leniency
        slope = np.bincount(standards, loss.gradient, len(leniency)) + decay
        leniency -= (pace * slope / (self._mass + _LENIENCY_DECAY)).clip(-0.3, 0.3)
        leniency -= np.average(leniency, weights=self._mass + 1e-9)
        return loss


def fit_pass(stage: Stage, table: LabelledRows, options: TrainOptions) -> PassRow:
    """Trees do not screen: over all candidates, a small network is as accurate and far quicker."""
    guess = _FIRST_GUESS if stage == "first" else 0.0
    fit, names = _Fit(table, guess, options), tuple(column.name for column in table.columns)
    if options.unary == "gbdt" and stage != "first":
        return TreesRow(stage=stage, columns=names, text=_boosted(stage, table, fit, options.seed))
    weights = as_weights(_descended(table, fit, options))
    return NetworkRow(stage=stage, columns=names, bias=guess, weights=weights)


def _boosted(stage: Stage, table: LabelledRows, fit: _Fit, seed: int) -> str:
    lightgbm = import_lightgbm()

    def objective(change: Floats, _dataset: object) -> tuple[Floats, Floats]:
        loss = fit.loss(change, slice(None), pace=0.5)
        return loss.gradient, loss.curvature

    settings = _BOOSTING | {
        "objective": objective,
        "monotone_constraints": [_MONOTONE[column.direction] for column in table.columns],
        "learning_rate": _LEARNING_RATE[stage],
        "min_sum_hessian_in_leaf": min(3, len(table.start) / 2000),  # or one reviewed mapping changes nothing
        "seed": seed,
    }
    text: str = lightgbm.train(settings, lightgbm.Dataset(table.values), _TREES).model_to_string()
    return text.partition("\nfeature_importances:")[0]


def _descended(table: LabelledRows, fit: _Fit, options: TrainOptions) -> Arrays:
    generator, width = np.random.default_rng(options.seed), 2 * len(table.columns)
    stride = 1 + len(table.values) // 20_000  # so many rows tell the mean and the spread well enough
    known = np.ma.masked_invalid(table.values[::stride])
    scaling = {"centre": known.mean(0).filled(0), "scale": known.std(0).filled(1) + 0.01}
    scaling = {name: values[None].astype(np.float32) for name, values in scaling.items()}
    shapes = {"direct": (width, 1), "bias": (1, 1)}
    if options.unary != "linear":
        shapes |= {"hidden": (width, _HIDDEN), "hidden_bias": (1, _HIDDEN), "output": (_HIDDEN, 1)}
    arrays = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
    if "hidden" in arrays:
        arrays["hidden"] += generator.standard_normal(shapes["hidden"]) * 0.7 * width**-0.5
    steppers = {name: Adam(values, _RATE) for name, values in arrays.items()}
    network, batches = Network(scaling), _batches(table, generator)
    mean_weight = (table.targets.weight * table.targets.count).mean()
    for step, rows in enumerate(batches):
        pace = 1 - step / len(batches)
        # The losses bring their own gradient, so autograd only carries it back through the network.
        pull_back, change = make_vjp(Network.forward)(arrays, network.inputs(table.values[rows]))
        slope = fit.loss(change, rows, pace=8 * pace).gradient / (len(rows) * mean_weight)
        for name, gradient in pull_back(slope.astype(np.float32)).items():
            decay = 0 if "bias" in name else _DECAY
            steppers[name].step(gradient + decay * arrays[name], pace=pace)
    return arrays | scaling


def _batches(table: LabelledRows, generator: np.random.Generator) -> list[Indexes]:
    """The losses compare a field's candidates, so these stay together: by source and by target in turn."""
    batches: list[Indexes] = []
    count = ceil(len(table.start) / _BATCH)
    for epoch in range(max(_EPOCHS, _FEWEST_STEPS // count)):
        fields = table.targets.groups[:, epoch % 2]
        shuffled = generator.permutation(fields.max() + 1)[fields]
        batches += np.array_split(np.argsort(shuffled, kind="stable"), count)
    return batches
