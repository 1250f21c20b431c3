"""Bags of texts as short vectors, whose inner product estimates the cosine of the bags."""

import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ari_cli.language.phrases import NumberedPhrases, word_numbers
from ari_cli.support.arrays import Floats, unit_rows


def hashed_vectors(bags: Sequence[Sequence[str]], dimensions: int) -> Floats:
    """A text's hash picks its dimension and its sign, so that collisions cancel on average."""
    numbers = word_numbers(bags)
    texts = NumberedPhrases.of(bags, numbers)
    hashes = np.array([zlib.crc32(text.encode(errors="replace")) for text in numbers], np.intp)[texts.words]
    signs = np.where((hashes >> 16) & 1, 1, -1).astype(np.float32)
    rows = np.arange(len(bags)).repeat(texts.lengths)
    vectors = np.zeros(len(bags) * dimensions, np.float32)
    np.add.at(vectors, rows * dimensions + hashes % dimensions, signs)
    return unit_rows(vectors.reshape(len(bags), dimensions))


def gram_vectors(names: Sequence[str], dimensions: int = 256) -> Floats:
    """Each name as the bag of its character trigrams."""
    rows = {name: row for row, name in enumerate(dict.fromkeys(names))}
    vectors = hashed_vectors([_trigrams(name) for name in rows], dimensions)
    return vectors[[rows[name] for name in names]]


@lru_cache(maxsize=4096)
def _trigrams(name: str) -> tuple[str, ...]:
    padded = f"^{name}$"
    return tuple([padded[start : start + 3] for start in range(len(name))])
