"""What `ari review` lists and sums up outside its terminal session."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ari_cli.api.reviewing import ReviewFile
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow
from ari_cli.artifacts.shape_texts import ShapeWriter
from ari_cli.cli.terminal import print_table, say, wants_table, warn
from ari_cli.mapping.decisions import ends, ends_in_words
from ari_cli.review.answers import open_rows
from ari_cli.review.drops import drops_by_risk
from ari_cli.review.priorities import by_worth, needs_answer
from ari_cli.support.files import STANDARD_STREAM, open_output
from ari_cli.support.wording import counted, listing

if TYPE_CHECKING:
    from ari_cli.review.page_answers import TakenAnswers


def show_open_rows(mapping: Mapping, name: str | None) -> None:
    """`name` tells the mapping from the others of a folder."""
    rows = list(filter(needs_answer, by_worth(mapping, mapping)))
    if not wants_table():
        _print_rows(rows, name)
    elif rows:
        cells = ((*ends_in_words(row), row.status, row.note or "") for row in rows)
        print_table(_titled("To review", name), ("Source", "Target", "Status", "Note"), cells)


def show_drops(mapping: Mapping, name: str | None) -> None:
    drops = drops_by_risk(mapping)
    if not wants_table():
        _print_rows([drop.row for drop in drops], name)
    elif drops:
        cells = ((drop.row.source or "", drop.remark) for drop in drops)
        print_table(_titled("Unmatched sources, likeliest mistakes first", name), ("Source", "Remark"), cells)


def _titled(title: str, name: str | None) -> str:
    return f"{name}: {title}" if name else title


def _print_rows(rows: Sequence[MappingRow], name: str | None) -> None:
    opening = f'{{"mapping":{json.dumps(name)},' if name else "{"
    shapes = ShapeWriter(has_header=False)
    with open_output(None) as stream:
        stream.writelines((opening + shapes.line(row).removeprefix("{")).encode() for row in rows)


def say_taken(taken: "TakenAnswers") -> None:
    say(f"Took {counted(taken.count, 'answer')}.")
    if taken.comments:
        say(f"Comments:{listing(taken.comments, most=len(taken.comments))}")
    if taken.refused:
        count = len(taken.refused)
        say(f"Refused {counted(count, 'answer')}:{listing(taken.refused, most=count)}")


def say_previews(previews: dict[str, list[str]]) -> None:
    for row, lines in previews.items():
        say(f"{row}:{listing(lines)}")


def say_accepted_drops(before: Mapping, after: Mapping) -> None:
    """A source that another answer has just matched is not among them."""
    standing = set(map(ends, after.rows))
    if drops := [drop for drop in drops_by_risk(before) if ends(drop.row) in standing]:
        say(f"Accepted as dropped, the likeliest mistakes first:{listing(drops, most=len(drops))}")


def sum_up(file: ReviewFile, is_one_of_many: bool = False) -> None:
    left = sum(map(needs_answer, open_rows(file.mapping)))
    summary = f"{counted(left, 'row')} left to review." if left else "Every row is decided."
    is_on_disk = file.is_saved and file.destination != STANDARD_STREAM
    if is_on_disk:
        summary = f"Saved {file.destination}. {summary}"
    elif is_one_of_many:
        summary = f"{file.destination}: {summary}"
    say(summary)
    if not left and (problems := file.refusals()):
        rows = [f"{problem.subject}: {problem.advice}" for problem in problems]
        warn(f"`ari apply` will refuse this mapping:{listing(rows)}")
