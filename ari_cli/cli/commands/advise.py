"""`ari advise`: ask a language model about two schemas, and keep its answers in a file."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ari_cli.advice.options import BUDGET, ROUNDS, TIMEOUT, tokens_in
from ari_cli.cli.options import matching
from ari_cli.cli.options.common import MaxFields, Reading, RefDirs
from ari_cli.cli.terminal import destination, say, showing_progress, warn
from ari_cli.support.wording import counted, listing

if TYPE_CHECKING:
    from ari_cli.api.advising import Advising


def _way(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Who answers")


def run(
    *,
    source: matching.SourceArgument,
    target: matching.TargetArgument,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="ADVICE", help="If it exists, only what is new is asked."),
    ] = None,
    llm: Annotated[
        str | None,
        _way("--llm", "MODEL", "A model of an OpenAI-compatible server. The key is OPENAI_API_KEY."),
    ] = None,
    llm_url: Annotated[str | None, _way("--llm-url", "URL", "That server, if it is not OpenAI's.")] = None,
    llm_command: Annotated[
        str | None,
        _way("--llm-command", "COMMAND", "A shell command that reads a prompt and prints the answer."),
    ] = None,
    questions: Annotated[
        str | None, _way("--questions", "FILE", "Write the prompts, and send nothing.")
    ] = None,
    answers: Annotated[str | None, _way("--answers", "FILE", "The answers to those prompts.")] = None,
    send_values: Annotated[
        bool, typer.Option("--send-values", help="Show the model values of your samples and examples.")
    ] = False,
    budget: Annotated[int, typer.Option(metavar="TOKENS", min=1, help="The size of one question.")] = BUDGET,
    rounds: Annotated[
        int, typer.Option(metavar="N", min=1, help="How often a field is asked about.")
    ] = ROUNDS,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The wait for one answer.")] = TIMEOUT,
    pair: matching.PairOptions,
    keep: matching.KeepOption = None,
    hints: matching.HintsOption = None,
    ref_dirs: RefDirs = None,
    max_fields: MaxFields = None,
    reading: Reading,
) -> None:
    """Ask a language model about two schemas, and keep its answers for `map --advice`.

    Example: ari advise source.schema.json target.schema.json --llm MODEL -o advice.jsonl
    """
    from ari_cli.api.advising import advise

    with showing_progress() as progress:
        result = advise(
            source,
            target,
            destination(output) if questions is None else output,
            llm=llm,
            llm_url=llm_url,
            llm_command=llm_command,
            questions=questions,
            answers=answers,
            send_values=send_values,
            budget=budget,
            rounds=rounds,
            timeout=timeout,
            hints=hints,
            keep=keep,
            ref_dirs=ref_dirs or (),
            max_fields=max_fields,
            **pair.given,
            **reading.given,
            warn=warn,
            progress=progress,
        )
    if questions is None:
        _report(result)
    else:
        tokens = sum(tokens_in(question.prompt) for question in result.open_questions)
        say(f"{counted(len(result.open_questions), 'question')}, about {tokens:,} tokens. Nothing was sent.")


def _report(result: "Advising") -> None:
    tally, dropped = result.tally, result.dropped
    asked = f"{counted(tally.questions, 'answer')}, {tally.tokens}" if tally.questions else "Nothing new"
    say(f"{asked}; {counted(len(result.advice.rows), 'row')} of advice")
    causes = {
        "with an unknown path": dropped.unknown,
        "that ari cannot read": dropped.invalid,
        "that failed on the examples": dropped.failing,
    }
    for cause, count in causes.items():
        if count:
            say(f"Dropped {counted(count, 'row')} {cause}")
    if tally.failures:
        say(f"No usable answer to {counted(len(tally.failures), 'question')}:{listing(tally.failures)}")
        say("Run again with the same -o to ask only about those fields.")
        raise typer.Exit(1)
