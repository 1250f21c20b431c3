"""`ari solve`: from scored candidates to a mapping."""

from typing import Annotated

import typer

from ari_cli.cli.options import Output
from ari_cli.cli.solver_options import CardinalityOption, HierarchyOption, NodeLimitOption, TimeLimitOption
from ari_cli.cli.terminal import showing_progress, warn
from ari_cli.solving.options import SolveOptions
from ari_cli.support.files import STANDARD_STREAM, refuse_overwriting


def run(
    scores: Annotated[
        str, typer.Argument(metavar="[SCORES]", help="A scores file; - is standard input.")
    ] = STANDARD_STREAM,
    hierarchy: HierarchyOption = SolveOptions.hierarchy,
    cardinality: CardinalityOption = SolveOptions.cardinality,
    time_limit: TimeLimitOption = None,
    node_limit: NodeLimitOption = SolveOptions.node_limit,
    output: Output = None,
) -> None:
    """Choose the best consistent set of matches from scored candidates.

    Example: ari solve scores.jsonl --cardinality one-to-many -o mapping.jsonl
    """
    from ari_cli.artifacts.scores import read_scores
    from ari_cli.cli.views.mapping_tables import emit_mapping
    from ari_cli.pipeline import solve

    options = SolveOptions(hierarchy, cardinality, time_limit, node_limit)
    refuse_overwriting(output, scores)
    problem = read_scores(scores)
    with showing_progress() as progress:
        progress("Solving", 0, None)
        mapping = solve(problem, options, replacing=output, warn=warn)
    emit_mapping(mapping, output)
