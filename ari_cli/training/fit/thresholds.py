"""Fitting what turns scores into decisions: where "no counterpart" wins, fan costs, and confidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import minimize, minimize_scalar

from ari_cli.artifacts.gold import RIGHT, UNJUDGED
from ari_cli.artifacts.model import Model
from ari_cli.artifacts.scores import Calibration, Scores
from ari_cli.schema.fields import Side
from ari_cli.scoring.options import TOP_K
from ari_cli.scoring.passes import Scored
from ari_cli.scoring.schema_overlap import overlap_measures, weighed
from ari_cli.scoring.score import state_problem
from ari_cli.solving.confidence import confidence_inputs
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.solver import Solution, solve_problem
from ari_cli.support.arrays import Flags, Floats, sigmoid
from ari_cli.training.fit.container_labels import labels_with_containers

_GENEROUS = 3.0  # an offset at which the solver keeps every match that might pay
_USUAL_OFFSET = 1.0
_CAUTION = 0.1  # so that a little data leaves the offset near the usual one
_SHARPNESS = 3.0
_LONG_SHOT_COST = 0.07  # in F1, if every field of the smaller of two unrelated schemas were matched
_CONFIDENT_PRECISION = 0.96  # over published and thinned cases together
# With the others, the last two fields of small schemas would be confident for being left over.
_ASSURING_MEASURES = "constant", "level", "size", "coverage"
_FEWEST_TO_CALIBRATE = 200


@dataclass(frozen=True)
class SolvedExample:
    """A schema pair, solved with scores from passes that never saw it."""

    scores: Scores  # with no offset
    solution: Solution
    overlap: dict[str, float]
    labels: np.typing.NDArray[np.int8]
    full_labels: np.typing.NDArray[np.int8]  # with those of containers, which F1 does not count
    right: int  # in the gold
    weight: float  # of the pair as a whole

    @cached_property
    def known(self) -> dict[str, Floats]:
        return confidence_inputs(self.scores, self.solution)

    @property
    def worth(self) -> Floats:
        unanchored_cost = self.scores.header.penalties.hierarchy * (1 - self.known["anchored"])
        return self.known["score"] + self.known["support"] - unanchored_cost

    @property
    def offset_measures(self) -> Floats:
        return np.array(list(self.overlap.values()))

    @property
    def size(self) -> int:
        return min(len(self.scores.sources), len(self.scores.targets))

    @property
    def f1(self) -> float:
        judged = self.labels[self.solution.chosen & (self.labels != UNJUDGED)]
        return float(2 * (judged == RIGHT).sum() / max(len(judged) + self.right, 1))

    def at_offset(self, offset: float) -> "SolvedExample":
        """Nearly what solving again with a lower offset gives, at none of the cost."""
        chosen = self.solution.chosen & (self.worth + offset > 0)
        return replace(
            self, solution=replace(self.solution, chosen=chosen, pairs=self.scores.candidates[chosen])
        )


def solved(scored: Scored, model: Model, right: int, weight: float) -> SolvedExample:
    scores = replace(state_problem(scored, model, TOP_K), unary=scored.scores.astype(np.float64))
    solution = solve_problem(replace(scores, unary=scores.unary + _GENEROUS), SolveOptions())
    labels = scored.features.labels, labels_with_containers(scored.features)
    return SolvedExample(scores, solution, overlap_measures(scored), *labels, right, weight)


def with_decisions(model: Model, outcomes: Sequence[SolvedExample]) -> tuple[Model, list[SolvedExample]]:
    """With fan costs and confidence. Also the outcomes as the model's offset leaves them."""
    offsets = [weighed(outcome.overlap, model.header.offset) for outcome in outcomes]
    outcomes = [outcome.at_offset(offset) for outcome, offset in zip(outcomes, offsets, strict=True)]
    fans = {
        "fan_out": _fan_cost(outcomes, offsets, "source"),
        "fan_in": _fan_cost(outcomes, offsets, "target"),
    }
    changes: dict[str, object] = {"penalties": model.header.penalties.model_copy(update=fans)}
    if sum(outcome.right for outcome in outcomes) >= _FEWEST_TO_CALIBRATE:
        changes["calibration"], changes["assurance"] = _calibration(outcomes)
    else:  # too little to know when it is sure, so it never says so
        changes["calibration"] = Calibration(confident=1.01)
    return replace(model, header=model.header.model_copy(update=changes)), outcomes


