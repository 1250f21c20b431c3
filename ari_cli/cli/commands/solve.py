"""`ari solve`: from scored candidates to a mapping."""

from typing import Annotated

import typer

from ari_cli.cli.options.common import Output
from ari_cli.cli.options.solving import Solving
from ari_cli.cli.terminal import destination_unless_table, showing_progress, warn
from ari_cli.solving.options import SolveOptions
from ari_cli.support.files import STANDARD_STREAM


def run(
    *,
    scores: Annotated[
        str, typer.Argument(metavar="[SCORES]", help="A scores file; - is standard input.")
    ] = STANDARD_STREAM,
    solving: Solving,
    output: Output = None,
) -> None:
    """Choose the best consistent set of matches from scored candidates.

    Example: ari solve scores.jsonl --cardinality one-to-many -o mapping.jsonl
    """
    from ari_cli.api.stages import solve_file
    from ari_cli.cli.views.mapping_tables import report_mapping

    options = SolveOptions(**solving.given)
    with showing_progress() as progress:
        mapping = solve_file(scores, destination_unless_table(output), options, warn=warn, progress=progress)
    report_mapping(mapping, output)
