"""A list is matched as a whole or by its slots, and never in both ways."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np

from ari_cli.artifacts.scores import Scores
from ari_cli.schema.tree import FieldTree
from ari_cli.support.arrays import Indexes, unique_pairs

_PLAUSIBLE = -4.0  # log-odds below which no neighbour can make a pair win


def slot_exclusions(scores: Scores, pins: Indexes) -> Indexes:
    """(k, 2, 2): two pairs of source and target positions, of which one at most may be chosen."""
    found: list[tuple[list[int], list[int]]] = []
    for end, fields in enumerate((scores.sources, scores.targets)):
        for slots, whole in _lists(fields):
            pairs = np.concatenate([scores.candidates[scores.unary > _PLAUSIBLE], pins])
            by_slots, as_whole = (
                unique_pairs(pairs[np.isin(pairs[:, end], each)]) for each in (slots, whole)
            )
            found += product(by_slots.tolist(), as_whole.tolist())
    return np.array(found, np.intp).reshape(-1, 2, 2)


def _lists(fields: FieldTree) -> Iterator[tuple[list[int], list[int]]]:
    """For each list with slots, their positions, and those of the list and of its declared fields."""
    slots = defaultdict(list)
    for position, field in enumerate(fields):
        if field.slot_in and field.slot_in in fields.positions:
            slots[field.slot_in].append(position)
    for path, positions in slots.items():
        inside = (field.path for field in fields.descendants(path) if not field.slot_in)
        yield positions, [fields.positions[each] for each in (path, *inside)]
