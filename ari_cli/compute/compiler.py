"""From the text of an expression to a function. Python parses it, and never runs it."""

import ast
import operator
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from ari_cli.compute.expression import Expression, ExpressionError
from ari_cli.values.scalars import Rejection, exact, to_text

Evaluate = Callable[[list[Any]], Any]
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: lambda left, right: Decimal(left) * right,
    ast.Div: lambda left, right: Decimal(left) / right,
    ast.Eq: operator.eq,
    ast.In: lambda left, right: left in right,
}


def checked(text: str, names: Sequence[str]) -> Expression:
    """Raises ExpressionError."""
    try:
        tree = ast.parse(text, mode="eval").body
    except SyntaxError as error:
        raise ExpressionError(error.msg, error.offset or 1) from None
    _compiled(tree, tuple(names))
    return Expression(text, tuple(names), "position()" in text)


def evaluator(expression: Expression) -> Evaluate:
    """A function of a new list: the inputs in the order of `names`, then the position if it is used.

    An absent input is None. The function may add to the list, and raises Rejection.
    """
    run = _compiled(ast.parse(expression.text, mode="eval").body, expression.names)

    def evaluate(values: list[Any]) -> Any:
        try:
            return run(values)
        except (ArithmeticError, TypeError) as error:
            raise Rejection(f"{expression.text} has no result: {type(error).__name__}") from None

    return evaluate


def _compiled(node: ast.expr, names: tuple[str, ...]) -> Evaluate:
    match node:
        case ast.Constant(value):
            constant = exact(value)
            return lambda _: constant
        case ast.Name(name) if name in names:
            return operator.itemgetter(names.index(name))
        case ast.Call(ast.Name("position"), []):
            return operator.itemgetter(len(names))
        case ast.Call(ast.Name("sum"), [argument]):
            items = _compiled(argument, names)
            return lambda values: sum(items(values))
        case ast.BinOp(one, sign, other) | ast.Compare(one, [sign], [other]) if type(sign) in _OPERATORS:
            apply, left, right = _OPERATORS[type(sign)], _compiled(one, names), _compiled(other, names)
            return lambda values: apply(left(values), right(values))
        case ast.IfExp(test, body, orelse):
            holds, then, otherwise = (_compiled(part, names) for part in (test, body, orelse))
            return lambda values: then(values) if holds(values) else otherwise(values)
        case ast.List(elements):
            parts = [_compiled(part, names) for part in elements]
            return lambda values: [part(values) for part in parts]
        case ast.FormattedValue(inner):
            return _compiled(inner, names)
        case ast.JoinedStr(elements):
            parts = [_compiled(part, names) for part in elements]
            return lambda values: "".join(to_text(part(values)) or "" for part in parts)
    raise ExpressionError(f"{ast.unparse(node)} is not part of the language", node.col_offset + 1)
