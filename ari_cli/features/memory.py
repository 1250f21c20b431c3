"""Memory evidence: how often earlier mappings joined fields like these two, directly or through a third."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy import sparse

from ari_cli.arrays import Floats, Indexes, group_rank, numbered_keys, unique_pairs, unit_rows
from ari_cli.artifacts.common import PathPair
from ari_cli.features.candidates import gram_vectors, nearest
from ari_cli.features.encoder import bundled_encoder
from ari_cli.features.lexicon import Lexicon
from ari_cli.features.pairs import Columns, both_ways
from ari_cli.features.words import split_words, squashed
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import parse_path

Trail = tuple[str, ...]  # the names along a path, as written
_LIKE = 0.55  # the least cosine of two fields that are alike
_NEIGHBOURS, _RECALLED, _PARTNERS = 8, 3, 20
# How a field is recognized, on each side: by its whole path, by its own name, or by likeness.
_WAYS = ("path", "path"), ("name", "name"), ("like", "like")


class Memory:
    """Direction does not count: a pair is remembered both ways."""

    def __init__(
        self, mappings: Sequence[Sequence[PathPair]], sides: Sequence[Sequence[Field]], lexicon: Lexicon
    ) -> None:
        trails = [_trail(path) for mapping in mappings for pair in mapping for path in pair]
        ends = numbered_keys(map(_plain, trails)).reshape(-1, 2)
        known = [trails[first] for first in np.unique(ends.ravel(), return_index=True)[1]]
        vectors = _vectors(known, lexicon)
        self._sides = [
            _recognized([_trail(field.path) for field in side], known, vectors, lexicon) for side in sides
        ]

        # A mapping counts by how much of it is about the schemas at hand.
        present = sum(side["path"].sum(axis=0) for side in self._sides) > 0
        origin = np.repeat(np.arange(len(mappings)), list(map(len, mappings)))
        relevance = np.bincount(origin, present[ends].any(axis=1)) / np.bincount(origin)
        joined = sparse.csr_array((0.1 + relevance[origin], ends.T), shape=(len(known), len(known)))
        self._direct = joined + joined.T
        near = _strongest(self._direct, _PARTNERS)
        # A field with many partners says little about any two of them.
        self._indirect = near.T @ sparse.diags_array(1 / near.sum(axis=1)) @ near
        self._indirect.setdiag(0)

    def candidates(self) -> Indexes:
        source, target = self._sides
        votes = sum(source[one] @ self._direct @ target[other].T for one, other in _WAYS)
        votes += source["like"] @ self._indirect @ target["like"].T
        found = _strongest(votes, _RECALLED) + _strongest(votes.T, _RECALLED).T
        return unique_pairs(np.column_stack(found.nonzero()).astype(np.intp))

    def columns(self, pairs: Indexes) -> Columns:
        (source, target), (sources, targets) = self._sides, pairs.T

        def votes(one: str, links: sparse.csr_array, other: str) -> Floats:
            found: Floats = sparse.csr_array(source[one] @ links @ target[other].T)[sources, targets]
            return found

        columns = {f"chained_{way}": votes(way, self._indirect, way) for way in ("path", "like")}
        columns |= both_ways("half", votes("path", self._direct, "like"), votes("like", self._direct, "path"))
        uses = self._direct.sum(axis=1)
        for way, _ in _WAYS:
            columns[way] = joint = votes(way, self._direct, way)
            known = (source[way] @ uses)[sources], (target[way] @ uses)[targets]
            columns |= both_ways(f"{way}_known", *known)
            columns |= both_ways(f"{way}_share", *(joint / (total + 0.1) for total in known))
        return columns


def _trail(path: str) -> Trail:
    return tuple(step for step in parse_path(path) if isinstance(step, str)) or (path,)


def _plain(trail: Trail) -> Trail:
    return tuple(map(squashed, trail))


def _vectors(trails: Sequence[Trail], lexicon: Lexicon) -> Floats:
    encoder = bundled_encoder()
    names, parents = (
        encoder.embed([lexicon.rewritten(split_words(" ".join(trail[part]))) for trail in trails])
        for part in (slice(-1, None), slice(-3, -1))
    )
    letters = gram_vectors([squashed(trail[-1]) for trail in trails])
    return unit_rows(np.hstack([unit_rows(names + 0.6 * parents), 0.6 * letters]))


def _recognized(
    own: Sequence[Trail], known: Sequence[Trail], vectors: Floats, lexicon: Lexicon
) -> dict[str, sparse.csr_array]:
    """For each way, a matrix from a schema's fields to the remembered ones."""

    def equal(keys: Sequence[Hashable]) -> sparse.csr_array:
        numbers = numbered_keys(keys)
        marks = sparse.csr_array((np.ones(len(keys)), (np.arange(len(keys)), numbers)))
        return marks[: len(own)] @ marks[len(own) :].T

    plain, mine = [*map(_plain, own), *map(_plain, known)], _vectors(own, lexicon)
    rows, columns = np.concatenate(list(nearest(mine, vectors, min(_NEIGHBOURS, len(known)), pull=0))).T
    likeness = ((np.einsum("ij,ij->i", mine[rows], vectors[columns]) - _LIKE) / (1 - _LIKE)).clip(0) ** 3
    like = sparse.csr_array((likeness, (rows, columns)), shape=(len(own), len(known)))
    names = _strongest(equal([trail[-1] for trail in plain]), _NEIGHBOURS)
    return {"path": equal(plain), "name": names, "like": like}


def _strongest(matrix: sparse.sparray, count: int) -> sparse.csr_array:
    """The largest entries of each row."""
    entries = sparse.coo_array(matrix)
    keep = (group_rank(entries.row.astype(np.intp), entries.data) < count) & (entries.data > 0.001)
    return sparse.csr_array((entries.data[keep], (entries.row[keep], entries.col[keep])), shape=matrix.shape)
