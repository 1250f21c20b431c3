"""Soft word alignment: how much of one phrase is found, by spelling or meaning, in another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, product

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
    """The distinct phrases that one schema has under one view."""

    numbers: Indexes  # (fields,): which phrase each field has
    lengths: Indexes  # (phrases,)
    words: NDArray[np.int32]  # (place in the phrase, phrase): the word's number, or 0 past the end
    weights: Floats  # like `words`


class _Vocabulary:
    """One schema's words, numbered from 1 with the most used first. 0 pads a short phrase."""

    def __init__(self, side: SchemaViews) -> None:
        self._side = side
        uses = Counter(chain.from_iterable(_words_by_field(side)))
        self.words = ["", *sorted(uses, key=lambda word: (-uses[word], word))]
        self.numbers = {word: number for number, word in enumerate(self.words) if word}
        self._weights = _word_weights(self.words, side)
        self.phrases = cache(self._phrases)

    def _phrases(self, view: str) -> _Phrases:
        distinct: dict[Words, int] = {}
        numbers = [distinct.setdefault(phrase, len(distinct)) for phrase in self._side.words[view]]
        lengths = np.array([len(phrase) for phrase in distinct])
        words = np.zeros((len(distinct), lengths.max()), np.int32)
        filled = np.arange(lengths.max()) < lengths[:, None]
        words[filled] = [self.numbers[word] for phrase in distinct for word in phrase]
        return _Phrases(np.array(numbers), lengths, words.T, self._weights[words.T])


class Aligner:
    """Compares each source word with each target word once. Aligning phrases is then only looking up."""

    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs
        self._source, self._target = _Vocabulary(pairs.source), _Vocabulary(pairs.target)
        left, right = self._source.words, self._target.words
        similarity = _word_similarities(left[:_MOST_WORDS], right[:_MOST_WORDS], pairs.lexicon.related)
        # (source word, target word). The added row and column of zeros stand for all the rarer words.
        self._similarity = np.pad(similarity, (0, 1))
        self._has_rare_words = max(len(left), len(right)) > _MOST_WORDS
        self._number_in_target = np.array([self._target.numbers.get(word, -1) for word in left])

    def align(self, source_view: str, target_view: str) -> tuple[Cover, Cover]:
        """The source's words in the target's, and the other way. NaN where either phrase is empty."""
        left, right = self._source.phrases(source_view), self._target.phrases(target_view)
        # Many pairs of fields have the same two phrases, and each such couple is aligned once.
        keys = left.numbers[self._pairs.sources] * len(right.lengths) + right.numbers[self._pairs.targets]
        couples, couple_of_pair = np.unique(keys, return_inverse=True)
        ones, others = np.divmod(couples, len(right.lengths))
        left_lengths, right_lengths = left.lengths[ones], right.lengths[others]
        # Phrases of like length go together, so that little padding is compared.
        order = np.lexsort((right_lengths, left_lengths))
        order = order[(left_lengths[order] > 0) & (right_lengths[order] > 0)]
        of_source = np.full((2, len(couples)), np.nan, np.float32)  # the rows are a Cover's found and missed
        of_target = of_source.copy()
        for start in range(0, len(order), _CHUNK):
            chunk = order[start : start + _CHUNK]
            one, other = ones[chunk], others[chunk]
            height, width = left_lengths[chunk].max(), right_lengths[chunk].max()
            similarity = self._between(left.words[:height, one], right.words[:width, other])
            # Each word takes the best word of the other phrase.
            of_source[:, chunk] = _cover(similarity.max(axis=1), left.weights[:height, one])
            of_target[:, chunk] = _cover(similarity.max(axis=0), right.weights[:width, other])
        return Cover(*of_source[:, couple_of_pair]), Cover(*of_target[:, couple_of_pair])

    def _between(self, left: NDArray[np.int32], right: NDArray[np.int32]) -> NDArray[np.uint8]:
        """From the words of both phrases, each (place, couple), to (source place, target place, couple)."""
        height, width = self._similarity.shape
        left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
        # One flat index is quicker than a row and a column.
        cells = np.minimum(left, height - 1)[:, None] * width + np.minimum(right, width - 1)
        similarity: NDArray[np.uint8] = self._similarity.take(cells)
        if self._has_rare_words:
            similarity[self._number_in_target[left][:, None] == right] = _SAME
        return similarity


