"""Reading a value and converting it, as calls of the helpers in `helpers.jq` and `helpers.jsonata`."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import assert_never

from ari_cli.artifacts.conversions import Split
from ari_cli.export.date_calls import date_calls
from ari_cli.export.snippets import Call, SnippetWriter
from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.nodes import Operation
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
        if was_scaled and isinstance(operation, nodes.Cast) and cast_order(operation.types) == ["string"]:
            code.refuse("a scaled number as text, whose last zeros would be lost")
        was_scaled = was_scaled or isinstance(operation, nodes.Scale)
        yield from _calls_of(code, operation)
    if nodes.OmitNull() in operations:
        yield ("not_null",)


def _calls_of(code: SnippetWriter, operation: Operation) -> list[Call]:
    match operation:
        case nodes.OmitNull():
            return []  # it comes last
        case nodes.Only(types):
            return [("remnant", [*types, "null"])]
        case nodes.Unwrap():
            return [("unwrapped",)]
        case Split(separator=separator, position=position, rest=rest):
            return [("pieces", separator) if position is None else ("piece", separator, position, rest)]
        case nodes.Lookup(table, otherwise):
            return [("looked_up", table) if otherwise is ABSENT else ("looked_up_or", table, otherwise)]
        case nodes.Respell(spellings):
            return [("respelled", spellings)]
        case Dates():
            try:
                return date_calls(operation)
            except ValueError as error:
                code.refuse(str(error))
                return []
        case nodes.Scale(factor):
            sign, digits, exponent = factor.as_tuple()
            return [("scaled", int(Decimal((sign, digits, 0))), exponent)]
        case nodes.Cast(types):
            return [("cast", list(dict.fromkeys([*cast_order(types), *types])))]
        case nodes.Items(operations, wrap):
            each = code.of_value(*operation_calls(code, operations))
            calls: list[Call] = []
            if wrap:
                calls.append(("as_list",))
            if operations:
                calls.append(("items", each))
            return calls
        case nodes.JoinItems(separator):
            return [("joined_items", separator)]
    assert_never(operation)
