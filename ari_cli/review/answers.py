"""What a reviewer can say about a field, as the rows that record it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import (
    Computed,
    MappingRow,
    Match,
    Rejected,
    StatusRow,
    Unmatched,
    pairs_in,
)
from ari_cli.mapping.decisions import (
    Ends,
    Subject,
    ends,
    fields_of,
    in_force,
    inputs_of,
    is_decision,
    needs_no_match,
    path_on,
    paths_in,
)
from ari_cli.mapping.elements import has_filter
from ari_cli.mapping.staleness import accepted
from ari_cli.schema.fields import OTHER_SIDE, SIDES, Side, end_on
from ari_cli.schema.paths import ROOT, child_path, parse_path
from ari_cli.schema.tree import FieldTree, Trees
from ari_cli.support.errors import AriError


def full_path(typed: str) -> str:
    """The `$.` may be left out, since shells make it awkward."""
    if typed.startswith((".", "[")):
        return ROOT + typed
    return typed if typed.startswith(ROOT) else f"{ROOT}.{typed}"


def field_typed(tree: FieldTree, typed: str) -> str | None:
    """As a row spells it. A column may be named as its header has it, such as `Art.-Nr.` or `Unit Price`."""
    column = tree.spelled(child_path(ROOT, typed.removeprefix(f"{ROOT}.")))
    try:
        return tree.spelled(full_path(typed)) or column
    except AriError:  # it is no path
        return column


def listed_fields(mapping: Mapping) -> Trees:
    """Accepting needs no schema: the rows name the fields."""
    return {
        side: FieldTree.of_paths(path for row in mapping.rows for on, path in paths_in(row) if on == side)
        for side in SIDES
    }


def find_subject(trees: Trees, path: str, side: Side | None, place: str) -> Subject:
    """With no side, the source is tried first."""
    sides = SIDES if side is None else (side,)
    for each in sides:
        if spelled := field_typed(trees[each], path):
            return each, spelled
    path = full_path(path)
    if "[" in path:
        parse_path(path)  # a slip in the brackets has a message of its own
    raise AriError("\n     ".join(f"{place}: {trees[each].no_such_field(path, each)}" for each in sides))


def open_rows(mapping: Mapping) -> list[StatusRow]:
    return [row for row in mapping.rows if not isinstance(row, Rejected) and row.status != "accepted"]


def rows_about(mapping: Mapping, subject: Subject) -> list[StatusRow]:
    side, path = subject
    return [row for row in mapping.rows if not isinstance(row, Rejected) and path_on(row, side) == path]


def rows_reading(mapping: Mapping, subject: Subject) -> list[Computed]:
    """The computed rows that have this field as an input."""
    side, path = subject
    return [
        row
        for row in mapping.rows
        if isinstance(row, Computed) and side == "source" and path in inputs_of(row)
    ]


def group_rows(mapping: Mapping, trees: Trees, top: Subject) -> list[StatusRow]:
    """The open rows of a field and of all below it."""
    side, path = top
    group = {path, *(field.path for field in trees[side].descendants(path))}
    steps = parse_path(path)

    def is_inside(other: str) -> bool:
        return other in group or (has_filter(other) and parse_path(other)[: len(steps)] == steps)

    return [
        row
        for row in open_rows(mapping)
        if any(on == side and is_inside(other) for on, other in paths_in(row))
    ]


def pair_of(subject: Subject, counterpart: str) -> PathPair:
    side, path = subject
    return (path, counterpart) if side == "source" else (counterpart, path)


def subjects_in(pair: PathPair) -> tuple[Subject, Subject]:
    source, target = pair
    return ("source", source), ("target", target)


def other_end(pair: PathPair, side: Side) -> Subject:
    """The field of the pair that is not on this side."""
    other = OTHER_SIDE[side]
    return other, end_on(pair, other)


def counterpart_in(pair: PathPair, side: Side) -> str:
    """The path of that field."""
    return end_on(pair, OTHER_SIDE[side])


def with_accepted(mapping: Mapping, wanted: Collection[Ends]) -> Mapping:
    """Accepting what the solver chose leaves its answer the best one, so nothing is solved again."""
    rows = (
        row
        if isinstance(row, Rejected) or row.status == "accepted" or ends(row) not in wanted
        else accepted(row)
        for row in mapping.rows
    )
    return replace(mapping, rows=tuple(rows))


def instead(earlier: Sequence[StatusRow], chosen: Sequence[StatusRow]) -> list[MappingRow]:
    """The chosen rows, accepted. Each earlier match is rejected, which teaches `ari train` the most."""
    kept: set[Ends] = set(map(ends, chosen))
    kept.update(pair for row in chosen for pair in pairs_in(row))  # only the value of such a match was wrong
    wrong = (row for row in earlier if isinstance(row, Match) and ends(row) not in kept)
    return [*map(accepted, chosen), *(Rejected(pair=(row.source, row.target)) for row in wrong)]


def no_counterpart(mapping: Mapping, subject: Subject) -> list[MappingRow]:
    return left_alone(subject, rows_about(mapping, subject))


def left_alone(subject: Subject, earlier: Sequence[StatusRow]) -> list[MappingRow]:
    """The same, given the rows about the field."""
    side, path = subject
    source, target = (path, None) if side == "source" else (None, path)
    alone = Unmatched(source=source, target=target, status="accepted")
    # A constant that ari only proposes is turned down by this answer.
    unmatched = [
        row for row in earlier if isinstance(row, Unmatched) and (is_decision(row) or not needs_no_match(row))
    ]
    return instead(earlier, unmatched or [alone])


def with_answer(decisions: Sequence[MappingRow], answer: Sequence[MappingRow]) -> tuple[MappingRow, ...]:
    """An answer overrules what was said about the same pair, and how else its fields were settled."""
    said, matched = set(map(ends, answer)), fields_of(row for row in answer if isinstance(row, Match))
    said.update(pair for row in answer if isinstance(row, Computed) for pair in pairs_in(row))
    standing = (
        row
        for row in decisions
        if ends(row) not in said
        and not (isinstance(row, Unmatched | Computed) and fields_of([row]) <= matched)
    )
    return in_force([*standing, *answer])
