"""`ari evaluate`: a mapping against known answers."""

from typing import TYPE_CHECKING, Annotated

import typer

from ari_cli.cli.options.common import JudgedOption, Output
from ari_cli.cli.terminal import destination_unless_table, print_table, say, wants_table
from ari_cli.support.errors import AriError

if TYPE_CHECKING:
    from ari_cli.checking.evaluation import Evaluation


def run(
    mapping: Annotated[str, typer.Argument(metavar="MAPPING", help="The mapping to judge.")],
    gold: Annotated[
        str, typer.Argument(metavar="GOLD", help='Rows of {"source", "target"}, or a reviewed mapping.')
    ],
    judged: JudgedOption = "all",
    min_f1: Annotated[
        float, typer.Option("--min-f1", metavar="X", help="Exit 1 when F1 is below this, from 0 to 1.")
    ] = 0.0,
    output: Output = None,
) -> None:
    """Measure a mapping against known answers, and list its errors.

    Example: ari evaluate mapping.jsonl gold.jsonl --min-f1 0.9
    """
    from ari_cli.api.evaluating import evaluate

    if not 0 <= min_f1 <= 1:
        raise AriError(f"--min-f1 {min_f1:g} is no F1; give a number from 0 to 1, as in 0.9")
    evaluation = evaluate(mapping, gold, destination_unless_table(output), judged=judged)
    if wants_table(output):
        _show(evaluation)
    if evaluation.metrics.f1 < min_f1:
        say(f"ari: F1 is {evaluation.metrics.f1:.4f}, below --min-f1 {min_f1:g}")
        raise typer.Exit(1)


def _show(evaluation: "Evaluation") -> None:
    metrics, errors = evaluation.metrics, evaluation.errors
    wrong = [
        (*row.pair, "" if row.confidence is None else f"{row.confidence:.2f}")
        for row in errors
        if row.error == "wrong"
    ]
    missed = [(*row.pair, str(row.rank or "not listed")) for row in errors if row.error == "missed"]
    if wrong:
        print_table("Wrong matches", ("Source", "Target", "Confidence"), wrong)
    if missed:
        print_table("Missed pairs", ("Source", "Target", "Rank"), missed)
    figures = {"Precision": metrics.precision, "Recall": metrics.recall, "F1": metrics.f1, "MRR": metrics.mrr}
    figures |= {f"Recall@{k}": share for k, share in metrics.recall_at.items()}
    title = (
        f"{metrics.right} right, {metrics.wrong} wrong, {metrics.missed} missed, {metrics.unjudged} unjudged"
    )
    print_table(title, list(figures), [[f"{figure:.3f}" for figure in figures.values()]])
