"""Features: the candidate pairs of two schemas, each with its vector and, given gold, its label."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from ari_cli.artifacts.columns import Column
from ari_cli.artifacts.common import Constraints, FieldRow, Inputs, PathPair, field_rows
from ari_cli.artifacts.gold import UNJUDGED
from ari_cli.artifacts.jsonl import End, Header, Row, read_artifact, write_rows
from ari_cli.artifacts.kept_rows import KeptRows
from ari_cli.schema.fields import Field, Side
from ari_cli.schema.tree import FieldTree
from ari_cli.support.arrays import Flags, Indexes, pair_keys
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName, display_name

DECIMALS = 3


class FeaturesHeader(Header, frozen=True):
    artifact: Literal["features"]
    feature_set: str  # a digest of the names of the columns
    encoder: str  # digest
    columns: tuple[str, ...]
    family: str | None = None  # pairs that share schemas; training weighs and validates them as one
    inputs: Inputs = Inputs()
    constraints: Constraints = Constraints()
    carried: KeptRows = KeptRows()


class Readings(Row, frozen=True):
    """How one side's fields were understood, in the order of their rows."""

    kind: Literal["readings"] = "readings"
    side: Side
    labels: list[str]  # the name, spelled out
    contexts: list[str]  # the words of the ancestors
    concepts: list[str]  # the broader concept; empty if none is known


class PairRow(Row, frozen=True):
    kind: Literal["pair"] = "pair"
    source: str
    target: str
    label: Literal[0, 1] | None = None
    rejected: bool = False  # a person said so, which makes it a hard negative
    values: list[float | None]  # in the order of the header's columns; null is missing evidence


ROW_KINDS: dict[str, type[Row]] = {"field": FieldRow, "readings": Readings, "pair": PairRow}


@dataclass(frozen=True)
class Features:
    header: FeaturesHeader
    sources: FieldTree
    targets: FieldTree
    readings: tuple[Readings, Readings]
    candidates: Indexes  # (n, 2), sorted and unique
    values: NDArray[np.float32]  # (n, columns), to DECIMALS places
    labels: NDArray[np.int8]
    rejected: NDArray[np.bool_]
    declared: Mapping[str, Column] = field(default_factory=dict)  # by name; a file holds only the names

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.header.columns)}

    def has(self, name: str) -> bool:
        return name in self._positions

    def column(self, name: str) -> NDArray[np.float32]:
        """A column that these features lack is missing evidence for every pair."""
        if not self.has(name):
            return np.full(len(self.candidates), np.nan, np.float32)
        return self.values[:, self._positions[name]]

    def among(self, pairs: Iterable[PathPair]) -> Flags:
        """Which candidates are one of `pairs`."""
        known = pair_positions(self.sources, self.targets, pairs)
        return np.isin(pair_keys(*self.candidates.T), pair_keys(*known.T))

    def offered(self) -> Flags:
        """Which candidates stand for a row that reproduces examples."""
        evidence = self.header.carried.examples
        return self.among(evidence.pairs if evidence else ())

    def subset(self, rows: Indexes) -> Self:
        return replace(
            self,
            candidates=self.candidates[rows],
            values=self.values[rows],
            labels=self.labels[rows],
            rejected=self.rejected[rows],
        )


def pair_positions(sources: FieldTree, targets: FieldTree, pairs: Iterable[PathPair]) -> Indexes:
    """Of the pairs whose fields exist."""
    found = [(sources.find(source), targets.find(target)) for source, target in pairs]
    return np.array([pair for pair in found if None not in pair], np.intp).reshape(-1, 2)


def feature_set_name(columns: Sequence[str]) -> str:
    """For people, and for ari 0.1, which refuses a model whose name for the set is another."""
    return f"1-{hashlib.sha256(' '.join(columns).encode()).hexdigest()[:8]}"


def write_features(features: Features, file: FileName | None) -> None:
    def rows() -> Iterator[Row]:
        yield features.header
        yield from field_rows(features.sources, features.targets)
        yield from features.readings
        for row, (source, target) in enumerate(features.candidates.tolist()):
            values = np.round(features.values[row].astype(np.float64), DECIMALS)
            yield PairRow(
                source=features.sources[source].path,
                target=features.targets[target].path,
                label=None if features.labels[row] == UNJUDGED else features.labels[row].item(),
                rejected=bool(features.rejected[row]),
                values=np.where(np.isnan(values), np.array(None), values).tolist(),
            )
        yield End()

    write_rows(rows(), file)


def read_features(file: FileName) -> Features:
    header, rows = read_artifact(file, "features", FeaturesHeader, ROW_KINDS)
    header = header.model_copy(update={"carried": header.carried.upgraded()})
    readings: dict[str, Readings] = {}
    fields: dict[str, list[Field]] = {"source": [], "target": []}
    pairs, values, labels, rejected = [], [], [], []
    for place, row in rows:
        if isinstance(row, FieldRow):
            fields[row.side].append(row)
        elif isinstance(row, Readings):
            if {len(row.labels), len(row.contexts), len(row.concepts)} == {len(fields[row.side])}:
                readings[row.side] = row
        elif isinstance(row, PairRow):
            if len(row.values) != len(header.columns):
                raise AriError(f"{place}: not one value a column; run `ari featurize` again")
            pairs.append((place, row.source, row.target))
            values.append(np.array(row.values, np.float32))
            labels.append(UNJUDGED if row.label is None else row.label)
            rejected.append(row.rejected)
    if not pairs or len(readings) < 2:
        raise AriError(f"{display_name(file)}: some of its rows are missing; run `ari featurize` again")
    sources, targets = FieldTree(fields["source"]), FieldTree(fields["target"])
    candidates = np.array(
        [(sources.require(s, "source", at), targets.require(t, "target", at)) for at, s, t in pairs], np.intp
    )
    first = np.unique(pair_keys(*candidates.T), return_index=True)[1]
    return Features(
        header,
        sources,
        targets,
        (readings["source"], readings["target"]),
        candidates[first],
        np.array(values)[first],
        np.array(labels, np.int8)[first],
        np.array(rejected)[first],
    )
