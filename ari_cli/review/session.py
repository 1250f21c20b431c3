"""The terminal session of `ari review`: what each key does."""

from collections.abc import Callable, Sequence

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow, Match, Rejected, StatusRow
from ari_cli.mapping.decisions import Subject, ends, path_on, paths_in, paths_in_words
from ari_cli.mapping.staleness import accepted
from ari_cli.review.answers import group_rows, instead, no_counterpart, other_end, pair_of, rows_about
from ari_cli.review.asker import Asker
from ari_cli.review.editor import Edit, Editor
from ari_cli.review.entries import Room
from ari_cli.review.explanation import Explainer
from ari_cli.review.history import Review
from ari_cli.review.leads import is_empty
from ari_cli.review.priorities import WHOLE_RECORD, subject_of
from ari_cli.review.question import Question
from ari_cli.review.search import search
from ari_cli.review.subtrees import nothing_below
from ari_cli.schema.fields import OTHER_SIDE
from ari_cli.schema.paths import ROOT
from ari_cli.support.errors import AriError
from ari_cli.support.wording import counted


class Session:
    def __init__(self, review: Review, explain: Callable[[Mapping], Explainer], editor: Editor) -> None:
        self.review, self.editor, self.asker = review, editor, Asker(review, explain, editor)
        self.question = self.asker.question()
        self.message = ""
        self.has_failed = False  # whether `message` says that an answer was not saved
        self._answered: list[Subject | None] = []  # None for an answer in a list

    @property
    def explainer(self) -> Explainer:
        return self.asker.explainer

    @property
    def left(self) -> int:
        return self.asker.left

    def resize(self, room: Room) -> None:
        """Enter must accept no line that the screen has no room for."""
        if room != self.asker.room:
            self.asker.room = room
            self.asker.plan()
            if self.question and self.question.entries:
                self._ask(None)

    def select(self, number: int) -> None:
        if (question := self.question) and 0 <= number < len(question.entries or question.choices):
            question.selected = number

    def move(self, step: int) -> None:
        if self.question:
            self.select(self.question.selected + step)

    def accept(self, question: Question) -> None:
        if question.edit:
            self._save_edit(question, question.edit)
        elif question.is_overview:
            self.skip(question)
        elif question.entries:
            rows = [accepted(row) for entry in question.entries for row in entry.rows]
            self._answer(question, rows, f"Accepted {counted(len(rows), 'row')}.")
        elif pair := question.choice:
            self._accept_pair(question, pair)
        elif question.filler and question.choices:
            self._answer(
                question, [accepted(question.filler)], f"Accepted {paths_in_words(question.filler)}."
            )
        elif question.choices:
            self.no_counterpart(question)

    def edit_conversion(self, question: Question) -> None:
        if pair := question.choice:
            question.edit = self.editor.conversion(pair)

    def edit_expression(self, question: Question) -> None:
        side, path = question.subject
        if pair := question.choice:
            question.edit = self.editor.expression(pair[1], pair)
        elif side == "target":
            question.edit = self.editor.expression(path, None)
        else:
            self.message = "Choose the target to compute first."

    def _save_edit(self, question: Question, edit: Edit) -> None:
        if (row := edit.row) is None:
            return
        if isinstance(row, Match):
            earlier = self._overruled(question, (row.source, row.target))
        else:
            earlier = rows_about(self.review.mapping, subject_of(row))
        self._answer(question, instead(earlier, [row]), f"Accepted {paths_in_words(row)}.")

    def _accept_pair(self, question: Question, pair: PathPair) -> None:
        rows = instead(self._overruled(question, pair), self.review.proposals(pair))
        self._answer(question, rows, f"Accepted {' -> '.join(pair)}.")

    def _overruled(self, question: Question, pair: PathPair) -> list[StatusRow]:
        """To choose a pair that was not proposed is to reject those that were."""
        proposed = [
            row for row in rows_about(self.review.mapping, question.subject) if row.status != "accepted"
        ]
        return [] if pair in map(ends, proposed) else proposed

    def no_counterpart(self, question: Question) -> None:
        if question.entry and question.entry.is_folded:
            self.nothing_below(question)
        elif question.focus != WHOLE_RECORD:
            rows = no_counterpart(self.review.mapping, question.focus)
            self._answer(question, rows, f"{question.focus[1]} has no counterpart.")

    def nothing_below(self, question: Question) -> None:
        """What is decided already stays."""
        if question.focus == WHOLE_RECORD:
            return
        mapping, top = self.review.mapping, question.focus
        decided = (
            row for row in self.review.decisions if not isinstance(row, Rejected) and not is_empty(row)
        )
        spared = {subject for row in decided for subject in paths_in(row)}
        rows = nothing_below(mapping, self.review.scored_fields, top, spared)
        if top not in spared:
            rows += no_counterpart(mapping, top)
        self._answer(question, rows, f"Nothing that was open at or below {top[1]} has a counterpart.")

    def reject(self, question: Question) -> None:
        if pair := question.choice:
            self._answer(question, [Rejected(pair=pair)], f"Rejected {' -> '.join(pair)}.", stay=True)

    def skip(self, question: Question) -> None:
        if question.is_overview:
            self.asker.offers_overview = False
        elif question.entries:
            self.asker.skipped.update(ends(row) for entry in question.entries for row in entry.rows)
        else:
            self.asker.skipped.update(map(ends, rows_about(self.review.mapping, question.subject)))
        self.asker.plan()
        self._ask(None)

    def turn(self, question: Question) -> None:
        """Ask about the field at the other end of the selected pair. In a list, open the selected line."""
        if entry := question.entry:
            if entry.is_folded:
                self.asker.opened.add(entry.subject)
                self.asker.plan()
                if question.asked_for:
                    self._show(question, question.asked_for)
                    self.select(question.selected)
                else:
                    self._ask(None)
            else:
                self._ask(entry.subject)
        elif pair := question.choice:
            self._ask(other_end(pair, question.side))

    def show_drops(self, question: Question) -> None:
        self._show(question, [row for row in self.asker.waiting if row.source and not row.target])

    def show_group(self, question: Question) -> None:
        side, path = question.subject
        fields = self.review.fields[side]
        top = path if fields.children(path) else self.explainer.field(question.subject).parent
        rows = group_rows(self.review.mapping, self.review.fields, (side, top))
        if top == ROOT:  # or the group would be the whole schema
            plain = {each.path for each in fields.children(ROOT) if not fields.children(each.path)}
            rows = [row for row in rows if path_on(row, side) in plain]
        self._show(question, rows)

    def _show(self, question: Question, rows: Sequence[StatusRow]) -> None:
        if page := self.asker.first_page(rows, question.side):
            self.question = Question(question.subject, [], entries=page, asked_for=rows)
        else:
            self.message = "No such row is left that could be accepted without a question of its own."

    def search(self, question: Question, query: str) -> None:
        found = search(self.review.fields[OTHER_SIDE[question.side]], query)
        question.query, question.selected = query, 0
        question.choices = [pair_of(question.subject, path) for path in found]

    def back(self, question: Question) -> None:
        if question.subject == WHOLE_RECORD:
            self.skip(question)
        elif question.edit or question.query is not None or question.asked_for:
            self._ask(question.subject)
        else:
            self._ask(None)

    def ask_again(self) -> None:
        """For a further counterpart."""
        if self._answered and self._answered[-1]:
            self._ask(self._answered[-1])

    def undo(self) -> None:
        if not self._answered:
            self.message = "There is nothing to undo."
        elif self._attempt(self.review.undo, "Undone."):
            self._refresh(self._answered.pop())

    def weigh(self) -> bool:
        """Find the reasons that the screen lacks, and say whether there were any."""
        question = self.question
        if not question or question.query is not None or question.choice in (None, *question.reasons):
            return False
        pairs = list(filter(None, question.choices))
        question.reasons = dict.fromkeys(pairs, ()) | self.explainer.reasons(pairs)
        return True

    def _answer(self, question: Question, rows: Sequence[MappingRow], done: str, stay: bool = False) -> None:
        if self._attempt(lambda: self.review.answer(rows), done):
            self._answered.append(None if question.entries else question.subject)
            self._refresh(question.subject if stay else None)

    def _attempt(self, change: Callable[[], None], done: str) -> bool:
        before = self.review.mapping
        try:
            change()
        except AriError as error:
            self.message, self.has_failed = f"Not saved: {error}", True
            return False
        proposed = {ends(row) for row in self.review.mapping.matches if row.status != "accepted"}
        fresh = len(proposed - set(map(ends, before.matches)))
        self.message = done + (f" New proposals: {fresh}." if fresh else "")
        return True

    def _refresh(self, subject: Subject | None) -> None:
        self.asker.refresh()
        self._ask(subject)

    def _ask(self, subject: Subject | None) -> None:
        self.question = self.asker.question(subject)
