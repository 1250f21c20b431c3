"""How well a mapping agrees with gold."""

from collections import defaultdict
from dataclasses import dataclass
from math import fsum
from typing import Literal

import numpy as np

from ari_cli.artifacts.gold import RIGHT, WRONG, Gold
from ari_cli.artifacts.jsonl import Row
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, Match, Rejected, Same, Unmatched, pairs_in
from ari_cli.checking.same_targets import SameTargets
from ari_cli.mapping.decisions import paths_in
from ari_cli.mapping.elements import has_filter, unfiltered
from ari_cli.schema.tree import FieldTree, Trees
from ari_cli.support.errors import AriError

CUTOFFS = 1, 3, 5


class Metrics(Row, frozen=True):
    kind: Literal["metrics"] = "metrics"
    precision: float
    recall: float
    f1: float
    mrr: float  # over the sources that have a counterpart
    recall_at: dict[int, float]  # the share of gold pairs among the first k targets of their source
    right: int
    wrong: int
    missed: int
    unjudged: int


class Mistake(Row, frozen=True):
    kind: Literal["mistake"] = "mistake"
    error: Literal["wrong", "missed"]
    pair: tuple[str, str]
    confidence: float | None = None  # of a wrong match
    rank: int | None = None  # of a missed target, among its source's match and alternatives


@dataclass(frozen=True)
class Evaluation:
    metrics: Metrics
    errors: tuple[Mistake, ...]
    first_right: dict[str, int | None]  # for each source with a counterpart, the best rank of one


def evaluate(mapping: Mapping, gold: Gold, schemas: Trees | None = None) -> Evaluation:
    """The fields of the `schemas` tell what a same row copies."""
    if not gold.pairs:
        raise AriError('the gold holds no accepted pair; give it rows like {"source":"$.a","target":"$.b"}')
    matches = _predicted(mapping, gold, schemas)
    sources, targets = _fields(mapping, matches, gold)

    def locate(source: str, target: str) -> tuple[int, int]:
        return sources.require(source, "source", "mapping"), targets.require(target, "target", "mapping")

    predicted = {locate(match.source, match.target): match for match in matches}
    labels = gold.labels(sources, targets, np.array(list(predicted), dtype=np.intp))
    wrong = [match for match, label in zip(predicted.values(), labels, strict=True) if label == WRONG]
    ranks = {locate(*pair): rank for pair, rank in reversed(_ranks(mapping, matches).items())}
    gold_ranks = {pair: ranks.get(pair) for pair in sorted({locate(*pair) for pair in gold.pairs})}
    first_right: dict[str, int | None] = {}
    for (source, _), rank in gold_ranks.items():
        path = sources[source].path
        known = [each for each in (rank, first_right.get(path)) if each is not None]
        first_right[path] = min(known, default=None)
    right = int((labels == RIGHT).sum())
    metrics = Metrics(
        precision=right / max(right + len(wrong), 1),
        recall=right / len(gold_ranks),
        f1=2 * right / (right + len(wrong) + len(gold_ranks)),
        mrr=fsum(1 / rank for rank in first_right.values() if rank) / len(first_right),
        recall_at={
            k: sum(rank <= k for rank in gold_ranks.values() if rank) / len(gold_ranks) for k in CUTOFFS
        },
        right=right,
        wrong=len(wrong),
        missed=len(gold_ranks) - right,
        unjudged=len(predicted) - right - len(wrong),
    )
    errors = [
        Mistake(error="wrong", pair=(row.source, row.target), confidence=row.confidence) for row in wrong
    ]
    errors += [
        Mistake(error="missed", pair=(sources[source].path, targets[target].path), rank=rank)
        for (source, target), rank in gold_ranks.items()
        if (source, target) not in predicted
    ]
    return Evaluation(metrics, tuple(errors), first_right)


def _predicted(mapping: Mapping, gold: Gold, schemas: Trees | None) -> list[Match]:
    """A computed row is a match for each input. A same row is one for each of gold's sources."""
    matches = mapping.matches
    for row in mapping.rows:
        if isinstance(row, Computed):
            matches += [
                Match(source=source, target=target, status=row.status, confidence=row.confidence)
                for source, target in pairs_in(row)
            ]
        elif isinstance(row, Same):
            same = SameTargets(mapping.rows, schemas["source"] if schemas else None)
            matches += [
                Match(source=source, target=target, status=row.status)
                for source in sorted(gold.source_places)
                for target in same.of(source)
                if target in gold.target_places or (schemas and schemas["target"].get(target))
            ]
    return matches


def _ranks(mapping: Mapping, matches: list[Match]) -> dict[tuple[str, str], int]:
    """Each source's matches come first, the likeliest in front, then its alternatives."""
    ranked: defaultdict[str, list[str]] = defaultdict(list)
    for match in sorted(matches, key=lambda row: -1 if row.confidence is None else -row.confidence):
        ranked[match.source].append(match.target)
    for row in mapping.rows:
        if isinstance(row, Match | Unmatched) and row.source is not None:
            ranked[row.source] += [alternative.path for alternative in row.alternatives]
    return {
        (source, target): rank
        for source, targets in ranked.items()
        for rank, target in enumerate(dict.fromkeys(targets), 1)
    }


def _fields(mapping: Mapping, matches: list[Match], gold: Gold) -> tuple[FieldTree, FieldTree]:
    """The fields of both schemas, as far as the two files tell them."""
    sources: list[str | None] = []
    targets: list[str | None] = []
    for row in (*mapping.rows, *matches):
        if not isinstance(row, Rejected):
            sources += [path for side, path in paths_in(row) if side == "source"]
            targets.append(row.target)
    for row in mapping.rows:
        if isinstance(row, Match | Unmatched):
            other_side = sources if row.source is None else targets
            other_side += [other.path for other in row.alternatives]
        elif isinstance(row, Rejected):
            source, target = row.pair
            sources.append(source)
            targets.append(target)
    # A solved mapping has a row for every field, so any other gold path is a slip. Bare rows may omit fields,
    # and so may those that speak for others.
    speaks_for_others = any(
        isinstance(row, Computed | Same) or any(has_filter(path) for _, path in paths_in(row))
        for row in mapping.rows
    )
    if mapping.header.solver is None or speaks_for_others:
        sources += gold.source_places
        targets += gold.target_places
    return _tree(sources), _tree(targets)


def _tree(paths: list[str | None]) -> FieldTree:
    """A filter counts as `[*]`."""
    return FieldTree.of_paths(unfiltered(path) for path in paths if path)
