"""What an explanation holds, and its figures as lines of text."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.jsonl import Record, Row
from ari_cli.artifacts.mapping_rows import Status
from ari_cli.review.reasons import Reason
from ari_cli.schema.fields import Side
from ari_cli.schema.paths import child_path, parse_path

_SLIGHT = 0.1  # log-odds that are not worth a line


class Support(Record, frozen=True):
    """A match nearby, and the log-odds that it adds."""

    pair: PathPair
    weight: float


class Cause(NamedTuple):
    """Why a pair was not made."""

    words: str
    detail: str = ""  # goes on with the figures and options, for readers at a terminal

    @property
    def in_full(self) -> str:
        return self.words + self.detail


class Account(Record, frozen=True):
    pair: PathPair
    confidence: float | None = None
    score: float | None = None  # log-odds, with the support; None for a pair that was no candidate
    reasons: tuple[Reason, ...] = ()
    support: tuple[Support, ...] = ()
    ruled_out: str | None = None


class Explanation(Row, frozen=True):
    kind: Literal["explanation"] = "explanation"
    side: Side
    path: str
    status: Status | None
    summary: str
    matches: tuple[Account, ...]
    runners_up: tuple[Account, ...]


def figures(account: Account) -> str:
    if account.score is None:
        return "not scored"
    chance = "" if account.confidence is None else f"confidence {account.confidence:.2f}, "
    return f"{chance}score {account.score:+.1f}"


def account_lines(account: Account, reasons: Sequence[Reason], most: int) -> list[tuple[float, str]]:
    """The weightiest evidence, then the support."""
    lines = [(reason.weight, reason.text) for reason in reasons[:most]]
    lines += [
        (part.weight, f"the nearby match {' -> '.join(map(_last_step, part.pair))}")
        for part in account.support[: most // 2]
    ]
    return [(round(weight, 1), text) for weight, text in lines if abs(weight) >= _SLIGHT]


def remainder_line(score: float, lines: Sequence[tuple[float, str]]) -> tuple[float, str]:
    """With it, the lines add up to the score."""
    rest = round(score, 1) - sum(weight for weight, _ in lines)
    return round(rest, 1), "where every pair starts, and all else"


def _last_step(path: str) -> str:
    return child_path("", parse_path(path)[-1]).removeprefix(".")
