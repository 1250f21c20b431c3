"""Habits: whether the other likely matches of two schemas join the same groups, types and words."""

from collections.abc import Hashable, Sequence

import numpy as np

from ari_cli.artifacts.features import Features, Readings
from ari_cli.features.evidence.ontology import value_type
from ari_cli.features.pairs import Columns, low_and_high
from ari_cli.support.arrays import Floats, Indexes, group_sum, numbered_keys, pair_keys

_MOST_WORDS = 6  # of a field: its own, then those of its nearest ancestors


def convention_columns(features: Features, belief: Floats) -> Columns:
    pairs, sides = features.candidates, (features.sources, features.targets)
    words = [_words(readings) for readings in features.readings]
    keys: dict[str, list[list[Hashable]]] = {
        "type": [[(value_type(field), field.format) for field in fields] for fields in sides],
        "prefix": [[(*above[:1], *own[:-1][:1]) for own, above in side] for side in words],
        "head": [[tuple(own[-1:]) for own, _ in side] for side in words],
    }
    columns = _wording_columns(pairs, [[own + above for own, above in side] for side in words], belief)
    for name, both in keys.items():
        columns |= agreement(name, pairs, list(map(numbered_keys, both)), belief)
    return columns


def _words(readings: Readings) -> list[tuple[list[str], list[str]]]:
    both = zip(readings.labels, readings.contexts, strict=True)
    return [(label.split(), context.split()[::-1]) for label, context in both]


def _elsewhere(keys: Indexes, ends: Sequence[Indexes], belief: Floats) -> Floats:
    """For each row, the belief in the rows with its key that share none of its `ends`."""
    groups = np.unique(keys, return_inverse=True)[1]
    shared = sum(group_sum(np.unique(pair_keys(groups, end), return_inverse=True)[1], belief) for end in ends)
    # A row shares every end with itself.
    return np.maximum(group_sum(groups, belief) - shared + (len(ends) - 1) * belief, 0)


def agreement(name: str, pairs: Indexes, groups: Sequence[Indexes], belief: Floats) -> Columns:
    """How much of the other matches of the source's group go to the target's group, and the other way."""
    ends = list(pairs.T)
    own = [group[end] for group, end in zip(groups, ends, strict=True)]
    together = _elsewhere(pair_keys(*own), ends, belief)
    totals = (_elsewhere(group, [end], belief) for group, end in zip(own, ends, strict=True))
    return {
        f"{name}_mass": together,
        **low_and_high(f"{name}_share", *((together + 0.1) / (t + 0.3) for t in totals)),
    }


def _wording_columns(pairs: Indexes, phrases: Sequence[Sequence[list[str]]], belief: Floats) -> Columns:
    """For the words that only one end has: whether other matches translate them so, or drop them too."""
    padded = (
        [*dict.fromkeys(phrase), *[""] * _MOST_WORDS][:_MOST_WORDS] for side in phrases for phrase in side
    )
    numbers = numbered_keys(["", *(word for phrase in padded for word in phrase)])[1:].reshape(
        -1, _MOST_WORDS
    )
    words = numbers[pairs[:, 0]], numbers[len(phrases[0]) + pairs[:, 1]]
    same = words[0][:, :, None] == words[1][:, None, :]
    alone = (words[0] > 0) & ~same.any(axis=2), (words[1] > 0) & ~same.any(axis=1)
    rows, *places = np.nonzero(alone[0][:, :, None] & alone[1][:, None, :])
    swaps = pair_keys(words[0][rows, places[0]], words[1][rows, places[1]])
    swapped = _elsewhere(swaps, list(pairs[rows].T), belief[rows])
    translated, droppable = [], []
    for side, place in enumerate(places):
        cells = at, _ = np.nonzero(words[side])
        uses, dropped, best = np.zeros((3, *words[side].shape))
        uses[cells] = _elsewhere(words[side][cells], [pairs[at, side]], belief[at])
        dropped[cells] = _elsewhere(words[side][cells], [pairs[at, side]], belief[at] * alone[side][cells])
        np.maximum.at(best, (rows, place), swapped / (uses[rows, place] + 0.5))
        count = alone[side].sum(axis=1)
        least = np.where(alone[side], (dropped + 0.25) / (uses + 0.5), 1).min(axis=1)
        translated.append(np.where(count > 0, best.sum(axis=1) / np.maximum(count, 1), np.nan))
        droppable.append(np.where(count > 0, least, np.nan))
    return low_and_high("translated", *translated) | low_and_high("droppable", *droppable)