def _words_by_field(side: SchemaViews) -> Iterator[set[str]]:
    views = [side.words[view] for view in ("all", "values", "gloss", "name", "text", "near")]
    return (set(chain(*phrases)) for phrases in zip(*views, strict=True))


def _cover(best: NDArray[np.uint8], weights: Floats) -> tuple[Floats, Floats]:
    """Found and missed for each couple. Both arguments are (place, couple)."""
    found = best * np.float32(1 / _SAME)
    return (found * weights).sum(axis=0) / weights.sum(axis=0), ((1 - found) * weights).max(axis=0)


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
    """(left word, right word): the best of what vectors, the lexicon, spelling and stems say."""
    similarity = _by_vectors(left, right)

    def at_least(rows: Sequence[int], columns: Sequence[int], value: int | NDArray[np.uint8]) -> None:
        if rows and columns:
            block = np.ix_(rows, columns)
            similarity[block] = np.maximum(similarity[block], value)

    stemmer = Stemmer("english")
    left_stems, right_stems = _positions(stemmer.stemWords(left)), _positions(stemmer.stemWords(right))
    for group in related:
        stems = stemmer.stemWords(group)
        rows = [row for stem in stems for row in left_stems[stem]]
        columns = [column for stem in stems for column in right_stems[stem]]
        at_least(rows, columns, _RELATED)

    left_initials, right_initials = _positions(_initials(left)), _positions(_initials(right))
    for letter, rows in left_initials.items():
        if letter and (columns := right_initials[letter]):
            at_least(rows, columns, _by_spelling([left[at] for at in rows], [right[at] for at in columns]))

    for stem, rows in left_stems.items():
        if stem:
            for row, column in product(rows, right_stems[stem]):
                similarity[row, column] = _SAME if left[row] == right[column] else _SAME_STEM
    return similarity


def _by_vectors(left: Sequence[str], right: Sequence[str]) -> NDArray[np.uint8]:
    def vectors(words: Sequence[str]) -> Floats:
        return bundled_encoder().embed([(word,) if word.isalpha() else () for word in words])

    ones, others = vectors(left), vectors(right)
    similarity = np.empty((len(left), len(right)), np.uint8)
    for start in range(0, len(left), 512):  # in blocks, since floats take four times the room
        cosines = ones[start : start + 512] @ others.T
        similarity[start : start + 512] = np.clip((cosines - _UNRELATED_COSINE) * 110, 0, _MISSPELLED) + 0.5
    return similarity


def _initials(words: Sequence[str]) -> list[str]:
    return [word[0] if word.isalpha() and len(word) > 1 else "" for word in words]


def _positions(keys: Sequence[str]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return positions


def _by_spelling(left: Sequence[str], right: Sequence[str]) -> NDArray[np.uint8]:
    """Among words with one initial: which abbreviate or misspell each other."""
    dictionary = bundled_encoder().positions
    shortest = np.minimum.outer([len(word) for word in left], [len(word) for word in right])
    alike = process.cdist(left, right, scorer=fuzz.ratio, score_cutoff=85) > 0
    unknown = np.logical_or.outer(
        [word not in dictionary for word in left], [word not in dictionary for word in right]
    )
    similarity = np.where(alike & unknown & (shortest > 4), _MISSPELLED, 0).astype(np.uint8)
    # Only a word whose letters all occur in the other, in order, can abbreviate it.
    contained = process.cdist(left, right, scorer=LCSseq.similarity) == shortest
    for row, column in np.argwhere(contained & (~alike | (shortest <= 4))).tolist():
        short, word = sorted((left[row], right[column]), key=len)
        if shortens(short, word):
            doubt = (2 if len(short) == 2 else 0) + (2 if short in dictionary else 0)
            similarity[row, column] = _ABBREVIATED - 12 * doubt
    return similarity
