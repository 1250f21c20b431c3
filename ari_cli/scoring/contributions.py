"""Why a pair got its unary score: the model's own account, column by column."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ari_cli.artifacts.columns import Column, Columns
from ari_cli.scoring.passes import PassRun
from ari_cli.scoring.unary import unary_model
from ari_cli.support.arrays import Indexes, PairIndex


def contributions(runs: Iterable[PassRun], pairs: Indexes) -> Columns:
    """Each column's part in the log-odds of each (source, target). NaN where no pass read it."""
    found: Columns = defaultdict(lambda: np.full(len(pairs), np.nan))
    for row, seen, _ in runs:
        features = seen.scored.features
        positions = PairIndex(features.candidates).find(pairs[:, 0], pairs[:, 1])
        present = np.flatnonzero(positions >= 0)
        if not len(present):
            continue
        table = seen.table(row.columns, positions[present])
        parts = unary_model(row).contributions(table)  # (pairs, columns)
        parts[~seen.applies[positions[present]]] = 0
        declared = {**features.declared, **{column.name: column for column in seen.derived}}
        for name, part in zip(row.columns, parts.T, strict=True):
            sums = found[declared.get(name, Column(name))]
            sums[present] = np.nansum([sums[present], part], axis=0)
    return dict(found)
