"""The counterpart that a field without a match might have. Enter drops no field that has a plausible one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Rejected, StatusRow, Unmatched
from ari_cli.mapping.decisions import Subject, fields_of, needs_no_match
from ari_cli.review.answers import open_rows, pair_of, subjects_in
from ari_cli.review.drops import plain_name
from ari_cli.review.priorities import subject_of

PLAUSIBLE = 0.1  # a confidence


class Lead(NamedTuple):
    pair: PathPair
    confidence: float


def leads_in(mapping: Mapping) -> dict[Subject, Lead]:
    """For each field its likeliest undecided counterpart, however faint. It needs no schemas."""
    rows = open_rows(mapping)
    undecided = fields_of(rows)
    rejected = {row.pair for row in mapping.rows if isinstance(row, Rejected)}
    found = [
        Lead(pair_of(subject_of(row), other.path), other.confidence)
        for row in rows
        for other in row.alternatives
    ]
    found += [Lead(pair, PLAUSIBLE) for pair in _namesakes(rows)]
    likeliest: dict[Subject, Lead] = {}
    for lead in sorted(found, key=lambda lead: -lead.confidence):
        if lead.pair not in rejected and undecided.issuperset(subjects_in(lead.pair)):
            for subject in subjects_in(lead.pair):
                likeliest.setdefault(subject, lead)
    return likeliest


def is_empty(row: StatusRow) -> bool:
    """Whether it drops its source, or leaves its target unfilled."""
    return isinstance(row, Unmatched) and not needs_no_match(row)


def _namesakes(rows: Sequence[StatusRow]) -> Iterator[PathPair]:
    """An unmatched source and an unmatched target with a name that no other such field has."""
    by_name = defaultdict(list)
    for row in filter(is_empty, rows):
        side, path = subject_of(row)
        by_name[plain_name(path)].append((side, path))
    for subjects in by_name.values():
        if len(subjects) == 2 and len(paths := dict(subjects)) == 2:
            yield paths["source"], paths["target"]
