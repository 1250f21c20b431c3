"""`ari batch`: many pairs of schemas at once."""

import logging
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from ari_cli.cli.options import matching
from ari_cli.cli.options.common import MaxFields, Reading, RefDirs
from ari_cli.cli.options.solving import Solving
from ari_cli.cli.terminal import (
    cell,
    destination_unless_table,
    print_table,
    say,
    showing_progress,
    wants_table,
    warn,
)
from ari_cli.scoring.options import TOP_K
from ari_cli.solving.options import SolveOptions

if TYPE_CHECKING:
    from rich.text import Text

    from ari_cli.batch.summary import PairSummary

_STYLES = {"mapped": "green", "unchanged": "cyan", "failed": "red"}


def run(
    *,
    manifest: Annotated[
        str,
        typer.Argument(
            metavar="MANIFEST", help="Rows of id, source, target and any options, in JSONL, JSON or CSV."
        ),
    ],
    out_dir: Annotated[
        str, typer.Option("--out-dir", metavar="DIR", help="Each pair's mapping goes to DIR/ID.jsonl.")
    ],
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write the summary here, not to standard output."
        ),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", metavar="N", min=1, help="Pairs to map at once (default: one a core)."),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option("--scheduler", metavar="ADDRESS", help="Map on this Dask cluster, not on this machine."),
    ] = None,
    hints: matching.HintsOption = None,
    memory: matching.MemoryOption = None,
    encoder: matching.EncoderOption = None,
    model: matching.ModelOption = None,
    top_k: matching.TopKOption = TOP_K,
    solving: Solving,
    ref_dirs: RefDirs = None,
    max_fields: MaxFields = None,
    reading: Reading,
) -> None:
    """Map every pair of a manifest. A second run redoes only what is missing or has changed.

    Example: ari batch pairs.csv --out-dir mappings
    """
    from ari_cli.api.batching import run_batch
    from ari_cli.api.inputs import inputs_of

    options = SolveOptions(**solving.given)
    shared = inputs_of(
        hints=hints,
        memory=memory,
        encoder=encoder,
        ref_dirs=ref_dirs,
        max_fields=max_fields,
        **reading.given,
    )
    logging.disable()  # what matters of Dask's complaints becomes a message of ours
    with showing_progress() as progress:
        summaries = run_batch(
            manifest,
            out_dir,
            shared,
            options,
            output=destination_unless_table(output),
            model=model,
            top_k=top_k,
            jobs=jobs,
            scheduler=scheduler,
            warn=warn,
            progress=progress,
        )
    if wants_table(output):
        _show(summaries)
    _report(summaries)
    if any(summary.status == "failed" for summary in summaries):
        raise typer.Exit(1)


def _show(summaries: list["PairSummary"]) -> None:
    def row(pair: "PairSummary") -> list["str | Text"]:
        counts = ("" if n is None else str(n) for n in (pair.confident, pair.needs_review, pair.accepted))
        return [pair.id, cell(pair.status, _STYLES[pair.status]), *counts]

    print_table("Pairs", ("Id", "Status", "Confident", "Needs review", "Accepted"), map(row, summaries))


def _report(summaries: list["PairSummary"]) -> None:
    # A shared schema's warning comes once, with the first pair that has it.
    warned = set()
    for pair in summaries:
        for text in pair.warnings:
            if text not in warned:
                warned.add(text)
                warn(f"{pair.id}: {text}")
        if pair.optimal is False:
            warn(f"{pair.id}: its mapping is feasible but not proven optimal; its header says why")
        if pair.error:
            say(f"ari: {pair.id} failed: {pair.error}")
    statuses = Counter(str(pair.status) for pair in summaries)
    say(", ".join(f"{statuses[status]:,} {status}" for status in _STYLES))
