"""The options of the commands that take a saved mapping."""

from typing import Annotated, Literal

import typer

MappingFile = Annotated[str, typer.Argument(metavar="MAPPING", help="A mapping, or a file of bare rows.")]
SourceSchema = Annotated[
    str | None,
    typer.Option("--source", metavar="SCHEMA", help="The source schema, if not the one in the mapping."),
]
TargetSchema = Annotated[
    str | None,
    typer.Option("--target", metavar="SCHEMA", help="The target schema, if not the one in the mapping."),
]
TrustLevel = Annotated[
    Literal["accepted", "confident", "all"],
    typer.Option("--trust", help="The lowest status of a row that may move or drop data."),
]
OmitNulls = Annotated[
    bool, typer.Option("--omit-nulls", help="Leave out a null that its target cannot hold.")
]
DropUnmapped = Annotated[
    bool, typer.Option("--drop-unmapped", help="Drop the values that no trusted row decides on.")
]
