"""`ari train`: from labelled pairs to a model."""

from statistics import fmean
from typing import Annotated, Any

import typer

from ari_cli.cli.options.common import Output, Seed
from ari_cli.cli.options.matching import EncoderOption
from ari_cli.cli.terminal import say, showing_progress, warn
from ari_cli.scoring.options import PairwiseKind, UnaryKind
from ari_cli.training.options import TrainOptions

_MOST_SHOWN = 30


def _layer(name: str, text: str) -> Any:
    return typer.Option(f"--{name}", metavar="F", help=f"{text} Repeatable.", rich_help_panel="Data")


def _weight(name: str, text: str) -> Any:
    return typer.Option(
        f"--{name}", metavar="W", min=0, help=f"The weight of {text}.", rich_help_panel="Weights"
    )


def run(
    output: Output = None,
    pre: Annotated[list[str] | None, _layer("pre", "Synthetic pairs.")] = None,
    gold: Annotated[list[str] | None, _layer("gold", "Pairs with known answers.")] = None,
    feedback: Annotated[list[str] | None, _layer("feedback", "Reviewed mappings.")] = None,
    negatives: Annotated[list[str] | None, _layer("negatives", "Only their wrong pairs count.")] = None,
    advice: Annotated[
        str | None,
        typer.Option(
            metavar="FOLDER",
            help="Advice for pairs of --gold, as FAMILY/CASE.jsonl, to learn how much it counts.",
            rich_help_panel="Data",
        ),
    ] = None,
    alpha: Annotated[float, _weight("alpha", "--pre")] = TrainOptions.alpha,
    beta: Annotated[float, _weight("beta", "--gold")] = TrainOptions.beta,
    gamma: Annotated[float, _weight("gamma", "--feedback")] = TrainOptions.gamma,
    delta: Annotated[float, _weight("delta", "given and mined negatives")] = TrainOptions.delta,
    contrastive: Annotated[float, _weight("contrastive", "the contrastive loss")] = TrainOptions.contrastive,
    hard_negative: Annotated[float, _weight("hard-negative", "that loss")] = TrainOptions.hard_negative,
    ranking: Annotated[float, _weight("ranking", "the ranking loss")] = TrainOptions.ranking,
    unary: Annotated[UnaryKind, typer.Option(help="The model that scores one pair.")] = TrainOptions.unary,
    pairwise: Annotated[
        PairwiseKind, typer.Option(help="The model that scores two together.")
    ] = TrainOptions.pairwise,
    base: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="Adapt this model. With no --gold or --pre, the bundled one."),
    ] = None,
    encoder: EncoderOption = None,
    seed: Seed = 0,
) -> None:
    """Fit a model. Each F is a features file with labels, a reviewed mapping, or a folder of pairs.

    Example: ari train --feedback reviewed.jsonl -o model.jsonl
    """
    from ari_cli.api.training import train_model

    options = TrainOptions(
        unary, pairwise, alpha, beta, gamma, delta, contrastive, hard_negative, ranking, seed
    )
    with showing_progress() as progress:
        validation = train_model(
            output,
            pre=pre or (),
            gold=gold or (),
            feedback=feedback or (),
            negatives=negatives or (),
            advice=advice,
            options=options,
            base=base,
            encoder=encoder,
            warn=warn,
            progress=progress,
        ).validation
    if not validation:
        say("No validation: that takes two or more schema pairs, of different families.")
        return
    say("Validation F1, each family scored by passes fitted without it:")
    for family, f1 in list(validation.items())[:_MOST_SHOWN]:
        say(f"  {f1:.3f}  {family}")
    say(f"  {fmean(validation.values()):.3f}  mean of {len(validation)}")
