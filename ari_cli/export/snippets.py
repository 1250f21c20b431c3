"""The pieces of a program's text. Users' text only ever enters one as a JSON literal."""

from decimal import Decimal
from typing import Any, NamedTuple

from ari_cli.export.languages import Language
from ari_cli.values.scalars import json_text

Call = tuple[Any, ...]  # a helper's name and its arguments


class Snippet(str):
    """An argument that is already part of the program."""


class Pattern(NamedTuple):
    text: str


class SnippetWriter:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.place = ""  # of the row that is being written
        self.refusals: dict[str, None] = {}

    def of_value(self, *calls: Call) -> Snippet:
        """A function that passes its argument through these calls."""
        return self.function("$value", self.chain("$value", *calls))

    def chain(self, start: str, *calls: Call) -> Snippet:
        return Snippet(self.language.pipe.join([start, *(self.call(*call) for call in calls)]))

    def call(self, name: str, *arguments: Any) -> Snippet:
        return Snippet(self.language.call(name, [*map(self.literal, arguments)]))

    def function(self, variable: str, body: str) -> Snippet:
        return Snippet(self.language.function.format(variable=variable, body=body))

    def literal(self, value: Any) -> Snippet:
        if isinstance(value, Snippet):
            return value
        if isinstance(value, Pattern):
            return Snippet(self.language.pattern(value.text))
        self._check_value(value)
        return Snippet(json_text(value))

    def _check_value(self, value: Any) -> None:
        if isinstance(value, dict):
            for key, member in value.items():
                self.check_key(key)
                self._check_value(member)
        elif isinstance(value, list):
            for item in value:
                self._check_value(item)
        elif isinstance(value, int | Decimal) and not _fits_double(value):
            self.refuse(f"the number {value}, which would be rounded")

    def check_key(self, key: str) -> None:
        prefix = self.language.reserved_prefix
        if prefix and key.startswith(prefix):
            self.refuse(f"a key that starts with {prefix}")

    def refuse(self, what: str) -> None:
        self.refusals[f"{self.place}: {what}"] = None


def _fits_double(number: int | Decimal) -> bool:
    return -(2**53) < number < 2**53 and Decimal(repr(float(number))) == number
