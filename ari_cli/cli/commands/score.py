"""`ari score`: from feature vectors to scored candidates."""

from typing import Annotated

import typer

from ari_cli.cli.options.common import Output
from ari_cli.cli.options.matching import ModelOption, TopKOption
from ari_cli.cli.terminal import destination
from ari_cli.scoring.options import TOP_K
from ari_cli.support.files import STANDARD_STREAM


def run(
    features: Annotated[
        str, typer.Argument(metavar="[FEATURES]", help="A features file; - is standard input.")
    ] = STANDARD_STREAM,
    model: ModelOption = None,
    top_k: TopKOption = TOP_K,
    output: Output = None,
) -> None:
    """Score the candidates, keep the best of each source field, and add the pairwise terms.

    Example: ari score features.jsonl --top-k 5 -o scores.jsonl
    """
    from ari_cli.api.stages import score_file

    score_file(features, destination(output), model=model, top_k=top_k)
