"""Memory evidence: how often earlier mappings joined fields like these two, directly or through a third."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ari_cli.artifacts.columns import Column, Columns
from ari_cli.artifacts.common import PathPair
from ari_cli.features.hashing import gram_vectors
from ari_cli.features.neighbours import nearest
from ari_cli.features.pairs import inner_products
from ari_cli.language.encoder import bundled_encoder
from ari_cli.language.lexicon import Lexicon
from ari_cli.language.words import split_words, squashed
from ari_cli.schema.paths import parse_path
from ari_cli.schema.tree import FieldTree
from ari_cli.support.arrays import (
    Flags,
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
# How each end of a pair is recognized: by its whole path, by its own name, or by a name like its own.
_WAYS = ("path", "path"), ("path", "name"), ("path", "like"), ("name", "name"), ("like", "like")


@dataclass(frozen=True)
class _Recognition:
    """One schema's fields, as memory sees them."""

    vectors: Floats  # (fields, dimensions)
    ways: dict[str, sparse.csr_array]  # (fields, remembered fields): how surely each is recognized that way


class Memory:
    """A graph of the remembered fields, in which each remembered pair is a link both ways.

    The columns do not speak of source and target, but of the familiar schema, which memory knows better,
    and the other one.
    """

    def __init__(
        self, mappings: Sequence[Sequence[PathPair]], sources: FieldTree, targets: FieldTree, lexicon: Lexicon
    ) -> None:
        trails = [_trail(path) for mapping in mappings for pair in mapping for path in pair]
        numbers = numbered_keys(map(_plain, trails))
        _, first_mentions = np.unique(numbers, return_index=True)
        known = [trails[first] for first in first_mentions]
        links = numbers.reshape(-1, 2)  # (remembered pairs, 2): positions in `known`
        self._vectors = _vectors(known, lexicon)
        source = _recognized(sources, known, self._vectors, lexicon)
        target = _recognized(targets, known, self._vectors, lexicon)

        about_source, about_target = _touching(links, source), _touching(links, target)
        self._source_is_familiar = about_source.sum() >= about_target.sum()
        self._familiar, self._other = (source, target) if self._source_is_familiar else (target, source)

        # A mapping counts by how much of it is about the schemas at hand.
        mapping_of_link = np.repeat(np.arange(len(mappings)), [len(mapping) for mapping in mappings])
        relevance = np.bincount(mapping_of_link, about_source | about_target) / np.bincount(mapping_of_link)
        self._relevance = float(relevance @ relevance)
        # Both graphs are (remembered fields, remembered fields).
        joined = sparse.csr_array((0.2 + relevance[mapping_of_link], links.T), shape=(len(known), len(known)))
        self._direct = joined + joined.T
        # Two fields that share a partner. A field with many partners says little about any two of them.
        partners = _strongest(self._direct, _PARTNERS)
        self._chained = partners.T @ sparse.diags_array(1 / partners.sum(axis=1)) @ partners
        self._chained.setdiag(0)

    def _votes(self, familiar_way: str, graph: sparse.csr_array, other_way: str) -> sparse.csr_array:
        """(familiar fields, other fields): the weight of the links between the fields that they resemble."""
        return sparse.csr_array(self._familiar.ways[familiar_way] @ graph @ self._other.ways[other_way].T)

    def _familiar_first(self, pairs: Indexes) -> Indexes:
        """From (source, target) to (familiar, other), or back."""
        return pairs if self._source_is_familiar else np.fliplr(pairs)

    def candidates(self) -> Indexes:
        votes = self._votes("like", self._chained, "like")
        votes += sum(self._votes(one, self._direct, other) for one, other in _WAYS)
        found = _strongest(votes, _RECALLED) + _strongest(votes.T, _RECALLED).T
        return unique_pairs(self._familiar_first(np.column_stack(found.nonzero()).astype(np.intp)))

    def columns(self, pairs: Indexes) -> Columns:
        familiar, other = self._familiar_first(pairs).T
        columns: Columns = {}
        for way in "path", "like":
            chained = self._votes(way, self._chained, way)[familiar, other]
            columns[Column(f"chained_{way}", "memory", "raises")] = chained
        columns[Column("known_mappings", "memory", "either")] = np.full(len(pairs), self._relevance)
        columns |= self._end_columns("familiar", self._familiar, familiar, self._other, other)
        columns |= self._end_columns("other", self._other, other, self._familiar, familiar)
        for familiar_way, other_way in _WAYS:
            direct = Column(f"{familiar_way}_{other_way}", "memory", "raises")
            votes = self._votes(familiar_way, self._direct, other_way)[familiar, other]
            rival = best_rival(other, votes, 0.0)
            columns |= {
                direct: votes,
                direct.suffixed("familiar_share"): votes / (columns[_known("familiar", familiar_way)] + 0.3),
                direct.suffixed("other_share"): votes / (columns[_known("other", other_way)] + 0.3),
                direct.suffixed("lead"): (votes - rival) / (votes + rival + 0.3),
            }
        return columns

    def _end_columns(
        self, end: str, own: _Recognition, own_fields: Indexes, far: _Recognition, far_fields: Indexes
    ) -> Columns:
        """What memory knows of one end of each pair."""
        uses = self._direct.sum(axis=1)
        columns = {_known(end, way): (matrix @ uses)[own_fields] for way, matrix in own.ways.items()}
        rate = columns[_known(end, "path")] / (self._relevance + 1)
        columns[Column(f"{end}_rate", "memory", "either")] = rate
        # What the field was mapped to before may be like the far end, under whatever name.
        partners = unit_rows(own.ways["like"] @ self._direct @ self._vectors).astype(np.float32)
        cosines = inner_products(partners, far.vectors, own_fields, far_fields)
        aliases = Column(f"{end}_aliases", "memory", "raises")
        columns[aliases] = cosines
        columns[aliases.suffixed("lead")] = cosines - best_rival(far_fields, np.nan_to_num(cosines), 0.0)
        return columns


