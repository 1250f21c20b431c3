"""A solution as a mapping: a row for every field, with its confidence, status and alternatives."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict

import numpy as np

from ari_cli.artifacts.jsonl import VERSION
from ari_cli.artifacts.mapping import (
    Alternative,
    Mapping,
    MappingHeader,
    MappingRow,
    Match,
    Shape,
    Status,
    Unmatched,
)
from ari_cli.artifacts.scores import Scores
from ari_cli.schema.tree import TOP
from ari_cli.solving.confidence import confidences
from ari_cli.solving.graphs import locate, marked
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.solver import Solution, solve_problem
from ari_cli.support.arrays import Flags, Floats, Indexes

_ALTERNATIVES = 5
_REAL_CHANCE = 0.2  # an alternative this likely makes "no counterpart" worth a look


def solve(scores: Scores, options: SolveOptions) -> Mapping:
    return propose_mapping(scores, solve_problem(scores, options), options)


def propose_mapping(scores: Scores, solution: Solution, options: SolveOptions) -> Mapping:
    settings = {"top_k": scores.header.top_k} | asdict(options)
    header = MappingHeader(
        artifact="mapping",
        version=VERSION,
        **vars(scores.header.inputs),
        model=scores.header.model,
        options={name: value for name, value in settings.items() if value is not None},
        solver=solution.report,
    )
    return Mapping(header, tuple(_rows(scores, solution)))


def _rows(scores: Scores, solution: Solution) -> Iterator[MappingRow]:
    confidence = confidences(scores, solution)
    other_targets, other_sources = (_alternatives(scores, solution, confidence, side) for side in (0, 1))
    matches = defaultdict(list)
    for source, match in _matches(scores, solution, confidence, other_targets):
        matches[source].append(match)
    for position, field in enumerate(scores.sources):
        if position in matches:
            yield from matches[position]
            continue
        others = other_targets.get(position, ())
        status = _unmatched_status(others, solution.rules.closed_sources[position])
        yield Unmatched(
            source=field.path, target=None, status=status, shape=Shape.of(field), alternatives=others
        )
    for position in np.flatnonzero(~marked(solution.pairs[:, 1], len(scores.targets))).tolist():
        field, others = scores.targets[position], other_sources.get(position, ())
        status = _unmatched_status(others, solution.rules.closed_targets[position])
        yield Unmatched(
            source=None, target=field.path, status=status, shape=Shape.of(field), alternatives=others
        )


def _matches(
    scores: Scores, solution: Solution, confidence: Floats, alternatives: dict[int, tuple[Alternative, ...]]
) -> Iterator[tuple[int, Match]]:
    candidates = locate(solution.pairs, scores.candidates)
    pinned = locate(solution.pairs, solution.rules.pins) >= 0
    chances = [None if at < 0 else round(float(confidence[at]), 2) for at in candidates]
    sure = pinned | np.array([(each or 0) >= scores.header.calibration.confident for each in chances], bool)
    # Gold seldom judges containers, so two are only called sure on the word of a sure match below them.
    sure[sure] = ~_copies_containers_whole(scores, solution.pairs[sure])
    for number, (source, target) in enumerate(solution.pairs.tolist()):
        yield (
            source,
            Match(
                source=scores.sources[source].path,
                target=scores.targets[target].path,
                confidence=chances[number],
                status="accepted" if pinned[number] else "confident" if sure[number] else "needs-review",
                source_shape=Shape.of(scores.sources[source]),
                target_shape=Shape.of(scores.targets[target]),
                alternatives=alternatives.get(source, ()),
            ),
        )


def _unmatched_status(alternatives: Sequence[Alternative], closed: bool) -> Status:
    if closed:
        return "accepted"
    has_chance = bool(alternatives) and alternatives[0].confidence >= _REAL_CHANCE
    return "needs-review" if has_chance else "confident"


def _alternatives(
    scores: Scores, solution: Solution, confidence: Floats, side: int
) -> dict[int, tuple[Alternative, ...]]:
    """For each field of one side, its likeliest counterparts that were not chosen."""
    counterparts = (scores.targets, scores.sources)[side]
    passed_over = np.flatnonzero(solution.allowed & ~solution.chosen)
    owners = scores.candidates[passed_over, side]
    order = np.lexsort([-scores.unary[passed_over], -confidence[passed_over], owners])
    ranks = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
    listed = passed_over[order][ranks < _ALTERNATIVES]
    found: dict[int, tuple[Alternative, ...]] = {}
    for pair, chance in zip(scores.candidates[listed].tolist(), confidence[listed].tolist(), strict=True):
        alternative = Alternative(path=counterparts[pair[1 - side]].path, confidence=round(chance, 2))
        found[pair[side]] = (*found.get(pair[side], ()), alternative)
    return found


def _copies_containers_whole(scores: Scores, pairs: Indexes) -> Flags:
    """Which matches join two fields with declared children, and have no match below them both."""
    source_parents, target_parents = scores.sources.parents, scores.targets.parents
    source_containers, target_containers = set(source_parents), set(target_parents)
    whole = np.zeros(len(pairs), dtype=bool)
    containers = defaultdict(list)
    for number, (source, target) in enumerate(pairs.tolist()):
        if source in source_containers and target in target_containers:
            whole[number] = True
            containers[source].append((target, number))
    for source, target in pairs.tolist():
        above_target = set(_lineage(target_parents, target))
        for ancestor in _lineage(source_parents, source):
            for partner, number in containers.get(ancestor, ()):
                if partner in above_target:
                    whole[number] = False
    return whole


def _lineage(parents: list[int], position: int) -> Iterator[int]:
    while (position := parents[position]) != TOP:
        yield position
