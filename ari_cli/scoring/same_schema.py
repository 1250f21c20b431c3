"""Two schemas with the same paths, and no text that says otherwise, are one schema.

The model nearly always finds that too, but not where odd letter case cuts the names into other words.
"""

from dataclasses import replace

import numpy as np

from ari_cli.scoring.passes import SURE, Scored


def with_same_paths_certain(scored: Scored) -> Scored:
    features = scored.features
    twins = (features.column("lexical.same_path") == 1) & (features.column("lexical.same_text") != 0)
    sources, targets = features.candidates[twins].T.tolist()
    if len(set(sources)) != len(features.sources) or len(set(targets)) != len(features.targets):
        return scored
    exactness = [
        _exactness(features.sources[source].path, features.targets[target].path)
        for source, target in features.candidates.tolist()
    ]
    certain = max(scored.scores.max(), SURE) + 1
    return replace(scored, scores=np.where(twins, certain + np.array(exactness), scored.scores))


def _exactness(path: str, other: str) -> int:
    """Names that differ only in case or separators go to their exact namesakes first."""
    if path == other:
        return 2
    return 1 if path.casefold() == other.casefold() else 0
