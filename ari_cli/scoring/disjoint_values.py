"""The ontology constraint on values: a column of dates is no last name, however the two are spelled."""

from itertools import permutations

import numpy as np

from ari_cli.artifacts.features import Features
from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.support.arrays import Flags

_ALIKE = 0.5  # two names that share so much may hold what neither suggests, as `last_login` does


def have_disjoint_values(features: Features) -> Flags:
    """The pairs where samples or a format show one concept, and the other field names a disjoint one."""
    disjoint = {pair for group in built_in_lexicon().disjoint for pair in permutations(group, 2)}
    source_concepts, target_concepts = (readings.concepts for readings in features.readings)
    clashes: Flags = (features.column("sample.shown_concept_fits") == 0) & (
        features.column("lexical.best_words") < _ALIKE
    )
    rows = np.flatnonzero(clashes)
    clashes[rows] = [
        (source_concepts[source], target_concepts[target]) in disjoint
        for source, target in features.candidates[rows].tolist()
    ]
    return clashes
