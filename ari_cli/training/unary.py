"""Fitting one pass of the unary score to the whole objective."""

import re

import numpy as np
from autograd import make_vjp

from ari_cli.artifacts.model import NetworkRow, PassRow, Stage, TreesRow
from ari_cli.scoring.unary import Arrays, Network, as_weights, import_lightgbm
from ari_cli.training.losses import Objective
from ari_cli.training.optimizer import Adam
from ari_cli.training.options import TrainOptions
from ari_cli.training.tables import Table

_TREES: dict[Stage, tuple[int, float]] = {"first": (150, 0.1), "second": (100, 0.07), "memory": (60, 0.1)}
_BOOSTING = {
    "num_leaves": 15,
    "feature_fraction": 0.25,
    "min_sum_hessian_in_leaf": 5,
    "min_data_in_leaf": 5,
    "lambda_l2": 20,
    "max_delta_step": 3,
    "max_bin": 31,
    "feature_pre_filter": False,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
_FIRST_GUESS = -4.0  # most candidates are wrong
# More likeness may never lower a score: that is what carries over to unseen domains.
_FAVOURS = re.compile(
    r"lexical\.(?!legibility|.*_size|.*_miss)|embedding\.|\.same_|value_overlap|value_shapes|shared|mentioned"
    r"|context\.(belief|lead|share|parents|anchor|children|.*_mass|.*_share|next|nearby|translated|droppable)"
)
_OPPOSES = re.compile(r"_miss|_gap|\.one_|clash|alone|context\.(rank|taken)|extra_depth")
_HIDDEN, _EPOCHS, _BATCH, _RATE, _DECAY = 32, 6, 64, 0.003, 0.001


def fit_pass(stage: Stage, table: Table, options: TrainOptions) -> PassRow:
    objective = Objective(options.contrastive, options.hard_negative, options.ranking)
    guess = _FIRST_GUESS if stage == "first" else 0.0
    if options.unary == "gbdt":
        text = _boosted(stage, table, objective, guess, options.seed)
        return TreesRow(stage=stage, columns=table.columns, bias=guess, text=text)
    arrays = _descended(table, objective, guess, options)
    return NetworkRow(stage=stage, columns=table.columns, bias=guess, weights=as_weights(arrays))


def _boosted(stage: Stage, table: Table, objective: Objective, guess: float, seed: int) -> str:
    lightgbm, (count, rate) = import_lightgbm(), _TREES[stage]
    settings = _BOOSTING | {
        "objective": lambda change, _: objective(table.start + guess + change, table.targets)[1:],
        "monotone_constraints": [_direction(name) for name in table.columns],
        "learning_rate": rate,
        "seed": seed,
    }
    text: str = lightgbm.train(settings, lightgbm.Dataset(table.values), count).model_to_string()
    return text.partition("\nfeature_importances:")[0]


def _direction(column: str) -> int:
    return 1 if _FAVOURS.search(column) else -1 if _OPPOSES.search(column) else 0


def _descended(table: Table, objective: Objective, guess: float, options: TrainOptions) -> Arrays:
    generator, width = np.random.default_rng(options.seed), 2 * len(table.columns)
    known = np.ma.masked_invalid(table.values)
    scaling = {"centre": known.mean(0).filled(0)[None], "scale": known.std(0).filled(1)[None] + 0.01}
    inputs = Network(scaling).inputs(table.values)
    shapes = {"direct": (width, 1), "bias": (1, 1)}
    if options.unary == "mlp":
        shapes |= {"hidden": (width, _HIDDEN), "hidden_bias": (1, _HIDDEN), "output": (_HIDDEN, 1)}
    arrays = {
        name: (generator.standard_normal(shape) * (width**-0.5 if name == "hidden" else 0)).astype(np.float32)
        for name, shape in shapes.items()
    }
    steppers = {name: Adam(values, _RATE) for name, values in arrays.items()}
    # The losses need all of a field's rows, so the slope is found for the whole table and applied in parts.
    for epoch in range(epochs := _EPOCHS * max(1, 20 - len(inputs) // 1000)):
        examples = generator.permutation(table.examples.max() + 1)
        for batch in np.array_split(examples, -(-len(examples) // (_BATCH // 8))):
            rows = np.flatnonzero(np.isin(table.examples, batch))
            pull_back, change = make_vjp(Network.forward)(arrays, inputs[rows])
            slope = objective(table.start[rows] + guess + change, table.targets.subset(rows)).gradient
            for name, gradient in pull_back(slope.astype(np.float32) / len(batch)).items():
                steppers[name].step(gradient + _DECAY * 1000 * arrays[name], pace=1 - epoch / epochs)
    return arrays | scaling
