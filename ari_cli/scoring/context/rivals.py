"""What the first pass says about a pair's rivals and neighbours: the second pass's evidence."""

import numpy as np

from ari_cli.artifacts.columns import Column, Columns, low_and_high, of_kind
from ari_cli.artifacts.features import Features
from ari_cli.schema.tree import TOP, FieldTree
from ari_cli.scoring.context.agreement import agreement, convention_columns
from ari_cli.scoring.context.order import order_columns
from ari_cli.support.arrays import Floats, Indexes, PairIndex, best_rival, group_rank, group_sum, sigmoid

_ROUNDS = 12


def context_columns(features: Features, scores: Floats) -> Columns:
    log_odds = _belief_log_odds(features.candidates, scores)
    belief = sigmoid(log_odds)
    columns = _standing_columns(features.candidates, scores, log_odds)
    columns |= _tree_columns(features, belief)
    columns |= order_columns(features, belief)
    columns |= convention_columns(features, belief)
    return of_kind("context", columns)


def rival_columns(pairs: Indexes, scores: Floats) -> Columns:
    """The part of the context that is about a pair's rivals alone."""
    return of_kind("context", _standing_columns(pairs, scores, _belief_log_odds(pairs, scores)))


def _standing_columns(pairs: Indexes, scores: Floats, log_odds: Floats) -> Columns:
    belief = sigmoid(log_odds)
    # Each of these is measured among the pairs of the source, and among those of the target.
    ranks = [group_rank(fields, scores) for fields in pairs.T]
    leads = [scores - best_rival(fields, scores, -10.0) for fields in pairs.T]
    taken = [group_sum(fields, belief) - belief for fields in pairs.T]
    belief_leads = [belief - best_rival(fields, belief, 0.0) for fields in pairs.T]
    return {
        Column("first", "rivals", "either"): scores,
        Column("belief", "rivals", "raises"): log_odds,
        Column("rank", "rivals", "lowers"): np.maximum(*ranks).astype(float),
        **low_and_high(Column("lead", "rivals", "raises"), *leads),
        **low_and_high(Column("taken", "rivals", "lowers"), *taken),
        **low_and_high(Column("belief_lead", "rivals", "raises"), *belief_leads),
    }


def _belief_log_odds(pairs: Indexes, scores: Floats) -> Floats:
    """Log-odds of each pair once its fields may have one match each, by belief propagation."""

    def left_free(fields: Indexes, claims: Floats) -> Floats:
        """The chance that no other pair takes this pair's field."""
        of_rivals: Floats = np.maximum(group_sum(fields, claims) - claims, 0)
        return 1 / (1 + of_rivals)

    odds = np.exp(np.clip(scores, -30, 20))
    target_free: Floats = np.ones(len(odds))
    for _ in range(_ROUNDS):
        source_free = left_free(pairs[:, 0], odds * target_free)
        target_free = left_free(pairs[:, 1], odds * source_free)
    log_odds: Floats = np.log(odds * source_free * target_free)
    return log_odds


def _tree_columns(features: Features, belief: Floats) -> Columns:
    pairs, index = features.candidates, PairIndex(features.candidates)
    sources, targets = features.sources, features.targets
    source_parent, target_parent = (
        np.take(sources.parents, pairs[:, 0]),
        np.take(targets.parents, pairs[:, 1]),
    )
    source_grandparent = np.take(sources.grandparents, pairs[:, 0])
    target_grandparent = np.take(targets.grandparents, pairs[:, 1])

    def belief_in(source: Indexes, target: Indexes) -> Floats:
        """0 for a pair that is no candidate. NaN for the two roots, which say nothing."""
        found = index.find(source, target)
        return np.where((source == TOP) & (target == TOP), np.nan, np.where(found >= 0, belief[found], 0))

    in_parents = belief_in(source_parent, target_parent)
    in_any_above = np.fmax.reduce(
        [
            in_parents,
            belief_in(source_parent, target_grandparent),
            belief_in(source_grandparent, target_parent),
            belief_in(source_grandparent, target_grandparent),
        ]
    )
    # Each pair hands its belief to that of its parents. Bin 0 collects it where they are no candidate.
    below = np.bincount(index.find(source_parent, target_parent) + 1, belief, len(belief) + 1)[1:]
    fewest = np.minimum(
        np.take(sources.child_counts, pairs[:, 0]), np.take(targets.child_counts, pairs[:, 1])
    )
    return {
        Column("parents", "parents", "raises"): in_parents,
        Column("anchor", "parents", "raises"): in_any_above,
        Column("children", "children", "raises"): np.where(fewest > 0, below / np.maximum(fewest, 1), np.nan),
        **agreement("family", "neighbours", pairs, _families(sources), _families(targets), belief),
        **agreement("clan", "neighbours", pairs, _clans(sources), _clans(targets), belief),
    }


def _families(fields: FieldTree) -> Indexes:
    """A group for each field: that of its parent. Groups start at 0, and TOP is -1."""
    return np.array([parent + 1 for parent in fields.parents])


def _clans(fields: FieldTree) -> Indexes:
    """A group for each field: that of its grandparent, or of its parent where it has none."""
    grandparents = np.array(fields.grandparents)
    clans: Indexes = np.where(grandparents == TOP, _families(fields), grandparents + 1)
    return clans
