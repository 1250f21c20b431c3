"""The unary score as a sum of passes, each of which corrects those before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ari_cli.arrays import Flags, Floats, Indexes, PairIndex, group_rank
from ari_cli.artifacts.features import Features
from ari_cli.artifacts.model import PassRow, Stage
from ari_cli.features.pairs import Columns
from ari_cli.schema.fields import FieldIndex
from ari_cli.scoring.context import context_columns
from ari_cli.scoring.unary import unary_model

_SHORTLIST = 12
_HOPELESS = -7.0


@dataclass(frozen=True)
class Scored:
    """Candidates with their scores so far."""

    features: Features
    scores: Floats

    def subset(self, keep: Flags) -> Self:
        return replace(self, features=self.features.subset(np.flatnonzero(keep)), scores=self.scores[keep])

    def ranks(self) -> tuple[Indexes, Indexes]:
        """Each pair's place among those of its source, and of its target."""
        sources, targets = self.features.candidates.T
        return group_rank(sources, self.scores), group_rank(targets, self.scores)


@dataclass(frozen=True)
class Evidence:
    """What one pass reads."""

    scored: Scored
    derived: Columns

    @property
    def names(self) -> list[str]:
        return [*self.scored.features.header.columns, *self.derived]

    def table(self, names: Sequence[str], rows: Indexes | slice = slice(None)) -> Floats:
        features = self.scored.features
        known = dict(zip(features.header.columns, features.values.T, strict=True)) | self.derived
        return np.array([known[name][rows] for name in names], np.float32).T

    def after(self, row: PassRow) -> Scored:
        change = row.bias + unary_model(row).predict(self.table(row.columns))
        return replace(self.scored, scores=self.scored.scores + change)


def unscored(features: Features) -> Scored:
    return Scored(features, np.zeros(len(features.candidates)))


def evidence_for(stage: Stage, scored: Scored, top_k: int = 0) -> Evidence:
    if stage == "first":
        return Evidence(scored, {})
    ranks = np.minimum(*scored.ranks())
    in_reach = (ranks < _SHORTLIST) & (scored.scores > _HOPELESS)
    shortlist = scored.subset(
        in_reach | (scored.ranks()[0] < max(top_k, 5)) | (ranks < 2) | pinned(scored.features)
    )
    return Evidence(shortlist, context_columns(shortlist.features, shortlist.scores))


def pinned(features: Features) -> Flags:
    sources, targets = FieldIndex(features.sources, "source"), FieldIndex(features.targets, "target")
    pins = [
        (sources.find(source), targets.find(target)) for source, target in features.header.constraints.pins
    ]
    found = PairIndex(features.candidates).find(
        *np.array([p for p in pins if None not in p], np.intp).reshape(-1, 2).T
    )
    return np.isin(np.arange(len(features.candidates)), found)


def run_passes(
    features: Features, passes: Sequence[PassRow], top_k: int
) -> Iterator[tuple[PassRow, Evidence, Scored]]:
    """Each pass with what it read and what it made of it."""
    scored = unscored(features)
    for row in passes:
        evidence = evidence_for(row.stage, scored, top_k)
        scored = evidence.after(row)
        yield row, evidence, scored
