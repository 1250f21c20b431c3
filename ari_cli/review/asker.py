"""Which question a terminal review puts next, given what the reviewer has skipped and opened."""

from collections.abc import Callable, Sequence
from itertools import islice

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, Match, Same, StatusRow
from ari_cli.mapping.decisions import Ends, Subject, ends, needs_no_match
from ari_cli.review.agenda import agenda, smaller_side
from ari_cli.review.answers import pair_of, rows_about
from ari_cli.review.editor import Editor
from ari_cli.review.entries import Entry, Lister, Room
from ari_cli.review.explanation import Explainer
from ari_cli.review.history import Review
from ari_cli.review.leads import is_empty
from ari_cli.review.overview import LONG_REVIEW, overview
from ari_cli.review.priorities import WHOLE_RECORD, needs_answer
from ari_cli.review.question import Question, listed
from ari_cli.schema.fields import Side

_ALTERNATIVES = 4


class Asker:
    """Call `refresh` after each answer, and `plan` after a change of its public attributes."""

    def __init__(self, review: Review, explain: Callable[[Mapping], Explainer], editor: Editor) -> None:
        self._review, self._explain, self._editor = review, explain, editor
        self.skipped: set[Ends] = set()
        self.opened: set[Subject] = set()
        self.room = Room()
        self.offers_overview = False
        self._side = smaller_side(review.mapping)
        self._last_list: Question | None = None
        self.refresh()
        if len(self.turns) > LONG_REVIEW:
            self.offers_overview = True
            self.plan()

    def refresh(self) -> None:
        self.explainer = self._explain(self._review.mapping)
        self._queue = self._review.questions()
        self.left = sum(map(needs_answer, self._queue))
        self.plan()

    def plan(self) -> None:
        review = self._review
        self._lister = Lister(review.mapping, review.fields, self.opened)
        self.waiting = [row for row in self._queue if ends(row) not in self.skipped]
        urgent = [row for row in review.urgent() if ends(row) not in self.skipped]
        self.turns = agenda(self.waiting, urgent, self._side, self._lister, self.room)
        if self.offers_overview and self.turns and not urgent:
            subtrees = overview(self.waiting, review.fields, self._lister, self.opened)
            self.turns[:0] = islice(self.room.pages(subtrees), 1)

    def question(self, subject: Subject | None = None) -> Question | None:
        """About this field, or else the next one."""
        turn = subject or next(iter(self.turns), None)
        if turn is None:
            return None
        if turn == WHOLE_RECORD:
            same = [row for row in self._review.mapping.rows if isinstance(row, Same)]
            return Question(WHOLE_RECORD, [], entries=[Entry(WHOLE_RECORD, same, "")])
        if not isinstance(turn, list):
            return self._question_on(turn)
        if len(turn) == 1 and not turn[0].is_folded:
            return self._question_on(turn[0].subject)
        self._last_list = listed(turn, self._last_list)
        return self._last_list

    def first_page(self, rows: Sequence[StatusRow], side: Side) -> list[Entry]:
        return next(self.room.pages(self._lister.entries(rows, side)), [])

    def _question_on(self, subject: Subject) -> Question:
        rows = sorted(rows_about(self._review.mapping, subject), key=lambda row: row.status == "accepted")
        own = [(row.source, row.target) if isinstance(row, Match) else None for row in rows]
        if rows and is_empty(rows[0]) and (plausible := self._lister.plausible_counterpart(subject)):
            own.insert(0, pair_of(subject, plausible))
        others = [account.pair for account in self.explainer.explain(subject, _ALTERNATIVES).runners_up]
        question = Question(subject, list(dict.fromkeys([*own, *others])))
        question.filler = filler = next(filter(needs_no_match, rows), None)
        if isinstance(filler, Computed):
            question.results = self._editor.results(filler)
        return question
