"""A fresh mapping as a command's result: JSONL for programs, tables for a person."""

import sys
from collections import Counter
from collections.abc import Sequence
from shlex import quote

from ari_cli.artifacts.mapping import Mapping, SolverReport
from ari_cli.artifacts.mapping_rows import Computed, Match, Same, Status, StatusRow, Unmatched
from ari_cli.cli.terminal import cell, print_table, say, wants_table, warn
from ari_cli.mapping.decisions import ends_in_words, formula_of, needs_no_match
from ari_cli.support.files import STANDARD_STREAM, FileName

_STYLES: dict[Status, str] = {"confident": "green", "needs-review": "yellow", "accepted": "cyan"}
_MOST_UNMATCHED = 20  # rows on each side
_STOPS = {
    "node-limit": ("the search reached its node limit", "raise --node-limit to search further"),
    "time-limit": ("the search reached its time limit", "raise --time-limit to search further"),
    "solver-failure": ("CBC gave no answer that could be verified", "run again, or try another --hierarchy"),
}


def report_mapping(mapping: Mapping, output: FileName | None) -> None:
    if wants_table(output):
        _show(mapping)
    if output not in (None, STANDARD_STREAM) and sys.stderr.isatty():
        say(f"{_tally(mapping)}\nSaved {output}. Decide its rows with `ari review {quote(str(output))}`.")
    if mapping.header.solver is not None:
        _warn_if_unproven(mapping.header.solver)


def _warn_if_unproven(report: SolverReport) -> None:
    if report.stopped_by is not None:
        cause, advice = _STOPS[report.stopped_by]
        gap = "" if report.gap is None else f" (gap {report.gap:.2%})"
        warn(f"{cause}, so this mapping is feasible but not proven optimal{gap}; {advice}")


def _show(mapping: Mapping) -> None:
    matches, unmatched = _writing_rows(mapping), _alone(mapping)
    targets = [row for row in unmatched if row.target is not None]
    sources = [row for row in unmatched if row.source is not None]
    if matches:
        _show_matches(matches)
    _show_unmatched("target", targets)
    _show_unmatched("source", sources)
    say(f"{_tally(mapping)}\nAdd -o FILE to save the mapping.")


def _writing_rows(mapping: Mapping) -> list[StatusRow]:
    return [
        row
        for row in mapping.rows
        if isinstance(row, Match | Computed | Same) or (isinstance(row, Unmatched) and needs_no_match(row))
    ]


def _alone(mapping: Mapping) -> list[Unmatched]:
    return [row for row in mapping.rows if isinstance(row, Unmatched) and not needs_no_match(row)]


def _tally(mapping: Mapping) -> str:
    statuses = Counter(match.status for match in _writing_rows(mapping))
    counts = ", ".join(f"{statuses[status]} {status}" for status in _STYLES if statuses[status])
    alone = _alone(mapping)
    sources = sum(row.source is not None for row in alone)
    targets = len(alone) - sources
    return f"Matched: {counts or 'none'}. Unmatched: {sources} in the source, {targets} in the target."


def _show_matches(matches: Sequence[StatusRow]) -> None:
    rows = (
        (
            formula_of(match) or ends_in_words(match)[0],
            ends_in_words(match)[1],
            f"{match.confidence:.2f}" if isinstance(match, Match) and match.confidence is not None else "",
            cell(match.status, _STYLES[match.status]),
        )
        for match in matches
    )
    print_table("Matches", ("Source", "Target", "Confidence", "Status"), rows)


def _show_unmatched(side: str, rows: Sequence[Unmatched]) -> None:
    if not rows:
        return
    urgent_first = sorted(rows, key=lambda row: (not _is_required_target(row), row.status != "needs-review"))
    shown = urgent_first[:_MOST_UNMATCHED]
    extent = f" ({len(shown)} of {len(rows)}; -o FILE lists all)" if len(shown) < len(rows) else ""
    cells = (
        (
            f"{row.source or row.target}{' (required)' if _is_required_target(row) else ''}",
            _closest(row),
            cell(row.status, _STYLES[row.status]),
        )
        for row in shown
    )
    print_table(f"Unmatched {side}s{extent}", (f"{side.capitalize()} field", "Closest", "Status"), cells)


def _closest(row: Unmatched) -> str:
    if not row.alternatives:
        return ""
    best = row.alternatives[0]
    return f"{best.path} ({best.confidence:.2f})"


def _is_required_target(row: Unmatched) -> bool:
    return row.target is not None and row.shape is not None and row.shape.required and row.note is not None
