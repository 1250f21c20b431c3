"""`ari apply`"""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ari_cli.cli.options.common import Output, Reading, RefDirs
from ari_cli.cli.options.saved_mapping import (
    DropUnmapped,
    MappingFile,
    OmitNulls,
    SourceSchema,
    TargetSchema,
    TrustLevel,
)
from ari_cli.cli.terminal import cell, print_table, say, showing_progress, wants_table, warn
from ari_cli.support.cores import usable_cores
from ari_cli.support.files import STANDARD_STREAM

if TYPE_CHECKING:
    from ari_cli.api.applying import Preview, Summary

_DEFAULT_JOBS = 4
_SHOWN_PATHS = 50


def run(
    *,
    mapping: MappingFile,
    records: Annotated[
        str,
        typer.Argument(metavar="RECORDS", help="A file of records, or of rejects; - is standard input."),
    ] = STANDARD_STREAM,
    output: Output = None,
    rejects: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Set rejected records aside here. Otherwise the first stops the run."
        ),
    ] = None,
    source: SourceSchema = None,
    target: TargetSchema = None,
    trust: TrustLevel = "accepted",
    drop_unmapped: DropUnmapped = False,
    omit_nulls: OmitNulls = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the first records before and after, and write nothing.")
    ] = False,
    record_format: Annotated[
        Literal["jsonl", "json", "csv", "xlsx", "parquet", "avro", "xml", "sqlite"] | None,
        typer.Option("--format", help="The format of the records, when name and content do not tell."),
    ] = None,
    reading: Reading,
    allow_missing_columns: Annotated[
        bool, typer.Option("--allow-missing-columns", help="Take a mapped column that is absent for empty.")
    ] = False,
    to: Annotated[
        Literal["jsonl", "json", "csv", "tsv", "xlsx", "parquet", "avro", "xml"] | None,
        typer.Option(help="The format of the output (default: by its suffix, or else JSONL)."),
    ] = None,
    formulas: Annotated[
        Literal["reject", "keep", "escape"],
        typer.Option(help="What becomes of text in a CSV output that a spreadsheet would run."),
    ] = "reject",
    ref_dirs: RefDirs = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs", "-j", metavar="N", min=1, help="Processes for a large file (default: cores, up to 4)."
        ),
    ] = None,
) -> None:
    """Migrate records with a mapping, and validate each against the target schema.

    Example: ari apply mapping.jsonl orders.jsonl -o migrated.jsonl --rejects rejects.jsonl
    """
    from ari_cli.api.apply_options import ApplyOptions
    from ari_cli.api.applying import apply_mapping, preview_mapping
    from ari_cli.migration.run.rejects import RecordRejected

    options = ApplyOptions(
        source=source,
        target=target,
        ref_dirs=ref_dirs or (),
        trust=trust,
        omit_nulls=omit_nulls,
        drop_unmapped=drop_unmapped,
        format=record_format,
        allow_missing_columns=allow_missing_columns,
        to=to,
        formulas=formulas,
        jobs=jobs or min(usable_cores(), _DEFAULT_JOBS),
        **reading.given,
    )
    if dry_run:
        previews = preview_mapping(mapping, records, options=options, warn=warn)
        _show_previews(previews)
        raise typer.Exit(1 if any(preview.reject for preview in previews) else 0)
    try:
        with showing_progress(unless=wants_table(output)) as progress:
            summary = apply_mapping(
                mapping, records, output, rejects=rejects, options=options, warn=warn, progress=progress
            )
    except RecordRejected as error:
        say(f"ari: {error}\nStopped at this record. Pass --rejects FILE to set such records aside and go on.")
        raise typer.Exit(1) from None
    _show_summary(summary, rejects)
    raise typer.Exit(1 if summary.rejected else 0)


def _show_summary(summary: "Summary", rejects: str | None) -> None:
    written = f"{summary.written:,} written"
    if summary.migrated != summary.written:
        written = f"{summary.migrated:,} written as {summary.written:,}"
    say(f"{summary.read:,} read, {written}, {summary.rejected:,} rejected")
    if first := summary.first_reject:
        say(f"The rejects are in {rejects}. The first, at line {first.line}: {first.path}: {first.reason}")
    if summary.dropped:
        say("Dropped values:")
    counts = summary.dropped.most_common()
    for path, count in counts[:_SHOWN_PATHS]:
        say(f"{count:>12,}  {path}")
    if rest := counts[_SHOWN_PATHS:]:
        say(f"{sum(count for _, count in rest):>12,}  at {len(rest):,} more paths")


def _show_previews(previews: list["Preview"]) -> None:
    import msgspec

    from ari_cli.values.scalars import encoder, json_text

    if not wants_table():
        for preview in previews:
            reject = preview.reject
            result = {"path": reject.path, "reason": reject.reason} if reject else {"after": preview.after}
            row = {"line": preview.line, "before": preview.before, **result, "dropped": preview.dropped}
            sys.stdout.buffer.write(encoder.encode(row) + b"\n")
        return
    rows = []
    for preview in previews:
        before, after = (msgspec.json.format(json_text(value)) for value in (preview.before, preview.after))
        dropped = "".join(f"\ndropped {path}" for path in preview.dropped)
        reject = preview.reject
        result_cell = cell(f"{reject.path}: {reject.reason}", "red") if reject else cell(after + dropped)
        rows.append((cell(str(preview.line)), cell(before), result_cell))
    print_table("Dry run", ["Line", "Before", "After"], rows)
