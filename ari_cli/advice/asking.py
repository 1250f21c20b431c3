"""Putting the questions to an adviser, round after round, until none is left."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ari_cli.advice.answers import Unusable
from ari_cli.advice.consultation import Consultation
from ari_cli.advice.options import MOST_FIELDS, tokens_in
from ari_cli.advice.questions import Question
from ari_cli.support.progress import Progress


class Reply(NamedTuple):
    text: str
    is_cut_off: bool = False
    tokens: tuple[int, int] | None = None  # of the prompt and of the text, if a server counted them


Adviser = Callable[[str], Reply]  # raises Unusable, or AriError where no other question would fare better


@dataclass
class QuestionTally:
    questions: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    is_estimate: bool = False
    failures: list[str] = field(default_factory=list)  # of the questions that are left without an answer

    def count(self, question: Question, reply: Reply) -> None:
        tokens = reply.tokens or (tokens_in(question.prompt), tokens_in(reply.text))
        self.questions += 1
        self.tokens_in += tokens[0]
        self.tokens_out += tokens[1]
        self.is_estimate |= reply.tokens is None

    @property
    def tokens(self) -> str:
        about = "about " if self.is_estimate else ""
        return f"{about}{self.tokens_in:,} tokens in and {self.tokens_out:,} out"


def ask(
    consultation: Consultation, adviser: Adviser, rounds: int, save: Callable[[], None], progress: Progress
) -> QuestionTally:
    """A question with no usable answer comes back in halves in the next round. `save` follows an answer."""
    tally, most = QuestionTally(), MOST_FIELDS
    for _ in range(rounds):
        questions, tally.failures = consultation.questions(most), []
        failed_sizes = []
        for done, question in enumerate(questions):
            progress(f"Question {done + 1} of {len(questions)}; so far {tally.tokens}", done, len(questions))
            try:
                reply = adviser(question.prompt)
                tally.count(question, reply)
                if reply.is_cut_off:
                    raise Unusable("its answer is cut off")
                consultation.take(question, reply.text)
            except Unusable as failure:
                tally.failures.append(f"{question}: {failure}")
                failed_sizes.append(len(question.paths))
            else:
                save()
        if failed_sizes:
            most = (max(failed_sizes) + 1) // 2
    return tally
