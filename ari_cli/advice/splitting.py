"""Fitting large schemas into questions: one side is cut by subtree, the other thinned by candidates."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from math import ceil, inf

from ari_cli.advice.listing import Listing
from ari_cli.artifacts.scores import Scores
from ari_cli.schema.fields import Side
from ari_cli.schema.tree import TOP
from ari_cli.support.arrays import group_rank

Ranks = dict[str, dict[str, int]]  # for each field, the place of each of its candidates; 0 is the best

_SIBLING_RANK = 4  # a sibling of a field's best candidate is worth as much as its fifth one


def by_subtree(listing: Listing, positions: Collection[int], room: int, most: int) -> list[list[int]]:
    """Parts of at most `room` characters and `most` leaves. A subtree that fits in one is not cut."""
    children = defaultdict(list)
    for position, parent in enumerate(listing.fields.parents):
        children[parent].append(position)

    def fits(part: Sequence[int]) -> bool:
        return sum(map(listing.is_leaf, part)) <= most and len(listing.text(part)) <= room

    def subtree(top: int) -> list[int]:
        own = [top] if top in positions else []
        return own + [position for child in children[top] for position in subtree(child)]

    def pieces(top: int) -> Iterator[list[int]]:
        if fits(whole := subtree(top)):
            yield whole
            return
        if top in positions:
            yield [top]
        for child in children[top]:
            yield from pieces(child)

    parts: list[list[int]] = []
    for piece in filter(None, pieces(TOP)):
        if parts and fits(parts[-1] + piece):
            parts[-1] += piece
        else:
            parts.append(piece)
    return parts


def evenly(count: int, most: int) -> int:
    """The size of as few parts as `most` allows, if all are alike."""
    return ceil(count / ceil(count / most)) if count else most


def candidate_ranks(scores: Scores, side: Side) -> Ranks:
    own, other = scores.candidates.T
    fields, others = scores.sources, scores.targets
    if side == "target":
        own, other, fields, others = other, own, others, fields
    ranks: Ranks = defaultdict(dict)
    for one, candidate, rank in zip(own, other, group_rank(own, scores.unary).tolist(), strict=True):
        ranks[fields[one].path][others[candidate].path] = rank
    return ranks


def likeliest(listing: Listing, asked: Sequence[str], ranks: Ranks, room: int) -> list[int]:
    """As many fields as fit: the candidates of the asked ones, then their siblings, then any."""
    fields = listing.fields
    best: dict[str, float] = defaultdict(lambda: inf)
    best_child: dict[str, float] = defaultdict(lambda: inf)
    for path in asked:
        for candidate, rank in ranks.get(path, {}).items():
            if field := fields.get(candidate):
                best[field.path] = min(best[field.path], rank)
                best_child[field.parent] = min(best_child[field.parent], rank)

    def priority(position: int) -> float:
        field = fields[position]
        return min(best[field.path], _SIBLING_RANK * (1 + best_child[field.parent]))

    order = sorted(range(len(fields)), key=priority)
    count = bisect_right(range(1, len(order) + 1), room, key=lambda count: len(listing.text(order[:count])))
    return order[:count]
