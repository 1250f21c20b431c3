"""What the signs of the language do."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from ari_cli.compute import numbers
from ari_cli.compute.arguments import as_number, as_text, not_a
from ari_cli.compute.tables import key_in
from ari_cli.values.scalars import Rejection, shown, to_number, to_text

Binary = Callable[[Any, Any], Any]
_PLAINLY_ADDED = frozenset({int, str, list})


def _plus(left: Any, right: Any) -> Any:
    kind = type(left)
    if kind is type(right) and kind in _PLAINLY_ADDED:
        return left + right
    if str in (kind, type(right)):
        if left is None or right is None:
            raise not_a("text", None)
        raise Rejection(f"{shown(left)} and {shown(right)} cannot be added; use number(), or f'{{a}}{{b}}'")
    return numbers.add(left, right)


def _ordering(compare: Binary) -> Binary:
    def ordered(left: Any, right: Any) -> Any:
        if type(left) is str and type(right) is str:
            return compare(left, right)
        if left is None or right is None:
            raise not_a("something to compare", None)
        return compare(as_number(left), as_number(right))

    return ordered


def _equals(left: Any, right: Any) -> bool:
    if left == right:
        return True
    if type(left) is not type(right) and right is not None:
        _refuse_slip(left, [right])
    return False


def _refuse_slip(value: Any, others: list[Any]) -> None:
    """The value is none of the others. But "no" would be a wrong answer to what was meant."""
    if value is None or not others:
        return
    if (type(value) is list) != (type(others[0]) is list) and others[0] is not None:
        raise Rejection(
            "a list is compared with one value; write `value in items`, or any(... for x in items)"
        )
    respelled = to_number(value) if type(value) is str else to_text(value)
    if respelled is not None and respelled in others:
        raise Rejection(
            f"{shown(value)} is compared with {shown(respelled)}; use str() or number() on one side"
        )


def _is_in(value: Any, container: Any) -> bool:
    if type(container) is list:
        if value in container:
            return True
        _refuse_slip(value, container)
        return False
    if type(container) is dict:
        return value is not None and (as_text(value) in container or key_in(container, value) in container)
    if type(container) is str:
        return value is not None and as_text(value) in container
    if container is None:
        return False
    raise not_a("a list, text or object", container)


ARITHMETIC: dict[type[ast.AST], Binary] = {
    ast.Add: _plus,
    ast.Sub: numbers.subtract,
    ast.Mult: numbers.multiply,
    ast.Div: numbers.divide,
    ast.FloorDiv: numbers.floor_divide,
    ast.Mod: numbers.remainder,
    ast.Pow: numbers.power,
}
COMPARISONS: dict[type[ast.AST], Binary] = {
    ast.Eq: _equals,
    ast.NotEq: lambda left, right: not _equals(left, right),
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.Lt: _ordering(operator.lt),
    ast.LtE: _ordering(operator.le),
    ast.Gt: _ordering(operator.gt),
    ast.GtE: _ordering(operator.ge),
    ast.In: _is_in,
    ast.NotIn: lambda value, container: not _is_in(value, container),
}
UNARY: dict[type[ast.AST], Callable[[Any], Any]] = {
    ast.Not: operator.not_,
    ast.USub: numbers.negative,
    ast.UAdd: as_number,
}
