"""How alike two words are: by their vectors, the lexicon, their spelling and their stems."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import LCSseq
from Stemmer import Stemmer

from ari_cli.language.encoder import bundled_encoder
from ari_cli.language.spelling import shortens
from ari_cli.language.words import Words
from ari_cli.support.arrays import Floats

Similarities = NDArray[np.uint8]  # in hundredths
SAME, _SAME_STEM, _MISSPELLED, _ABBREVIATED, _RELATED = 100, 92, 80, 72, 70
_UNRELATED_COSINE = 0.2
_MISSPELLED_SHARE = 85  # in hundredths: so many of the letters of both words are in common
_LONGEST_WITHOUT_SLIPS = 4  # letters

_Finding = tuple[int, int, int]  # the position of a left word, that of a right word, and their similarity


def word_similarities(left: Sequence[str], right: Sequence[str], related: Sequence[Words]) -> Similarities:
    """(left word, right word): the best of what vectors, the lexicon and spelling say, unless stems agree."""
    similarity = _by_vectors(left, right)
    stemmer = Stemmer("english", 0)  # its cache only slows it down, since no word comes twice
    left_stems, right_stems = _positions(stemmer.stemWords(left)), _positions(stemmer.stemWords(right))
    findings = [*_by_lexicon(left_stems, right_stems, related), *_by_spelling(left, right)]
    rows, columns, values = np.array(findings, np.intp).reshape(-1, 3).T
    np.maximum.at(similarity, (rows, columns), values.astype(np.uint8))
    for stem in left_stems.keys() & right_stems.keys():
        for row, column in product(left_stems[stem], right_stems[stem]):
            similarity[row, column] = SAME if left[row] == right[column] else _SAME_STEM
    return similarity


def _positions(keys: Sequence[str]) -> dict[str, list[int]]:
    """Of each key that is not empty."""
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        if key:
            positions[key].append(position)
    return positions


def _by_vectors(left: Sequence[str], right: Sequence[str]) -> Similarities:
    def vectors(words: Sequence[str]) -> Floats:
        return bundled_encoder().embed([(word,) if word.isalpha() else () for word in words])

    ones, others = vectors(left), vectors(right)
    similarity = np.empty((len(left), len(right)), np.uint8)
    for start in range(0, len(left), 512):  # in blocks, since floats take four times the room
        cosines = ones[start : start + 512] @ others.T
        similarity[start : start + 512] = np.clip((cosines - _UNRELATED_COSINE) * 110, 0, _MISSPELLED) + 0.5
    return similarity


def _by_lexicon(
    left_stems: dict[str, list[int]], right_stems: dict[str, list[int]], related: Sequence[Words]
) -> Iterator[_Finding]:
    relatives = _related_stems(tuple(related))
    for stem in left_stems.keys() & relatives.keys():
        for relative in relatives[stem] & right_stems.keys():
            yield from product(left_stems[stem], right_stems[relative], [_RELATED])


@lru_cache(maxsize=1)
def _related_stems(related: Sequence[Words]) -> dict[str, set[str]]:
    stemmer = Stemmer("english")
    relatives = defaultdict(set)
    for group in related:
        stems = stemmer.stemWords(group)
        for stem in stems:
            relatives[stem].update(stems)
    return relatives


def _by_spelling(left: Sequence[str], right: Sequence[str]) -> Iterator[_Finding]:
    """Among words with one initial: which abbreviate or misspell each other."""
    left_initials, right_initials = _positions(_initials(left)), _positions(_initials(right))
    for letter in left_initials.keys() & right_initials.keys():
        rows, columns = left_initials[letter], right_initials[letter]
        ones, others = [left[row] for row in rows], [right[column] for column in columns]
        common = process.cdist(ones, others, scorer=LCSseq.similarity, dtype=np.int32)
        one_length, other_length = np.array([*map(len, ones)])[:, None], np.array([*map(len, others)])
        shortest = np.minimum(one_length, other_length)
        is_alike = 200 * common >= _MISSPELLED_SHARE * (one_length + other_length)
        is_alike &= shortest > _LONGEST_WITHOUT_SLIPS
        # Only a word whose letters all occur in the other, in order, can abbreviate it.
        for one, other in np.argwhere(is_alike | (common == shortest)).tolist():
            judge = _as_misspelling if is_alike[one, other] else _as_abbreviation
            yield rows[one], columns[other], judge(ones[one], others[other])


def _initials(words: Sequence[str]) -> list[str]:
    return [word[0] if word.isalpha() and len(word) > 1 else "" for word in words]


def _as_misspelling(one: str, other: str) -> int:
    dictionary = bundled_encoder().positions
    return 0 if one in dictionary and other in dictionary else _MISSPELLED


def _as_abbreviation(one: str, other: str) -> int:
    short, word = sorted((one, other), key=len)
    if not shortens(short, word):
        return 0
    doubt = (2 if len(short) == 2 else 0) + (2 if short in bundled_encoder().positions else 0)
    return _ABBREVIATED - 12 * doubt
