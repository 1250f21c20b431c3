"""What the examples say of each candidate. They outweigh names, which only break their ties."""

from collections import defaultdict

import numpy as np

from ari_cli.artifacts.features import Features, pair_positions
from ari_cli.artifacts.offers import ExampleEvidence
from ari_cli.artifacts.scores import Sharing
from ari_cli.schema.slots import declared_positions
from ari_cli.schema.tree import FieldTree
from ari_cli.support.arrays import Flags, Floats, PairIndex

_TELLING = 8.0  # log-odds beyond which names say no more
_REFUTED = -20.0


def with_examples(features: Features, by_names: Floats) -> Floats:
    """Where an example has a value in either field, a pair that reproduces none is refuted."""
    evidence = features.header.carried.examples
    if evidence is None:
        return by_names
    sources, targets = features.candidates.T
    is_shown = _shown(features.sources, evidence.shown_sources)[sources]
    is_shown |= _shown(features.targets, evidence.shown_targets)[targets]
    # Two containers may still anchor the fields inside them that no example fills.
    holds_fields = (np.take(features.sources.child_counts, sources) > 0) & (
        np.take(features.targets.child_counts, targets) > 0
    )
    scores = np.where(is_shown & ~holds_fields, _REFUTED, by_names)
    index = PairIndex(features.candidates)
    for offer in sorted(evidence.offers, key=lambda offer: offer.weight):
        if offer.pair:
            found = index.find(*pair_positions(features.sources, features.targets, [offer.pair]).T)
            found = found[found >= 0]
            scores[found] = by_names[found].clip(-_TELLING, _TELLING) + offer.weight
    return scores


def _shown(fields: FieldTree, paths: tuple[str, ...]) -> Flags:
    """A slot counts as its list's field."""
    listed = set(paths)
    return np.array([fields[position].path in listed for position in declared_positions(fields)], bool)


def shown_sharing(evidence: ExampleEvidence | None) -> Sharing:
    """A source serves several targets where it explains more of them than it has rivals."""
    if evidence is None:
        return Sharing()
    sources_of, targets_of = defaultdict(set), defaultdict(set)
    rows_into = defaultdict(set)  # several, where they fill different elements of one list
    for offer in evidence.offers:
        if offer.pair and offer.is_strong:
            source, target = offer.pair
            sources_of[offer.row.target].add(source)
            targets_of[source].add(offer.row.target)
            rows_into[target].add(offer.row.target)
    needed = {
        source
        for source, targets in targets_of.items()
        if len(targets) > min(len(sources_of[target]) for target in targets)
    }
    pairs = list(dict.fromkeys(offer.pair for offer in evidence.offers if offer.pair and offer.is_strong))
    return Sharing(
        sources=tuple(pair for pair in pairs if pair[0] in needed),
        targets=tuple(pair for pair in pairs if len(rows_into[pair[1]]) > 1),
    )
