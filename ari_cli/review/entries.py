"""The lines of a list that one key accepts. Each says all that accepting it would decide."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from textwrap import shorten, wrap
from typing import NamedTuple
from unicodedata import east_asian_width

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Match, Rejected, StatusRow
from ari_cli.mapping.decisions import Subject, formula_of, path_on, paths_in
from ari_cli.review.answers import counterpart_in, open_rows
from ari_cli.review.leads import PLAUSIBLE, is_empty, leads_in
from ari_cli.review.priorities import subject_of
from ari_cli.schema.fields import Side
from ari_cli.schema.tree import Trees
from ari_cli.support.wording import counted

_NAMES_WIDTH = 50
_WORTH_NAMING = 0.05  # the confidence of the closest counterpart


class Entry(NamedTuple):
    subject: Subject
    rows: Sequence[StatusRow]
    text: str
    is_folded: bool = False  # it stands for a whole subtree, in which nothing has a counterpart


class Room(NamedTuple):
    """What the screen has for a list."""

    lines: int = 32
    columns: int = 114

    def height(self, text: str) -> int:
        is_wide = not text.isascii() and any(east_asian_width(letter) in "WF" for letter in text)
        width = self.columns // 2 if is_wide else self.columns
        return 1 if len(text) <= width else len(wrap(text, width))

    def pages(self, entries: Iterable[Entry]) -> Iterator[list[Entry]]:
        page: list[Entry] = []
        used = 0
        for entry in entries:
            height = self.height(entry.text)
            if page and used + height > self.lines:
                yield page
                page, used = [], 0
            page.append(entry)
            used += height
        if page:
            yield page


class Lister:
    """`opened` are the subtrees that the reviewer wants to see field by field."""

    def __init__(self, mapping: Mapping, trees: Trees, opened: Collection[Subject]) -> None:
        self._trees, self._opened = trees, opened
        self._leads = leads_in(mapping)
        self._open_rows = open_rows(mapping)
        said = (row for row in mapping.rows if not isinstance(row, Rejected) and not is_empty(row))
        self._with_values = {subject for row in said for subject in paths_in(row)}
        self._above_values = self._above(self._with_values)

    def plausible_counterpart(self, subject: Subject) -> str | None:
        lead = self._leads.get(subject)
        return counterpart_in(lead.pair, subject[0]) if lead and lead.confidence >= PLAUSIBLE else None

    def may_be_listed(self, row: StatusRow) -> bool:
        return not (is_empty(row) and self.plausible_counterpart(subject_of(row)))

    def entries(self, rows: Iterable[StatusRow], side: Side) -> list[Entry]:
        """In the order of the schemas. A match stands under its field on `side`."""
        listed = list(filter(self.may_be_listed, rows))
        are_listed = set(map(id, listed))
        apart = {subject_of(row) for row in self._open_rows if id(row) not in are_listed or row.note}
        unfolded = {*self._opened, *self._with_values, *self._above_values, *apart, *self._above(apart)}
        by_subject, folded = defaultdict(list), set()
        for row in listed:
            subject = subject_on(row, side)
            holders = [above for above in self._ancestors(subject) if above not in unfolded]
            if holders and is_empty(row):
                subject = holders[-1]
                folded.add(subject)
            by_subject[subject].append(row)
        return [
            self._folded(subject, own) if subject in folded and len(own) > 1 else self._entry(own, side)
            for subject, own in sorted(by_subject.items(), key=lambda each: self._place(each[0], side))
        ]

    def _entry(self, rows: Sequence[StatusRow], side: Side) -> Entry:
        return Entry(subject_on(rows[0], side), rows, "; ".join(self._text(row, side) for row in rows))

    def _text(self, row: StatusRow, side: Side) -> str:
        subject = subject_of(row)
        _, path = subject
        remarks = [row.note]
        if isinstance(row, Match):
            text = f"{row.source} -> {row.target}" if side == "source" else f"{row.target} <- {row.source}"
            text += "" if row.confidence is None else f"  {row.confidence:.2f}"
            remarks.insert(0, row.convert.as_written() if row.convert else None)
        elif formula := formula_of(row):
            text = f"{path} <- {formula}"
        elif subject in self._above_values:
            text = f"{path}: only holds other fields"
        else:
            text = f"{path}: {_fate(subject)}"
            remarks.insert(0, self._closest([subject]))
        return _with_remarks(text, remarks)

    def _folded(self, top: Subject, rows: Sequence[StatusRow]) -> Entry:
        _, path = top
        subjects = list(map(subject_of, rows))
        names = child_names(top, self._trees)
        count = counted(sum(subject != top for subject in subjects), "field")
        text = _with_remarks(f"{path} with {count}: {_fate(top)}", [names, self._closest(subjects)])
        return Entry(top, rows, text, is_folded=True)

    def _closest(self, subjects: Sequence[Subject]) -> str | None:
        leads = [self._leads[subject] for subject in subjects if subject in self._leads]
        if not leads:
            return None
        pair, confidence = max(leads, key=lambda lead: lead.confidence)
        return (
            f"closest: {counterpart_in(pair, subjects[0][0])}, {confidence:.2f}"
            if confidence >= _WORTH_NAMING
            else None
        )

    def _ancestors(self, subject: Subject) -> list[Subject]:
        side, path = subject
        return [(side, field.path) for field in self._trees[side].ancestors(path)]

    def _above(self, subjects: Iterable[Subject]) -> set[Subject]:
        return {above for subject in subjects for above in self._ancestors(subject)}

    def _place(self, subject: Subject, first: Side) -> tuple[bool, int]:
        side, path = subject
        return side != first, self._trees[side].find(path) or 0


def subject_on(row: StatusRow, side: Side) -> Subject:
    """Its field on this side, or else the one that it has."""
    path = path_on(row, side)
    return subject_of(row) if path is None else (side, path)


def child_names(top: Subject, trees: Trees) -> str:
    side, path = top
    return shorten(
        ", ".join(field.name for field in trees[side].children(path)), _NAMES_WIDTH, placeholder=" …"
    )


def _fate(subject: Subject) -> str:
    return "dropped" if subject[0] == "source" else "left empty"


def _with_remarks(text: str, remarks: Sequence[str | None]) -> str:
    said = "; ".join(filter(None, remarks))
    return f"{text}  ({said})" if said else text
