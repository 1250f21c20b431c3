"""Answers that were given for one mapping, as answers for another that asks the same."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow, Match, Rejected, Same, StatusRow, Unmatched
from ari_cli.mapping.decisions import ends, fields_of, is_decision, subjects_of
from ari_cli.mapping.shapes import with_shapes_of
from ari_cli.review.answers import listed_fields, with_accepted, with_answer
from ari_cli.review.history import Review
from ari_cli.review.leads import is_empty
from ari_cli.review.seen_rows import rows_by_ends, say_the_same, seen_digest


class AnswerCarrier:
    """It overrules no decision of `mapping`, and accepts no conversion that the reviewer has not seen."""

    def __init__(self, answers: Mapping, mapping: Mapping, start: Callable[[Mapping], Review]) -> None:
        self._answers, self._mapping, self._start = answers, mapping, start
        self._rows, self._listed = rows_by_ends(mapping), listed_fields(mapping)
        decisions = list(filter(is_decision, mapping.rows))
        self._decided_ends = set(map(ends, decisions))
        self._decided = fields_of(row for row in decisions if not isinstance(row, Rejected))

    def carried(self) -> tuple[Mapping, int]:
        """With the number of rows that were decided."""
        answers = [row for row in self._answers.rows if self._is_open(row)]
        rejections = [row for row in answers if isinstance(row, Rejected)]
        given = rows_by_ends(Mapping(self._answers.header, tuple(answers)))
        agreed = {pair for pair, rows in given.items() if self._is_shown(rows)}
        self._mapping = with_accepted(self._mapping, agreed)
        changes: list[MappingRow] = [*rejections]
        for pair, rows in given.items():
            if pair not in agreed:
                changes += (row for row in rows if self._fits(row, rejections))
        if changes:
            self._review.decide(with_answer(self._review.decisions, changes))
            return self._review.for_saving(self._review.mapping), len(agreed) + len(changes)
        return self._mapping, len(agreed)

    @cached_property
    def _review(self) -> Review:
        return self._start(self._mapping)

    def _is_open(self, row: MappingRow) -> bool:
        if isinstance(row, Same) or ends(row) in self._decided_ends:
            return False
        if not isinstance(row, Rejected) and is_empty(row) and not self._has_the_same_far_side(row):
            return False
        return all(
            (side, path) not in self._decided and self._listed[side].spelled(path)
            for side, path in subjects_of(row)
        )

    def _has_the_same_far_side(self, row: StatusRow) -> bool:
        """That a field has no counterpart is true only of one other schema."""
        headers = self._answers.header, self._mapping.header
        one, other = (header.target_schema if row.source else header.source_schema for header in headers)
        return one is not None and other is not None and os.path.realpath(one) == os.path.realpath(other)

    def _is_shown(self, rows: Sequence[StatusRow]) -> bool:
        """Whether the mapping proposes just this."""
        own = self._rows.get(ends(rows[0]), [])
        if len(own) == len(rows) == 1 and isinstance(own[0], Match) and isinstance(rows[0], Match):
            return _has_the_same_value(own[0], rows[0])
        return bool(own) and say_the_same(own, seen_digest(rows))

    def _fits(self, row: StatusRow, rejections: Sequence[Rejected]) -> bool:
        """Whether an answer that goes against the proposals holds here too."""
        if isinstance(row, Unmatched) and is_empty(row):
            rejected = {rejection.pair for rejection in rejections}
            proposed = {pair for pair, own in self._rows.items() if fields_of([row]) <= fields_of(own)}
            return bool(proposed) and proposed <= rejected
        if not isinstance(row, Match):
            return False
        fields = self._review.fields
        source, target = fields["source"].get(row.source), fields["target"].get(row.target)
        if source is None or target is None:
            return False
        own = with_shapes_of(self._review.proposals((row.source, row.target))[0], source, target)
        return isinstance(own, Match) and (_has_the_same_value(own, row) or _can_take(own, row))


def _has_the_same_value(own: Match, answer: Match) -> bool:
    """A doubt that ari has here must be one that the reviewer has seen there."""
    return own.convert == answer.convert and own.note in (None, answer.note)


def _can_take(own: Match, answer: Match) -> bool:
    """A typed conversion suits fields that are alike. A table's file is named from its own mapping."""
    are_alike = (own.source_shape, own.target_shape) == (answer.source_shape, answer.target_shape)
    return are_alike and not (answer.convert and answer.convert.lookup_from)
