"""Conventions: whether the other likely matches of two schemas join the same groups, types and words."""

from collections.abc import Sequence

import numpy as np

from ari_cli.artifacts.columns import Column, Columns, Topic, low_and_high
from ari_cli.artifacts.features import Features, Readings
from ari_cli.features.evidence.ontology import value_type
from ari_cli.schema.tree import FieldTree
from ari_cli.support.arrays import Flags, Floats, Indexes, group_sum, joint_groups, numbered_keys

_MOST_WORDS = 6  # of a field: its own, then those of its nearest ancestors

_FieldWords = tuple[list[str], list[str]]  # its own, and its ancestors' with the nearest first


def convention_columns(features: Features, belief: Floats) -> Columns:
    pairs = features.candidates
    source_words, target_words = map(_field_words, features.readings)
    source_groups = _groups(features.sources, source_words)
    target_groups = _groups(features.targets, target_words)
    columns = _wording_columns(pairs, source_words, target_words, belief)
    for name in source_groups:
        columns |= agreement(name, "habits", pairs, source_groups[name], target_groups[name], belief)
    return columns


def _field_words(readings: Readings) -> list[_FieldWords]:
    both = zip(readings.labels, readings.contexts, strict=True)
    return [(label.split(), context.split()[::-1]) for label, context in both]


def _groups(fields: FieldTree, words: Sequence[_FieldWords]) -> dict[str, Indexes]:
    """Three ways to put fields in groups. The head is a label's last word; the prefix is what leads to it."""
    prefixes = [(*above[:1], own[0]) if len(own) > 1 else tuple(above[:1]) for own, above in words]
    return {
        "type": numbered_keys((value_type(field), field.format) for field in fields),
        "prefix": numbered_keys(prefixes),
        "head": numbered_keys(tuple(own[-1:]) for own, _ in words),
    }


def _elsewhere(groups: Indexes, ends: Sequence[Indexes], belief: Floats) -> Floats:
    """For each row, the belief in the rows of its group that share none of its `ends`.

    Rows that share a field with it are its rivals, and no witnesses.
    """
    of_rivals = sum(group_sum(joint_groups(groups, end), belief) for end in ends)
    # A row shares every end with itself, and must be taken away only once.
    return np.maximum(group_sum(groups, belief) - of_rivals + (len(ends) - 1) * belief, 0)


def agreement(
    name: str, topic: Topic, pairs: Indexes, source_groups: Indexes, target_groups: Indexes, belief: Floats
) -> Columns:
    """How much of the other matches of the source's group go to the target's group, and the other way."""
    sources, targets = pairs.T
    source_group, target_group = source_groups[sources], target_groups[targets]
    together = _elsewhere(joint_groups(source_group, target_group), [sources, targets], belief)
    source_share = (together + 0.1) / (_elsewhere(source_group, [sources], belief) + 0.3)
    target_share = (together + 0.1) / (_elsewhere(target_group, [targets], belief) + 0.3)
    return {
        Column(f"{name}_mass", topic, "raises"): together,
        **low_and_high(Column(f"{name}_share", topic, "raises"), source_share, target_share),
    }


def _wording_columns(
    pairs: Indexes, source_words: Sequence[_FieldWords], target_words: Sequence[_FieldWords], belief: Floats
) -> Columns:
    """For the words that only one end has: whether other matches translate them so, or drop them too.

    In `client_zip` against `customer_zip`, the lone words are "client" and "customer". The pair gains if
    other likely matches make the same swap.
    """
    sources, targets = pairs.T
    numbers = _word_numbers([*source_words, *target_words])
    left, right = numbers[sources], numbers[len(source_words) + targets]  # (pairs, places)
    same = left[:, :, None] == right[:, None, :]  # (pairs, source place, target place)
    left_alone = (left > 0) & ~same.any(axis=2)
    right_alone = (right > 0) & ~same.any(axis=1)
    # A swap is one lone source word of a pair with one of its lone target words.
    rows, left_places, right_places = np.nonzero(left_alone[:, :, None] & right_alone[:, None, :])
    swaps = joint_groups(left[rows, left_places], right[rows, right_places])
    swapped = _elsewhere(swaps, [sources[rows], targets[rows]], belief[rows])

    def measure(fields: Indexes, words: Indexes, alone: Flags, places: Indexes) -> tuple[Floats, Floats]:
        """For one end: how well its lone words are translated, and how freely the stickiest is dropped."""
        # Like `words`: the belief in the other matches that have this word, and that have it as a lone word.
        uses, dropped = np.zeros(words.shape), np.zeros(words.shape)
        filled = words > 0
        pair_of_word, _ = np.nonzero(filled)
        owners, word_belief = [fields[pair_of_word]], belief[pair_of_word]
        uses[filled] = _elsewhere(words[filled], owners, word_belief)
        dropped[filled] = _elsewhere(words[filled], owners, np.where(alone[filled], word_belief, 0))
        best_swap = np.zeros(words.shape)
        np.maximum.at(best_swap, (rows, places), swapped / (uses[rows, places] + 0.5))

        count = alone.sum(axis=1)
        translated = best_swap.sum(axis=1) / np.maximum(count, 1)
        droppable = np.where(alone, (dropped + 0.25) / (uses + 0.5), 1).min(axis=1)
        return np.where(count > 0, translated, np.nan), np.where(count > 0, droppable, np.nan)

    source_translated, source_droppable = measure(sources, left, left_alone, left_places)
    target_translated, target_droppable = measure(targets, right, right_alone, right_places)
    return {
        **low_and_high(Column("translated", "habits", "raises"), source_translated, target_translated),
        **low_and_high(Column("droppable", "habits", "raises"), source_droppable, target_droppable),
    }


def _word_numbers(fields: Sequence[_FieldWords]) -> Indexes:
    """(fields, places): a number from 1 for each of a field's first distinct words, then 0."""
    numbers: dict[str, int] = {}
    table = np.zeros((len(fields), _MOST_WORDS), np.intp)
    for row, (own, above) in enumerate(fields):
        words = list(dict.fromkeys(own + above))[:_MOST_WORDS]
        table[row, : len(words)] = [numbers.setdefault(word, len(numbers) + 1) for word in words]
    return table
