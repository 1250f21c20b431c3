"""The solver's options, spelled once for every command that solves."""

from typing import Annotated

import typer

from ari_cli.cli.options.groups import OptionGroup
from ari_cli.solving.options import Cardinality, Hierarchy, SameChoice, SolveOptions

_PANEL = "Solving"


class Solving(OptionGroup):
    hierarchy: Annotated[
        Hierarchy,
        typer.Option(
            "--hierarchy",
            help="anchored: a match outside matched containers pays the model's penalty, which is 0 in the "
            "bundled model. strict: parents must match each other. off: no penalty.",
            rich_help_panel=_PANEL,
        ),
    ] = SolveOptions.hierarchy
    cardinality: Annotated[
        Cardinality,
        typer.Option(
            "--cardinality",
            metavar="KIND",
            help="one-to-one, one-to-many (a source may feed several targets), many-to-one or many-to-many.",
            rich_help_panel=_PANEL,
        ),
    ] = SolveOptions.cardinality
    time_limit: Annotated[
        float | None,
        typer.Option(
            "--time-limit",
            metavar="SECONDS",
            help="Stop the search after this long (default 60), with the best mapping found.",
            rich_help_panel=_PANEL,
        ),
    ] = None
    node_limit: Annotated[
        int,
        typer.Option(
            "--node-limit",
            metavar="N",
            help="Stop the search after this many nodes: the same place on every run with one build of CBC.",
            rich_help_panel=_PANEL,
        ),
    ] = SolveOptions.node_limit
    same: Annotated[
        SameChoice,
        typer.Option(
            "--same",
            help="Write one row for all that two versions of a schema share, and list only the differences. "
            "auto: for large schemas that are nearly the same.",
        ),
    ] = SolveOptions.same
