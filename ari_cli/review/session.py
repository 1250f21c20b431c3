"""The terminal session of `ari review`: what each key does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, MappingRow, Match, Rejected, Same, StatusRow
from ari_cli.language.words import split_words
from ari_cli.mapping.decisions import Ends, Subject, ends, needs_no_match, path_on, paths_in_words
from ari_cli.mapping.staleness import accepted
from ari_cli.review.answers import (
    group_rows,
    instead,
    no_counterpart,
    other_end,
    pair_of,
    rows_about,
)
from ari_cli.review.drops import drops_by_risk
from ari_cli.review.editor import Edit, Editor
from ari_cli.review.explanation import Explainer
from ari_cli.review.history import Review
from ari_cli.review.questions import WHOLE_RECORD, needs_answer, subject_of
from ari_cli.review.reasons import Reason
from ari_cli.schema.fields import OTHER_SIDE, Field, Side
from ari_cli.schema.paths import ROOT
from ari_cli.support.errors import AriError

_ALTERNATIVES = 4
_FOUND = 7


@dataclass
class Question:
    subject: Subject
    choices: Sequence[PathPair | None]  # None is no counterpart
    selected: int = 0
    query: str | None = None  # while searching
    group: Sequence[StatusRow] = ()  # while a group waits to be accepted
    remarks: Sequence[str] = ()  # one for each row, if the group is that of the dropped sources
    filler: StatusRow | None = None  # the computed row or the constant that the choice None stands for
    results: Sequence[str] = ()  # of that computed row, on the samples
    edit: Edit | None = None  # while a conversion or an expression is typed
    reasons: dict[PathPair, tuple[Reason, ...]] = field(default_factory=dict)

    @property
    def side(self) -> Side:
        side, _ = self.subject
        return side

    @property
    def choice(self) -> PathPair | None:
        return self.choices[self.selected] if self.choices and not self.group else None


class Session:
    def __init__(self, review: Review, explain: Callable[[Mapping], Explainer], editor: Editor) -> None:
        self.review, self._explain, self.editor = review, explain, editor
        self.skipped: set[Ends] = set()
        self.message = ""
        self.has_failed = False  # whether `message` says that an answer was not saved
        self.question: Question | None = None
        self._answered: list[Subject] = []
        self._refresh()

    def select(self, number: int) -> None:
        if (question := self.question) and 0 <= number < len(question.group or question.choices):
            question.selected = number

    def move(self, step: int) -> None:
        if self.question:
            self.select(self.question.selected + step)

    def accept(self, question: Question) -> None:
        if question.edit:
            self._save_edit(question, question.edit)
        elif question.group:
            self._answer(
                question, list(map(accepted, question.group)), f"Accepted {len(question.group)} rows."
            )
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
        rows = no_counterpart(self.review.mapping, question.subject)
        _, path = question.subject
        self._answer(question, rows, f"{path} has no counterpart.")

    def reject(self, question: Question) -> None:
        if pair := question.choice:
            self._answer(question, [Rejected(pair=pair)], f"Rejected {' -> '.join(pair)}.", stay=True)

    def skip(self, question: Question) -> None:
        self.skipped.update(map(ends, rows_about(self.review.mapping, question.subject)))
        self._ask(None)

    def turn(self, question: Question) -> None:
        """Ask about the field at the other end of the selected pair, or about the selected row of a group."""
        if question.group:
            self._ask(subject_of(question.group[question.selected]))
        elif pair := question.choice:
            self._ask(other_end(pair, question.side))

    def show_drops(self, question: Question) -> None:
        drops = [drop for drop in drops_by_risk(self.review.mapping) if ends(drop.row) not in self.skipped]
        if drops:
            question.group, question.selected = [drop.row for drop in drops], 0
            question.remarks = [drop.remark for drop in drops]
        else:
            self.message = "No dropped source is left to review."

    def show_group(self, question: Question) -> None:
        side, path = question.subject
        fields = self.review.fields[side]
        top = path if fields.children(path) else self.explainer.field(question.subject).parent
        rows = group_rows(self.review.mapping, self.review.fields, (side, top))
        if top == ROOT:  # or the group would be the whole schema
            plain = {each.path for each in fields.children(ROOT) if not fields.children(each.path)}
            rows = [row for row in rows if path_on(row, side) in plain]
        if rows:
            question.group, question.selected = rows, 0

    def search(self, question: Question, query: str) -> None:
        fields, words = self.review.fields[OTHER_SIDE[question.side]], query.casefold().split()
        holders = [each for each in fields if _mentions_all(each, words)]
        paths = [each.path for each in holders or fields]
        near = process.extract(
            query,
            paths,
            scorer=fuzz.WRatio,
            processor=str.casefold,
            limit=_FOUND,
            score_cutoff=0 if holders else 70,
        )
        exact = [query] if query in paths else []
        found = dict.fromkeys([*exact, *(path for path, _, _ in near)])
        question.query, question.selected = query, 0
        question.choices = [pair_of(question.subject, path) for path in found]

    def back(self, question: Question) -> None:
        if question.subject == WHOLE_RECORD:
            self.skipped.update(map(ends, question.group))
            self._ask(None)
        else:
            self._ask(question.subject)

    def ask_again(self) -> None:
        """For a further counterpart."""
        if self._answered:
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
            self._answered.append(question.subject)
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

    def _refresh(self, subject: Subject | None = None) -> None:
        self.explainer = self._explain(self.review.mapping)
        self._queue = self.review.questions()
        self.left = sum(map(needs_answer, self._queue))
        self._ask(subject)

    def _ask(self, subject: Subject | None) -> None:
        waiting = [row for row in self._queue if ends(row) not in self.skipped]
        if subject is None and not any(map(needs_answer, waiting)):
            self.question = None
            return
        unanswered = list(filter(needs_answer, waiting))
        are_all_drops = (
            subject is None
            and len(unanswered) > 1
            and all(row.source and not row.target for row in unanswered)
        )
        subject = subject or subject_of(unanswered[0] if are_all_drops else waiting[0])
        if subject == WHOLE_RECORD:
            same = [row for row in self.review.mapping.rows if isinstance(row, Same)]
            self.question = Question(subject, [], group=same)
            return
        rows = sorted(rows_about(self.review.mapping, subject), key=lambda row: row.status == "accepted")
        own = [(row.source, row.target) if isinstance(row, Match) else None for row in rows]
        others = [account.pair for account in self.explainer.explain(subject, _ALTERNATIVES).runners_up]
        self.question = Question(subject, list(dict.fromkeys([*own, *others])))
        self.question.filler = filler = next(filter(needs_no_match, rows), None)
        if isinstance(filler, Computed):
            self.question.results = self.editor.results(filler)
        if are_all_drops:
            self.show_drops(self.question)


def _mentions_all(field: Field, words: Sequence[str]) -> bool:
    text = f"{field.path} {' '.join(split_words(field.name))} {field.title} {field.description}".casefold()
    return all(word in text for word in words)
