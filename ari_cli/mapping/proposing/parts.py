"""Parts in one schema whose whole is in the other: `first_name` and `last_name`, and `full_name`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ari_cli.artifacts.mapping_rows import MappingRow, Match, Unmatched
from ari_cli.mapping.proposing.part_rows import joining_rows, splitting_rows
from ari_cli.mapping.proposing.revision import Proposal, Revision, used_by
from ari_cli.meaning.parts import (
    WHOLE,
    Parts,
    Piece,
    Terms,
    groups_of,
    may_be_a_persons,
    part_words,
    pieces_of,
    terms_of,
)
from ari_cli.schema.fields import OTHER_SIDE, SIDES, Side
from ari_cli.schema.paths import ROOT
from ari_cli.schema.tree import FieldTree, Trees

_REAL_CHANCE = 0.2


class _Fit(NamedTuple):
    """What speaks for a whole, the weightiest first."""

    is_linked: bool  # the solver has matched it with one of the parts, or nearly
    is_named: bool  # the two have the same owner, as `customer_name` and `customer.first_name` have
    is_near: bool  # their containers correspond


def propose_parts(revision: Revision, sampled: Trees) -> None:
    """`sampled` holds the same fields, with their sample values where those are at hand."""
    pieces = {side: pieces_of(sampled[side]) for side in SIDES}
    for side in SIDES:
        search = _Search(revision, side, pieces)
        for fit, parts, whole in sorted(search.fits(), key=lambda found: found[0], reverse=True):
            search.propose(parts, whole, may_displace=sum(fit) > 1 or parts.qualifier == whole.qualifier)


class _Search:
    """For the parts that lie on one side."""

    def __init__(self, revision: Revision, side: Side, pieces: dict[Side, list[Piece]]) -> None:
        self._revision, self._side, self._other = revision, side, OTHER_SIDE[side]
        self._pieces = pieces
        self._trees = revision.trees
        self._topics = {(end, piece.field.path, piece.topic) for end in SIDES for piece in pieces[end]}

    def fits(self) -> Iterator[tuple[_Fit, Parts, Piece]]:
        theirs = self._pieces[self._other]
        their_parts = {piece.field.path for parts in groups_of(theirs) for piece in parts.pieces}
        wholes = {
            piece.field.path: piece
            for piece in theirs
            if piece.position == WHOLE
            and piece.field.path not in their_parts
            and (piece.topic != "name" or may_be_a_persons(piece, self._trees[self._other]))
        }
        by_parent, by_owner = defaultdict(list), defaultdict(list)
        for path, whole in wholes.items():
            by_parent[whole.field.parent].append(path)
            by_owner[_owner(whole, self._trees[self._other])].append(path)
        own = self._pieces[self._side]
        own_wholes = {(p.topic, p.qualifier, p.field.parent) for p in own if p.position == WHOLE}
        for parts in groups_of(own):
            owner = _owner(parts.pieces[0], self._trees[self._side])
            paths = [piece.field.path for piece in parts.pieces]
            linked = [*self._counterparts([parts.parent, *paths]), *self._near_misses(paths)]
            named = by_owner[owner] if owner else []
            near = [path for place in self._places_near(parts) for path in by_parent[place]]
            if parts.topic == "name" and (parts.topic, parts.qualifier, parts.parent) in own_wholes:
                near = []  # that whole is the better source, and the solver has passed it over
            for path in dict.fromkeys((*linked, *named, *near)):
                found, fit = wholes.get(path), _Fit(path in linked, path in named, path in near)
                if found and found.topic == parts.topic and _are_of_one_thing(parts, found, fit, owner):
                    yield fit, parts, found

    def propose(self, parts: Parts, whole: Piece, *, may_displace: bool) -> None:
        paths = {whole.field.path}, {parts.parent, *(piece.field.path for piece in parts.pieces)}

        def is_free(side: Side, piece: Piece, wanted: set[str]) -> bool:
            rows = self._revision.rows_of(side, piece.field.path)
            return all(self._gives_way(row, side, piece, wanted, may_displace, every_row) for row in rows)

        every_row = self._rows(parts.pieces, whole)
        free = [p for p in parts.pieces if is_free(self._side, p, paths[0]) and not self._is_banned(p, whole)]
        if not (parts._replace(pieces=free).is_complete and is_free(self._other, whole, paths[1])):
            return
        # Once a person has accepted one of the rows, the others are still proposed.
        rows = [row for row in self._rows(free, whole) if not self._revision.is_settled(row)]
        if rows:
            self._revision.propose(rows, covering=[(self._other, whole.field.path)])

    def _rows(self, pieces: Sequence[Piece], whole: Piece) -> Sequence[Proposal]:
        return joining_rows(pieces, whole) if self._side == "source" else splitting_rows(whole, pieces)

    def _is_banned(self, piece: Piece, whole: Piece) -> bool:
        pair = piece.field.path, whole.field.path
        return (pair if self._side == "source" else pair[::-1]) in self._revision.banned

    def _gives_way(
        self,
        row: MappingRow,
        side: Side,
        piece: Piece,
        wanted: set[str],
        may_displace: bool,
        proposed: Sequence[Proposal],
    ) -> bool:
        """Whether a row about the piece leaves it free to go with the `wanted` fields."""
        if self._revision.is_settled(row):
            return any(_is_like(row, proposal) for proposal in proposed)
        if not isinstance(row, Match):
            return isinstance(row, Unmatched)
        other = OTHER_SIDE[side]
        counterpart = getattr(row, other)
        is_its_like = (other, counterpart, piece.topic) in self._topics
        return counterpart in wanted or (may_displace and row.status != "confident" and not is_its_like)

    def _counterparts(self, paths: Sequence[str]) -> list[str]:
        matches = (row for path in paths for row in self._revision.matches_of(self._side, path))
        return [getattr(row, self._other) for row in matches]

    def _near_misses(self, paths: Sequence[str]) -> list[str]:
        """Two parts share their claim to a whole, so neither may have won it."""
        rows = (row for path in paths for row in self._revision.rows_of(self._side, path))
        others = (other for row in rows if isinstance(row, Unmatched) for other in row.alternatives)
        return [other.path for other in others if other.confidence >= _REAL_CHANCE]

    def _places_near(self, parts: Parts) -> list[str]:
        """The containers of the other schema that correspond to that of the parts."""
        own, theirs = self._trees[self._side], self._trees[self._other]
        containers = [parts.parent]
        if (parent := own.get(parts.parent)) and terms_of(parent.name) <= part_words("containers"):
            containers.append(parent.parent)
        places = [ROOT] if ROOT in containers else []
        siblings = [field.path for container in containers for field in own.children(container)]
        neighbours = filter(None, map(theirs.get, self._counterparts(siblings)))
        return [
            *places,
            *self._counterparts(containers),
            *dict.fromkeys(field.parent for field in neighbours),
        ]


def _owner(piece: Piece, fields: FieldTree) -> Terms:
    """Whose it is, by its own name and by that of the nearest container that tells."""
    above = (terms_of(field.name) - part_words("containers") for field in fields.ancestors(piece.field.path))
    return piece.qualifier | next(filter(None, above), frozenset())


def _are_of_one_thing(parts: Parts, whole: Piece, fit: _Fit, owner: Terms) -> bool:
    """`billing_name` is not made of the parts of `shipping_name`, even if the solver has nothing better."""
    if parts.topic == "moment":
        return fit.is_linked or fit.is_named or whole.qualifier in (parts.qualifier, frozenset())
    is_explicit = "full" in terms_of(whole.field.name)
    if fit.is_named or whole.qualifier == parts.qualifier:
        return True
    if whole.qualifier and parts.qualifier:
        return whole.qualifier <= owner
    return (whole.qualifier | parts.qualifier) <= part_words("owners") or is_explicit


def _is_like(decision: MappingRow, proposal: Proposal) -> bool:
    """Whether it is the proposal, as a person has accepted it. A plain match of the same two is not."""
    if isinstance(decision, Match) and bool(decision.convert) != bool(getattr(proposal, "convert", None)):
        return False
    return used_by(decision) == used_by(proposal)
