"""`ari check`: the CI gate for mappings."""

from typing import Annotated

import typer

from ari_cli.checking.rules import failing_rules
from ari_cli.cli.options.common import Output, RefDirs
from ari_cli.cli.options.saved_mapping import SourceSchema, TargetSchema
from ari_cli.cli.terminal import destination, say, wants_table, warn
from ari_cli.cli.views.findings import FORMATS, Format
from ari_cli.support.files import STANDARD_STREAM


def run(
    mappings: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="MAPPING...", help="Mappings, or folders to search for them; - is standard input."
        ),
    ] = None,
    source: SourceSchema = None,
    target: TargetSchema = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            "--fail-on",
            metavar="WHAT",
            help="What gives exit 1: warning (any finding; the default), error, never, or ids. Repeatable.",
        ),
    ] = None,
    style: Annotated[
        Format | None,
        typer.Option(
            "--format", case_sensitive=False, help="By default text on a terminal, and jsonl elsewhere."
        ),
    ] = None,
    output: Output = None,
    ref_dirs: RefDirs = None,
) -> None:
    """Check that mappings still fit their schemas and their examples, and that every row is decided.

    Example: ari check mappings/ --fail-on error --format github
    """
    from ari_cli.api.checking import check_files
    from ari_cli.api.saved_mapping import PlanOptions
    from ari_cli.support.wording import counted

    failing = failing_rules(fail_on or ["warning"])
    if style is None:
        style = "text" if wants_table(output) else "jsonl"
    report = FORMATS[style]
    results = check_files(
        mappings or [STANDARD_STREAM],
        destination(output),
        lambda results: report(results, failing),
        options=PlanOptions(source, target, ref_dirs or ()),
        warn=warn,
    )
    errors = [result.error for result in results if result.error]
    findings = [finding for result in results for finding in result.findings]
    for error in errors:
        say(f"ari: {error}")
    if checked := len(results) - len(errors):
        say(f"Checked {counted(checked, 'mapping')}: {counted(len(findings), 'finding')}.")
    if errors:
        raise typer.Exit(2)
    if any(finding.id in failing for finding in findings):
        raise typer.Exit(1)
