"""Soft word alignment: how much of one phrase is found, by spelling or meaning, in another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq
from Stemmer import Stemmer

from ari_cli.features.pairs import Pairs
from ari_cli.features.schema_views import SchemaViews
from ari_cli.language.encoder import bundled_encoder
from ari_cli.language.spelling import shortens
from ari_cli.language.words import Words
from ari_cli.support.arrays import Floats, Indexes

# Word similarities are bytes, in hundredths.
_SAME, _SAME_STEM, _MISSPELLED, _ABBREVIATED, _RELATED = 100, 92, 80, 72, 70
_UNRELATED_COSINE = 0.2
_MOST_WORDS = 10_000  # of one schema; rarer ones match only themselves
_CHUNK = 4096


@dataclass(frozen=True)
class Cover:
    """For each pair, how well the words of one phrase are found in the other."""

    found: Floats
    missed: Floats  # the weight of the heaviest word that is not found


@dataclass(frozen=True)
class _Phrases:
    numbers: Indexes  # of each field's phrase
    lengths: Indexes
    words: NDArray[np.int32]  # (place, phrase); 0 pads
    weights: Floats


class Aligner:
    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs
        self._sides = pairs.source, pairs.target
        uses = [Counter(chain.from_iterable(map(set, _everything(side)))) for side in self._sides]
        self._vocabularies = [["", *sorted(use, key=lambda word: (-use[word], word))] for use in uses]
        self._weights = [
            _word_weights(words, side) for words, side in zip(self._vocabularies, self._sides, strict=True)
        ]
        left, right = (words[:_MOST_WORDS] for words in self._vocabularies)
        self._similarity = np.pad(_word_similarities(left, right, pairs.lexicon.related), (0, 1))
        self._numbers = [{word: number for number, word in enumerate(words)} for words in self._vocabularies]
        self._twins = np.array([self._numbers[1].get(word or " ", -1) for word in self._vocabularies[0]])
        self._overflows = max(map(len, self._vocabularies)) > _MOST_WORDS
        self._phrases = cache(self._view_phrases)

    def align(self, source_view: str, target_view: str) -> tuple[Cover, Cover]:
        """The source's words in the target's, and the other way. NaN where either phrase is empty."""
        left, right = self._phrases(0, source_view), self._phrases(1, target_view)
        keys = left.numbers[self._pairs.sources] * len(right.lengths) + right.numbers[self._pairs.targets]
        distinct, inverse = np.unique(keys, return_inverse=True)
        ones, others = np.divmod(distinct, len(right.lengths))
        # Phrases of like length go together, so that little padding is compared.
        order = np.lexsort((right.lengths[others], left.lengths[ones]))
        order = order[(left.lengths[ones] * right.lengths[others])[order] > 0]
        covers = np.full((2, 2, len(distinct)), np.nan, np.float32)
        for start in range(0, len(order), _CHUNK):
            rows = order[start : start + _CHUNK]
            one, other = ones[rows], others[rows]
            places = left.lengths[one].max(), right.lengths[other].max()
            similarity = self._between(left.words[: places[0], one], right.words[: places[1], other])
            covers[0][:, rows] = _cover(similarity.max(axis=1), left.weights[: places[0], one])
            covers[1][:, rows] = _cover(similarity.max(axis=0), right.weights[: places[1], other])
        return Cover(*covers[0][:, inverse]), Cover(*covers[1][:, inverse])

    def _between(self, left: NDArray[np.int32], right: NDArray[np.int32]) -> NDArray[np.uint8]:
        height, width = self._similarity.shape
        left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
        cells = np.minimum(left, height - 1)[:, None] * width + np.minimum(right, width - 1)
        similarity: NDArray[np.uint8] = self._similarity.take(cells)
        if self._overflows:
            similarity[self._twins[left][:, None] == right] = _SAME
        return similarity

    def _view_phrases(self, side: int, view: str) -> _Phrases:
        distinct: dict[Words, int] = {}
        numbers = [distinct.setdefault(phrase, len(distinct)) for phrase in self._sides[side].words[view]]
        lengths = np.array([len(phrase) for phrase in distinct])
        words = np.zeros((len(distinct), lengths.max()), np.int32)
        words[np.arange(lengths.max()) < lengths[:, None]] = [*map(self._numbers[side].get, chain(*distinct))]
        return _Phrases(np.array(numbers), lengths, words.T, self._weights[side][words.T])


def _everything(side: SchemaViews) -> Iterator[Words]:
    views = (side.words[view] for view in ("all", "values", "gloss", "name", "text", "near"))
    return (tuple(chain(*phrases)) for phrases in zip(*views, strict=True))


def _cover(best: NDArray[np.uint8], weights: Floats) -> list[Floats]:
    found, total = best * np.float32(1 / _SAME), weights.sum(axis=0)
    return [
        (found * weights).sum(axis=0) / total,
        ((1 - found) * weights).max(axis=0),
    ]


def _word_weights(words: Sequence[str], side: SchemaViews) -> Floats:
    """A word counts less the commoner it is, in the language and among this schema's fields."""
    dictionary = bundled_encoder()
    positions = np.array([dictionary.positions.get(word, -1) for word in words])
    general = np.where(positions < 0, 0.9, np.minimum(dictionary.table.weights[positions], 1.2))
    local = np.array([side.rarity.get(word, 1.1) for word in words])
    return np.concatenate([[0], (general * local)[1:]], dtype=np.float32)