def _smooth_f1(outcomes: Sequence[SolvedExample], worths: Sequence[Floats]) -> Callable[[Floats], float]:
    """The mean F1, as a function of what is added to each outcome's worths."""
    rows = [
        np.flatnonzero((o.labels != UNJUDGED) & (worth > -20))
        for o, worth in zip(outcomes, worths, strict=True)
    ]
    origin = np.repeat(np.arange(len(outcomes)), list(map(len, rows)))
    worth = np.concatenate([each[at] for each, at in zip(worths, rows, strict=True)])
    right = np.concatenate([outcome.labels[at] == RIGHT for outcome, at in zip(outcomes, rows, strict=True)])
    gold = np.array([outcome.right + 1e-9 for outcome in outcomes])
    weight = np.array([outcome.weight for outcome in outcomes])

    def f1(added: Floats) -> float:
        kept = sigmoid(_SHARPNESS * (worth + added[origin]))  # a soft "worth more than 0", which has a slope
        hits, matches = np.bincount(origin, kept * right, len(gold)), np.bincount(origin, kept, len(gold))
        return float(weight @ (2 * hits / (matches + gold)) / weight.sum())

    return f1


def with_offset(model: Model, outcomes: Sequence[SolvedExample], unrelated: Sequence[SolvedExample]) -> Model:
    """Gold hardly punishes a long shot, so matches between unrelated schemas count against an offset."""
    f1 = _smooth_f1(outcomes, [np.where(o.solution.chosen, o.worth, -np.inf) for o in outcomes])
    measures = np.array([outcome.offset_measures for outcome in outcomes])
    long_shots = [(each.worth[each.solution.chosen], each.offset_measures) for each in unrelated]
    fields = max(sum(each.size for each in unrelated), 1)
    names = list(outcomes[0].overlap)
    usual = np.where(np.array(names) == "constant", _USUAL_OFFSET, 0)

    def cost(weights: Floats) -> float:
        matches = sum(sigmoid(_SHARPNESS * (worth + own @ weights)).sum() for worth, own in long_shots)
        gain = f1(measures @ weights) - _LONG_SHOT_COST * matches / fields
        # The outcomes cannot show what a more generous offset than their own would let in.
        unseen = np.square(np.maximum(measures @ weights - _GENEROUS, 0)).mean()
        unusual = _CAUTION * np.square(weights - usual).sum() / len(outcomes)
        return float(unusual + unseen - gain) * 100

    offset = dict(zip(names, minimize(cost, usual).x.round(3).tolist(), strict=True))
    return replace(model, header=model.header.model_copy(update={"offset": offset}))


def _fan_cost(outcomes: Sequence[SolvedExample], offsets: Sequence[float], side: Side) -> float:
    """The cost that best admits the pairs which only their field on this side, being taken, keeps out."""
    worths = []
    for outcome in outcomes:
        chosen = outcome.solution.chosen
        sources, targets = outcome.scores.candidates.T
        own, other = (sources, targets) if side == "source" else (targets, sources)
        kept_out = np.isin(own, own[chosen]) & ~np.isin(other, other[chosen])
        worths.append(np.select([chosen, kept_out], [np.inf, outcome.worth], -np.inf))
    f1 = _smooth_f1(outcomes, worths)
    return round(float(minimize_scalar(lambda cost: -f1(np.array(offsets) - cost), bounds=(0, 4)).x), 2)


def _calibration(outcomes: Sequence[SolvedExample]) -> tuple[Calibration, dict[str, float]]:
    names, measures = list(outcomes[0].known), list(_ASSURING_MEASURES)
    parts = []
    for outcome in outcomes:
        judged = outcome.full_labels != UNJUDGED
        columns = np.broadcast_arrays(*outcome.known.values(), *(outcome.overlap[name] for name in measures))
        weight = np.full(judged.sum(), outcome.weight / max(outcome.right, 10))
        parts.append((np.column_stack(columns)[judged], outcome.full_labels[judged] == RIGHT, weight))
    values, right, weight = map(np.concatenate, zip(*parts, strict=True))
    fitted = _logistic(values, right, weight / weight[right].mean())
    weights = dict(zip(names + measures, fitted.round(4).tolist(), strict=True))
    chosen = values[:, names.index("chosen")] > 0
    confident = _least_confidence(sigmoid(values @ fitted)[chosen], right[chosen], weight[chosen])
    calibration = Calibration(weights={name: weights[name] for name in names}, confident=confident)
    return calibration, {name: weights[name] for name in measures}


def _logistic(values: Floats, right: Flags, weight: Floats) -> Floats:
    """Weighted logistic regression, with a little ridge."""

    def cost_and_gradient(fitted: Floats) -> tuple[float, Floats]:
        log_odds = values @ fitted
        cost = weight @ np.logaddexp(0, np.where(right, -log_odds, log_odds)) + fitted @ fitted / 2
        return float(cost), values.T @ (weight * (sigmoid(log_odds) - right)) + fitted

    return np.asarray(minimize(cost_and_gradient, np.zeros(values.shape[1]), jac=True).x)


def _least_confidence(confidence: Floats, right: Flags, weight: Floats) -> float:
    for least in np.arange(0.75, 0.99, 0.01):
        kept = weight * (confidence >= least)
        if kept @ right >= _CONFIDENT_PRECISION * kept.sum():
            return round(float(least), 2)
    return 0.99
