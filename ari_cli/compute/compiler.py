"""Check the text of an expression, and make a function of it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from ari_cli.compute.closures import Evaluate, Frame
from ari_cli.compute.expression import Expression, ExpressionError
from ari_cli.compute.limits import UNMETERED_STEPS, Meter
from ari_cli.compute.syntax import ParsedText, check_name, quoted_keys
from ari_cli.compute.translation import ClosureBuilder
from ari_cli.values.scalars import Rejection

FAILURES = Rejection, RecursionError


def checked(text: str, names: Sequence[str], tables: dict[str, dict[str, Any]] | None = None) -> Expression:
    """Raises ExpressionError."""
    tables = tables or {}
    return replace(_checked(text, tuple(names), tuple(tables)), tables=tables)


@lru_cache(maxsize=1024)
def _checked(text: str, names: tuple[str, ...], tables: tuple[str, ...]) -> Expression:
    for name in (*names, *tables):
        check_name(name)
    if twice := set(names) & set(tables):
        raise ExpressionError(f"{min(twice)} names both an input and a table; rename one")
    parsed = ParsedText(text)
    built = ClosureBuilder(parsed, names, {name: {} for name in tables}, is_metered=False)
    keys = () if tables else quoted_keys(parsed.tree)
    return Expression(text, names, built.uses_position, tuple(sorted(built.listed)), keys)


def evaluator(expression: Expression) -> Evaluate:
    """A function of a list: the inputs in the order of `names`, then the position if it is used.

    An absent input is None. The function raises Rejection.
    """
    run, forgive = evaluator_in_parts(expression)

    def evaluate(frame: Frame) -> Any:
        try:
            return run(frame)
        except FAILURES as failure:
            return forgive(frame, failure)

    return evaluate


def evaluator_in_parts(expression: Expression) -> tuple[Evaluate, Callable[[Frame, Exception], Any]]:
    """For a caller with a `try` of its own, which saves a call. The second part is for `FAILURES`."""
    parsed, names = ParsedText(expression.text), expression.names

    def forgive(frame: Frame, failure: Exception) -> None:
        if isinstance(failure, RecursionError):
            raise Rejection("a value is nested too deeply") from None
        is_nothing_lost = bool(names) and all(value is None for value in frame[: len(names)])
        if not is_nothing_lost:
            raise failure

    built = ClosureBuilder(parsed, names, expression.tables, is_metered=False)
    if not built.variable_count and built.steps <= UNMETERED_STEPS:
        return built.evaluate, forgive
    built = ClosureBuilder(parsed, names, expression.tables, is_metered=True)
    run, variables = built.evaluate, [None] * built.variable_count
    return lambda frame: run([*frame, *variables, Meter()]), forgive
