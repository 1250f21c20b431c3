"""Candidates that may be a further match of their field, because examples or firm advice show it."""

import numpy as np

from ari_cli.artifacts.features import pair_positions
from ari_cli.artifacts.scores import Scores
from ari_cli.support.arrays import Flags, Indexes, pair_keys


def sharing(scores: Scores, pairs: Indexes) -> tuple[Flags, Flags]:
    """Which of `pairs` do not use up their source, and which do not use up their target."""
    stated = scores.header.sharing
    on_source, on_target = (
        np.isin(pair_keys(*pairs.T), pair_keys(*pair_positions(scores.sources, scores.targets, listed).T))
        for listed in (stated.sources, stated.targets)
    )
    return on_source, on_target


def seats(scores: Scores, pairs: Indexes) -> tuple[Indexes, Indexes]:
    """What each pair competes for, on either side: its field or, if it shares that, a number of its own."""
    on_source, on_target = sharing(scores, pairs)
    own = np.arange(len(pairs))
    return (
        np.where(on_source, len(scores.sources) + own, pairs[:, 0]),
        np.where(on_target, len(scores.targets) + own, pairs[:, 1]),
    )
