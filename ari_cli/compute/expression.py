"""An expression as data, and what can be wrong with its text."""

from typing import Any

from msgspec import Struct


class Expression(Struct, frozen=True):
    """Plain data, so a plan that holds it can be pickled. `compiler.checked` makes one."""

    text: str
    names: tuple[str, ...]  # of the inputs
    uses_position: bool = False  # whether it calls `position()`
    tables: dict[str, dict[str, Any]] = {}


class ExpressionError(ValueError):
    """The text is no expression of the language."""

    def __init__(self, reason: str, column: int) -> None:
        super().__init__(f"at character {column}: {reason}")
        self.reason = reason
        self.column = column  # from 1
