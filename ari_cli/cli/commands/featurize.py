"""`ari featurize`: from two schemas to the feature vectors of their candidate pairs."""

from typing import Annotated

import typer

from ari_cli.cli.options import matching
from ari_cli.cli.options.common import JudgedOption, MaxFields, Output, Reading, RefDirs
from ari_cli.cli.terminal import destination, showing_progress, wants_table, warn


def run(
    *,
    source: matching.SourceArgument,
    target: matching.TargetArgument,
    output: Output = None,
    gold: Annotated[
        str | None,
        typer.Option("--gold", metavar="GOLD", help="Known answers, which label the pairs for training."),
    ] = None,
    judged: JudgedOption = "all",
    family: Annotated[
        str | None,
        typer.Option(
            "--family", metavar="NAME", help="Training weighs and validates the pairs of a family as one."
        ),
    ] = None,
    pair: matching.PairOptions,
    keep: matching.KeepOption = None,
    advice: matching.AdviceOption = None,
    hints: matching.HintsOption = None,
    memory: matching.MemoryOption = None,
    encoder: matching.EncoderOption = None,
    ref_dirs: RefDirs = None,
    max_fields: MaxFields = None,
    reading: Reading,
) -> None:
    """Describe each candidate pair of fields by its features.

    Example: ari featurize source.schema.json target.schema.json --gold gold.jsonl -o features.jsonl
    """
    from ari_cli.api.inputs import inputs_of
    from ari_cli.api.stages import featurize_schemas

    inputs = inputs_of(
        source,
        target,
        hints=hints,
        memory=memory,
        encoder=encoder,
        ref_dirs=ref_dirs,
        max_fields=max_fields,
        advice=advice,
        **pair.given,
        **reading.given,
    )
    with showing_progress(unless=wants_table(output)) as progress:
        featurize_schemas(
            inputs,
            destination(output),
            keep=keep,
            gold=gold,
            judged=judged,
            family=family,
            warn=warn,
            progress=progress,
        )
