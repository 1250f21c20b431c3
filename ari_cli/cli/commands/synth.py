"""`ari synth`: labelled pairs from schemas that have no known mapping."""

from typing import Annotated

import typer

from ari_cli.cli.options.common import RefDirs, Seed
from ari_cli.cli.terminal import say, showing_progress, warn
from ari_cli.training.options import PAIRS_A_FILE


def run(
    schemas: Annotated[
        list[str], typer.Argument(metavar="SCHEMA...", help="Schemas, or files of definitions.")
    ],
    out_dir: Annotated[str, typer.Option("--out-dir", metavar="DIR", help="Where the pairs go.")],
    pairs: Annotated[
        int, typer.Option(metavar="N", min=1, help="Pairs to make of each file.")
    ] = PAIRS_A_FILE,
    seed: Seed = 0,
    ref_dirs: RefDirs = None,
) -> None:
    """Make labelled pairs for `ari train --pre DIR`, by changing schemas the way real systems differ.

    Example: ari synth orders.schema.json openapi.yaml --out-dir pairs
    """
    from ari_cli.api.training import synthesize

    with showing_progress() as progress:
        written = synthesize(
            schemas, out_dir, pairs=pairs, seed=seed, ref_dirs=ref_dirs or (), warn=warn, progress=progress
        )
    say(f"Wrote {written} pairs to {out_dir}.")
