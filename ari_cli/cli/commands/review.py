"""`ari review`: decide the rows of a mapping, on a terminal or by options."""

import gc
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ari_cli.cli.options.common import RefDirs
from ari_cli.cli.options.matching import ModelOption
from ari_cli.cli.options.saved_mapping import MappingFile, SourceSchema, TargetSchema
from ari_cli.cli.terminal import showing_progress, warn
from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM

if TYPE_CHECKING:
    from ari_cli.api.reviewing import ReviewFile


def _answer(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Answers for scripts (repeatable)")


_Texts = list[str] | None


def run(
    mapping: MappingFile,
    accept_confident: Annotated[
        bool, _answer("--accept-confident", None, "Accept all confident rows.")
    ] = False,
    accept_drops: Annotated[
        bool, _answer("--accept-drops", None, "List all unmatched sources, and accept that they are dropped.")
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
    drop_group: Annotated[
        _Texts,
        _answer("--drop-group", "SOURCE", "Drop each undecided source at or below this one; $ is all."),
    ] = None,
    constant: Annotated[
        _Texts, _answer("--constant", "TARGET=VALUE", "Fill this target with this value.")
    ] = None,
    reopen: Annotated[_Texts, _answer("--reopen", "PATH", "Take back the decisions on this field.")] = None,
    convert: Annotated[
        _Texts, _answer("--convert", "FIELD=JSON", "Give this field's match this conversion.")
    ] = None,
    compute: Annotated[
        _Texts, _answer("--compute", "TARGET=EXPRESSION", "Fill this target with this result.")
    ] = None,
    inputs: Annotated[
        _Texts,
        _answer(
            "--input",
            "NAME=SOURCE",
            "What a name in --compute stands for; by default the source of that name.",
        ),
    ] = None,
    tables: Annotated[
        _Texts, _answer("--table", "NAME=FILE", "A CSV lookup for --compute, beside the mapping.")
    ] = None,
    samples: Annotated[
        str | None,
        typer.Option(
            "--samples", metavar="FILE", help="Source records to try conversions and expressions on."
        ),
    ] = None,
    list_rows: Annotated[
        bool, typer.Option("--list", help="Show the rows that wait for an answer, the most useful first.")
    ] = False,
    list_drops: Annotated[
        bool, typer.Option("--list-drops", help="Show the unmatched sources, the likeliest mistakes first.")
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
    from ari_cli.api.reviewing import ReviewFile
    from ari_cli.api.saved_mapping import PlanOptions
    from ari_cli.cli.views import review_lists
    from ari_cli.review.script import Script

    lists = [accept, accept_group, match, reject, no_target, no_source, leave_out, constant, reopen]
    lists += [convert, compute, inputs, tables, drop_group]
    script = Script(accept_confident, accept_drops, *(texts or () for texts in lists))
    file = ReviewFile(
        mapping, output, PlanOptions(source, target, ref_dirs or ()), model, warn, showing_progress, samples
    )
    wants_list = list_rows or list_drops
    if list_rows and list_drops:
        raise AriError("--list and --list-drops cannot both go to standard output; give one of them")
    if wants_list and script and file.destination == STANDARD_STREAM:
        raise AriError("the mapping and the list cannot both go to standard output; add -o FILE")

    if script:
        before = file.mapping
        review_lists.say_previews(file.answer(script))
        if accept_drops:
            review_lists.say_accepted_drops(before, file.mapping)
    elif not wants_list:
        _in_terminal(file)
    file.warn_of_replaced_rows()
    if list_rows:
        review_lists.show_open_rows(file.mapping)
    if list_drops:
        review_lists.show_drops(file.mapping)
    review_lists.sum_up(file)


def _in_terminal(file: "ReviewFile") -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()) or file.destination == STANDARD_STREAM:
        raise AriError(
            "a review needs a terminal and a file to save in; "
            "in a script, give answers as options, such as --accept-confident, or see them with --list"
        )
    from ari_cli.cli.views.review_screen import run_session

    session = file.session()
    gc.freeze()  # or the collector would walk the schemas and the model during answers
    if session.question:
        run_session(session, file.destination)
    file.mapping = session.review.mapping
