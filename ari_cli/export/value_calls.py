"""Reading a value and converting it, as calls of the helpers in `helpers.jq` and `helpers.jsonata`."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import assert_never

from ari_cli.artifacts.conversions import Split
from ari_cli.export.date_calls import date_calls
from ari_cli.export.snippets import Call, SnippetWriter
from ari_cli.migration.plan import nodes, value_steps
from ari_cli.migration.plan.value_steps import Operation
from ari_cli.schema.paths import Filter
from ari_cli.values.absence import ABSENT
from ari_cli.values.date_rules import Dates
from ari_cli.values.scalars import cast_order


def filter_calls(code: SnippetWriter, step: Filter) -> Iterator[Call]:
    for place, value in step.conditions:
        yield "meeting", code.of_value(*step_calls(code, place)), value


def step_calls(code: SnippetWriter, steps: nodes.SourceSteps) -> Iterator[Call]:
    for step in steps:
        if isinstance(step, str):
            yield "field", step
        elif isinstance(step, nodes.Choice):
            for below, text in step.where:
                yield "having", code.of_value(*step_calls(code, below)), text
            yield ("sole",) if step.position is None else ("element", step.position)
        elif isinstance(step, Filter):
            yield from filter_calls(code, step)
            yield ("sole",)
        else:
            yield "element", step


def operation_calls(code: SnippetWriter, operations: Sequence[Operation]) -> Iterator[Call]:
    was_scaled = False
    for operation in operations:
        if (
            was_scaled
            and isinstance(operation, value_steps.Cast)
            and cast_order(operation.types) == ["string"]
        ):
            code.refuse("a scaled number as text, whose last zeros would be lost")
        was_scaled = was_scaled or isinstance(operation, value_steps.Scale)
        yield from _calls_of(code, operation)
    if value_steps.OmitNull() in operations:
        yield ("not_null",)


def _calls_of(code: SnippetWriter, operation: Operation) -> list[Call]:
    match operation:
        case value_steps.OmitNull():
            return []  # it comes last
        case value_steps.Only(types):
            return [("remnant", [*types, "null"])]
        case value_steps.Unwrap():
            return [("unwrapped",)]
        case Split(separator=separator, position=position, rest=rest):
            return [("pieces", separator) if position is None else ("piece", separator, position, rest)]
        case value_steps.Lookup(table, otherwise):
            return [("looked_up", table) if otherwise is ABSENT else ("looked_up_or", table, otherwise)]
        case value_steps.Respell(spellings):
            return [("respelled", spellings)]
        case Dates():
            try:
                return date_calls(operation)
            except ValueError as error:
                code.refuse(str(error))
                return []
        case value_steps.Scale(factor):
            sign, digits, exponent = factor.as_tuple()
            return [("scaled", int(Decimal((sign, digits, 0))), exponent)]
        case value_steps.Cast(types):
            return [("cast", list(dict.fromkeys([*cast_order(types), *types])))]
        case value_steps.Items(operations, wrap):
            each = code.of_value(*operation_calls(code, operations))
            calls: list[Call] = []
            if wrap:
                calls.append(("as_list",))
            if operations:
                calls.append(("items", each))
            return calls
        case value_steps.JoinItems(separator):
            return [("joined_items", separator)]
    assert_never(operation)
