"""Scores: the MAP problem, as `score` states it and `solve` reads it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import pydantic
from numpy.typing import NDArray

from ari_cli.artifacts.common import Constraints, FieldRow, Inputs, PathPair, field_rows
from ari_cli.artifacts.jsonl import End, Header, Record, Row, read_artifact, write_rows
from ari_cli.artifacts.kept_rows import KeptRows
from ari_cli.schema.fields import Field, Side
from ari_cli.schema.paths import ROOT, canonical_path
from ari_cli.schema.tree import TOP, FieldTree
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName

_LARGEST = 1e9  # beyond it, CBC's arithmetic loses ordinary scores beside the large one
Score = Annotated[float, pydantic.Field(strict=True, ge=-_LARGEST, le=_LARGEST)]
Cost = Annotated[float, pydantic.Field(ge=0, le=_LARGEST)]


class Penalties(Record, frozen=True):
    """Learned costs, in the units of the scores."""

    hierarchy: Cost = 1.5  # a match with no anchor above it
    fan_out: Cost = 2.0  # each further target of one source
    fan_in: Cost = 2.0  # each further source of one target


class Calibration(Record, frozen=True):
    """A logistic model from the evidence about a match in its solution to its confidence."""

    weights: dict[str, float] = {"score": 1.0}  # noqa: RUF012 - pydantic copies defaults
    bias: float = 0.0
    confident: float = 0.9  # the least confidence of a `confident` row


class Sharing(Record, frozen=True):
    """Candidates that do not count as the one match of a field, whatever the cardinality."""

    sources: tuple[PathPair, ...] = ()  # each leaves its source free for another
    targets: tuple[PathPair, ...] = ()

    def __add__(self, other: "Sharing") -> "Sharing":
        return Sharing(sources=(*self.sources, *other.sources), targets=(*self.targets, *other.targets))


class ScoresHeader(Header, frozen=True):
    artifact: Literal["scores"]
    inputs: Inputs = Inputs()
    model: str | None = None  # digest
    top_k: int | None = None
    penalties: Penalties = Penalties()
    calibration: Calibration = Calibration()
    constraints: Constraints = Constraints()
    sharing: Sharing = Sharing()
    carried: KeptRows = KeptRows()


@dataclass(frozen=True)
class Scores:
    header: ScoresHeader
    sources: FieldTree
    targets: FieldTree
    candidates: NDArray[np.intp]  # (n, 2) source and target positions, sorted and unique
    unary: NDArray[np.float64]  # (n,)
    edges: NDArray[np.intp]  # (m, 2) candidate positions; each unordered pair once
    pairwise: NDArray[np.float64]  # (m,)
    exclusions: NDArray[np.intp]  # (k, 2) candidate positions


class CandidateRow(Row, frozen=True):
    kind: Literal["candidate"] = "candidate"
    source: str
    target: str
    score: Score


class PairwiseRow(Row, frozen=True):
    kind: Literal["pairwise"] = "pairwise"
    first: PathPair
    second: PathPair
    score: Score


class ExclusionRow(Row, frozen=True):
    kind: Literal["exclusion"] = "exclusion"
    first: PathPair
    second: PathPair


ROW_KINDS: dict[str, type[Row]] = {
    "field": FieldRow,
    "candidate": CandidateRow,
    "pairwise": PairwiseRow,
    "exclusion": ExclusionRow,
}


def write_scores(scores: Scores, file: FileName | None) -> None:
    write_rows(_rows(scores), file)


def _rows(scores: Scores) -> Iterator[Row]:
    yield scores.header
    yield from field_rows(scores.sources, scores.targets)
    pairs = [
        (scores.sources[source].path, scores.targets[target].path)
        for source, target in scores.candidates.tolist()
    ]
    for (source, target), score in zip(pairs, scores.unary.tolist(), strict=True):
        yield CandidateRow(source=source, target=target, score=score)
    for (first, second), score in zip(scores.edges.tolist(), scores.pairwise.tolist(), strict=True):
        yield PairwiseRow(first=pairs[first], second=pairs[second], score=score)
    for first, second in scores.exclusions.tolist():
        yield ExclusionRow(first=pairs[first], second=pairs[second])
    yield End()


def read_scores(file: FileName) -> Scores:
    """Rows may come in any order, and paths in any spelling."""
    header, placed_rows = read_artifact(file, "scores", ScoresHeader, ROW_KINDS)
    header = header.model_copy(update={"carried": header.carried.upgraded()})
    rows = list(placed_rows)
    sources, targets = _fields(rows, "source"), _fields(rows, "target")
    located: dict[PathPair, tuple[int, int]] = {}

    def locate(pair: PathPair, place: str) -> tuple[int, int]:
        if pair not in located:
            located[pair] = (
                sources.require(pair[0], "source", place),
                targets.require(pair[1], "target", place),
            )
        return located[pair]

    unary: dict[tuple[int, int], float] = {}
    for place, row in rows:
        if isinstance(row, CandidateRow):
            if (pair := locate((row.source, row.target), place)) in unary:
                raise AriError(f"{place}: {row.source} -> {row.target} is a candidate twice; keep one row")
            unary[pair] = row.score
    positions = {pair: position for position, pair in enumerate(sorted(unary))}

    def candidate(pair: PathPair, place: str) -> int:
        if (position := positions.get(locate(pair, place))) is None:
            raise AriError(f"{place}: {pair[0]} -> {pair[1]} is no candidate; add its row, or drop this one")
        return position

    pairwise: dict[tuple[int, int], float] = {}
    exclusions = []
    for place, row in rows:
        if not isinstance(row, PairwiseRow | ExclusionRow):
            continue
        first, second = candidate(row.first, place), candidate(row.second, place)
        if first == second:
            raise AriError(f"{place}: first and second are the same candidate; name two different ones")
        if isinstance(row, ExclusionRow):
            exclusions.append((first, second))
        elif (first, second) in pairwise or (second, first) in pairwise:
            raise AriError(f"{place}: these two candidates already have a pairwise row; give the sum in one")
        else:
            pairwise[first, second] = row.score
    return Scores(
        header,
        sources,
        targets,
        candidates=_pair_array(list(positions)),
        unary=np.array([unary[pair] for pair in positions], dtype=np.float64),
        edges=_pair_array(list(pairwise)),
        pairwise=np.array(list(pairwise.values()), dtype=np.float64),
        exclusions=_pair_array(exclusions),
    )


def _pair_array(pairs: list[tuple[int, int]]) -> NDArray[np.intp]:
    return np.array(pairs, dtype=np.intp).reshape(-1, 2)


def _fields(rows: list[tuple[str, Row]], side: Side) -> FieldTree:
    """One side's fields, which must form a tree."""
    fields: list[Field] = []
    places: dict[str, str] = {}
    for place, row in rows:
        if not isinstance(row, FieldRow) or row.side != side:
            continue
        try:
            path, parent = canonical_path(row.path), canonical_path(row.parent)
        except AriError as error:
            raise AriError(f"{place}: {error}") from None
        if path == ROOT:
            raise AriError(f"{place}: $ is the whole record, not a field; drop this row")
        if path in places:
            raise AriError(f"{place}: the {side} field {path} is listed twice; keep one row")
        places[path] = place
        fields.append(row.model_copy(update={"path": path, "parent": parent}))
    for field in fields:
        if field.parent != ROOT and field.parent not in places:
            raise AriError(
                f"{places[field.path]}: the parent {field.parent} is no {side} field; "
                'add its row, or use "$" at the top'
            )
    tree = FieldTree(fields)
    if (looped := _own_ancestor(tree)) is not None:
        raise AriError(f'{places[looped]}: {looped} is its own ancestor; its parents must lead up to "$"')
    return tree


def _own_ancestor(fields: FieldTree) -> str | None:
    parents = fields.parents
    reached_from: dict[int, int] = {}
    for start in range(len(fields)):
        position = start
        while position != TOP and position not in reached_from:
            reached_from[position] = start
            position = parents[position]
            if reached_from.get(position) == start:
                return fields[position].path
    return None
