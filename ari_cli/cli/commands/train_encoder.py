"""`ari train-encoder`: teach the word table the vocabulary of a user's schemas."""

from typing import Annotated

import typer

from ari_cli.cli.options.common import Output, Seed
from ari_cli.cli.terminal import showing_progress


def run(
    inputs: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Features files or schemas, with described fields.")
    ],
    output: Output = None,
    base: Annotated[
        str | None, typer.Option(metavar="ENCODER", help="Start from this encoder, not the bundled one.")
    ] = None,
    steps: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Training steps; by default, enough for three rounds."),
    ] = None,
    seed: Seed = 0,
) -> None:
    """Adapt the encoder, so that each name lies near its own description.

    Example: ari train-encoder warehouse.schema.json billing.schema.json -o encoder.jsonl
    """
    from ari_cli.api.training import train_encoder

    with showing_progress() as progress:
        train_encoder(inputs, output, base=base, steps=steps, seed=seed, progress=progress)
