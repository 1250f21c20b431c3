"""What keeps a mapping from being carried out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Rule = Literal["unknown-field", "bad-conversion", "misaligned", "two-writers", "required-unfilled"]
_SHOWN = 20


@dataclass(frozen=True)
class Problem:
    rule: Rule
    row: int | None  # an index into the mapping's rows; None when the row is what is missing
    place: str  # file and line
    subject: str  # the row's paths
    advice: str  # what is wrong, and what to do

    def __str__(self) -> str:
        return f"{self.place}: {self.subject}: {self.advice}"


def listing(items: Sequence[object]) -> str:
    lines = [*map(str, items[:_SHOWN]), *[f"and {len(items) - _SHOWN:,} more"] * (len(items) > _SHOWN)]
    return "".join(f"\n  {line}" for line in lines)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('ch') else 's'}"
