"""How likely each candidate is to be right, in the light of its rivals and of the chosen matches."""

import numpy as np

from ari_cli.artifacts.scores import Scores
from ari_cli.solving.graphs import both_ways, sum_by
from ari_cli.solving.hierarchy import anchored
from ari_cli.solving.sharing import seats
from ari_cli.solving.solver import Solution
from ari_cli.support.arrays import Floats, best_rival, sigmoid
from ari_cli.support.errors import AriError

_NO_RIVAL = -8.0  # log-odds below which a rival no longer matters


def confidence_inputs(scores: Scores, solution: Solution) -> dict[str, Floats]:
    """What the calibration may weigh, by name, over all candidates."""
    owner, neighbour = both_ways(scores.edges)
    earned = np.where(solution.chosen[neighbour], np.tile(scores.pairwise, 2), 0.0)
    support = sum_by(owner, earned, len(scores.unary))
    total = scores.unary + support
    as_rival = np.where(solution.allowed, total, _NO_RIVAL)
    source, target = seats(scores, scores.candidates)
    return {
        "score": scores.unary,
        "support": support,
        "source_margin": total - best_rival(source, as_rival, _NO_RIVAL),
        "target_margin": total - best_rival(target, as_rival, _NO_RIVAL),
        "anchored": anchored(scores.sources, scores.targets, scores.candidates, solution.pairs).astype(float),
        "chosen": solution.chosen.astype(float),
    }


def confidences(scores: Scores, solution: Solution) -> Floats:
    calibration, known = scores.header.calibration, confidence_inputs(scores, solution)
    log_odds = np.full(len(scores.unary), calibration.bias)
    for name, weight in sorted(calibration.weights.items()):
        if name not in known:
            raise AriError(f"the calibration weighs unknown evidence {name!r}; use {', '.join(known)}")
        log_odds += weight * known[name]
    return sigmoid(log_odds)
