"""Run the operations of one row on a value."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, assert_never

from ari_cli.artifacts.conversions import Split
from ari_cli.compute.pieces import joined, pieces_of
from ari_cli.compute.tables import Fallback, look_up
from ari_cli.migration.plan.value_steps import (
    Cast,
    Items,
    JoinItems,
    Lookup,
    OmitNull,
    Only,
    Operation,
    Respell,
    Scale,
    Unwrap,
)
from ari_cli.migration.run.navigation import too_many
from ari_cli.values.absence import ABSENT
from ari_cli.values.date_conversion import date_converter
from ari_cli.values.date_rules import Dates
from ari_cli.values.folding import folded
from ari_cli.values.scalars import Rejection, admits, caster, json_type, scaled, shown

Convert = Callable[[Any], Any]


def converter(operations: Sequence[Operation]) -> Convert:
    """For any value but ABSENT."""
    if len(operations) == 1 and isinstance(operations[0], Cast):
        return caster(operations[0].types)  # it leaves null alone by itself
    if len(operations) == 1 and not isinstance(operations[0], OmitNull):
        step = _step(operations[0])
        return lambda value: None if value is None else step(value)
    in_place_of_null = ABSENT if OmitNull() in operations else None
    steps = [_step(operation) for operation in operations if not isinstance(operation, OmitNull)]

    def convert(value: Any) -> Any:
        for step in steps:
            if value is None or value is ABSENT:
                break
            value = step(value)
        return in_place_of_null if value is None else value

    return convert


def _step(
    operation: Only | Unwrap | Split | Lookup | Respell | Dates | Scale | Cast | Items | JoinItems,
) -> Convert:
    match operation:
        case Only(types):
            return lambda value: value if admits(types, json_type(value)) else ABSENT
        case Unwrap():
            return _unwrap
        case Split():
            return partial(_split, operation)
        case Lookup(table, otherwise):
            fallback = Fallback.NONE_GIVEN if otherwise is ABSENT else otherwise
            return partial(
                look_up, table, fallback, 'add it to the row\'s "lookup", or give it an "otherwise"'
            )
        case Respell(spellings):
            return partial(_respell, spellings, frozenset(spellings.values()))
        case Dates():
            return date_converter(operation)
        case Scale(factor):
            return partial(scaled, factor=factor)
        case Cast(types):
            return caster(types)
        case Items(operations, wrap):
            return partial(_items, converter(operations), wrap)
        case JoinItems(separator):
            return partial(_join, separator)
    assert_never(operation)


def _unwrap(value: Any) -> Any:
    if type(value) is not list:
        return value
    if len(value) > 1:
        raise too_many(len(value))
    return value[0] if value else ABSENT


def _split(split: Split, value: Any) -> Any:
    if type(value) is not str:
        raise Rejection(f"{shown(value)} is not text, so it cannot be split")
    if split.position is None:
        return pieces_of(value, split.separator)
    pieces = pieces_of(value, split.separator, split.position if split.rest else split.position + 1) or [""]
    return pieces[split.position] if split.position < len(pieces) else ABSENT


def _respell(table: dict[str, str], spelled_right: frozenset[str], value: Any) -> Any:
    if type(value) is not str or value in spelled_right:
        return value
    return table.get(folded(value), value)


def _items(convert: Convert, wrap: bool, value: Any) -> Any:
    if type(value) is list:
        return [_items(convert, False, item) for item in value]
    return [convert(value)] if wrap else convert(value)


def _join(separator: str, value: Any) -> str:
    if type(value) is not list or any(type(item) is not str for item in value):
        raise Rejection(f"{shown(value)} is not a list of texts, so it cannot be joined")
    if separator and any(separator in item for item in value):
        raise Rejection(f"an item of {shown(value)} holds the separator; join with another one")
    return joined(value, separator)