def _word_similarities(
    left: Sequence[str], right: Sequence[str], related: Sequence[Words]
) -> NDArray[np.uint8]:
    dictionary = bundled_encoder()
    ones, others = (
        dictionary.embed([(word,) if word.isalpha() else () for word in w]) for w in (left, right)
    )
    similarity = np.empty((len(left), len(right)), np.uint8)
    for start in range(0, len(left), 512):
        cosines = ones[start : start + 512] @ others.T
        similarity[start : start + 512] = np.clip((cosines - _UNRELATED_COSINE) * 110, 0, _MISSPELLED) + 0.5

    def at_least(rows: Sequence[int], columns: Sequence[int], value: int | NDArray[np.uint8]) -> None:
        if rows and columns:
            block = np.ix_(rows, columns)
            similarity[block] = np.maximum(similarity[block], value)

    stem = Stemmer("english")
    stems = [_positions(stem.stemWords(words)) for words in (left, right)]
    for group in related:
        roots = stem.stemWords(group)
        rows, columns = ([at for root in roots for at in side[root]] for side in stems)
        at_least(rows, columns, _RELATED)
    initials = [
        _positions([w[0] if w.isalpha() and len(w) > 1 else "" for w in words]) for words in (left, right)
    ]
    for letter, rows in initials[0].items():
        if letter and (columns := initials[1][letter]):
            at_least(rows, columns, _spelling([left[at] for at in rows], [right[at] for at in columns]))
    twins = [
        (row, column, _SAME if left[row] == right[column] else _SAME_STEM)
        for root, rows in stems[0].items()
        for row in rows
        for column in stems[1][root]
        if root
    ]
    row_of, column_of, values = np.array(twins, np.intp).reshape(-1, 3).T
    similarity[row_of, column_of] = values
    return similarity


def _positions(keys: Sequence[str]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return positions


def _spelling(left: Sequence[str], right: Sequence[str]) -> NDArray[np.uint8]:
    """Among words with one initial: which abbreviate or misspell each other."""
    dictionary = bundled_encoder().positions
    shortest = np.minimum.outer([len(word) for word in left], [len(word) for word in right])
    alike = process.cdist(left, right, scorer=fuzz.ratio, score_cutoff=85) > 0
    unknown = np.logical_or.outer(*([word not in dictionary for word in words] for words in (left, right)))
    similarity = (_MISSPELLED * (alike & unknown & (shortest > 4))).astype(np.uint8)
    contained = process.cdist(left, right, scorer=LCSseq.similarity) == shortest
    for row, column in np.argwhere(contained & ~alike | contained & (shortest <= 4)).tolist():
        short, word = sorted((left[row], right[column]), key=len)
        if shortens(short, word):
            doubt = (2 if len(short) == 2 else 0) + (2 if short in dictionary else 0)
            similarity[row, column] = _ABBREVIATED - 12 * doubt
    return similarity
