"""Where firm advice uses a field twice."""

from collections import defaultdict

import numpy as np

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.scores import Sharing
from ari_cli.schema.fields import SIDES, Side, end_on
from ari_cli.scoring.passes import Scored


def advised_sharing(scored: Scored) -> Sharing:
    """Of a capable adviser's firm pairs for a field, all but the best may share it, if their scores pay."""
    features, best_first = scored.features, np.argsort(-scored.scores, kind="stable")
    sharing = Sharing()
    for opinion, chance in zip(features.header.carried.advice, scored.capable, strict=False):
        if chance < 0.5:
            continue
        is_firm = features.among(pair for row in opinion.rows if row.is_firm for pair in row.pairs)
        firm = features.candidates[best_first[is_firm[best_first]]].tolist()
        pairs = [(features.sources[source].path, features.targets[target].path) for source, target in firm]
        sources, targets = (_further(pairs, side, scored.settled.pins) for side in SIDES)
        sharing += Sharing(sources=sources, targets=targets)
    return sharing


def _further(pairs: list[PathPair], side: Side, pins: tuple[PathPair, ...]) -> tuple[PathPair, ...]:
    """Not of a field that a person has matched against the advice."""
    overruled = {end_on(pin, side) for pin in set(pins) - set(pairs)}
    by_field = defaultdict(list)
    for pair in pairs:
        if end_on(pair, side) not in overruled:
            by_field[end_on(pair, side)].append(pair)
    return tuple(pair for _, *further in by_field.values() for pair in further)
