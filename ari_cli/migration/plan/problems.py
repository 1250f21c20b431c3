"""What keeps a mapping from being carried out."""

from dataclasses import dataclass
from typing import Literal

Rule = Literal[
    "unknown-field", "bad-conversion", "misaligned", "two-writers", "required-unfilled", "bad-header"
]


@dataclass(frozen=True)
class Problem:
    rule: Rule
    row: int | None  # an index into the mapping's rows; None when the row is what is missing
    place: str  # file and line
    subject: str  # the row's paths
    advice: str  # what is wrong, and what to do

    def __str__(self) -> str:
        return f"{self.place}: {self.subject}: {self.advice}"
