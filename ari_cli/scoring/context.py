"""What the first pass says about a pair's rivals and neighbours: the second pass's evidence."""

from collections.abc import Hashable, Sequence
from itertools import product

import numpy as np

from ari_cli.arrays import Floats, Indexes, PairIndex, best_rival, group_rank, group_sum, pair_keys, sigmoid
from ari_cli.artifacts.features import Features
from ari_cli.features.ontology import value_type
from ari_cli.features.pairs import Columns, both_ways
from ari_cli.schema.fields import parent_indexes

_ROUNDS = 12
_WINDOW = 8
_NEGLIGIBLE = 0.01


def belief_log_odds(pairs: Indexes, scores: Floats) -> Floats:
    """Log-odds of each pair once its fields may have one match each, by belief propagation."""
    odds = np.exp(np.clip(scores, -30, 20))
    free = [np.ones(len(odds)), np.ones(len(odds))]
    for side in (0, 1) * _ROUNDS:
        claims = odds * free[1 - side]
        free[side] = 1 / (1 + np.maximum(group_sum(pairs[:, side], claims) - claims, 0))
    return np.log(odds * free[0] * free[1])


def context_columns(features: Features, scores: Floats) -> Columns:
    pairs = features.candidates
    rivals = rival_columns(pairs, scores)
    belief = sigmoid(rivals["context.belief"])
    columns = _tree_columns(features, scores, belief)
    columns |= _order_columns(pairs, belief)
    columns |= _locality_columns(features, belief)
    columns |= _habit_columns(features, belief)
    return rivals | {f"context.{name}": values for name, values in columns.items()}


def rival_columns(pairs: Indexes, scores: Floats) -> Columns:
    odds, log_odds = np.exp(np.clip(scores, -30, 20)), belief_log_odds(pairs, scores)
    belief = sigmoid(log_odds)
    columns = {
        "first": scores,
        "belief": log_odds,
        **both_ways("lead", *(scores - best_rival(ends, scores, -10.0) for ends in pairs.T)),
        **both_ways("share", *(odds / (1 + group_sum(ends, odds)) for ends in pairs.T)),
        **both_ways("rank", *(group_rank(ends, scores) for ends in pairs.T)),
        **both_ways("taken", *(group_sum(ends, belief) - belief for ends in pairs.T)),
        **both_ways("belief_lead", *(belief - best_rival(ends, belief, 0.0) for ends in pairs.T)),
    }
    return {f"context.{name}": values for name, values in columns.items()}


def _pooled(keys: Indexes, values: Floats) -> Floats:
    return group_sum(np.unique(keys, return_inverse=True)[1], values)


def _agreement(name: str, pairs: Indexes, groups: Sequence[Indexes], belief: Floats) -> Columns:
    """How much of the other matches of the source's group go to the target's group, and the other way."""
    source, target = pairs.T
    one, other = groups[0][source], groups[1][target]
    together = (
        _pooled(pair_keys(one, other), belief)
        - _pooled(pair_keys(source, other), belief)
        - _pooled(pair_keys(one, target), belief)
        + belief
    ).clip(0)
    rest = (
        group_sum(group, belief) - group_sum(ends, belief) for group, ends in ((one, source), (other, target))
    )
    shares = [(together + 0.1) / (total + 0.3) for total in rest]
    return {f"{name}_mass": together, **both_ways(f"{name}_share", *shares)}


def _numbered(keys: Sequence[Hashable]) -> Indexes:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _tree_columns(features: Features, scores: Floats, belief: Floats) -> Columns:
    pairs, index = features.candidates, PairIndex(features.candidates)
    parents = [np.array([*parent_indexes(fields), -1]) for fields in (features.sources, features.targets)]
    above = [(up[ends], up[up[ends]]) for up, ends in zip(parents, pairs.T, strict=True)]
    padded = np.append(belief, 0.0)
    anchors = [np.where((s < 0) & (t < 0), np.nan, padded[index.find(s, t)]) for s, t in product(*above)]
    children = np.bincount(index.find(above[0][0], above[1][0]) + 1, belief, len(belief) + 1)[1:]
    sizes = [
        np.bincount(up[:-1] + 1, minlength=len(up) + 1)[ends + 1]
        for up, ends in zip(parents, pairs.T, strict=True)
    ]
    fewest = np.minimum(*sizes)
    families = [up[:-1] + 1 for up in parents]
    clans = [np.where(up[up[:-1]] < 0, up[:-1], up[up[:-1]]) + 1 for up in parents]
    tops = [_top(up) + 1 for up in parents]
    return {
        "parents": anchors[0],
        "anchor": np.fmax.reduce(anchors),
        "children": np.where(fewest > 0, children / np.maximum(fewest, 1), np.nan),
        "children_mass": np.where(fewest > 0, children, np.nan),
        **_agreement("family", pairs, families, belief),
        **_agreement("clan", pairs, clans, belief),
        **_agreement("top", pairs, tops, belief),
    }


def _top(parents: Indexes) -> Indexes:
    top = parents[:-1]
    while (parents[top] >= 0).any():
        top = np.where(parents[top] < 0, top, parents[top])
    return top


