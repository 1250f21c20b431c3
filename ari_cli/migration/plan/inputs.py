"""The inputs of a computed row: how its expression takes each, and how much of each it carries."""

import ast
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ari_cli.compute.expression import Expression
from ari_cli.migration.plan.nodes import SourceSteps, declared
from ari_cli.schema.fields import Field, own_types
from ari_cli.schema.paths import Steps, Wildcard
from ari_cli.schema.tree import FieldTree
from ari_cli.values.scalars import admits


class Input(NamedTuple):
    name: str
    steps: SourceSteps
    is_listed: bool  # the expression takes it as a list, though its field holds one value
    # What `len(x)` or `... in x` means where x may be one of several, as behind a filter.
    if_several: Literal["one", "list", "unclear"]
    carried: tuple[SourceSteps, ...]  # the input itself, or parts of it
    yields_to_drops: bool = False  # a row may drop a value inside it


def input_of(name: str, steps: SourceSteps, field: Field, expression: Expression) -> Input:
    if "array" in field.types:
        return Input(name, steps, False, "one", (steps,))
    counted, searched = _measured(expression)
    if_several: Literal["one", "list", "unclear"] = "one"
    if name in counted or (name in searched and own_types(field) != {"object"}):
        if_several = "unclear" if admits(field.types, "string") else "list"
    return Input(name, steps, name in expression.listed, if_several, (steps,))


def _measured(expression: Expression) -> tuple[set[str], set[str]]:
    """The names in `len(name)`, and those in `... in name`."""
    counted, searched = set(), set()
    for node in _nodes(expression):
        match node:
            case ast.Call(ast.Name("len"), [ast.Name(name)]):
                counted.add(name)
            case ast.Compare(_, signs, operands):
                for sign, operand in zip(signs, operands, strict=True):
                    if isinstance(sign, ast.In | ast.NotIn) and isinstance(operand, ast.Name):
                        searched.add(operand.id)
    return counted, searched


def fields_named_in(
    expression: Expression, steps: SourceSteps, sources: FieldTree
) -> tuple[SourceSteps, ...]:
    """The fields inside an input whose names the expression has as texts, as in `line["price"]`."""
    constants = (node.value for node in _nodes(expression) if isinstance(node, ast.Constant))
    texts = {value for value in constants if isinstance(value, str)}

    def named_below(place: SourceSteps, entered: frozenset[Steps]) -> Iterator[SourceSteps]:
        listed = sources.listed(declared(place))
        for step in [] if listed in entered else sources.all_next_steps(listed):
            if isinstance(step, Wildcard):
                yield from named_below((*place, step), entered | {listed})
            elif step in texts:
                yield from list(named_below((*place, step), entered | {listed})) or [(*place, step)]

    return tuple(named_below(steps, frozenset()))


def _nodes(expression: Expression) -> Iterator[ast.AST]:
    from ari_cli.compute.syntax import ParsedText  # most mappings have no use for it

    return ast.walk(ParsedText(expression.text).tree)
