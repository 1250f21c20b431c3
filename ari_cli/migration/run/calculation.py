"""The functions for computed rows."""

from collections.abc import Callable
from typing import Any

from ari_cli.migration.plan.nodes import Calculated
from ari_cli.migration.plan.value_steps import Cast
from ari_cli.migration.run.makers import Maker, member_key, reader
from ari_cli.migration.run.operations import Convert, converter
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import TYPES_OF_VALUES, Rejection, admits


def calculated(node: Calculated) -> Maker:
    result_of = _calculation(node)
    # An input that is a member of an open scope costs no call of its own.
    inputs = [(read.scope, member_key(read), reader(read)) for read in node.inputs]
    position = node.position

    def make(scopes: list[Any]) -> Any:
        values: list[Any] = []
        has_input = not inputs
        for scope, key, read in inputs:
            holder = scopes[scope]
            value = holder.get(key, ABSENT) if key and type(holder) is dict else read(scopes)
            if value is ABSENT:
                values.append(None)
            else:
                values.append(value)
                has_input = True
        if not has_input:
            return ABSENT
        if position is not None:
            values.append(position if isinstance(position, int) else scopes[position.scope])
        return result_of(values)

    return make


def calculation_of_one_input(node: Calculated) -> Convert:
    """Such a row is a conversion like any other, which spares it the reading of its inputs."""
    result_of = _calculation(node)
    return lambda value: result_of([value])


def _calculation(node: Calculated) -> Callable[[list[Any]], Any]:
    from ari_cli.compute.compiler import FAILURES, evaluator_in_parts  # most mappings have no use for it

    evaluate, forgive = evaluator_in_parts(node.expression)
    fit, fitting = converter(node.operations), fitting_types(node)

    def result_of(inputs: list[Any]) -> Any:
        try:
            try:
                result = evaluate(inputs)
            except FAILURES as failure:
                result = forgive(inputs, failure)
            if type(result) in fitting:
                return result
            return ABSENT if result is None else fit(result)
        except Rejection as rejection:
            raise Rejection(f"{node.place}: {rejection.reason}", node.path) from None

    return result_of


def fitting_types(node: Calculated) -> frozenset[type]:
    """A result of one of these is already what its target takes."""
    match node.operations:
        case (Cast(types),):
            return frozenset(kind for kind, name in TYPES_OF_VALUES.items() if admits(types, name))
    return frozenset()
