"""Check the text of an expression, and make a function of it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from ari_cli.compute.closures import Evaluate, Frame
from ari_cli.compute.expression import Expression, ExpressionError
from ari_cli.compute.limits import UNMETERED_STEPS, Meter
from ari_cli.compute.syntax import Source, check_name
from ari_cli.compute.translation import Translation
from ari_cli.values.scalars import Rejection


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
    translation = Translation(Source(text), names, {name: {} for name in tables}, is_metered=False)
    return Expression(text, names, translation.uses_position, tuple(sorted(translation.listed)))


def evaluator(expression: Expression) -> Evaluate:
    """A function of a new list: the inputs in the order of `names`, then the position if it is used.

    An absent input is None. The function may add to the list, and raises Rejection.
    """
    source, names = Source(expression.text), expression.names
    translation = Translation(source, names, expression.tables, is_metered=False)
    needs_meter = translation.variable_count > 0 or translation.steps > UNMETERED_STEPS
    if needs_meter:
        translation = Translation(source, names, expression.tables, is_metered=True)
    run, variables = translation.evaluate, [None] * translation.variable_count

    def evaluate(frame: Frame) -> Any:
        if needs_meter:
            frame += variables
            frame.append(Meter())
        try:
            return run(frame)
        except Rejection:
            if names and all(value is None for value in frame[: len(names)]):
                return None  # nothing came in, so nothing is lost
            raise
        except RecursionError:
            raise Rejection("a value is nested too deeply") from None

    return evaluate
