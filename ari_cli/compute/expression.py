"""An expression as data, and what can be wrong with its text."""

from typing import Any

from msgspec import Struct


class Expression(Struct, frozen=True):
    """Plain data, so a plan that holds it can be pickled. `compiler.checked` makes one."""

    text: str
    names: tuple[str, ...]  # of the inputs
    uses_position: bool = False  # whether it calls `position()`
    listed: tuple[str, ...] = ()  # the inputs that can only be meant as lists, as in `sum(x)`
    keys: tuple[str, ...] = ()  # those in quotes, as in `x['key']`, that can only be read from an input
    tables: dict[str, dict[str, Any]] = {}


class ExpressionError(ValueError):
    """The text is no expression of the language."""

    def __init__(self, reason: str, column: int | None = None, excerpt: str = "") -> None:
        place = f"compute, character {column}" + (f" (`{excerpt}`)" if excerpt else "")
        super().__init__(f"{place}: {reason}" if column else reason)
        self.reason = reason
        self.column = column  # from 1
