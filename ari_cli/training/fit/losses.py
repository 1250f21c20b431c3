"""L: three losses over labelled candidates, each with its gradient and the diagonal of its Hessian."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ari_cli.support.arrays import Flags, Floats, Indexes, group_sum, sigmoid


@dataclass(frozen=True)
class Targets:
    right: Flags
    weight: Floats  # the same for all rows of one schema pair
    count: Floats  # how many sampled-away negatives a row stands for, itself included
    emphasis: Floats  # 1, and more for a row of D_neg
    groups: Indexes  # (rows, 2): equal for rows of one source, and of one target

    def subset(self, rows: Indexes | slice) -> "Targets":
        if isinstance(rows, slice):
            return self
        groups = np.column_stack([np.unique(ends, return_inverse=True)[1] for ends in self.groups[rows].T])
        return Targets(self.right[rows], self.weight[rows], self.count[rows], self.emphasis[rows], groups)


class Loss(NamedTuple):
    value: float
    gradient: Floats
    curvature: Floats


def _odds(scores: Floats, targets: Targets) -> Floats:
    odds: Floats = np.exp(np.clip(scores, -50, 50)) * targets.count
    return odds


def contrastive(scores: Floats, targets: Targets, groups: Indexes) -> Loss:
    """A softmax over a field's candidates and "no counterpart", whose score is 0."""
    odds, weight = _odds(scores, targets), targets.weight
    total = 1 + group_sum(groups, odds)
    share = odds / total
    right = targets.right.astype(float)
    wanted = right / np.maximum(group_sum(groups, right), 1)  # a field's right candidates share equally
    # The log of the total belongs to the field, so it is spread over the field's rows.
    value = weight @ (np.log(total) / np.bincount(groups)[groups] - wanted * scores)
    return Loss(float(value), weight * (share - wanted), weight * share * (1 - share / targets.count))


def ranking(scores: Floats, targets: Targets, groups: Indexes) -> Loss:
    """Each right candidate must outscore all the wrong ones of its field together."""
    odds, right, weight = _odds(scores, targets), targets.right, targets.weight
    wrong_odds = np.where(right, 0, odds)
    wrong = group_sum(groups, wrong_odds)
    upset = np.where(right, wrong / (wrong + odds), 0)  # the chance that a right row loses to the wrong ones
    pull = wrong_odds / np.maximum(wrong, 1e-300) * group_sum(groups, upset)  # a wrong row's part in that
    value = weight @ np.where(right, np.log1p(wrong / odds), 0)
    return Loss(float(value), weight * (pull - upset), weight * (upset * (1 - upset) + pull))


def hard_negative(scores: Floats, targets: Targets) -> Loss:
    """Each pair on its own side of "no counterpart". Easy negatives cost nothing; those of D_neg, more."""
    chance, weight = sigmoid(scores), targets.weight * targets.count * targets.emphasis
    value = weight @ np.logaddexp(0, np.where(targets.right, -scores, scores))
    return Loss(float(value), weight * (chance - targets.right), weight * chance * (1 - chance))


@dataclass(frozen=True)
class Objective:
    contrastive: float
    hard_negative: float
    ranking: float

    def __call__(self, scores: Floats, targets: Targets) -> Loss:
        terms = []
        if self.hard_negative:
            terms.append((self.hard_negative, hard_negative(scores, targets)))
        # These two compare a field's candidates: half among those of a source, half among those of a target.
        for weight, loss in (self.contrastive, contrastive), (self.ranking, ranking):
            if weight:
                terms += [(weight / 2, loss(scores, targets, groups)) for groups in targets.groups.T]
        return Loss(
            sum(weight * loss.value for weight, loss in terms),
            np.sum([weight * loss.gradient for weight, loss in terms], axis=0),
            np.sum([weight * loss.curvature for weight, loss in terms], axis=0),
        )
