"""A solution as a mapping: a row for every field, with its confidence, status and alternatives."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import product

import numpy as np

from ari_cli.artifacts.common import UNCONSTRAINED, Constraints, PathPair
from ari_cli.artifacts.mapping import Mapping, new_header
from ari_cli.artifacts.mapping_rows import Alternative, MappingRow, Match, Status, Unmatched
from ari_cli.artifacts.scores import Scores
from ari_cli.schema.fields import SIDES, Side, sampled_spellings
from ari_cli.schema.tree import FieldTree
from ari_cli.solving.confidence import confidences
from ari_cli.solving.graphs import locate, marked
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.solver import Solution, solve_problem
from ari_cli.support.arrays import Floats

_ALTERNATIVES = 3
_WORTH_LISTING = 0.1  # the confidence of an alternative
_REAL_CHANCE = 0.2  # an alternative this likely makes an empty target worth a look


def solve(scores: Scores, options: SolveOptions, decided: Constraints = UNCONSTRAINED) -> Mapping:
    return propose_mapping(scores, solve_problem(scores, options, decided), options)


def propose_mapping(scores: Scores, solution: Solution, options: SolveOptions) -> Mapping:
    settings = {"top_k": scores.header.top_k} | asdict(options)
    if options.same == SolveOptions.same:
        del settings["same"]
    header = new_header(
        **vars(scores.header.inputs),
        spellings=sampled_spellings(scores.sources),
        model=scores.header.model,
        options={name: value for name, value in settings.items() if value is not None},
        solver=solution.report,
    )
    return Mapping(header, tuple(_rows(scores, solution)))


def _rows(scores: Scores, solution: Solution) -> Iterator[MappingRow]:
    confidence = confidences(scores, solution)
    other_targets, other_sources = (_alternatives(scores, solution, confidence, side) for side in SIDES)
    matches = list(_matches(scores, solution, confidence, other_targets))
    by_source = defaultdict(list)
    for match in matches:
        by_source[match.source].append(match)
    above_matches, is_target_full = (
        scores.sources.above(by_source),
        _fills_every_field(matches, scores.targets),
    )
    for position, field in enumerate(scores.sources):
        if field.path in by_source:
            yield from by_source[field.path]
            continue
        others = other_targets.get(position, ())
        # A low score is no ground for dropping data: a name that ari cannot read scores low too.
        loses_nothing = field.path in above_matches or (is_target_full and not others)
        status = _status(is_decided=solution.rules.closed_sources[position], is_sure=loses_nothing)
        # Even a faint chance tells a reviewer where to look before a value is dropped.
        listed = _worth_listing(others) or others[:1]
        yield Unmatched(source=field.path, target=None, status=status, alternatives=listed)
    for position in np.flatnonzero(~marked(solution.pairs[:, 1], len(scores.targets))).tolist():
        others = other_sources.get(position, ())
        has_chance = bool(others) and others[0].confidence >= _REAL_CHANCE
        status = _status(is_decided=solution.rules.closed_targets[position], is_sure=not has_chance)
        path = scores.targets[position].path
        yield Unmatched(source=None, target=path, status=status, alternatives=others if has_chance else ())


def _worth_listing(alternatives: tuple[Alternative, ...]) -> tuple[Alternative, ...]:
    return tuple(other for other in alternatives if other.confidence >= _WORTH_LISTING)


def _status(*, is_decided: bool, is_sure: bool) -> Status:
    if is_decided:
        return "accepted"
    return "confident" if is_sure else "needs-review"


def _fills_every_field(matches: Sequence[Match], targets: FieldTree) -> bool:
    """Whether sure matches leave the target no room. A list or an open object always has some."""
    filled = {match.target for match in matches if match.status != "needs-review"}
    for field in targets:
        is_open = not field.types or "array" in field.types or "object" in field.types
        if targets.children(field.path):
            if "array" in field.types:
                return False
        elif is_open or field.path not in filled:
            return False
    return True


def _matches(
    scores: Scores, solution: Solution, confidence: Floats, alternatives: dict[int, tuple[Alternative, ...]]
) -> Iterator[Match]:
    pairs = [
        (scores.sources[source].path, scores.targets[target].path)
        for source, target in solution.pairs.tolist()
    ]
    is_pinned = (locate(solution.pairs, solution.rules.pins) >= 0).tolist()
    # A pin that was no candidate has no confidence.
    candidates = locate(solution.pairs, scores.candidates).tolist()
    chances = [None if candidate < 0 else round(float(confidence[candidate]), 2) for candidate in candidates]
    least = scores.header.calibration.confident
    sure = {
        pair
        for pair, pinned, chance in zip(pairs, is_pinned, chances, strict=True)
        if pinned or (chance or 0) >= least
    }
    # Two containers gain from every match below them, however doubtful, so one of those must be sure.
    sure -= _containers_with_nothing_below(sure, scores.sources, scores.targets)
    for (source, target), pinned, chance in zip(pairs, is_pinned, chances, strict=True):
        others = alternatives.get(scores.sources.positions[source], ())
        is_sure = (source, target) in sure
        yield Match(
            source=source,
            target=target,
            status=_status(is_decided=pinned, is_sure=is_sure),
            confidence=chance,
            alternatives=others[:1] if is_sure else others,
        )


def _containers_with_nothing_below(
    pairs: set[PathPair], sources: FieldTree, targets: FieldTree
) -> set[PathPair]:
    """The pairs of two fields with declared children that have no other pair below them both."""
    containers = {
        (source, target) for source, target in pairs if sources.children(source) and targets.children(target)
    }
    for source, target in pairs:
        above_source, above_target = sources.above([source]), targets.above([target])
        containers.difference_update(product(above_source, above_target))
    return containers


def _alternatives(
    scores: Scores, solution: Solution, confidence: Floats, side: Side
) -> dict[int, tuple[Alternative, ...]]:
    """For each field of one side, its likeliest counterparts that were not chosen, and have any chance."""
    sources, targets = scores.candidates.T
    own, other, counterparts = sources, targets, scores.targets
    if side == "target":
        own, other, counterparts = targets, sources, scores.sources
    # Faint chances matter only to a source that has no match.
    is_unmatched = ~marked(solution.pairs[:, 0], len(scores.sources))[sources]
    least = np.where(is_unmatched & (side == "source"), 0.01, _WORTH_LISTING)
    passed_over = np.flatnonzero(solution.allowed & ~solution.chosen & (confidence.round(2) >= least))
    likeliest_first = passed_over[np.lexsort([-scores.unary[passed_over], -confidence[passed_over]])]
    found: dict[int, tuple[Alternative, ...]] = {}
    for candidate in likeliest_first.tolist():
        listed = found.get(position := int(own[candidate]), ())
        if len(listed) < _ALTERNATIVES:
            chance = round(float(confidence[candidate]), 2)
            found[position] = (
                *listed,
                Alternative(path=counterparts[other[candidate]].path, confidence=chance),
            )
    return found
