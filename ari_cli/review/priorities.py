"""Which row to ask about first: the one whose answer is expected to put most right."""

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow, Match, Rejected, Same, StatusRow, Unmatched, pairs_in
from ari_cli.mapping.decisions import Subject, ends, fields_of, is_stale, needs_no_match, subjects_of
from ari_cli.review.answers import open_rows
from ari_cli.schema.fields import OTHER_SIDE, SIDES, Side
from ari_cli.schema.paths import ROOT, parse_path, prefixes

WHOLE_RECORD: Subject = "source", ROOT  # what the same row is about
_PRIOR_REJECTIONS = 2  # both seen and foretold, so that the first answers do not swing the order


def subject_of(row: StatusRow) -> Subject:
    return WHOLE_RECORD if isinstance(row, Same) else subjects_of(row)[0]


def needs_answer(row: StatusRow) -> bool:
    """A target that is surely left empty loses no data."""
    moves_values = row.source is not None or needs_no_match(row)
    return row.status == "needs-review" or (row.status == "confident" and moves_values)


def by_worth(mapping: Mapping, first: Mapping) -> list[StatusRow]:
    """The open rows. `first` is the mapping as the review found it."""
    rows = open_rows(mapping)
    undecided, proposed = fields_of(rows), fields_of(row for row in rows if isinstance(row, Match))
    overlooked, mistrust = _overlooked(mapping, first), _mistrust(mapping, first)

    def worth(row: StatusRow) -> float:
        side, _ = subject_of(row)
        doubt = min(mistrust * _doubt(row), 1) if isinstance(row, Match) else 1
        chances = {(OTHER_SIDE[side], other.path): other.confidence for other in row.alternatives}
        missed = max(sum(chances[other] for other in chances if other in undecided), doubt * overlooked[side])
        # A counterpart that another proposal holds shows that one to be wrong too.
        displaced = sum(chances[other] for other in chances if other in proposed)
        wrong = doubt if isinstance(row, Match) else 0
        return wrong + missed + displaced

    filled = prefixes(parse_path(target) for row in mapping.rows for _, target in pairs_in(row))

    def is_settled_from_below(row: StatusRow) -> bool:
        is_idle = isinstance(row, Unmatched) and not needs_answer(row) and not row.alternatives
        return is_idle and parse_path(row.target or ROOT) in filled

    asked = [row for row in rows if not is_settled_from_below(row)]
    return sorted(asked, key=lambda row: (not isinstance(row, Same), not is_stale(row), -worth(row)))


def _doubt(match: Match) -> float:
    return 1 - (match.confidence or 0)


def _mistrust(mapping: Mapping, first: Mapping) -> float:
    """How many proposals were rejected, for each one that their confidence foretold."""
    rejected = {row.pair for row in mapping.rows if isinstance(row, Rejected)}
    judged = rejected | {ends(row) for row in mapping.rows if _is_accepted(row)}
    asked = [row for row in open_rows(first) if isinstance(row, Match) and ends(row) in judged]
    seen = sum(ends(row) in rejected for row in asked)
    foretold = sum(map(_doubt, asked))
    return (seen + _PRIOR_REJECTIONS) / (foretold + _PRIOR_REJECTIONS)


def _overlooked(mapping: Mapping, first: Mapping) -> dict[Side, float]:
    """For each side, how often a field turned out to have a counterpart that was not proposed."""
    known = {ends(row) for row in first.rows if isinstance(row, Match) or _is_accepted(row)}
    said = [row for row in mapping.rows if _is_accepted(row) and ends(row) not in known]
    found = sum(isinstance(row, Match) for row in said)
    alone = [subject_of(row)[0] for row in said if isinstance(row, Unmatched)]
    return {side: (found + 1) / (found + alone.count(side) + 2) for side in SIDES}


def _is_accepted(row: MappingRow) -> bool:
    return not isinstance(row, Rejected) and row.status == "accepted"
