"""`ari featurize`: from two schemas to the feature vectors of their candidate pairs."""

from typing import Annotated

import typer

from ari_cli.cli import match_options as match
from ari_cli.cli.options import Delimiter, JudgedOption, MaxFields, Output, RefDirs
from ari_cli.cli.terminal import showing_progress, warn


def run(
    source: match.SourceArgument,
    target: match.TargetArgument,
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
    hints: match.HintsOption = None,
    memory: match.MemoryOption = None,
    keep: match.KeepOption = None,
    source_samples: match.SourceSamplesOption = None,
    target_samples: match.TargetSamplesOption = None,
    encoder: match.EncoderOption = None,
    ref_dirs: RefDirs = None,
    max_fields: MaxFields = None,
    delimiter: Delimiter = None,
) -> None:
    """Describe each candidate pair of fields by its features.

    Example: ari featurize source.schema.json target.schema.json --gold gold.jsonl -o features.jsonl
    """
    from ari_cli.artifacts.common import Inputs
    from ari_cli.artifacts.features import write_features
    from ari_cli.artifacts.folders import refuse_replacing_mapping
    from ari_cli.artifacts.gold import read_gold
    from ari_cli.pipeline import featurize

    inputs = Inputs(
        source_schema=source,
        target_schema=target,
        source_samples=source_samples,
        target_samples=target_samples,
        ref_dirs=tuple(ref_dirs or ()),
        max_fields=max_fields,
        delimiter=delimiter,
        hints=hints,
        memory=tuple(memory or ()),
        encoder=encoder,
    )
    refuse_replacing_mapping(output)
    answers = None if gold is None else read_gold(gold, judged)
    with showing_progress() as progress:
        progress("Comparing fields", 0, None)
        features = featurize(inputs, keep=keep, gold=answers, family=family, replacing=output, warn=warn)
    write_features(features, output)
