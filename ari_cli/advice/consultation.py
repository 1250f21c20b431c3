"""The advice so far: what is still to be asked, and what each answer adds."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from ari_cli.advice.answers import AnsweredRows, read_answer
from ari_cli.advice.listing import Listing
from ari_cli.advice.options import MOST_FIELDS
from ari_cli.advice.questions import Question, Questioner
from ari_cli.artifacts.advice import Advice, Asked
from ari_cli.artifacts.advice_rows import Advised
from ari_cli.mapping.advised_pairs import declared_path
from ari_cli.mapping.decisions import Subject
from ari_cli.schema.fields import OTHER_SIDE, SIDES, Side


@dataclass
class Dropped:
    """Counts of the rows in answers that were not kept."""

    unknown: int = 0
    invalid: int = 0
    failing: int = 0  # on the examples


class Consultation:
    """Of `earlier` advice, it keeps what is about fields that have not changed."""

    def __init__(
        self,
        earlier: Advice,
        listings: Mapping[Side, Listing],
        questioner: Questioner,
        decided: Collection[Subject],
    ) -> None:
        self._listings, self._questioner, self._decided = listings, questioner, decided
        self._sources, self._targets = listings["source"].fields, listings["target"].fields
        self.adviser, self.dropped = earlier.adviser, Dropped()
        self._asked = {(row.side, row.path): row for row in earlier.asked if self._is_current(row)}
        changed = {(row.side, row.path) for row in earlier.asked} - self._asked.keys()
        known = filter(None, (row.spelled_as_in(self._sources, self._targets) for row in earlier.rows))
        self._rows = [row for row in known if changed.isdisjoint(self._fields_of(row))]

    @property
    def advice(self) -> Advice:
        """In the order of the schemas, so that a later run changes few lines."""
        rows = sorted(self._rows, key=lambda row: self._targets.find(row.target) or 0)
        fields = ((side, field.path) for side in SIDES for field in self._listings[side].fields)
        return Advice(
            tuple(rows), tuple(self._asked[each] for each in fields if each in self._asked), self.adviser
        )

    def questions(self, most: int = MOST_FIELDS) -> list[Question]:
        """All of one side covers every pair, so at first only the smaller side is asked about."""
        pending = {side: self._pending(side) for side in SIDES}
        if fresh := [side for side in SIDES if not self._has_seen(side)]:
            smaller = min(reversed(fresh), key=lambda side: len(pending[side]))
            pending = {smaller: pending[smaller]}
        return [each for side in pending for each in self._questioner.questions(side, pending[side], most)]

    def take(self, question: Question, text: str) -> None:
        """Raises Unusable."""
        answer = read_answer(text, self._sources, self._targets)
        self.dropped.unknown += answer.unknown
        self.dropped.invalid += len(answer.invalid)
        if not self._has_seen(question.side):
            other = OTHER_SIDE[question.side]
            self._record(other, (field.path for field in self._listings[other].fields))
        self._record(question.side, question.paths)
        self._add(question, answer)

    def _add(self, question: Question, answer: AnsweredRows) -> None:
        asked = {(question.side, path) for path in question.paths}
        kept = [row for row in self._rows if asked.isdisjoint(self._fields_of(row))]
        distinct = {(row.source, row.target, row.compute): row for row in (*kept, *answer.rows)}
        self._rows = list(distinct.values())

    def _pending(self, side: Side) -> list[int]:
        subjects = enumerate((side, field.path) for field in self._listings[side].fields)
        return [
            position for position, each in subjects if each not in self._asked and each not in self._decided
        ]

    def _has_seen(self, side: Side) -> bool:
        return any(seen == side for seen, _ in self._asked)

    def _record(self, side: Side, paths: Iterable[str]) -> None:
        listing = self._listings[side]
        for path in paths:
            digest = listing.digest(listing.fields.positions[path])
            self._asked.setdefault((side, path), Asked(side=side, path=path, digest=digest))

    def _is_current(self, asked: Asked) -> bool:
        listing = self._listings[asked.side]
        position = listing.fields.positions.get(asked.path)
        return position is not None and listing.digest(position) == asked.digest

    def _fields_of(self, row: Advised) -> list[Subject]:
        sources: list[Subject] = [("source", declared_path(self._sources, path)) for path in row.sources]
        return [*sources, ("target", declared_path(self._targets, row.target))]
