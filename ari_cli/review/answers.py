"""What a reviewer can say about a field, as the rows that record it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping import Mapping, MappingRow, Match, Rejected, StatusRow, Unmatched
from ari_cli.mapping.decisions import CHANGED, Ends, ends, fields_of, in_force
from ari_cli.schema.fields import SIDES, Side
from ari_cli.schema.paths import ROOT
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError

Subject = tuple[int, str]  # 0 for a source field and 1 for a target field, and its path


def find_subject(fields: Sequence[FieldTree], path: str, side: Side | None, place: str) -> Subject:
    """With no side, the source is tried first. The `$.` may be left out, since shells make it awkward."""
    path = path if path.startswith(ROOT) else f"{ROOT}{'' if path.startswith(('.', '[')) else '.'}{path}"
    sides = SIDES if side is None else (side,)
    misses = []
    for name in sides:
        tree = fields[SIDES.index(name)]
        if field := tree.get(path):
            return SIDES.index(name), field.path
        misses.append(f"{place}: {tree.no_such_field(path, name)}")
    raise AriError("\n     ".join(misses))


def open_rows(mapping: Mapping) -> list[StatusRow]:
    return [row for row in mapping.rows if not isinstance(row, Rejected) and row.status != "accepted"]


def rows_about(mapping: Mapping, subject: Subject) -> list[StatusRow]:
    side, path = subject
    return [row for row in mapping.rows if not isinstance(row, Rejected) and ends(row)[side] == path]


def group_rows(mapping: Mapping, top: Subject) -> list[StatusRow]:
    """The open rows of a field and of all below it."""
    side, path = top
    return [row for row in open_rows(mapping) if is_within(ends(row)[side] or "", path)]


def is_within(path: str, top: str) -> bool:
    return f"{path}.".startswith((f"{top}.", f"{top}["))


def pair_of(subject: Subject, counterpart: str) -> PathPair:
    side, path = subject
    return (counterpart, path) if side else (path, counterpart)


def accepted(row: StatusRow) -> StatusRow:
    remark = (row.note or "").partition(CHANGED)[0].removesuffix("; ")
    return row.model_copy(update={"status": "accepted", "note": remark or None})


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
    kept = set(map(ends, chosen))
    wrong = (row for row in earlier if isinstance(row, Match) and ends(row) not in kept)
    return [*map(accepted, chosen), *(Rejected(pair=(row.source, row.target)) for row in wrong)]


def no_counterpart(mapping: Mapping, subject: Subject) -> list[MappingRow]:
    side, path = subject
    earlier = rows_about(mapping, subject)
    alone = Unmatched(source=None if side else path, target=path if side else None, status="accepted")
    return instead(earlier, [row for row in earlier if isinstance(row, Unmatched)] or [alone])


def with_answer(decisions: Sequence[MappingRow], answer: Sequence[MappingRow]) -> tuple[MappingRow, ...]:
    """An answer overrules what was said about the same pair, and a "no counterpart" for its fields."""
    said, matched = set(map(ends, answer)), fields_of(row for row in answer if isinstance(row, Match))
    standing = (
        row
        for row in decisions
        if ends(row) not in said and not (isinstance(row, Unmatched) and fields_of([row]) <= matched)
    )
    return in_force([*standing, *answer])
