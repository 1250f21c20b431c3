"""Contrastive training of the word table: a field's name must pick out its own description."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ari_cli.artifacts.word_table import WordTable
from ari_cli.language.encoder import StaticEncoder
from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.language.spelling import Speller
from ari_cli.language.words import Words, sentences, split_words
from ari_cli.schema.tree import FieldTree
from ari_cli.support.arrays import Floats, unit_rows
from ari_cli.support.errors import AriError
from ari_cli.support.progress import Progress, no_progress
from ari_cli.training.fit.optimizer import Adam

TextPair = tuple[Words, Words]

_BATCH = 512
_TEMPERATURE = 0.07
_VECTOR_RATE = 0.002


@dataclass(frozen=True)
class Lesson:
    """Phrases that mean the same, in groups whose members are each other's hard negatives."""

    groups: Sequence[Sequence[TextPair]]
    together: int = 6  # pairs of one group in a batch
    hide_name: float = 0.5  # a description that repeats the name teaches no meaning
    weight_rate: float = 0.02


def quantized(vectors: Floats) -> np.typing.NDArray[np.int8]:
    return np.asarray(np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)), np.int8)


def sibling_texts(schemas: Iterable[FieldTree], base: StaticEncoder) -> Lesson:
    """Names with their descriptions, each pair once, grouped by parent."""
    speller = Speller(built_in_lexicon(), base, (), ())
    seen: set[TextPair] = set()
    groups: dict[tuple[int, str], list[TextPair]] = defaultdict(list)
    for number, fields in enumerate(schemas):
        for field in fields:
            text = sentences(field.description)[0] or field.title
            pair = speller.text(split_words(field.name)), speller.text(split_words(text))[:24]
            if all(pair) and pair[0] != pair[1] and pair not in seen:
                seen.add(pair)
                groups[number, field.parent].append(pair)
    return Lesson(list(groups.values()))


def contrastive_gradient(left: Floats, right: Floats, rivals: Floats) -> tuple[float, Floats, Floats]:
    """Symmetric InfoNCE on cosines, and its gradient for both sides. `rivals` is 0 for a false negative."""
    left_unit, right_unit = unit_rows(left), unit_rows(right)  # (batch, dimensions)
    # (left row, right row), with the true pairs on the diagonal. Less 1, so that exp cannot overflow.
    odds = np.exp((left_unit @ right_unit.T - 1) / _TEMPERATURE) * rivals
    by_row, by_column = odds / odds.sum(1, keepdims=True), odds / odds.sum(0, keepdims=True)
    loss = -float(np.log(by_row.diagonal() * by_column.diagonal()).mean())
    slope = (by_row + by_column - 2 * np.eye(len(left), dtype=left.dtype)) / (len(left) * _TEMPERATURE)

    def through_norm(gradient: Floats, unit: Floats, raw: Floats) -> Floats:
        """From the gradient of a unit vector to that of the raw one, whose length changes nothing."""
        along = (gradient * unit).sum(1, keepdims=True) * unit
        result: Floats = (gradient - along) / np.maximum(np.linalg.norm(raw, axis=1, keepdims=True), 1e-9)
        return result

    return (
        loss,
        through_norm(slope @ right_unit, left_unit, left),
        through_norm(slope.T @ left_unit, right_unit, right),
    )


def train_word_table(
    base: WordTable,
    lesson: Lesson,
    steps: int | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> WordTable:
    encoder = StaticEncoder(base)
    count = sum(map(len, lesson.groups))
    if count < 2:
        raise AriError("no names with a title or description to learn from; add schemas that have them")
    steps = steps or max(20, 3 * count // _BATCH)
    generator = np.random.default_rng(seed)
    vectors, log_weights = unit_rows(base.vectors.astype(np.float32)), np.log(base.weights)
    vector_steps, weight_steps = Adam(vectors, _VECTOR_RATE), Adam(log_weights, lesson.weight_rate)
    for step in range(steps):
        progress("Training the encoder", step, steps)
        names, texts = zip(*_batch(lesson, generator), strict=True)
        rows, counts = _token_counts([*names, *texts], encoder)
        weights = np.exp(log_weights[rows, None])
        weighted = vectors[rows] * weights
        left, right = np.split(counts @ weighted, 2)  # the names and the texts, each (batch, dimensions)
        # The text of an equal name is no wrong answer.
        numbered = np.unique([" ".join(name) for name in names], return_inverse=True)[1]
        rivals = (numbered[:, None] != numbered) | np.eye(len(names), dtype=bool)
        _, of_left, of_right = contrastive_gradient(left, right, rivals.astype(np.float32))
        gradient = counts.T @ np.concatenate([of_left, of_right])  # of `weighted`: (tokens, dimensions)
        pace = 1 - step / steps
        weight_steps.step((gradient * weighted).sum(1), rows, pace)
        vector_steps.step(gradient * weights, rows, pace)
    weights = np.exp(log_weights) * np.linalg.norm(vectors, axis=1)
    return replace(base, vectors=quantized(vectors), weights=np.round(np.maximum(weights, 0.01), 3))


def _batch(lesson: Lesson, generator: np.random.Generator) -> list[TextPair]:
    groups = lesson.groups
    batch: list[TextPair] = []
    for group in generator.permutation(len(groups))[:_BATCH]:
        for member in generator.permutation(len(groups[group]))[: lesson.together]:
            name, text = groups[group][member]
            if generator.random() < lesson.hide_name:
                hidden = name[generator.integers(len(name))]
                text = tuple(word for word in text if word != hidden) or text
            batch.append((name, text))
        if len(batch) >= _BATCH:
            break
    return batch


def _token_counts(
    phrases: Sequence[Words], encoder: StaticEncoder
) -> tuple[np.typing.NDArray[np.intp], sparse.csr_array]:
    """The tokens that occur, and (phrases, those tokens): each phrase's share of each."""
    entries = [
        (row, token, len(pieces) ** -0.5)
        for row, phrase in enumerate(phrases)
        for pieces in map(encoder.pieces, phrase)
        for token in pieces
    ]
    rows, tokens, shares = np.array(entries).reshape(-1, 3).T
    used, columns = np.unique(tokens.astype(np.intp), return_inverse=True)
    content = shares.astype(np.float32), (rows.astype(np.intp), columns)
    return used, sparse.csr_array(content, shape=(len(phrases), len(used)))
