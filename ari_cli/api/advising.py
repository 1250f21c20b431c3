"""`ari advise`."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from ari_cli import pipeline
from ari_cli.advice.asking import Adviser, QuestionTally, ask
from ari_cli.advice.command import command_adviser
from ari_cli.advice.consultation import Dropped
from ari_cli.advice.opening import open_consultation
from ari_cli.advice.options import BUDGET, ROUNDS, TIMEOUT
from ari_cli.advice.question_files import question_lines, take_answers
from ari_cli.advice.questions import Question
from ari_cli.advice.saved_advice import SavedAdvice
from ari_cli.api.guard import OutputGuard
from ari_cli.api.inputs import inputs_of, kept_mapping
from ari_cli.artifacts.advice import Advice
from ari_cli.artifacts.folders import artifact_of
from ari_cli.support.errors import AriError, Warn, once_each
from ari_cli.support.extras import on_first_use
from ari_cli.support.files import FileName, refuse_sharing_stdin
from ari_cli.support.progress import Progress, no_progress

_server_adviser = on_first_use("advice.server", "server_adviser", "llm", needed_by="--llm")


@dataclass(frozen=True)
class Advising:
    advice: Advice
    open_questions: list[Question]  # those written to a file, or left for another run
    tally: QuestionTally
    dropped: Dropped


def advise(
    source: FileName,
    target: FileName,
    output: FileName | None = None,
    *,
    llm: str | None = None,
    llm_url: str | None = None,
    llm_command: str | None = None,
    questions: FileName | None = None,
    answers: FileName | None = None,
    send_values: bool = False,
    budget: int = BUDGET,
    rounds: int = ROUNDS,
    timeout: float = TIMEOUT,
    examples: Sequence[FileName] | None = None,
    hints: FileName | None = None,
    keep: FileName | None = None,
    source_samples: FileName | None = None,
    target_samples: FileName | None = None,
    each: str | None = None,
    group_by: str | Sequence[str] | None = None,
    into: str | None = None,
    ref_dirs: FileName | Sequence[FileName] = (),
    max_fields: int | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    nulls: Sequence[str] = (),
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> Advising:
    """Advice that is already in `output` is brought up to date. With `questions`, it is only read."""
    if sum(way is not None for way in (llm, llm_command, questions, answers)) != 1:
        raise AriError("give exactly one of --llm, --llm-command, --questions and --answers")
    adviser, warn = _adviser(llm, llm_url, llm_command, timeout), once_each(warn)
    inputs = inputs_of(
        source,
        target,
        source_samples=source_samples,
        target_samples=target_samples,
        hints=hints,
        examples=examples,
        each=each,
        group_by=group_by,
        into=into,
        ref_dirs=ref_dirs,
        max_fields=max_fields,
        delimiter=delimiter,
        encoding=encoding,
        decimal=decimal,
        nulls=nulls,
    )
    guard = OutputGuard(output, questions, reads=[keep, answers])
    guard.protect_named(inputs)
    refuse_sharing_stdin(keep, answers, inputs.source_schema, inputs.target_schema, hints)
    if questions is not None and artifact_of(questions) == "advice":
        raise AriError(f"{questions}: holds advice; write the questions to another file")
    kept = kept_mapping(keep, guard)
    progress("Reading the schemas", 0, None)
    schemas = pipeline.read_schemas(inputs, guard.schemas.read, warn)
    guard.confirm()  # before anything is paid for
    saved = SavedAdvice(output)
    consultation = open_consultation(
        saved.read(llm), inputs, schemas, kept, budget, rounds, send_values=send_values, warn=warn
    )
    tally = QuestionTally()
    if adviser is not None:
        saved.check_writable()
        tally = ask(
            consultation, adviser, rounds, lambda: saved.write_unfinished(consultation.advice), progress
        )
    elif answers is not None:
        tally = take_answers(consultation, answers, warn)
    left = consultation.questions()
    if questions is not None:
        guard.write(questions, question_lines(left))
    else:
        guard.confirm()
        saved.write(consultation.advice)
    return Advising(consultation.advice, left, tally, consultation.dropped)


def _adviser(llm: str | None, url: str | None, command: str | None, timeout: float) -> Adviser | None:
    if url is not None and llm is None:
        raise AriError("--llm-url names a server; also name its model with --llm")
    if not 0 < timeout < inf:
        raise AriError(f"{timeout} is no time limit; give --timeout in seconds, as in 600")
    if llm is not None:
        adviser: Adviser = _server_adviser(llm, url, timeout)
        return adviser
    return None if command is None else command_adviser(command, timeout)
