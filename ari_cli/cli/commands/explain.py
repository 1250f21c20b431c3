"""`ari explain`: why a field got its match, or none."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ari_cli.cli.options.common import Output, RefDirs
from ari_cli.cli.options.matching import ModelOption
from ari_cli.cli.options.saved_mapping import MappingFile, SourceSchema, TargetSchema
from ari_cli.cli.terminal import destination_unless_table, printable, showing_progress, wants_table, warn

if TYPE_CHECKING:
    from ari_cli.review.accounts import Explanation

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
    from ari_cli.api.explaining import explain_field
    from ari_cli.api.saved_mapping import PlanOptions
    from ari_cli.review.accounts import Explanation

    as_text = style == "text" if style else wants_table(output)
    render = _text if as_text else Explanation.line
    on_screen = wants_table(output)  # then it is printed below, once the progress bar has gone
    with showing_progress() as progress:
        explanation = explain_field(
            mapping,
            path,
            destination_unless_table(output),
            side=side,
            options=PlanOptions(source, target, ref_dirs or ()),
            model=model,
            render=render,
            warn=warn,
            progress=progress,
        )
    if on_screen:
        print(render(explanation), end="")


def _text(explanation: "Explanation") -> str:
    return "".join(f"{printable(line)}\n" for line in _lines(explanation))


def _lines(explanation: "Explanation") -> Iterator[str]:
    from ari_cli.review.accounts import account_lines, figures, remainder_line

    yield f"{explanation.path}, in the {explanation.side}"
    yield explanation.summary
    for heading, accounts, most in (
        ("Match", explanation.matches, _REASONS_OF_A_MATCH),
        ("Runner-up", explanation.runners_up, _REASONS_OF_A_RUNNER_UP),
    ):
        for account in accounts:
            source, target = account.pair
            counterpart = target if explanation.side == "source" else source
            yield f"\n{heading}: {counterpart} ({figures(account)})"
            if account.ruled_out:
                yield f"  Ruled out: {account.ruled_out}"
            if account.score is not None:
                lines = account_lines(account, account.reasons, most)
                lines.append(remainder_line(account.score, lines))
                yield from (f"  {weight:+5.1f}  {text}" for weight, text in lines)
    yield "\nScores and weights are log-odds: + speaks for a match, and - against."
