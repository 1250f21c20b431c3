"""`ari export`"""

from typing import Annotated, Literal

import typer

from ari_cli.cli.options.common import Output, RefDirs
from ari_cli.cli.options.matching import ModelOption
from ari_cli.cli.options.saved_mapping import (
    DropUnmapped,
    MappingFile,
    OmitNulls,
    SourceSchema,
    TargetSchema,
    TrustLevel,
)
from ari_cli.cli.terminal import destination, showing_progress, wants_table, warn


def run(
    mapping: MappingFile,
    to: Annotated[
        Literal["jq", "jsonata", "sssom", "csv", "html"],
        typer.Option(
            "--to", case_sensitive=False, help="A program that migrates records, a table or a page."
        ),
    ],
    output: Output = None,
    source: SourceSchema = None,
    target: TargetSchema = None,
    trust: TrustLevel = "accepted",
    drop_unmapped: DropUnmapped = False,
    omit_nulls: OmitNulls = False,
    show_values: Annotated[
        str | None,
        typer.Option(
            "--show-values",
            metavar="RECORDS",
            help="Put values of these source records in the HTML page, before and after.",
        ),
    ] = None,
    model: ModelOption = None,
    ref_dirs: RefDirs = None,
) -> None:
    """Write a mapping as a jq or JSONata program, as SSSOM or CSV, or as a page to review in a browser.

    Example: ari export mapping.jsonl --to jq -o migrate.jq
    """
    from ari_cli.api.exporting import export_mapping
    from ari_cli.api.saved_mapping import PlanOptions

    options = PlanOptions(source, target, ref_dirs or (), trust, omit_nulls, drop_unmapped)
    with showing_progress(unless=wants_table(output)) as progress:
        export_mapping(
            mapping,
            to,
            destination(output),
            options=options,
            model=model,
            show_values=show_values,
            warn=warn,
            progress=progress,
        )
