"""Gold: the known answers for a pair of schemas, and which pairs they judge."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping import Mapping, read_mapping
from ari_cli.artifacts.mapping_rows import Rejected, Same, pairs_in
from ari_cli.schema.fields import SIDES, Side
from ari_cli.schema.slots import declared_positions
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName

Judged = Literal["all", "sources", "targets"]
RIGHT, WRONG, UNJUDGED = 1, 0, -1


@dataclass(frozen=True)
class Gold:
    pairs: frozenset[PathPair]
    rejected: frozenset[PathPair]
    sources: frozenset[str]  # listed, with or without a counterpart
    targets: frozenset[str]
    judged: Judged
    complete: bool  # False while a mapping still holds proposals: it says nothing about their fields
    source_places: dict[str, str]  # where each path is first named
    target_places: dict[str, str]

    def labels(
        self, sources: FieldTree, targets: FieldTree, candidates: NDArray[np.intp]
    ) -> NDArray[np.int8]:
        """RIGHT, WRONG or UNJUDGED for each (source position, target position)."""
        source_at = _positions(sources, "source", self.source_places)
        target_at = _positions(targets, "target", self.target_places)
        source, target = candidates.astype(np.int64).reshape(-1, 2).T
        # A slot counts as the field that it narrows down.
        source, target = (
            np.take(declared_positions(sources), source),
            np.take(declared_positions(targets), target),
        )

        def among(pairs: frozenset[PathPair]) -> NDArray[np.bool_]:
            keys = [source_at[one] * len(targets) + target_at[other] for one, other in pairs]
            return np.isin(source * len(targets) + target, keys)

        judged = np.zeros(len(source), dtype=bool)
        if self.judged != "targets":
            judged |= np.isin(source, [source_at[path] for path in self.sources])
        if self.judged != "sources":
            judged |= np.isin(target, [target_at[path] for path in self.targets])
        if self.judged == "all" and self.complete:
            # People list the fields inside containers, and seldom say whether the containers correspond.
            judged |= ~(_containers(sources)[source] & _containers(targets)[target])
        wrong = judged | among(self.rejected)
        return np.select([among(self.pairs), wrong], [RIGHT, WRONG], UNJUDGED).astype(np.int8)


def read_gold(file: FileName, judged: Judged = "all") -> Gold:
    return gold_of(read_mapping(file), judged)


def gold_of_pairs(pairs: Iterable[PathPair], judged: Judged = "all") -> Gold:
    known = frozenset(pairs)
    sources, targets = ({pair[end]: "the gold" for pair in known} for end in (0, 1))
    return Gold(known, frozenset(), frozenset(sources), frozenset(targets), judged, True, sources, targets)


def gold_of(mapping: Mapping, judged: Judged = "all") -> Gold:
    """Only a person's decisions count: accepted rows and rejected pairs."""
    if judged not in get_args(Judged):
        raise AriError(f"unknown judged {judged!r}; use one of {', '.join(get_args(Judged))}")
    pairs, rejected, complete = set(), set(), True
    listed: dict[Side, set[str]] = {"source": set(), "target": set()}
    places: dict[Side, dict[str, str]] = {"source": {}, "target": {}}
    for place, row in mapping.placed_rows():
        if isinstance(row, Rejected):
            rejected.add(row.pair)
            for side, path in zip(SIDES, row.pair, strict=True):
                places[side].setdefault(path, place)
        elif row.status != "accepted" or isinstance(row, Same):  # which lists none of its pairs
            complete = False
        else:
            pairs.update(pairs_in(row))
            for ends in (row.source, row.target), *pairs_in(row):
                for side, end in zip(SIDES, ends, strict=True):
                    if end is not None:
                        places[side].setdefault(end, place)
                        listed[side].add(end)
    return Gold(
        pairs=frozenset(pairs),
        rejected=frozenset(rejected),
        sources=frozenset(listed["source"]),
        targets=frozenset(listed["target"]),
        judged=judged,
        complete=complete,
        source_places=places["source"],
        target_places=places["target"],
    )


def _positions(fields: FieldTree, side: Side, places: dict[str, str]) -> dict[str, int]:
    declared = declared_positions(fields)
    return {path: declared[fields.require(path, side, place)] for path, place in places.items()}


def _containers(fields: FieldTree) -> NDArray[np.bool_]:
    return np.array(fields.child_counts, np.intp) > 0
