"""The output, the reading of schemas, and other options that belong to no one stage."""

from typing import Annotated, Literal

import typer

from ari_cli.cli.options.groups import OptionGroup

Output = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write the result here instead of standard output."),
]
RefDirs = Annotated[
    list[str] | None,
    typer.Option(
        "--ref-dir", metavar="DIR", help="A folder with local copies of referenced schemas. Repeatable."
    ),
]
MaxFields = Annotated[
    int | None,
    typer.Option(
        "--max-fields", metavar="N", min=1, help="List at most this many fields of a schema (default 20,000)."
    ),
]
JudgedOption = Annotated[
    Literal["all", "sources", "targets"],
    typer.Option(
        "--judged", help="What the gold covers: every pair, or only the sources or targets it lists."
    ),
]
Seed = Annotated[int, typer.Option("--seed", metavar="N", min=0, help="The same seed gives the same result.")]


class Reading(OptionGroup):
    """How files of records are read."""

    delimiter: Annotated[
        str | None,
        typer.Option(
            "--delimiter", metavar="CHAR", help="The column separator of a CSV file, such as ';' or 'tab'."
        ),
    ] = None
    encoding: Annotated[
        str | None,
        typer.Option(
            "--encoding", metavar="NAME", help="Of files of records, such as cp1252 (default: UTF-8)."
        ),
    ] = None
    decimal: Annotated[
        str | None,
        typer.Option(
            "--decimal",
            metavar="CHAR",
            help="The decimal mark in a table: ',' or '.' (default: as its cells show).",
        ),
    ] = None
    nulls: Annotated[
        list[str] | None,
        typer.Option(
            "--null", metavar="TEXT", help="A further cell that means no value, such as N/A. Repeatable."
        ),
    ] = None