def _order_columns(pairs: Indexes, belief: Floats) -> Columns:
    """Belief in the pairs that lie just before and after, in both schemas."""
    index, likely = PairIndex(pairs), np.flatnonzero(belief > _NEGLIGIBLE)

    def near(steps: Sequence[tuple[int, int]]) -> Floats:
        total = np.zeros(len(belief) + 1)
        for down, across in steps:
            found = index.find(pairs[likely, 0] + down, pairs[likely, 1] + across)
            total[found] += belief[likely] / max(abs(down), abs(across))
        return total[:-1]

    reach = list(product(range(1, 6), repeat=2))
    before, after = near(reach), near([(-down, -across) for down, across in reach])
    return {
        **both_ways("next", near([(1, 1)]), near([(-1, -1)])),
        **both_ways("nearby", before, after),
        "crossed": near([(sign * down, -sign * across) for down, across in reach for sign in (1, -1)]),
    }


def _locality_columns(features: Features, belief: Floats) -> Columns:
    """Whether the fields around each end went to the fields around the other."""
    pairs, sizes = features.candidates, (len(features.sources), len(features.targets))
    close, ordered, gaps = [], [], []
    for own, other, size in zip(pairs.T, pairs.T[::-1], sizes, strict=True):
        best = group_rank(own, belief) == 0
        partner, trust = np.zeros((2, size + 2 * _WINDOW))
        partner[own[best] + _WINDOW], trust[own[best] + _WINDOW] = other[best], belief[best]
        steps = np.array([*range(-_WINDOW, 0), *range(1, _WINDOW + 1)])
        around = own[:, None] + _WINDOW + steps
        apart = partner[around] - other[:, None]
        weight = trust[around] * (apart != 0) / np.abs(steps)
        total = weight.sum(axis=1) + 0.2
        chance = min(0.5, 8 / (sum(sizes) - size))
        nearness = np.exp(-np.abs(apart) / 5)
        close.append(np.log(((weight * nearness).sum(axis=1) + 0.2 * chance) / total / chance + 0.1))
        ordered.append((weight * nearness * np.sign(apart * steps)).sum(axis=1) / total)
        gaps.append((weight * (apart == steps)).sum(axis=1) / total)
    return (
        both_ways("nearby_close", *close)
        | both_ways("nearby_ordered", *ordered)
        | both_ways("nearby_step", *gaps)
    )


def _habit_columns(features: Features, belief: Floats) -> Columns:
    """Whether the other likely matches of these two schemas join the same names, types and words."""
    pairs, sides = features.candidates, (features.sources, features.targets)
    labels = [[label.split() for label in side.labels] for side in features.readings]
    paths = [
        [
            list(dict.fromkeys([*words, *context.split()[::-1]]))[:6]
            for words, context in zip(own, side.contexts, strict=True)
        ]
        for own, side in zip(labels, features.readings, strict=True)
    ]
    keys = {
        "label": [side.labels for side in features.readings],
        "type": [[(value_type(field), field.format) for field in fields] for fields in sides],
        "prefix": [
            [(*c.split()[-1:], *words[:-1][:1]) for words, c in zip(own, side.contexts, strict=True)]
            for own, side in zip(labels, features.readings, strict=True)
        ],
        "head": [[tuple(words[-1:]) for words in own] for own in labels],
    }
    columns: Columns = {}
    for name, both in keys.items():
        columns |= _agreement(name, pairs, [_numbered(side) for side in both], belief)
    return columns | _translation_columns(pairs, paths, belief)


def _translation_columns(
    pairs: Indexes, phrases: Sequence[Sequence[Sequence[str]]], belief: Floats
) -> Columns:
    numbers: dict[str, int] = {"": 0}
    words = []
    for side, ends in zip(phrases, pairs.T, strict=True):
        padded = [
            [numbers.setdefault(word, len(numbers)) for word in (*phrase, *[""] * 6)[:6]] for phrase in side
        ]
        words.append(np.array(padded)[ends])
    same = words[0][:, :, None] == words[1][:, None, :]
    alone = [(words[0] > 0) & ~same.any(2), (words[1] > 0) & ~same.any(1)]
    row, left, right = np.nonzero(alone[0][:, :, None] & alone[1][:, None, :])
    keys = np.unique(pair_keys(words[0][row, left], words[1][row, right]), return_inverse=True)[1]
    weight = belief[row]
    together = (
        group_sum(keys, weight)
        - _pooled(pair_keys(keys, pairs[row, 0]), weight)
        - _pooled(pair_keys(keys, pairs[row, 1]), weight)
        + weight
    )
    translated, dropped = [], []
    for side, place in enumerate((left, right)):
        at, where = np.nonzero(words[side])
        word, ends = words[side][at, where], pairs[at, side]
        uses, unmatched = np.zeros((2, *words[side].shape))
        for result, amounts in ((uses, belief[at]), (unmatched, belief[at] * alone[side][at, where])):
            result[at, where] = group_sum(word, amounts) - _pooled(pair_keys(word, ends), amounts)
        best = np.zeros(words[side].shape)
        np.maximum.at(best, (row, place), together / (uses[row, place] + 0.5))
        count = np.where(alone[side].any(1), alone[side].sum(1), np.nan)
        translated.append(best.sum(1) / count)
        dropped.append(np.where(alone[side], (unmatched + 0.25) / (uses + 0.5), 1).min(1) + 0 * count)
    return both_ways("translated", *translated) | both_ways("droppable", *dropped)
