"""Many phrases at once, as arrays of word numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ari_cli.support.arrays import Floats, Indexes


@dataclass(frozen=True)
class NumberedPhrases:
    words: Indexes  # those of every phrase, one phrase after the other
    starts: Indexes  # (phrases,): where each begins in `words`
    lengths: Indexes  # (phrases,)

    @classmethod
    def of(cls, phrases: Sequence[Sequence[str]], numbers: dict[str, int]) -> Self:
        """`numbers` has the number of every word."""
        words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(phrases)), np.intp)
        lengths = np.fromiter(map(len, phrases), np.intp)
        return cls(words, lengths.cumsum() - lengths, lengths)

    def chosen(self, phrases: Indexes) -> Self:
        """These phrases, in this order. One may be chosen many times."""
        lengths = self.lengths[phrases]
        starts = lengths.cumsum() - lengths
        moved_by = (self.starts[phrases] - starts).repeat(lengths)
        return type(self)(self.words[np.arange(len(moved_by)) + moved_by], starts, lengths)

    def sums(self, weights: Floats) -> Floats:
        """From a number for each word to the sum for each phrase."""
        has_words = self.lengths > 0
        sums = np.zeros(len(has_words), weights.dtype)
        sums[has_words] = np.add.reduceat(weights[self.words], self.starts[has_words])
        return sums

    def combined(self, rows: NDArray[Any], combine: np.ufunc) -> NDArray[Any]:
        """From a row for each word to a row for each phrase, as by `np.add`. An empty phrase gets zeros."""
        longest_first = np.argsort(-self.lengths)
        starts = self.starts[longest_first]
        longer_than = len(starts) - np.bincount(self.lengths).cumsum()
        result = np.zeros((len(starts), rows.shape[1]), rows.dtype)
        # The first words of all phrases at once, then the second words of those that have one, and so on.
        for place, count in enumerate(longer_than[:-1].tolist()):
            combine(result[:count], rows[self.words[starts[:count] + place]], out=result[:count])
        return result[np.argsort(longest_first)]


def word_numbers(phrases: Sequence[Sequence[str]]) -> dict[str, int]:
    """From 0, in the order of their first use."""
    return {word: number for number, word in enumerate(dict.fromkeys(chain.from_iterable(phrases)))}
