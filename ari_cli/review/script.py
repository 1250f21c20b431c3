"""A review without a terminal: answers that were all given beforehand."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.lookup_tables import TableFolder
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, MappingRow, Match, Rejected, Same, StatusRow, pairs_in
from ari_cli.mapping.coverage import without_covered
from ari_cli.mapping.decisions import (
    Ends,
    Subject,
    ends,
    fields_of,
    formula_of,
    inputs_of,
    is_decision,
    paths_in,
    paths_in_words,
)
from ari_cli.mapping.edits import with_repointed_accepted
from ari_cli.review.answers import (
    find_subject,
    group_rows,
    instead,
    listed_fields,
    no_counterpart,
    open_rows,
    rows_about,
    rows_reading,
    with_accepted,
    with_answer,
)
from ari_cli.review.drops import drops_by_risk, undecided_as_dropped, with_rest_dropped
from ari_cli.review.history import Review
from ari_cli.review.option_texts import computed_rows, constant_row, converted_row, pair_in
from ari_cli.review.priorities import subject_of
from ari_cli.review.subtrees import nothing_below
from ari_cli.schema.paths import ROOT
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.wording import listing


@dataclass(frozen=True)
class Script:
    """Paths and pairs as they were typed."""

    accept_confident: bool = False
    accept_drops: bool = False
    accept: Sequence[str] = ()
    accept_group: Sequence[str] = ()
    match: Sequence[str] = ()
    reject: Sequence[str] = ()
    no_target: Sequence[str] = ()
    no_source: Sequence[str] = ()
    leave_out: Sequence[str] = ()
    constant: Sequence[str] = ()
    reopen: Sequence[str] = ()
    convert: Sequence[str] = ()
    compute: Sequence[str] = ()
    inputs: Sequence[str] = ()  # for `compute`
    tables: Sequence[str] = ()
    drop_group: Sequence[str] = ()

    @property
    def changes_rows(self) -> bool:
        return any(answers for key, answers in vars(self).items() if not key.startswith("accept"))

    def __bool__(self) -> bool:
        return any(vars(self).values())


class Answered(NamedTuple):
    mapping: Mapping
    typed: Sequence[Match | Computed] = ()  # the rows whose conversion or expression was set


def run_script(
    mapping: Mapping, script: Script, start: Callable[[Mapping], Review], folder: TableFolder, warn: Warn
) -> Answered:
    """Only rows that the file showed are accepted, never one that solving again brought up."""
    mapping = with_repointed_accepted(mapping)
    listed = listed_fields(mapping)
    named = [find_subject(listed, path, None, "--accept") for path in script.accept if path != ROOT]
    groups = [
        find_subject(listed, path, None, "--accept-group") for path in script.accept_group if path != ROOT
    ]
    in_bulk = [row for group in groups for row in group_rows(mapping, listed, group)]
    if ROOT in script.accept_group:
        in_bulk += open_rows(mapping)
    if script.accept_confident:
        in_bulk += [row for row in open_rows(mapping) if row.status == "confident"]
    if script.accept_drops:
        in_bulk += [drop.row for drop in drops_by_risk(mapping)]
    one_by_one = {ends(row) for subject in named for row in rows_about(mapping, subject)}
    one_by_one |= {ends(row) for subject in named for row in rows_reading(mapping, subject)}
    if ROOT in script.accept:
        one_by_one.add(_same_row(mapping))
    mapping = with_accepted(mapping, one_by_one)
    if script.drop_group:  # or it would drop what this very call accepts
        mapping = with_accepted(mapping, set(map(ends, in_bulk)))
    typed: list[Match | Computed] = []
    if script.changes_rows:
        review = start(mapping)
        computed = computed_rows(review, script.compute, script.inputs, script.tables, folder)
        decisions = _decisions(review, mapping, script, one_by_one, computed, warn)
        converted = [converted_row(review, mapping, decisions, text, folder) for text in script.convert]
        decisions = with_answer(decisions, converted)
        tops = [
            path if path == ROOT else find_subject(review.fields, path, "source", "--drop-group")[1]
            for path in script.drop_group
        ]
        for top in tops:
            decisions = (*decisions, *undecided_as_dropped(top, mapping, decisions, review.fields))
        review.decide(decisions)
        typed = [*computed, *converted]
        mapping = review.for_saving(review.mapping)
        for top in tops:
            mapping = with_rest_dropped(top, mapping, review.fields)
    # A target that was shown as empty may have got a constant or an expression since.
    shown = {(ends(row), formula_of(row)) for row in in_bulk}
    still_there = {ends(row) for row in mapping.rows if (ends(row), formula_of(row)) in shown}
    return Answered(with_accepted(_without_outdated(mapping), still_there), typed)


def _same_row(mapping: Mapping) -> Ends:
    for row in mapping.rows:
        if isinstance(row, Same):
            return ends(row)
    raise AriError("--accept $: the mapping has no same row; to accept all rows, pass --accept-group '$'")


def _decisions(
    review: Review,
    mapping: Mapping,
    script: Script,
    accepted: set[Ends],
    computed: Sequence[Computed],
    warn: Warn,
) -> tuple[MappingRow, ...]:
    reopened = {find_subject(review.fields, path, None, "--reopen") for path in script.reopen}
    decisions = tuple(row for row in review.decisions if reopened.isdisjoint(fields_of([row])))
    pairs = list(dict.fromkeys(pair_in(review, text, "--match") for text in script.match))
    answer: list[MappingRow] = [Rejected(pair=pair_in(review, text, "--reject")) for text in script.reject]
    chosen: dict[str, list[Match]] = defaultdict(list)
    for source, target in pairs:
        chosen[source] += _rows_for(review, mapping, (source, target), pairs, warn)
    for source, matches in chosen.items():
        answer += instead(rows_about(mapping, ("source", source)), matches)
    fillers: list[StatusRow] = [*(constant_row(review, text) for text in script.constant), *computed]
    named = [*answer, *fillers, *(row for row in mapping.rows if ends(row) in accepted)]
    spared = {subject for row in named if not isinstance(row, Rejected) for subject in paths_in(row)}
    for top in _without_counterpart(review, script):
        below = nothing_below(mapping, review.scored_fields, top, spared)
        _warn_of_overruled(top, below, decisions, warn)
        answer += [*no_counterpart(mapping, top), *below]
    for filled in fillers:
        answer = [row for row in answer if ends(row) != ends(filled)]
        answer += instead(rows_about(mapping, subject_of(filled)), [filled])
    _refuse_contradictions(answer, accepted)
    distinct = {row.line(): row for row in answer}
    decisions = with_answer(decisions, list(distinct.values()))
    for source, target in pairs:
        for row in decisions:
            if isinstance(row, Match) and row.target == target and ends(row) not in pairs:
                warn(f"{row.source} fills {target} too; to replace it by {source}, --reject that pair")
    return decisions


def _without_counterpart(review: Review, script: Script) -> list[Subject]:
    return [
        *(find_subject(review.fields, path, "source", "--no-target") for path in script.no_target),
        *(find_subject(review.fields, path, "target", "--no-source") for path in script.no_source),
        *(find_subject(review.fields, path, "target", "--leave-out") for path in script.leave_out),
    ]


def _warn_of_overruled(
    top: Subject, below: Sequence[MappingRow], decisions: Sequence[MappingRow], warn: Warn
) -> None:
    said = set(map(ends, below))
    if lost := [paths_in_words(row) for row in decisions if pairs_in(row) and ends(row) in said]:
        warn(f"these decisions below {top[1]} are taken back; --match restores one:{listing(lost)}")
    dropped = {source for source, target in said if target is None}
    if readers := [paths_in_words(row) for row in decisions if dropped.intersection(inputs_of(row))]:
        warn(f"these computed rows still read fields below {top[1]}:{listing(readers)}")


def _rows_for(
    review: Review, mapping: Mapping, pair: PathPair, all_pairs: Sequence[PathPair], warn: Warn
) -> list[Match]:
    """Nobody has seen the conversion of a new pair, so one that is in doubt is left out."""
    if shown := [row for row in mapping.matches if ends(row) == pair]:
        return shown
    row = review.proposals(pair, all_pairs)[0]
    if row.note is None:
        return [row]
    guess = f" (ari's guess: {row.convert.as_written()})" if row.convert else ""
    warn(f'{" -> ".join(pair)}: {row.note}; check the "convert" that its row needs{guess}')
    return [row.model_copy(update={"convert": None, "note": None})]


def _refuse_contradictions(answer: Sequence[MappingRow], accepted: set[Ends]) -> None:
    kept = accepted | {ends(row) for row in answer if not isinstance(row, Rejected)}
    for row in answer:
        if isinstance(row, Rejected) and row.pair in kept:
            raise AriError(f"the options both accept and reject {' -> '.join(row.pair)}; drop one of them")
    for source, target in sorted(pair for pair in kept if None not in pair):
        if (source, None) in kept or (None, target) in kept:
            path = source if (source, None) in kept else target
            raise AriError(f"the options give {path} a counterpart and none; drop one of them")


def _without_outdated(mapping: Mapping) -> Mapping:
    """A row that was pointed at another field by hand leaves that field's unmatched row behind."""
    matched = fields_of(mapping.matches)
    rows = (
        row
        for row in without_covered(mapping.rows, keeps=is_decision)
        if isinstance(row, Match) or is_decision(row) or matched.isdisjoint(fields_of([row]))
    )
    return replace(mapping, rows=tuple(rows), lines=())
