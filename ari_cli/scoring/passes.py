"""The unary score as a sum of passes, each of which corrects those before it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ari_cli.artifacts.features import Features
from ari_cli.artifacts.model import Model, PassRow, Stage
from ari_cli.features.pairs import Columns
from ari_cli.scoring.context.rivals import context_columns, rival_columns
from ari_cli.scoring.options import TOP_K
from ari_cli.scoring.unary import unary_model
from ari_cli.support.arrays import Flags, Floats, Indexes, group_rank

_SHORTLIST = 12
_HOPELESS, SURE = -7.0, 10.0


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
class PassInput:
    """What one pass reads."""

    scored: Scored
    derived: Columns
    applies: Flags | bool = True

    def names(self, kinds: Collection[str]) -> list[str]:
        return [
            name
            for name in (*self.scored.features.header.columns, *self.derived)
            if name.split(".")[0] in kinds
        ]

    def table(self, names: Sequence[str], rows: Indexes | slice = slice(None)) -> Floats:
        features = self.scored.features
        if tuple(names) == features.header.columns:
            return features.values[rows]
        known = dict(zip(features.header.columns, features.values.T, strict=True)) | self.derived
        return np.array([known[name][rows] for name in names], np.float32).T

    def after(self, row: PassRow) -> Scored:
        change = row.bias + unary_model(row).predict(self.table(row.columns))
        return replace(self.scored, scores=self.scored.scores + change * self.applies)


def unscored(features: Features) -> Scored:
    return Scored(features, np.zeros(len(features.candidates)))


def passes_for(features: Features, model: Model) -> list[PassRow]:
    return [row for row in model.passes if row.stage != "memory" or features.has_memory]


def input_for(stage: Stage, scored: Scored, top_k: int = TOP_K) -> PassInput:
    """The first pass reads every candidate, and the later ones a shortlist."""
    if stage == "first":
        return PassInput(scored, {})
    features, (in_source, in_target) = scored.features, scored.ranks()
    constraints, ranks = features.header.constraints, np.minimum(in_source, in_target)
    keep = (in_source < top_k) | (ranks < 2) | ((ranks < _SHORTLIST) & (scored.scores > _HOPELESS))
    keep |= (
        features.among(constraints.pins) | _remembered(features) | (features.column("lexical.same_path") == 1)
    )
    shortlist = scored.subset(keep)
    features, scores = shortlist.features, shortlist.scores
    if stage == "memory":
        return PassInput(shortlist, rival_columns(features.candidates, scores), applies=_recognized(features))
    # A person's decision is the best guide to its neighbours.
    decided = features.among(constraints.pins), features.among(constraints.bans)
    return PassInput(shortlist, context_columns(features, np.select(decided, [SURE, -SURE], scores)))


def _remembered(features: Features) -> Flags:
    return _any_above(features, ("path_path", "path_like", "name_name", "like_like", "chained_like"), 0.05)


def _recognized(features: Features) -> Flags:
    """Memory leaves alone the pairs of which it knows nothing, so that an unrelated one does no harm."""
    return _any_above(features, ("familiar_known_like", "other_known_like"), 0.15) | _remembered(features)


def _any_above(features: Features, names: Sequence[str], least: float) -> Flags:
    found = np.zeros(len(features.candidates), bool)
    for name in names if features.has_memory else ():
        found |= features.column(f"memory.{name}") > least
    return found