def _known(end: str, way: str) -> Column:
    """How often earlier mappings used this end's field, with whatever partner."""
    return Column(f"{end}_known_{way}", "memory", "either")


def _touching(links: Indexes, schema: _Recognition) -> Flags:
    """Which remembered pairs name one of this schema's paths."""
    in_schema = schema.ways["path"].sum(axis=0) > 0
    return np.asarray(in_schema[links].any(axis=1))


def _trail(path: str) -> Trail:
    return tuple(step for step in parse_path(path) if isinstance(step, str)) or (path,)


def _plain(trail: Trail) -> Trail:
    return tuple(map(str.casefold, trail))


def _vectors(trails: Sequence[Trail], lexicon: Lexicon) -> Floats:
    """What a field's name and its two nearest ancestors mean, and beside that how its name is spelled."""

    def embedded(parts: Sequence[Trail]) -> Floats:
        return bundled_encoder().embed([lexicon.rewritten(split_words(" ".join(part))) for part in parts])

    names, parents = embedded([trail[-1:] for trail in trails]), embedded([trail[-3:-1] for trail in trails])
    letters = gram_vectors([squashed(trail[-1]) for trail in trails])
    return unit_rows(np.hstack([unit_rows(names + 0.6 * parents), 0.6 * letters]))


def _recognized(
    fields: FieldTree, known: Sequence[Trail], known_vectors: Floats, lexicon: Lexicon
) -> _Recognition:
    own = [_trail(field.path) for field in fields]

    def equal(keys: Sequence[Hashable]) -> sparse.csr_array:
        """1 where an own and a known field have one key. `keys` are those of `own`, then those of `known`."""
        has_key = sparse.csr_array((np.ones(len(keys)), (np.arange(len(keys)), numbered_keys(keys))))
        return has_key[: len(own)] @ has_key[len(own) :].T

    plain = [_plain(trail) for trail in (*own, *known)]
    names = _strongest(equal([squashed(trail[-1]) for trail in plain]), _NEIGHBOURS)

    vectors = _vectors(own, lexicon)
    blocks = nearest(vectors, known_vectors, min(_NEIGHBOURS, len(known)))
    rows, columns = np.concatenate(list(blocks)).T
    cosines = np.nan_to_num(inner_products(vectors, known_vectors, rows, columns))
    closeness = np.maximum((cosines - _LIKE) / (1 - _LIKE), 0)
    # Cubed, so that only near twins count for much.
    like = sparse.csr_array((closeness**3, (rows, columns)), shape=(len(own), len(known)))
    return _Recognition(vectors, {"path": equal(plain), "name": names, "like": like})


def _strongest(matrix: sparse.sparray, count: int) -> sparse.csr_array:
    """The largest entries of each row."""
    entries = sparse.coo_array(matrix)
    keep = (group_rank(entries.row.astype(np.intp), entries.data) < count) & (entries.data > 0.001)
    return sparse.csr_array((entries.data[keep], (entries.row[keep], entries.col[keep])), shape=matrix.shape)
