"""The options of `featurize` and `score`, spelled once for every command that runs those stages."""

from typing import Annotated

import typer

from ari_cli.cli.options.groups import OptionGroup

_GUIDANCE, _EVIDENCE = "Guidance", "Evidence and scoring"

SourceArgument = Annotated[
    str,
    typer.Argument(
        metavar="SOURCE", help="The schema to map from: FILE, FILE#/pointer, FILE#Name, or a file of records."
    ),
]
TargetArgument = Annotated[str, typer.Argument(metavar="TARGET", help="The schema to map to.")]
HintsOption = Annotated[
    str | None,
    typer.Option(
        "--hints",
        metavar="FILE",
        help="Synonyms, concepts, pins, bans and codes, in YAML or JSON.",
        rich_help_panel=_GUIDANCE,
    ),
]
MemoryOption = Annotated[
    list[str] | None,
    typer.Option(
        "--memory",
        metavar="MAPPING",
        help="A reviewed mapping of other schemas, or a folder of them, to learn from. Repeatable.",
        rich_help_panel=_GUIDANCE,
    ),
]
KeepOption = Annotated[
    str | None,
    typer.Option(
        "--keep",
        metavar="MAPPING",
        help="An earlier mapping of these schemas, whose decisions stay.",
        rich_help_panel=_GUIDANCE,
    ),
]
EncoderOption = Annotated[
    str | None,
    typer.Option(
        "--encoder",
        metavar="ENCODER",
        help="The encoder that the model was trained with, if not the bundled one.",
        rich_help_panel=_EVIDENCE,
    ),
]
ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="MODEL",
        help="A model from `ari train`, in place of the bundled one.",
        rich_help_panel=_EVIDENCE,
    ),
]
TopKOption = Annotated[
    int,
    typer.Option(
        "--top-k",
        metavar="K",
        min=1,
        help="Candidates to keep for each source field.",
        rich_help_panel=_EVIDENCE,
    ),
]
AdviceOption = Annotated[
    list[str] | None,
    typer.Option(
        "--advice", metavar="FILE", help="A language model's advice, from `ari advise`. Repeatable."
    ),
]


class PairOptions(OptionGroup):
    """What is known of one pair of schemas, and how its records are regrouped."""

    examples: Annotated[
        tuple[str, str] | None,
        typer.Option("--examples", metavar="BEFORE AFTER", help="Some records, and what they must become."),
    ] = None
    source_samples: Annotated[
        str | None,
        typer.Option(
            "--source-samples",
            metavar="FILE",
            help="Sample records of the source.",
            rich_help_panel=_EVIDENCE,
        ),
    ] = None
    target_samples: Annotated[
        str | None,
        typer.Option(
            "--target-samples",
            metavar="FILE",
            help="Sample records of the target.",
            rich_help_panel=_EVIDENCE,
        ),
    ] = None
    each: Annotated[
        str | None,
        typer.Option("--each", metavar="PATH", help="Make one record for each element of this source list."),
    ] = None
    group_by: Annotated[
        list[str] | None,
        typer.Option(
            "--group-by",
            metavar="PATH",
            help="Make one record of consecutive ones with this key. Repeatable.",
        ),
    ] = None
    into: Annotated[
        str | None,
        typer.Option(
            "--into",
            metavar="PATH",
            help="The target list that takes the records of a group, if it has several.",
        ),
    ] = None
