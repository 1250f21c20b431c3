"""`ari review`: decide the rows of a mapping, on a terminal or by options."""

import gc
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ari_cli.cli.options.common import RefDirs
from ari_cli.cli.options.matching import ModelOption
from ari_cli.cli.options.saved_mapping import MappingFile, SourceSchema, TargetSchema
from ari_cli.cli.terminal import print_table, say, showing_progress, wants_table, warn
from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM

if TYPE_CHECKING:
    from ari_cli.api.reopening import Reopened
    from ari_cli.api.review_file import ReviewFile
    from ari_cli.api.saved_mapping import PlanOptions
    from ari_cli.artifacts.mapping import Mapping


def _answer(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Answers for scripts (repeatable)")


_Texts = list[str] | None


def run(
    mapping: MappingFile,
    accept_confident: Annotated[
        bool, _answer("--accept-confident", None, "Accept all confident rows.")
    ] = False,
    accept: Annotated[_Texts, _answer("--accept", "PATH", "Accept this field's row.")] = None,
    accept_group: Annotated[
        _Texts, _answer("--accept-group", "PATH", "Accept the rows of this field and all below it; $ is all.")
    ] = None,
    match: Annotated[
        _Texts,
        _answer("--match", "SOURCE=TARGET", "Give the source this target in place of its present ones."),
    ] = None,
    reject: Annotated[_Texts, _answer("--reject", "SOURCE=TARGET", "Never propose this pair.")] = None,
    no_target: Annotated[_Texts, _answer("--no-target", "SOURCE", "This source has no counterpart.")] = None,
    no_source: Annotated[_Texts, _answer("--no-source", "TARGET", "This target has no counterpart.")] = None,
    leave_out: Annotated[
        _Texts, _answer("--leave-out", "TARGET", "Nothing fills this target or any field below it.")
    ] = None,
    constant: Annotated[
        _Texts, _answer("--constant", "TARGET=VALUE", "Fill this target with this value.")
    ] = None,
    reopen: Annotated[_Texts, _answer("--reopen", "PATH", "Take back the decisions on this field.")] = None,
    list_rows: Annotated[
        bool, typer.Option("--list", help="Show the rows that wait for an answer, the most useful first.")
    ] = False,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Save here instead of in MAPPING.")
    ] = None,
    source: SourceSchema = None,
    target: TargetSchema = None,
    model: ModelOption = None,
    ref_dirs: RefDirs = None,
) -> None:
    """Decide a mapping's rows: key by key on a terminal, or by options. Each answer is saved at once.

    Example: ari review mapping.jsonl --accept-confident --match '$.zip=$.postalCode'
    """
    from ari_cli.api.review_file import ReviewFile
    from ari_cli.api.saved_mapping import PlanOptions
    from ari_cli.review.history import Review
    from ari_cli.review.script import Script, run_script

    lists = accept, accept_group, match, reject, no_target, no_source, leave_out, constant, reopen
    script = Script(accept_confident, *(texts or () for texts in lists))
    schemas = PlanOptions(source, target, ref_dirs or ())
    file = ReviewFile(mapping, output, schemas, model)
    result = file.mapping
    if list_rows and script and file.destination == STANDARD_STREAM:
        raise AriError("the mapping and the list cannot both go to standard output; add -o FILE")

    def start(saved: "Mapping") -> Review:
        return _reopened(saved, schemas, model).review(saved)

    if script:
        file.save(result := run_script(file.mapping, script, start, warn))
    elif not list_rows:
        result = _in_terminal(file, schemas, model)
    if list_rows:
        _list(result)
    _sum_up(result, file, schemas)


def _reopened(mapping: "Mapping", schemas: "PlanOptions", model: str | None) -> "Reopened":
    from ari_cli.api.reopening import reopened

    with showing_progress() as progress:
        return reopened(mapping, schemas, model, warn, progress)


def _in_terminal(file: "ReviewFile", schemas: "PlanOptions", model: str | None) -> "Mapping":
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()) or file.destination == STANDARD_STREAM:
        raise AriError(
            "a review needs a terminal and a file to save in; "
            "in a script, give answers as options, such as --accept-confident, or see them with --list"
        )
    from ari_cli.cli.views.review_screen import run_session
    from ari_cli.review.session import Session

    grounds = _reopened(file.mapping, schemas, model)
    review = grounds.review(file.mapping, file.save)
    session = Session(review, grounds.explainer)
    gc.freeze()  # or the collector would walk the schemas and the model during answers
    if session.question:
        run_session(session, file.destination)
    return review.mapping


def _list(mapping: "Mapping") -> None:
    from ari_cli.artifacts.jsonl import write_rows
    from ari_cli.review.questions import by_worth, needs_answer

    rows = list(filter(needs_answer, by_worth(mapping, mapping)))
    if not wants_table():
        write_rows(rows, None)
    elif rows:
        cells = ((row.source or "", row.target or "", row.status, row.note or "") for row in rows)
        print_table("To review", ("Source", "Target", "Status", "Note"), cells)


def _sum_up(mapping: "Mapping", file: "ReviewFile", schemas: "PlanOptions") -> None:
    from ari_cli.review.answers import open_rows
    from ari_cli.review.questions import needs_answer
    from ari_cli.support.wording import counted

    left = sum(map(needs_answer, open_rows(mapping)))
    saved = f"Saved {file.destination}. " * (file.is_saved and file.destination != STANDARD_STREAM)
    say(saved + (f"{counted(left, 'row')} left to review." if left else "Every row is decided."))
    if not left:
        _warn_of_refusals(mapping, schemas)


def _warn_of_refusals(mapping: "Mapping", schemas: "PlanOptions") -> None:
    from ari_cli.api.saved_mapping import SavedMapping
    from ari_cli.migration.plan.compile import plan_problems
    from ari_cli.support.wording import listing

    inputs = SavedMapping(mapping, schemas, warn=lambda message: None)
    with suppress(AriError):  # accepting needs no schemas
        if problems := plan_problems(mapping, inputs.source.fields, inputs.target.fields):
            rows = [f"{problem.subject}: {problem.advice}" for problem in problems]
            warn(f"`ari apply` will refuse this mapping:{listing(rows)}")
