"""The unary score as a sum of passes, each of which corrects those before it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ari_cli.artifacts.columns import Column, Columns
from ari_cli.artifacts.common import UNCONSTRAINED, Constraints
from ari_cli.artifacts.features import Features
from ari_cli.artifacts.model import PassRow, Stage
from ari_cli.scoring.advice_columns import advice_columns, advised_pairs, graded
from ari_cli.scoring.context.rivals import context_columns, rival_columns
from ari_cli.scoring.examples import with_examples
from ari_cli.scoring.options import TOP_K
from ari_cli.scoring.unary import unary_model
from ari_cli.support.arrays import Flags, Floats, Indexes, group_rank

SURE = 10.0
_HOPELESS = -7.0
_SHORTLIST = 12
# Memory has joined fields like these two; or it has at least met a field like one of them.
_JOINED = (
    "memory.path_path",
    "memory.path_like",
    "memory.name_name",
    "memory.like_like",
    "memory.chained_like",
)
_MET = "memory.familiar_known_like", "memory.other_known_like"


@dataclass(frozen=True)
class Scored:
    """Candidates with their scores so far."""

    features: Features
    scores: Floats
    settled: Constraints = UNCONSTRAINED  # by hints and decisions
    capable: tuple[float, ...] = ()  # for each adviser, the chance that it is

    def subset(self, keep: Flags) -> Self:
        return replace(self, features=self.features.subset(np.flatnonzero(keep)), scores=self.scores[keep])

    def ranks(self) -> tuple[Indexes, Indexes]:
        """Each pair's place among those of its source, and of its target."""
        sources, targets = self.features.candidates.T
        return group_rank(sources, self.scores), group_rank(targets, self.scores)


def unscored(features: Features, settled: Constraints = UNCONSTRAINED) -> Scored:
    return Scored(features, np.zeros(len(features.candidates)), settled)


@dataclass(frozen=True)
class PassInput:
    """What one pass reads: some candidates, their features, and columns derived from the scores so far."""

    scored: Scored
    derived: Columns
    applies: Flags  # the pairs whose scores the pass may change

    def columns(self, kinds: Collection[str]) -> list[Column]:
        features = self.scored.features
        stored = [features.declared.get(name, Column(name)) for name in features.header.columns]
        return [column for column in (*stored, *self.derived) if column.kind in kinds]

    def table(self, names: Sequence[str], rows: Indexes | slice = slice(None)) -> Floats:
        """(pairs, names). A name that no column has is missing evidence."""
        features = self.scored.features
        if tuple(names) == features.header.columns:
            return features.values[rows]
        derived = {column.name: values for column, values in self.derived.items()}
        columns = [derived[name] if name in derived else features.column(name) for name in names]
        return np.array([values[rows] for values in columns], np.float32).T

    def rescored(self, row: PassRow) -> Scored:
        change = row.bias + unary_model(row).predict(self.table(row.columns))
        return replace(self.scored, scores=self.scored.scores + np.where(self.applies, change, 0))


@dataclass(frozen=True)
class Pass:
    """What the code knows about a stage. The weights are a row of the model."""

    read: Callable[[Scored, int], PassInput]  # from the scores so far and top k
    runs_on: Callable[[Features], bool] = lambda _: True  # without its evidence, a pass is left out


def _every_candidate(scored: Scored, _top_k: int) -> PassInput:
    return PassInput(scored, {}, applies=np.ones(len(scored.scores), bool))


def _shortlist_in_context(scored: Scored, top_k: int) -> PassInput:
    shortlist = _shortlist(scored, top_k)
    # A person's decision is the best guide to its neighbours.
    scores = _as_decided(shortlist)
    return PassInput(
        shortlist, context_columns(shortlist.features, scores), applies=np.ones(len(scores), bool)
    )


def _as_decided(scored: Scored) -> Floats:
    features, constraints = scored.features, scored.settled
    pinned, banned = features.among(constraints.pins), features.among(constraints.bans)
    return np.select([pinned, banned], [SURE, -SURE], scored.scores)


def _shortlist_in_memory(scored: Scored, top_k: int) -> PassInput:
    shortlist = _shortlist(scored, top_k)
    features = shortlist.features
    # Memory leaves alone the pairs of which it knows nothing, so that an unrelated one does no harm.
    recognized = _remembered(features) | _any_above(features, _MET, 0.15)
    return PassInput(shortlist, rival_columns(features.candidates, shortlist.scores), applies=recognized)


def _with_advice(scored: Scored, _top_k: int) -> PassInput:
    known = replace(scored, scores=with_examples(scored.features, scored.scores))
    grades = graded(scored.features, _as_decided(known))
    columns = advice_columns(scored.features, scored.scores, grades)
    scored = replace(scored, capable=tuple(chances["capable"] for chances in grades))
    return PassInput(scored, columns, applies=np.ones(len(scored.scores), bool))


PASSES: dict[Stage, Pass] = {
    "first": Pass(_every_candidate),
    "second": Pass(_shortlist_in_context),
    "memory": Pass(_shortlist_in_memory, lambda features: any(map(features.has, _JOINED))),
    "advice": Pass(_with_advice, lambda features: bool(features.header.carried.advice)),
}


class PassRun(NamedTuple):
    """A pass that ran, with what it read and the scores that it left."""

    row: PassRow
    seen: PassInput
    scored: Scored


Watcher = Callable[[PassRun], None]


def input_for(stage: Stage, scored: Scored, top_k: int = TOP_K) -> PassInput:
    return PASSES[stage].read(scored, top_k)


def run_passes(
    features: Features, rows: Iterable[PassRow], top_k: int, settled: Constraints
) -> Iterator[PassRun]:
    scored = unscored(features, settled)
    for row in rows:
        if PASSES[row.stage].runs_on(features):
            seen = input_for(row.stage, scored, top_k)
            scored = seen.rescored(row)
            yield PassRun(row, seen, scored)


def scored_by(
    features: Features,
    rows: Iterable[PassRow],
    top_k: int = TOP_K,
    settled: Constraints = UNCONSTRAINED,
    watch: Watcher | None = None,
) -> Scored:
    final = unscored(features, settled)
    for run in run_passes(features, rows, top_k, settled):
        final = run.scored
        if watch:
            watch(run)
    return final


def _shortlist(scored: Scored, top_k: int) -> Scored:
    features = scored.features
    in_source, in_target = scored.ranks()
    best_rank = np.minimum(in_source, in_target)
    keep = (in_source < top_k) | (best_rank < 2) | ((best_rank < _SHORTLIST) & (scored.scores > _HOPELESS))
    keep |= features.among(scored.settled.pins) | advised_pairs(features) | features.offered()
    keep |= _remembered(features) | (features.column("lexical.same_path") == 1)
    return scored.subset(keep)


def _remembered(features: Features) -> Flags:
    return _any_above(features, _JOINED, 0.05)


def _any_above(features: Features, names: Sequence[str], least: float) -> Flags:
    found = np.zeros(len(features.candidates), bool)
    for name in names:
        found |= features.column(name) > least
    return found
