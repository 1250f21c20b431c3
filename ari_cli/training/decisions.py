"""Fitting what turns scores into decisions: where "no counterpart" wins, fan costs, and confidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ari_cli.arrays import Flags, Floats, group_sum, sigmoid
from ari_cli.artifacts.gold import RIGHT, UNJUDGED
from ari_cli.artifacts.model import Model
from ari_cli.artifacts.scores import Calibration, Scores
from ari_cli.scoring.options import TOP_K
from ari_cli.scoring.passes import Scored
from ari_cli.scoring.score import state_problem
from ari_cli.solving.confidence import evidence
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.solver import Solution, solve_problem

_GENEROUS = 2.0  # an offset at which the solver keeps every match that might pay
_CUTS = np.arange(0, 4.01, 0.05)
_CONFIDENT_PRECISION = 0.94
_FEWEST_TO_CALIBRATE = 200


@dataclass(frozen=True)
class Outcome:
    """A schema pair solved with scores from passes that never saw it."""

    scores: Scores
    solution: Solution
    labels: np.typing.NDArray[np.int8]
    right: int  # in the gold
    weight: float  # of the pair as a whole

    @property
    def worth(self) -> Floats:
        known = evidence(self.scores, self.solution)
        return known["score"] + known["support"]

    def f1(self, chosen: Flags) -> float:
        judged = self.labels[chosen & (self.labels != UNJUDGED)]
        return float(2 * (judged == RIGHT).sum() / max(len(judged) + self.right, 1))

    def stricter(self, cut: float) -> "Outcome":
        """Nearly what solving again with a lower offset gives, at none of the cost."""
        chosen = self.solution.chosen & (self.worth > cut)
        solution = replace(self.solution, chosen=chosen, pairs=self.scores.candidates[chosen])
        return replace(self, scores=replace(self.scores, unary=self.scores.unary - cut), solution=solution)


def solved(scored: Scored, model: Model, right: int, weight: float) -> Outcome:
    scores = state_problem(scored, model, TOP_K)
    scores = replace(scores, unary=scores.unary + _GENEROUS - model.header.offset)
    return Outcome(scores, solve_problem(scores, SolveOptions()), scored.features.labels, right, weight)


def with_decisions(model: Model, outcomes: Sequence[Outcome]) -> tuple[Model, list[Outcome]]:
    cut = _best_cut(outcomes, [np.where(o.solution.chosen, o.worth, -np.inf) for o in outcomes])
    outcomes = [outcome.stricter(cut) for outcome in outcomes]
    fans = {
        name: _best_cut(outcomes, [_further_matches(outcome, side) for outcome in outcomes])
        for side, name in enumerate(("fan_out", "fan_in"))
    }
    changes = {
        "offset": round(_GENEROUS - cut, 2),
        "penalties": model.header.penalties.model_copy(update=fans),
        "calibration": _calibration(outcomes),
    }
    return replace(model, header=model.header.model_copy(update=changes)), outcomes


def _best_cut(outcomes: Sequence[Outcome], worths: Sequence[Floats]) -> float:
    """The least worth of a match that gives the best F1, smoothed so that chance does not pick it."""
    f1 = sum(
        outcome.weight * np.array([outcome.f1(worth > cut) for cut in _CUTS])
        for outcome, worth in zip(outcomes, worths, strict=True)
    )
    kernel = np.exp(-(((_CUTS[:, None] - _CUTS) / 0.3) ** 2))
    return round(float(_CUTS[np.argmax(kernel @ f1 / kernel.sum(axis=1))]), 2)


def _further_matches(outcome: Outcome, side: int) -> Floats:
    """The worth of each pair that only its field on this side, being taken, keeps out."""
    chosen = outcome.solution.chosen
    taken = [group_sum(ends, chosen * 1.0) > 0 for ends in outcome.scores.candidates.T]
    return np.select([chosen, taken[side] & ~taken[1 - side]], [np.inf, outcome.worth], -np.inf)


def _calibration(outcomes: Sequence[Outcome]) -> Calibration:
    known = [evidence(outcome.scores, outcome.solution) for outcome in outcomes]
    names = list(known[0])
    labels = np.concatenate([outcome.labels for outcome in outcomes])
    judged = labels != UNJUDGED
    columns = [np.concatenate([each[name] for each in known]) for name in names]
    values, right = np.column_stack([*columns, np.ones(len(labels))])[judged], labels[judged] == RIGHT
    if right.sum() < _FEWEST_TO_CALIBRATE:
        return Calibration(bias=-_GENEROUS)
    weight = np.concatenate([np.full(len(o.labels), o.weight / max(o.right, 1)) for o in outcomes])[judged]
    *slopes, bias = fitted = _logistic(values, right, weight / weight[right].mean())
    chosen = values[:, names.index("chosen")] > 0
    return Calibration(
        weights={name: round(slope, 4) for name, slope in zip(names, slopes, strict=True)},
        bias=round(bias, 4),
        confident=_least_confidence(sigmoid(values @ fitted)[chosen], right[chosen], weight[chosen]),
    )


def _logistic(values: Floats, right: Flags, weight: Floats) -> Floats:
    """Newton's method, with a little ridge."""
    fitted = np.zeros(values.shape[1])
    for _ in range(15):
        chance = sigmoid(values @ fitted)
        curvature = (values.T * weight * chance * (1 - chance)) @ values + np.eye(len(fitted))
        fitted -= np.linalg.solve(curvature, values.T @ (weight * (chance - right)) + fitted)
    return fitted


def _least_confidence(confidence: Floats, right: Flags, weight: Floats) -> float:
    for least in np.arange(0.75, 0.99, 0.01):
        kept = weight * (confidence >= least)
        if kept @ right >= _CONFIDENT_PRECISION * kept.sum():
            return round(float(least), 2)
    return 0.99
