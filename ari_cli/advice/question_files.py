"""Questions and answers as files, for a chat window or a batch API."""

import json
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from ari_cli.advice.answers import Unusable
from ari_cli.advice.asking import QuestionTally, Reply
from ari_cli.advice.consultation import Consultation
from ari_cli.advice.questions import Question
from ari_cli.artifacts.jsonl import Record, numbered_objects, place_of, validate
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import FileName, display_name
from ari_cli.support.wording import counted
from ari_cli.values.scalars import json_text


class _AnswerRow(Record, frozen=True, extra="ignore"):
    id: str
    answer: str | list[Any] | dict[str, Any] | None  # a chat's JSON may be pasted as it is


def question_lines(questions: Sequence[Question]) -> Iterator[str]:
    return (json.dumps({"id": each.id, "prompt": each.prompt}) + "\n" for each in questions)


def take_answers(consultation: Consultation, file: FileName, warn: Warn) -> QuestionTally:
    """The questions are made again, and their ids tell whether they are the same."""
    texts = dict(_answers_in(file))
    questions, tally = consultation.questions(), QuestionTally()
    strays = texts.keys() - {question.id for question in questions}
    if questions and len(strays) == len(texts):
        raise AriError(
            f"{display_name(file)}: answers no question that is open; give the schemas, the options and "
            "the -o of the run with --questions"
        )
    if strays:
        warn(f"{display_name(file)}: passed over {counted(len(strays), 'answer')} to no open question")
    for question in questions:
        try:
            if question.id not in texts:
                raise Unusable("it has no answer")
            tally.count(question, Reply(texts[question.id]))
            consultation.take(question, texts[question.id])
        except Unusable as failure:
            tally.failures.append(f"{question}: {failure}")
    return tally


def _answers_in(file: FileName) -> Iterator[tuple[str, str]]:
    """Each id with the text of its answer."""
    for line, written in numbered_objects(file, parse_float=Decimal):
        row = validate(_AnswerRow, written, place_of(display_name(file), line))
        yield row.id, row.answer if isinstance(row.answer, str) else json_text(row.answer)
