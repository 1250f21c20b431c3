"""Bags of texts as short vectors, whose inner product estimates the cosine of the bags."""

import zlib
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ari_cli.language.encoder import word_counts
from ari_cli.support.arrays import Floats, unit_rows


def hashed_vectors(bags: Sequence[Sequence[str]], dimensions: int) -> Floats:
    """A text's hash picks its dimension and its sign, so that collisions cancel on average."""
    texts: dict[str, int] = {}
    counts = word_counts(bags, texts)
    hashes = np.array([zlib.crc32(text.encode(errors="replace")) for text in texts], np.intp)[counts.indices]
    signs = np.where((hashes >> 16) & 1, 1, -1).astype(np.float32)
    vectors = sparse.csr_array((signs, hashes % dimensions, counts.indptr), (len(bags), dimensions))
    return unit_rows(vectors.toarray())


def gram_vectors(names: Sequence[str], dimensions: int = 256) -> Floats:
    """Each name as the bag of its character trigrams."""
    padded = [f"^{name}$" for name in names]
    return hashed_vectors([[name[at : at + 3] for at in range(len(name) - 2)] for name in padded], dimensions)
