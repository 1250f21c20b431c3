"""Soft word alignment: how much of one phrase is found, by spelling or meaning, in another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from ari_cli.features.pairs import Pairs
from ari_cli.features.schema_views import SchemaViews
from ari_cli.features.word_similarity import SAME, Similarities, word_similarities
from ari_cli.language.encoder import bundled_encoder
from ari_cli.language.phrases import NumberedPhrases
from ari_cli.language.words import Words
from ari_cli.support.arrays import Flags, Floats, Indexes

_MOST_WORDS = 10_000  # of one schema; rarer ones match only themselves
_CELLS_A_LOOKUP = 40  # so many cells of a table are filled in the time that one takes to look up
_CHUNK = 8192


class _End:
    """One end of the pairs: its schema's words, numbered with the most used first, and its phrases."""

    def __init__(self, side: SchemaViews, fields: Indexes) -> None:
        self._side, self._fields = side, fields
        uses = Counter(chain.from_iterable(_words_by_field(side)))
        self.words = sorted(sorted(uses), key=uses.__getitem__, reverse=True)
        self.numbers = {word: number for number, word in enumerate(self.words)}
        self.weights = _word_weights(self.words, side)
        self._phrases: dict[str, tuple[NumberedPhrases, Indexes]] = {}

    def phrases(self, view: str) -> tuple[NumberedPhrases, Indexes]:
        """The distinct phrases under this view, and which of them each pair has."""
        if view not in self._phrases:
            distinct: dict[Words, int] = {}
            of_field = [distinct.setdefault(phrase, len(distinct)) for phrase in self._side.words[view]]
            phrases = NumberedPhrases.of(list(distinct), self.numbers)
            self._phrases[view] = phrases, np.array(of_field)[self._fields]
        return self._phrases[view]


@dataclass(frozen=True)
class _Found:
    """The words of one end of every pair that has two phrases, one pair after the other."""

    is_comparable: Flags  # (pairs,)
    starts: Indexes  # (comparable pairs,)
    weights: Floats  # (words,)
    shares: Floats  # (words,): how well each is found
    total_weights: Floats  # (pairs,): of all the words of this end's phrase

    def by_pair(self, values: Floats, combine: np.ufunc) -> Floats:
        result = np.full(len(self.is_comparable), np.nan, np.float32)
        result[self.is_comparable] = combine.reduceat(values, self.starts)
        return result


class _Search:
    """Looks for the words of one end in the phrases of the other."""

    def __init__(self, own: _End, other: _End, similarity: Similarities) -> None:
        """`similarity` is (other word, own word), for the most used words."""
        self._own, self._other = own, other
        self._similarity = np.pad(similarity, (0, 1))  # the zeros stand for all the rarer words
        self._has_rare_words = max(len(own.words), len(other.words)) > _MOST_WORDS
        self._tables: dict[str, Similarities] = {}

    def measure(self, own_view: str, other_view: str) -> _Found:
        own, own_of_pair = self._own.phrases(own_view)
        other, other_of_pair = self._other.phrases(other_view)
        is_comparable = (own.lengths > 0)[own_of_pair] & (other.lengths > 0)[other_of_pair]
        sought = own.chosen(own_of_pair[is_comparable])
        phrases = other_of_pair[is_comparable].repeat(sought.lengths)
        shares = self._best(sought.words, other_view, phrases) * np.float32(1 / SAME)
        weights = self._own.weights
        totals = own.sums(weights)[own_of_pair]
        return _Found(is_comparable, sought.starts, weights[sought.words], shares, totals)

    def _best(self, words: Indexes, view: str, phrases: Indexes) -> Similarities:
        """For each own word, its similarity to the most alike word of the other end's phrase."""
        other, _ = self._other.phrases(view)
        width = self._similarity.shape[1]
        if view not in self._tables:
            if self._has_rare_words or len(other.lengths) * width > _CELLS_A_LOOKUP * len(words):
                return self._best_by_lookups(words, other, phrases)
            self._tables[view] = other.combined(self._similarity, np.maximum)  # (phrase, own word)
        best: Similarities = self._tables[view].take(phrases * width + words)
        return best

    def _best_by_lookups(self, words: Indexes, other: NumberedPhrases, phrases: Indexes) -> Similarities:
        """With no table of every phrase against every word, which large schemas would mostly leave unread."""
        height, width = self._similarity.shape
        best = np.empty(len(words), np.uint8)
        for start in range(0, len(words), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            met = other.chosen(phrases[chunk])
            sought = words[chunk].repeat(met.lengths)
            cells = np.minimum(met.words, height - 1) * width + np.minimum(sought, width - 1)
            similarities = self._similarity.take(cells)
            if self._has_rare_words:
                similarities[self._number_in_other[sought] == met.words] = SAME
            best[chunk] = np.maximum.reduceat(similarities, met.starts)
        return best

    @cached_property
    def _number_in_other(self) -> Indexes:
        return np.array([self._other.numbers.get(word, -1) for word in self._own.words])


class Cover:
    """For each pair, how well the words of one phrase are found in the other. NaN where either is empty."""

    def __init__(self, search: _Search, own_view: str, other_view: str) -> None:
        self._search, self._views = search, (own_view, other_view)

    @cached_property
    def _words(self) -> _Found:
        """On first use, since many a caller reads only one of a pair's two covers."""
        return self._search.measure(*self._views)

    @cached_property
    def found(self) -> Floats:
        words = self._words
        return words.by_pair(words.shares * words.weights, np.add) / words.total_weights

    @cached_property
    def missed(self) -> Floats:
        """The weight of the heaviest word that is not found."""
        words = self._words
        return words.by_pair((1 - words.shares) * words.weights, np.maximum)


class Aligner:
    """Compares each source word with each target word once. Aligning phrases is then only looking up."""

    def __init__(self, pairs: Pairs) -> None:
        source, target = _End(pairs.source, pairs.sources), _End(pairs.target, pairs.targets)
        related = pairs.lexicon.related
        similarity = word_similarities(source.words[:_MOST_WORDS], target.words[:_MOST_WORDS], related)
        self._in_target = _Search(source, target, np.ascontiguousarray(similarity.T))
        self._in_source = _Search(target, source, similarity)

    def align(self, source_view: str, target_view: str) -> tuple[Cover, Cover]:
        """The source's words in the target's, and the other way."""
        of_source = Cover(self._in_target, source_view, target_view)
        return of_source, Cover(self._in_source, target_view, source_view)


def _words_by_field(side: SchemaViews) -> Iterator[set[str]]:
    views = [side.words[view] for view in ("all", "values", "gloss", "name", "text", "near")]
    return (set().union(*phrases) for phrases in zip(*views, strict=True))


def _word_weights(words: Sequence[str], side: SchemaViews) -> Floats:
    """A word counts less the commoner it is, in the language and among this schema's fields."""
    dictionary = bundled_encoder()
    positions = np.array([dictionary.positions.get(word, -1) for word in words], np.intp)
    general = np.where(positions < 0, 0.9, np.minimum(dictionary.table.weights[positions], 1.2))
    local = np.array([side.rarity.get(word, 1.1) for word in words])
    weights: Floats = (general * local).astype(np.float32)
    return weights
