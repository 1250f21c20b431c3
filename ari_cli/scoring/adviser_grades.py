"""How good an adviser is, judged by how its pairs stand with ari. Scores include decisions and examples."""

import numpy as np

from ari_cli.support.arrays import Flags, Floats, Indexes

_TELLING = 10.0  # log-odds beyond which ari's score says no more; a pair that is no candidate has the least

GRADES = "capable", "middling", "useless"
_KNOWN_SHARES = np.array([0.9, 0.5, 0.0])  # of an adviser's pairs; the others are guesses
_PRIOR = np.array([0.7, 0.1, 0.2])


def grade_chances(candidates: Indexes, scores: Floats, advised: Flags) -> dict[str, float]:
    """The chance of each grade, if a known pair follows ari's odds and a guess is any advised field."""
    if not advised.any():
        return dict.fromkeys(GRADES, 0.0) | {"useless": 1.0}
    odds = np.exp(scores.clip(-_TELLING, _TELLING))
    sources, targets = candidates.T
    lift = (_lift(sources, targets, odds, advised) + _lift(targets, sources, odds, advised)) / 2
    fit = np.log(np.outer(_KNOWN_SHARES, lift - 1) + 1).sum(axis=1)
    belief = _PRIOR * np.exp(fit - fit.max())
    return dict(zip(GRADES, (belief / belief.sum()).tolist(), strict=True))


def _lift(own: Indexes, other: Indexes, odds: Floats, advised: Flags) -> Floats:
    """For each advised pair, how many times likelier than a guess ari finds its `other` end."""
    choices = np.unique(other[advised])
    is_choice = np.isin(other, choices)
    no_candidates = len(choices) - np.bincount(own, is_choice)
    whole = np.bincount(own, odds * is_choice) + no_candidates * np.exp(-_TELLING)
    lift: Floats = len(choices) * odds[advised] / whole[own[advised]]
    return lift
