"""Fitting how much advice counts: a few weights, on scores from passes that never saw the family."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from ari_cli.artifacts.gold import RIGHT, UNJUDGED
from ari_cli.artifacts.model import NetworkRow
from ari_cli.scoring.passes import Scored, input_for
from ari_cli.scoring.unary import as_weights
from ari_cli.support.arrays import Floats, sigmoid
from ari_cli.training.data.advised import AdvisedExamples
from ari_cli.training.data.layers import Example, row_weights
from ari_cli.training.options import TrainOptions

_MIDDLING_WEIGHT = 0.2  # such advisers are fewer, and some of them pass for capable ones
_RIDGE = 0.3
_SCALE = 4.0  # a network cuts its inputs off at five times this


def fit_advice_pass(advised: AdvisedExamples, score: Callable[[Example], Scored]) -> NetworkRow:
    """There is no bias, so that the advice of a useless adviser changes nothing."""
    scored = [score(example) for example in (*advised.capable, *advised.middling)]
    weights = row_weights(advised.capable, TrainOptions())
    weights = np.concatenate([weights, _MIDDLING_WEIGHT * weights])
    inputs = [input_for("advice", each) for each in scored]
    names = tuple(column.name for column in inputs[0].derived)
    labels = np.concatenate([each.features.labels for each in scored])
    judged, sizes = labels != UNJUDGED, [len(each.scores) for each in scored]
    values = np.concatenate([seen.table(names) for seen in inputs])[judged]
    start = np.concatenate([each.scores for each in scored])[judged]
    right, weight = labels[judged] == RIGHT, np.repeat(weights, sizes)[judged]
    weight /= weight[right].mean()

    def cost_and_gradient(fitted: Floats) -> tuple[float, Floats]:
        log_odds = start + values @ fitted
        cost = weight @ np.logaddexp(0, np.where(right, -log_odds, log_odds)) + _RIDGE * fitted @ fitted / 2
        return float(cost), values.T @ (weight * (sigmoid(log_odds) - right)) + _RIDGE * fitted

    fitted = minimize(cost_and_gradient, np.zeros(len(names)), jac=True).x
    never_missing = np.zeros(len(names))
    arrays = {
        "direct": np.concatenate([fitted * _SCALE, never_missing])[:, None],
        "bias": np.zeros((1, 1)),
        "centre": np.zeros((1, len(names))),
        "scale": np.full((1, len(names)), _SCALE),
    }
    return NetworkRow(stage="advice", columns=names, weights=as_weights(arrays))
