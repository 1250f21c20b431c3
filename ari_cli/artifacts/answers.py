"""The answers that a reviewer downloads from the HTML page."""

from typing import Literal, Self

import pydantic

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.jsonl import Header, Row, json_lines, validate
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName


class AnswersHeader(Header, frozen=True):
    artifact: Literal["answers"]
    version: Literal[1]


class Answer(Row, frozen=True):
    """About the row with this source and this target. With no decision, it is only a comment."""

    kind: Literal["answer"] = "answer"
    source: str | None
    target: str | None
    seen: str | None = None  # a digest of the row as the page showed it; None for a field that had no row
    decision: Literal["accept", "choose", "no-counterpart"] | None = None
    pair: PathPair | None = None  # the chosen one
    replaces: tuple[str, ...] = ()  # the digests of the rows that filled the chosen target
    comment: str | None = None

    @pydantic.model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.decision == "choose") != (self.pair is not None):
            raise ValueError('the decision "choose" and a "pair" go together')
        is_about_same_row = self.source is None and self.target is None
        if is_about_same_row and self.decision not in ("accept", None):
            raise ValueError("the same row can only be accepted")
        if is_about_same_row and self.seen is None:
            raise ValueError('an answer to the same row needs the "seen" that the page gives it')
        return self


def read_answers(file: FileName) -> list[tuple[str, Answer]]:
    """Each with its place for messages."""
    (place, header), *rows = json_lines(file)
    if header.get("artifact") != "answers":
        raise AriError(f"{place}: not an answers file; give the one that the page of `ari export` downloads")
    validate(AnswersHeader, header, place)
    return [(place, validate(Answer, row, place)) for place, row in rows]
