"""The answers from the HTML page, as decisions of a review."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from ari_cli.artifacts.answers import Answer, read_answers
from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow, Match, Rejected, StatusRow, Unmatched, fingerprint
from ari_cli.mapping.decisions import Ends, Subject, ends, is_decision, needs_no_match
from ari_cli.mapping.edits import with_repointed_accepted
from ari_cli.mapping.staleness import accepted
from ari_cli.review.answers import subjects_in, with_accepted, with_answer
from ari_cli.review.history import Review
from ari_cli.review.seen_rows import are_accepted, are_unchanged, rows_by_ends, say_the_same
from ari_cli.schema.fields import SIDES
from ari_cli.schema.paths import ROOT
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import FileName


@dataclass(frozen=True)
class TakenAnswers:
    mapping: Mapping
    count: int  # with those that the mapping held already
    refused: list[str]
    comments: list[str]


def take_answers(
    mapping: Mapping, file: FileName, start: Callable[[Mapping], Review], warn: Warn
) -> TakenAnswers:
    """Reviewers send all their answers each time, so one that the mapping holds already is no error."""
    present = _Present(mapping)
    answers = read_answers(file)
    taken: list[Answer] = []
    fresh: list[tuple[str, Answer]] = []
    refused = []
    for place, answer in answers:
        if present.holds(answer):
            taken.append(answer)
        elif cause := present.objection_to(answer):
            refused.append(f"{place}: {_in_words(answer)}: {cause}; export the page again, and answer there")
        else:
            present.note_taken(answer)
            taken.append(answer)
            fresh.append((place, answer))

    # Rowless fields have nothing to accept, so that answer writes a row too.
    agreed = {_ends(answer) for _, answer in fresh if answer.decision == "accept" and answer.seen}
    changes = [(place, answer) for place, answer in fresh if answer.decision and _ends(answer) not in agreed]
    mapping = with_accepted(with_repointed_accepted(mapping), agreed)
    mapping = _with_comments(mapping, taken)  # first, so that solving again keeps their rows
    if changes:
        review = start(mapping)
        review.decide(_decisions(review, present, changes, warn))
        mapping = _with_comments(review.for_saving(review.mapping), taken)
    comments = [f"{_in_words(answer)}: {answer.comment}" for _, answer in answers if answer.comment]
    return TakenAnswers(mapping, len(taken), refused, comments)


class _Present:
    """The mapping as it is today, which may not be what the page showed."""

    def __init__(self, mapping: Mapping) -> None:
        self.rows = rows_by_ends(mapping)
        self.fillers: dict[str | None, list[Ends]] = defaultdict(list)  # by target
        for (source, target), rows in self.rows.items():
            if target and (source or needs_no_match(rows[0])):
                self.fillers[target].append((source, target))
        self._sources = {source for source, _ in self.rows}
        self._targets = {target for _, target in self.rows}
        self._rejected = {row.pair for row in mapping.rows if isinstance(row, Rejected)}
        self._notes = [row.note for row in mapping.rows if row.note]
        self._answered: set[Ends] = set()
        self._chosen_targets: set[str] = set()

    def holds(self, answer: Answer) -> bool:
        rows = self.rows.get(_ends(answer), [])
        if answer.pair:
            return not rows and any(map(is_decision, self.rows.get(answer.pair, [])))
        if answer.decision == "accept" and answer.seen:
            return are_accepted(rows) and say_the_same(rows, answer.seen)
        if answer.decision:
            alone = self.rows.get(ends(_left_alone(answer)), [])
            is_alone = are_accepted(alone) and not needs_no_match(alone[0])
            return is_alone or (_ends(answer) in self._rejected and self._is_used_elsewhere(answer))
        if answer.seen is None:
            return True  # a comment on a field that has no row is only printed
        return not rows and any(_remark(answer) in note for note in self._notes)

    def objection_to(self, answer: Answer) -> str | None:
        rows = self.rows.get(_ends(answer), [])
        if _ends(answer) in self._answered:
            return "an earlier line answers this row too"
        if answer.seen is None and self._has_row(answer):
            return "it has got a row since"
        if answer.seen is not None and not rows:
            return "the mapping no longer has this row"
        if answer.seen is not None and not are_unchanged(rows, answer.seen):
            is_decided = are_accepted(rows) and say_the_same(rows, answer.seen)
            return "the row was accepted since" if is_decided else "the row has changed since"
        if answer.pair and self._is_target_taken(answer.pair, answer.replaces):
            return f"another decision fills {answer.pair[1]} by now"
        return None

    def note_taken(self, answer: Answer) -> None:
        self._answered.add(_ends(answer))
        if answer.pair:
            self._chosen_targets.add(answer.pair[1])

    def _is_target_taken(self, pair: PathPair, seen: Sequence[str]) -> bool:
        """By a decision that the reviewer did not see."""
        _, target = pair
        holders = (self.rows[filler] for filler in self.fillers[target] if filler != pair)
        unseen = (rows for rows in holders if not any(are_unchanged(rows, digest) for digest in seen))
        return target in self._chosen_targets or any(map(are_accepted, unseen))

    def _has_row(self, answer: Answer) -> bool:
        if answer.source:
            return answer.source in self._sources
        return answer.target in self._targets

    def _is_used_elsewhere(self, answer: Answer) -> bool:
        decided = (pair for pair, rows in self.rows.items() if are_accepted(rows))
        return any(source == answer.source for source, _ in decided)


def _decisions(
    review: Review, present: _Present, changes: Sequence[tuple[str, Answer]], warn: Warn
) -> tuple[MappingRow, ...]:
    chosen = [
        row for place, answer in changes if answer.pair for row in _chosen(review, answer.pair, place, warn)
    ]
    overruled = {_ends(answer) for _, answer in changes}
    overruled.update(filler for row in chosen for filler in present.fillers[row.target])
    overruled -= set(map(ends, chosen))
    kept = [row for row in review.decisions if ends(row) not in overruled]
    wrong = [rows[0] for pair, rows in present.rows.items() if pair in overruled]
    rejected = [Rejected(pair=(row.source, row.target)) for row in wrong if isinstance(row, Match)]

    # A source that also goes elsewhere loses only the match that was turned down.
    matches = [row for row in (*kept, *chosen) if isinstance(row, Match)]
    used: set[Ends] = {(row.source, None) for row in matches}
    used.update((None, row.target) for row in matches)
    alone = {ends(row): row for row in (_left_alone(answer) for _, answer in changes if not answer.pair)}
    return with_answer(kept, [*chosen, *rejected, *(alone[end] for end in alone if end not in used)])


def _chosen(review: Review, pair: PathPair, place: str, warn: Warn) -> list[StatusRow]:
    """The reviewer saw no conversion for a new pair, so one that is in doubt stays open."""
    for side, path in zip(SIDES, pair, strict=True):
        if review.fields[side].spelled(path) != path:
            raise AriError(f"{place}: {review.fields[side].no_such_field(path, side)}")
    rows = review.proposals(pair)
    if rows[0].note is None or are_accepted(rows):
        return list(map(accepted, rows))
    warn(f"{' -> '.join(pair)}: chosen, but its conversion needs review: {rows[0].note}")
    return [_with_remark(row, "the fields were chosen in review") for row in rows]


def _left_alone(answer: Answer) -> Unmatched:
    """The answer "no counterpart" to a match speaks of its source."""
    return Unmatched(source=answer.source, target=None if answer.source else answer.target, status="accepted")


def _with_comments(mapping: Mapping, answers: Sequence[Answer]) -> Mapping:
    """A comment goes on the row that takes the place of the one it was written on."""
    chosen = {
        subject: answer.pair for answer in answers if answer.pair for subject in subjects_in(answer.pair)
    }
    remarks: dict[Ends, list[str]] = defaultdict(list)
    for answer in answers:
        if answer.comment:
            remarks[_outcome(answer, chosen)].append(_remark(answer))
    rows = (
        row if isinstance(row, Rejected) else reduce(_with_remark, remarks.get(ends(row), []), row)
        for row in mapping.rows
    )
    return replace(mapping, rows=tuple(rows))


def _with_remark(row: StatusRow, remark: str) -> StatusRow:
    """An open row then counts as edited, so ari keeps it until a person decides."""
    if row.note and remark in row.note:
        return row
    noted = row.model_copy(update={"note": "; ".join(filter(None, [row.note, remark]))})
    if row.status == "accepted":
        return noted
    return noted.model_copy(update={"status": "needs-review", "proposed": fingerprint(row)})


def _ends(answer: Answer) -> Ends:
    return answer.source, answer.target


def _remark(answer: Answer) -> str:
    return f"comment: {answer.comment}"


def _outcome(answer: Answer, chosen: dict[Subject, PathPair]) -> Ends:
    if answer.decision == "no-counterpart":
        return ends(_left_alone(answer))
    if answer.decision:
        return answer.pair or _ends(answer)
    subject: Subject = ("target", answer.target) if answer.target else ("source", answer.source or ROOT)
    return chosen.get(subject, _ends(answer))


def _in_words(answer: Answer) -> str:
    return " -> ".join(filter(None, _ends(answer))) or "the same row"
