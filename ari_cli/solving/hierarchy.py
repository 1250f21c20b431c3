"""The hierarchy constraint: which pairs above a match can anchor it."""

import numpy as np

from ari_cli.schema.tree import TOP, FieldTree
from ari_cli.solving.graphs import locate, marked
from ari_cli.solving.options import Hierarchy
from ari_cli.support.arrays import Flags, Indexes


def anchor_links(
    sources: FieldTree, targets: FieldTree, pairs: Indexes, among: Indexes, hierarchy: Hierarchy
) -> tuple[Flags, Indexes]:
    """Which `pairs` need an anchor, and links (position in `pairs`, position of an anchor in `among`).

    The two roots count as matched, so a pair that they anchor needs no other.
    """
    needy = np.full(len(pairs), hierarchy != "off")
    target_ancestors = _ancestors(targets, pairs[:, 1], hierarchy)
    links = []
    for source in _ancestors(sources, pairs[:, 0], hierarchy):
        for target in target_ancestors:
            needy &= (source != TOP) | (target != TOP)
            anchors = locate(np.column_stack([source, target]), among)
            links.append(np.column_stack([np.arange(len(pairs)), anchors])[anchors >= 0])
    every_link = np.concatenate(links)
    return needy, every_link[needy[every_link[:, 0]]]


def anchored(sources: FieldTree, targets: FieldTree, pairs: Indexes, matches: Indexes) -> Flags:
    """Which `pairs` have the roots or one of the sorted `matches` within two levels above them."""
    needy, links = anchor_links(sources, targets, pairs, matches, "anchored")
    return ~needy | marked(links[:, 0], len(pairs))


def _ancestors(fields: FieldTree, positions: Indexes, hierarchy: Hierarchy) -> list[Indexes]:
    """Only parents anchor under a strict hierarchy. Otherwise a level may be skipped."""
    generations = [fields.parents] if hierarchy == "strict" else [fields.parents, fields.grandparents]
    return [np.array(above, np.intp)[positions] for above in generations]
