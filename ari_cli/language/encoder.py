"""f and g: from the words of a field to a unit vector."""

import zlib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np

from ari_cli.artifacts.common import HUB
from ari_cli.artifacts.word_table import WordTable, read_word_table
from ari_cli.language.lexicon import DATA
from ari_cli.language.phrases import NumberedPhrases, word_numbers
from ari_cli.language.words import Words
from ari_cli.support.arrays import Floats, unit_rows
from ari_cli.support.errors import AriError

BUNDLED_ENCODER = DATA / "encoder.jsonl"
_LONGEST_TOKEN = 20
_REMEMBERED_WORDS = 8192


class Encoder(Protocol):
    @property
    def digest(self) -> str: ...

    def embed(self, phrases: Sequence[Words], emphasis: Mapping[str, float] | None = None) -> Floats:
        """A unit vector for each phrase; zeros for an empty one. `emphasis` may scale single words."""


class StaticEncoder:
    """A phrase is the weighted sum of its words' vectors."""

    def __init__(self, table: WordTable) -> None:
        self.table = table
        self.positions = dict(zip(table.tokens, range(len(table.tokens)), strict=True))
        self.word_vector = lru_cache(_REMEMBERED_WORDS)(self._word_vector)

    @property
    def digest(self) -> str:
        return self.table.digest

    def pieces(self, word: str) -> list[int]:
        """The tokens that spell a word, longest first; none if the table lacks one of its letters."""
        found, start = [], 0
        while start < len(word):
            mark = "##" if start else ""
            for end in range(min(len(word), start + _LONGEST_TOKEN), start, -1):
                if (position := self.positions.get(mark + word[start:end])) is not None:
                    break
            else:
                return []
            found.append(position)
            start = end
        return found

    def _word_vector(self, word: str) -> Floats:
        """Its length is the word's weight."""
        if pieces := self.pieces(word):
            vectors = unit_rows(self.table.vectors[pieces].astype(np.float32))
            summed: Floats = self.table.weights[pieces] @ vectors / np.float32(len(pieces) ** 0.5)
            return summed
        # A word of another script is still equal to itself, and unlike every other.
        generator = np.random.default_rng(zlib.crc32(word.encode()))
        return unit_rows(generator.standard_normal((self.table.vectors.shape[1],), np.float32))

    def embed(self, phrases: Sequence[Words], emphasis: Mapping[str, float] | None = None) -> Floats:
        vocabulary = word_numbers(phrases)
        known = np.array([self.positions.get(word, -1) for word in vocabulary], np.intp)
        vectors = unit_rows(self.table.vectors[known].astype(np.float32)) * self.table.weights[known, None]
        words = list(vocabulary)
        for row in np.flatnonzero(known < 0).tolist():
            vectors[row] = self.word_vector(words[row])
        if emphasis:
            vectors *= np.array([emphasis.get(word, 1) for word in words], np.float32)[:, None]
        return unit_rows(NumberedPhrases.of(phrases, vocabulary).combined(vectors, np.add))


@cache
def bundled_encoder() -> StaticEncoder:
    return StaticEncoder(read_word_table(BUNDLED_ENCODER))


def load_encoder(name: str | None) -> Encoder:
    """`name` is an encoder file, the folder of an ONNX transformer, or `hub:OWNER/MODEL`."""
    if name is None:
        return bundled_encoder()
    return _loaded(name, Path(name).stat().st_mtime_ns if Path(name).exists() else 0)


@lru_cache(maxsize=1)
def _loaded(name: str, _changed_at: int) -> Encoder:
    if Path(name).is_dir() or name.startswith(HUB):
        from ari_cli.language.transformer import TransformerEncoder

        return TransformerEncoder(name)
    if not Path(name).exists():
        raise AriError(f"{name}: no such encoder file or folder; to download a model, write hub:{name}")
    return StaticEncoder(read_word_table(name))
