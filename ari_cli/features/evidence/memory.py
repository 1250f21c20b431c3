"""Memory evidence: how often earlier mappings joined fields like these two, directly or through a third."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ari_cli.artifacts.common import PathPair
from ari_cli.features.candidates import gram_vectors, nearest
from ari_cli.features.pairs import Columns, inner_products
from ari_cli.language.encoder import bundled_encoder
from ari_cli.language.lexicon import Lexicon
from ari_cli.language.words import split_words, squashed
from ari_cli.schema.paths import parse_path
from ari_cli.schema.tree import FieldTree
from ari_cli.support.arrays import (
    Floats,
    Indexes,
    best_rival,
    group_rank,
    numbered_keys,
    unique_pairs,
    unit_rows,
)

Trail = tuple[str, ...]  # the names along a path, as written
_LIKE = 0.55  # the least cosine of two fields that are alike
_NEIGHBOURS, _RECALLED, _PARTNERS = 16, 3, 20
# How each end of a pair is recognized: by its whole path, by its own name, or by likeness.
_WAYS = ("path", "path"), ("path", "name"), ("path", "like"), ("name", "name"), ("like", "like")


@dataclass(frozen=True)
class _Side:
    vectors: Floats
    ways: dict[str, sparse.csr_array]  # from its fields to the remembered ones


class Memory:
    """A pair is remembered both ways. The columns put first the schema that memory knows better."""

    def __init__(
        self, mappings: Sequence[Sequence[PathPair]], sides: Sequence[FieldTree], lexicon: Lexicon
    ) -> None:
        trails = [_trail(path) for mapping in mappings for pair in mapping for path in pair]
        ends = numbered_keys(map(_plain, trails)).reshape(-1, 2)
        known = [trails[first] for first in np.unique(ends.ravel(), return_index=True)[1]]
        self._vectors = _vectors(known, lexicon)
        source, target = (_recognized(fields, known, self._vectors, lexicon) for fields in sides)

        # A mapping counts by how much of it is about the schemas at hand.
        origin = np.repeat(np.arange(len(mappings)), list(map(len, mappings)))
        present = [(side.ways["path"].sum(axis=0) > 0)[ends].any(axis=1) for side in (source, target)]
        self._order = 1 if present[0].sum() >= present[1].sum() else -1
        self._familiar, self._other = (source, target)[:: self._order]
        relevance = np.bincount(origin, present[0] | present[1]) / np.bincount(origin)
        self._relevance = float(relevance @ relevance)
        joined = sparse.csr_array((0.2 + relevance[origin], ends.T), shape=(len(known), len(known)))
        self._direct = joined + joined.T
        near = _strongest(self._direct, _PARTNERS)
        # A field with many partners says little about any two of them.
        self._chained = near.T @ sparse.diags_array(1 / near.sum(axis=1)) @ near
        self._chained.setdiag(0)

    def _votes(self, way: str, links: sparse.csr_array, other_way: str) -> sparse.csr_array:
        return sparse.csr_array(self._familiar.ways[way] @ links @ self._other.ways[other_way].T)

    def candidates(self) -> Indexes:
        votes = self._votes("like", self._chained, "like")
        votes += sum(self._votes(one, self._direct, other) for one, other in _WAYS)
        found = _strongest(votes, _RECALLED) + _strongest(votes.T, _RECALLED).T
        return unique_pairs(np.column_stack(found.nonzero()[:: self._order]).astype(np.intp))

    def columns(self, pairs: Indexes) -> Columns:
        ends, sides = tuple(pairs.T[:: self._order]), (self._familiar, self._other)
        columns = {f"chained_{way}": self._votes(way, self._chained, way)[ends] for way in ("path", "like")}
        columns["known_mappings"] = np.full(len(pairs), self._relevance)
        uses = self._direct.sum(axis=1)
        for name, side, opposite, own, far in zip(
            ("familiar", "other"), sides, sides[::-1], ends, ends[::-1], strict=True
        ):
            for way, matrix in side.ways.items():
                columns[f"{name}_known_{way}"] = (matrix @ uses)[own]
            columns[f"{name}_rate"] = columns[f"{name}_known_path"] / (self._relevance + 1)
            # What the field was mapped to before may be like the other end, under whatever name.
            aliases = unit_rows(side.ways["like"] @ self._direct @ self._vectors).astype(np.float32)
            columns[f"{name}_aliases"] = likeness = inner_products(aliases, opposite.vectors, own, far)
            columns[f"{name}_aliases_lead"] = likeness - best_rival(far, np.nan_to_num(likeness), 0.0)
        for one, other in _WAYS:
            name = f"{one}_{other}"
            columns[name] = votes = self._votes(one, self._direct, other)[ends]
            columns[f"{name}_familiar_share"] = votes / (columns[f"familiar_known_{one}"] + 0.3)
            columns[f"{name}_other_share"] = votes / (columns[f"other_known_{other}"] + 0.3)
            columns[f"{name}_lead"] = (votes - (rival := best_rival(ends[1], votes, 0.0))) / (
                votes + rival + 0.3
            )
        return columns


def _trail(path: str) -> Trail:
    return tuple(step for step in parse_path(path) if isinstance(step, str)) or (path,)


def _plain(trail: Trail) -> Trail:
    return tuple(map(str.casefold, trail))


def _vectors(trails: Sequence[Trail], lexicon: Lexicon) -> Floats:
    encoder = bundled_encoder()
    names, parents = (
        encoder.embed([lexicon.rewritten(split_words(" ".join(trail[part]))) for trail in trails])
        for part in (slice(-1, None), slice(-3, -1))
    )
    letters = gram_vectors([squashed(trail[-1]) for trail in trails])
    return unit_rows(np.hstack([unit_rows(names + 0.6 * parents), 0.6 * letters]))


def _recognized(fields: FieldTree, known: Sequence[Trail], vectors: Floats, lexicon: Lexicon) -> _Side:
    own = [_trail(field.path) for field in fields]

    def equal(keys: Sequence[Hashable]) -> sparse.csr_array:
        numbers = numbered_keys(keys)
        marks = sparse.csr_array((np.ones(len(keys)), (np.arange(len(keys)), numbers)))
        return marks[: len(own)] @ marks[len(own) :].T

    plain, mine = [*map(_plain, own), *map(_plain, known)], _vectors(own, lexicon)
    rows, columns = np.concatenate(list(nearest(mine, vectors, min(_NEIGHBOURS, len(known)), pull=0))).T
    likeness = ((np.nan_to_num(inner_products(mine, vectors, rows, columns)) - _LIKE) / (1 - _LIKE)).clip(
        0
    ) ** 3
    like = sparse.csr_array((likeness, (rows, columns)), shape=(len(own), len(known)))
    names = _strongest(equal([squashed(trail[-1]) for trail in plain]), _NEIGHBOURS)
    return _Side(mine, {"path": equal(plain), "name": names, "like": like})


def _strongest(matrix: sparse.sparray, count: int) -> sparse.csr_array:
    """The largest entries of each row."""
    entries = sparse.coo_array(matrix)
    keep = (group_rank(entries.row.astype(np.intp), entries.data) < count) & (entries.data > 0.001)
    return sparse.csr_array((entries.data[keep], (entries.row[keep], entries.col[keep])), shape=matrix.shape)
