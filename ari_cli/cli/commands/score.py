"""`ari score`: from feature vectors to scored candidates."""

from typing import Annotated

import typer

from ari_cli.cli.match_options import ModelOption, TopKOption
from ari_cli.cli.options import Output
from ari_cli.scoring.options import TOP_K
from ari_cli.support.files import STANDARD_STREAM, refuse_overwriting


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
    from ari_cli.artifacts.features import read_features
    from ari_cli.artifacts.folders import refuse_replacing_mapping
    from ari_cli.artifacts.scores import write_scores
    from ari_cli.pipeline import score

    refuse_overwriting(output, features, model)
    refuse_replacing_mapping(output)
    write_scores(score(read_features(features), model, top_k), output)
