"""Put conversions on the rows that the solver proposes, where a person can see and edit them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.conversions import CodeCrosswalk
from ari_cli.artifacts.mapping import Mapping, Match, Rejected, StatusRow
from ari_cli.migration.plan.draft import Draft, Trust
from ari_cli.migration.suggest.code_tables import Similarity
from ari_cli.migration.suggest.conversions import suggest
from ari_cli.schema.paths import Steps
from ari_cli.schema.tree import FieldTree


def propose_conversions(
    mapping: Mapping,
    sources: FieldTree,
    targets: FieldTree,
    *,
    similarity: Similarity | None = None,
    codes: Sequence[CodeCrosswalk] = (),
    pins: Collection[PathPair] = (),
) -> Mapping:
    """A guess, or a row that `apply` would refuse, becomes needs-review, with a note.

    A conversion that is already on a row stays. An accepted row stays too, unless it is one of the
    hints' `pins`, which get what their `codes` say.
    """
    trees = sources, targets
    rows = list(mapping.rows)
    for index, row in enumerate(rows):
        if not isinstance(row, Match) or row.convert is not None:
            continue
        source, target = trees[0].steps_of(row.source), trees[1].steps_of(row.target)
        if source is None or target is None or trees[1].next_steps(target):
            continue
        fields = trees[0].at[source], trees[1].at[target]
        hinted = _hinted(codes, source, target, *trees)
        if row.status != "accepted":
            found = suggest(*fields, guess=True, hinted=hinted, similarity=similarity)
            row = row.model_copy(update={"convert": found.conversion}) if found.conversion else row
            rows[index] = _doubted(row, found.doubt) if found.doubt else row
        elif hinted and (row.source, row.target) in pins:
            conversion = suggest(*fields, guess=False, hinted=hinted).conversion
            rows[index] = row.model_copy(update={"convert": conversion})

    def mark_problems(trust: Trust) -> bool:
        before = list(rows)
        for problem in Draft(replace(mapping, rows=tuple(rows)), *trees, trust=trust).problems:
            if problem.row is None or (problem.rule == "required-unfilled" and trust != "all"):
                continue
            if not isinstance(row := rows[problem.row], Rejected) and row.status != "accepted":
                rows[problem.row] = _doubted(row, problem.advice)
        return rows != before

    mark_problems("all")
    # The confident rows must also stand alone, though a doubtful row may have told how their lists line up.
    while any(isinstance(row, Match) and row.status == "needs-review" for row in rows) and mark_problems(
        "confident"
    ):
        pass
    return replace(mapping, rows=tuple(rows))


def _doubted(row: StatusRow, doubt: str) -> StatusRow:
    note = doubt if row.note is None else row.note if doubt in row.note else f"{row.note}; {doubt}"
    return row.model_copy(update={"status": "needs-review", "note": note})


def _hinted(
    codes: Sequence[CodeCrosswalk], source: Steps, target: Steps, sources: FieldTree, targets: FieldTree
) -> dict[str, Any]:
    """A crosswalk that names a field overrides one that does not."""
    both_list_values = sources.at[source].enum and targets.at[target].enum
    hinted: dict[str, Any] = {}
    for code in sorted(codes, key=lambda code: bool(code.source) + bool(code.target)):
        if (
            (code.source or code.target or both_list_values)
            and (code.source is None or sources.steps_of(code.source) == source)
            and (code.target is None or targets.steps_of(code.target) == target)
        ):
            hinted |= code.values
    return hinted
