"""What advisers say of each candidate, weighed by how well each agrees with ari.

Every column is multiplied by that trust, so advice that is no better than chance changes no score.
"""

from collections.abc import Iterable

import numpy as np

from ari_cli.artifacts.advice_rows import Opinion
from ari_cli.artifacts.columns import Column, Columns, of_kind
from ari_cli.artifacts.features import Features, pair_positions
from ari_cli.schema.slots import declared_positions
from ari_cli.schema.tree import FieldTree
from ari_cli.support.arrays import Flags, Floats, Indexes, sigmoid

_TELLING = 8.0  # log-odds beyond which ari's score says no more
_TEMPERATURE = 1.5  # softens ari's scores, which are too sure of what they rule out
_SHARES = np.linspace(0, 0.95, 20)  # of an adviser's pairs that are no guesses
_GOOD_SHARE = 0.6  # at which trust is whole; the rest is put down to ari's own blind spots


def advised_pairs(features: Features) -> Flags:
    return features.among(pair for opinion in features.header.carried.advice for pair in opinion.pairs)


def advice_columns(features: Features, scores: Floats) -> Columns:
    """Several advisers count as one, in which each has a part as large as its trust."""
    scores = scores.clip(-_TELLING, _TELLING)
    total: dict[str, Floats] = {}
    trusts = []
    for opinion in features.header.carried.advice:
        confidence = _confidences(features, opinion)
        trusts.append(trust_in(features.candidates, scores, confidence > 0))
        for name, values in _measures(features, scores, opinion, confidence).items():
            total[name] = total.get(name, 0) + trusts[-1] * values
    columns = {Column(name, "advice"): values / max(sum(trusts), 1) for name, values in total.items()}
    return of_kind("advice", columns)


def trust_in(candidates: Indexes, scores: Floats, advised: Flags) -> float:
    """From 0 to 1. Each advised pair is taken to follow ari's odds, or else to be a guess."""
    if not advised.any():
        return 0.0
    odds = np.exp(scores / _TEMPERATURE)
    lifts = []  # how much likelier ari finds each advised pair than a guess among the advised fields
    for own, other in candidates.T, candidates.T[::-1]:
        in_play = np.isin(other, other[advised])
        choices = len(np.unique(other[advised]))
        missing = choices - np.bincount(own, in_play)
        whole = np.bincount(own, odds * in_play) + missing * np.exp(-_TELLING / _TEMPERATURE)
        lifts.append(choices * odds[advised] / whole[own[advised]])
    lift = np.mean(lifts, axis=0)
    fit = np.log(np.outer(_SHARES, lift - 1) + 1).sum(axis=1)
    belief = np.exp(fit - fit.max())
    return float(belief @ np.minimum(_SHARES / _GOOD_SHARE, 1) ** 2 / belief.sum())


def _confidences(features: Features, opinion: Opinion) -> Floats:
    """0 for a pair that it does not advise. Advice about a list's field holds for each slot of that field."""
    stated: dict[tuple[int, int], float] = {}
    for row in opinion.rows:
        for source, target in pair_positions(features.sources, features.targets, row.pairs).tolist():
            stated[source, target] = max(row.confidence, stated.get((source, target), 0))
    sources, targets = declared_positions(features.sources), declared_positions(features.targets)
    return np.array(
        [
            stated.get((source, target)) or stated.get((sources[source], targets[target]), 0.0)
            for source, target in features.candidates.tolist()
        ]
    )


def _measures(features: Features, scores: Floats, opinion: Opinion, confidence: Floats) -> dict[str, Floats]:
    sources, targets = features.candidates.T
    advised = confidence > 0
    asked = ~_among(features.sources, opinion.unasked_sources)[sources]
    asked &= ~_among(features.targets, opinion.unasked_targets)[targets]
    # An adviser lists the fields inside two containers, and seldom the containers.
    asked &= ~(_containers(features.sources)[sources] & _containers(features.targets)[targets])
    passed_over = asked & ~advised
    has_other = np.isin(sources, sources[advised]) | np.isin(targets, targets[advised])
    # Silence tells only as far as the adviser has spoken of what ari is sure of.
    sure = asked * sigmoid(scores) ** 4
    thoroughness = (sure @ has_other + 0.5) / (sure.sum() + 1)
    cases = {
        "advised": advised.astype(float),
        "other_advised": (passed_over & has_other).astype(float),
        "silent": (passed_over & ~has_other) * thoroughness**2,
    }
    stated = confidence.clip(0.2, 0.98)
    measures = cases | {f"{name}_score": values * scores for name, values in cases.items()}
    return measures | {"confidence": advised * np.log(stated / (1 - stated))}


def _among(fields: FieldTree, paths: Iterable[str]) -> Flags:
    listed = set(paths)
    return np.array([field.path in listed for field in fields], bool)


def _containers(fields: FieldTree) -> Flags:
    return np.array(fields.child_counts) > 0
