"""`ari review`: decide the rows of a mapping, on a terminal or by options."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ari_cli.cli.options.common import RefDirs
from ari_cli.cli.options.groups import OptionGroup
from ari_cli.cli.options.matching import ModelOption
from ari_cli.cli.options.saved_mapping import SourceSchema, TargetSchema
from ari_cli.cli.terminal import showing_progress, warn
from ari_cli.support.errors import AriError


def _answer(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Answers for scripts (repeatable)")


_Texts = list[str] | None


class _Scripted(OptionGroup):
    accept_confident: Annotated[bool, _answer("--accept-confident", None, "Accept all confident rows.")] = (
        False
    )
    accept_drops: Annotated[
        bool, _answer("--accept-drops", None, "List all unmatched sources, and accept that they are dropped.")
    ] = False
    accept: Annotated[_Texts, _answer("--accept", "PATH", "Accept this field's row.")] = None
    accept_group: Annotated[
        _Texts, _answer("--accept-group", "PATH", "Accept the rows of this field and all below it; $ is all.")
    ] = None
    match: Annotated[
        _Texts,
        _answer("--match", "SOURCE=TARGET", "Give the source this target in place of its present ones."),
    ] = None
    reject: Annotated[_Texts, _answer("--reject", "SOURCE=TARGET", "Never propose this pair.")] = None
    no_target: Annotated[
        _Texts, _answer("--no-target", "SOURCE", "Neither this source nor any below it has a counterpart.")
    ] = None
    no_source: Annotated[
        _Texts, _answer("--no-source", "TARGET", "Nothing fills this target or any below it.")
    ] = None
    leave_out: Annotated[_Texts, _answer("--leave-out", "TARGET", "The same as --no-source.")] = None
    drop_group: Annotated[
        _Texts,
        _answer("--drop-group", "SOURCE", "Drop each undecided source at or below this one; $ is all."),
    ] = None
    constant: Annotated[
        _Texts, _answer("--constant", "TARGET=VALUE", "Fill this target with this value.")
    ] = None
    reopen: Annotated[_Texts, _answer("--reopen", "PATH", "Take back the decisions on this field.")] = None
    convert: Annotated[
        _Texts, _answer("--convert", "FIELD=JSON", "Give this field's match this conversion.")
    ] = None
    compute: Annotated[
        _Texts, _answer("--compute", "TARGET=EXPRESSION", "Fill this target with this result.")
    ] = None
    inputs: Annotated[
        _Texts,
        _answer(
            "--input",
            "NAME=SOURCE",
            "What a name in --compute stands for; by default the source of that name.",
        ),
    ] = None
    tables: Annotated[
        _Texts, _answer("--table", "NAME=FILE", "A CSV lookup for --compute, beside the mapping.")
    ] = None


def run(
    *,
    mapping: Annotated[
        str,
        typer.Argument(metavar="MAPPING", help="A mapping, a file of bare rows, or a folder of mappings."),
    ],
    scripted: _Scripted,
    answers: Annotated[
        str | None,
        typer.Option("--answers", metavar="FILE", help="Take in the answers downloaded from the HTML page."),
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
    from ari_cli.cli.views import review_runs
    from ari_cli.review.script import Script

    script = Script(**scripted.given)
    schemas = PlanOptions(source, target, ref_dirs or ())
    if list_rows and list_drops:
        raise AriError("--list and --list-drops cannot both go to standard output; give one of them")
    wanted: review_runs.WantedList = "rows" if list_rows else "drops" if list_drops else None

    def open_file(name: str) -> ReviewFile:
        return ReviewFile(name, output, schemas, model, warn, showing_progress, samples, answers)

    if not Path(mapping).is_dir():
        is_whole = review_runs.review_file(open_file(mapping), script, answers, wanted)
    elif output or answers or source or target:
        raise AriError(f"{mapping}: is a folder, but -o, --answers, --source and --target need one mapping")
    else:
        is_whole = review_runs.review_folder(mapping, open_file, script, wanted)
    if not is_whole:
        raise typer.Exit(1)
