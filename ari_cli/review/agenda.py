"""What a terminal review has left to ask: single fields where ari is in doubt, and lists for the rest."""

from collections.abc import Sequence

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, Match, StatusRow
from ari_cli.mapping.decisions import Subject, fields_of
from ari_cli.review.answers import open_rows
from ari_cli.review.entries import Entry, Lister, Room, subject_on
from ari_cli.review.priorities import needs_answer
from ari_cli.schema.fields import Side

Turn = Subject | list[Entry]
_LIKELY = 0.5  # the confidence from which a match is listed


def smaller_side(mapping: Mapping) -> Side:
    """Each pair has a field on it, so its answers settle the other side too."""
    sides = [side for side, _ in fields_of(open_rows(mapping))]
    return "target" if sides.count("target") < sides.count("source") else "source"


def agenda(
    waiting: Sequence[StatusRow], urgent: Sequence[StatusRow], side: Side, lister: Lister, room: Room
) -> list[Turn]:
    """`waiting` are the open rows by their worth. What is left of the larger side comes last."""
    if not any(map(needs_answer, waiting)):
        return []
    first = dict.fromkeys(subject_on(row, side) for row in urgent)
    rows = [row for row in waiting if subject_on(row, side) not in first]
    own = [row for row in rows if subject_on(row, side)[0] == side]
    others = [row for row in rows if subject_on(row, side)[0] != side and needs_answer(row)]
    return [*first, *_steps(own, side, lister, room), *_steps(others, side, lister, room)]


def _steps(rows: Sequence[StatusRow], side: Side, lister: Lister, room: Room) -> list[Turn]:
    """Doubts come first, since their answers may mend the lists."""
    doubtful = (row for row in rows if _is_doubtful(row) or not lister.may_be_listed(row))
    alone = dict.fromkeys(subject_on(row, side) for row in doubtful)
    entries = lister.entries((row for row in rows if subject_on(row, side) not in alone), side)
    return [*alone, *room.pages(entries)]


def _is_doubtful(row: StatusRow) -> bool:
    """Such a row is shown with its alternatives and reasons, or with its results on the samples."""
    if isinstance(row, Match):
        return row.status != "confident" and row.confidence is not None and row.confidence < _LIKELY
    return isinstance(row, Computed) and row.status != "confident"
