"""Build the bundled encoder: `python -m ari_cli.training.encoder.distill CROSSWALKS OUTPUT`."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ari_cli.artifacts.word_table import WordTable, write_word_table
from ari_cli.language.encoder import StaticEncoder
from ari_cli.language.transformer import TransformerEncoder
from ari_cli.language.words import sentences, split_words
from ari_cli.schema.tree import FieldTree
from ari_cli.training.encoder.api_texts import api_fields
from ari_cli.training.encoder.contrastive import Lesson, quantized, sibling_texts, train_word_table
from ari_cli.training.encoder.crosswalk_texts import crosswalk_texts

TEACHER = "hub:Xenova/all-MiniLM-L6-v2"
ORIGIN = (
    "Distilled from sentence-transformers/all-MiniLM-L6-v2 (Apache-2.0), then trained on the field "
    "descriptions in botocore and google-api-python-client (both Apache-2.0), "
    "and on model-labelled crosswalks."
)
_DIMENSIONS = 256
_FEWEST_SERVICES = 4  # that must use a word for it to get a vector of its own


def distilled(services: Sequence[FieldTree]) -> WordTable:
    """Each token's vector is the teacher's reading of that token alone."""
    teacher = TransformerEncoder(TEACHER)
    vocabulary = teacher.tokenizer.get_vocab()
    in_prose: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    for fields in services:
        prose = [split_words(text) for text in {sentences(field.description)[0] for field in fields}]
        in_prose.update({word for words in prose for word in words})
        uses.update(word for words in prose for word in words)
    pieces = sorted(filter(re.compile(r"[a-z]+|##[a-z]{1,3}|(##)?[0-9]{1,2}").fullmatch, vocabulary))
    technical = sorted(
        word
        for word, count in in_prose.items()
        if count >= _FEWEST_SERVICES and word not in vocabulary and re.fullmatch("[a-z]{3,}", word)
    )
    opening, closing = teacher.tokenizer.encode("", padding=None).ids
    sequences = [[opening, vocabulary[piece], closing] for piece in pieces]
    vectors = teacher.embed_ids(
        sequences + [teacher.tokenizer.encode(w, padding=None).ids for w in technical]
    )
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -_DIMENSIONS:]

    # The teacher numbers its words by frequency, which stands for everyday English beside the APIs'.
    tokens = pieces + technical
    ranks = np.array([abs(vocabulary.get(token, 60_000) - vocabulary["the"]) + 10 for token in tokens])
    frequency = 0.05 / ranks + 0.5 * np.array([uses[token] for token in tokens]) / uses.total()
    weights = (0.003 / (0.003 + frequency)) ** 0.5
    costs = -np.log(frequency)
    return WordTable(ORIGIN, tokens, weights.astype(np.float32), costs.tolist(), quantized(vectors @ axes))


if __name__ == "__main__":
    described = list(map(FieldTree, api_fields()))
    table = distilled(described)
    table = train_word_table(table, sibling_texts(described, StaticEncoder(table)))
    files = sorted(Path(sys.argv[1]).glob("*.txt"))
    synonyms = [group for file in files for group in crosswalk_texts(file, StaticEncoder(table))]
    lesson = Lesson(synonyms, together=24, hide_name=0, weight_rate=0.005)
    write_word_table(train_word_table(table, lesson), sys.argv[2])
