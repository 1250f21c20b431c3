"""What the screen asks: the counterpart of one field, or a yes to a list."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping_rows import StatusRow
from ari_cli.mapping.decisions import Subject, ends
from ari_cli.review.editor import Edit
from ari_cli.review.entries import Entry
from ari_cli.review.reasons import Reason
from ari_cli.schema.fields import Side


@dataclass
class Question:
    subject: Subject
    choices: Sequence[PathPair | None]  # None is no counterpart
    selected: int = 0
    query: str | None = None  # while searching
    entries: Sequence[Entry] = ()  # while a list waits to be accepted
    unread: Collection[Subject] = ()  # its lines that have come or changed while the reviewer was at it
    asked_for: Sequence[StatusRow] = ()  # its rows, if the reviewer called it up with a key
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
        return self.choices[self.selected] if self.choices else None

    @property
    def entry(self) -> Entry | None:
        return self.entries[self.selected] if self.entries else None

    @property
    def is_overview(self) -> bool:
        return bool(self.entries) and not self.entries[0].rows

    @property
    def focus(self) -> Subject:
        """The field that a key speaks of."""
        return self.entry.subject if self.entry else self.subject


def listed(entries: Sequence[Entry], earlier: Question | None) -> Question:
    """Back at a list after an answer to one line, the reviewer keeps their place and sees what is new."""
    question = Question(entries[0].subject, [], entries=entries)
    if earlier and earlier.is_overview and question.is_overview:
        question.selected = min(earlier.selected, len(entries) - 1)
    elif earlier:
        seen = {ends(row) for entry in earlier.entries for row in entry.rows}
        unread = {entry.subject for entry in entries if not seen.issuperset(map(ends, entry.rows))}
        if len(unread) < len(entries):
            question.unread, question.selected = unread, min(earlier.selected, len(entries) - 1)
    return question
