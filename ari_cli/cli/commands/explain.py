"""`ari explain`: why a field got its match, or none."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ari_cli.cli.mapping_options import MappingFile, SourceSchema, TargetSchema
from ari_cli.cli.match_options import ModelOption
from ari_cli.cli.options import Output, RefDirs
from ari_cli.cli.terminal import printable, showing_progress, wants_table, warn
from ari_cli.support.files import open_output, refuse_overwriting

if TYPE_CHECKING:
    from ari_cli.review.explanation import Explanation

_REASONS_OF_A_MATCH, _REASONS_OF_A_RUNNER_UP = 6, 3


def run(
    mapping: MappingFile,
    path: Annotated[str, typer.Argument(metavar="PATH", help="A field of either schema, such as '$.a.b'.")],
    side: Annotated[
        Literal["source", "target"] | None,
        typer.Option("--side", help="The schema that PATH is in, if both have it (default: source)."),
    ] = None,
    style: Annotated[
        Literal["text", "jsonl"] | None,
        typer.Option(
            "--format", case_sensitive=False, help="By default text on a terminal, and jsonl elsewhere."
        ),
    ] = None,
    output: Output = None,
    source: SourceSchema = None,
    target: TargetSchema = None,
    model: ModelOption = None,
    ref_dirs: RefDirs = None,
) -> None:
    """Say why a field got its match, or none, and what ruled out the runners-up.

    Example: ari explain mapping.jsonl '$.customer.email'
    """
    from ari_cli.api.reopening import reopened
    from ari_cli.api.saved_mapping import PlanOptions
    from ari_cli.artifacts.folders import refuse_replacing_mapping
    from ari_cli.artifacts.mapping import read_mapping
    from ari_cli.review.answers import find_subject

    refuse_replacing_mapping(output)
    saved = read_mapping(mapping)
    with showing_progress() as progress:
        grounds = reopened(saved, PlanOptions(source, target, ref_dirs or ()), model, warn, progress)
    evidence = grounds.evidence
    refuse_overwriting(output, model, saved.header.hints, *evidence.source.files, *evidence.target.files)
    subject = find_subject((evidence.source.fields, evidence.target.fields), path, side, "PATH")
    explanation = grounds.explainer(saved).in_full(subject)
    as_text = style == "text" if style else wants_table(output)
    text = "".join(f"{printable(line)}\n" for line in _lines(explanation)) if as_text else explanation.line()
    with open_output(output) as stream:
        stream.write(text.encode())


def _lines(explanation: "Explanation") -> Iterator[str]:
    from ari_cli.review.explanation import account_lines, figures

    other = int(explanation.side == "source")
    yield f"{explanation.path}, in the {explanation.side}"
    yield explanation.summary
    for heading, accounts, most in (
        ("Match", explanation.matches, _REASONS_OF_A_MATCH),
        ("Runner-up", explanation.runners_up, _REASONS_OF_A_RUNNER_UP),
    ):
        for account in accounts:
            yield f"\n{heading}: {account.pair[other]} ({figures(account)})"
            if account.ruled_out:
                yield f"  Ruled out: {account.ruled_out}"
            yield from (
                f"  {weight:+5.1f}  {text}" for weight, text in account_lines(account, account.reasons, most)
            )
    yield "\nScores and weights are log-odds: + speaks for a match, and - against."
