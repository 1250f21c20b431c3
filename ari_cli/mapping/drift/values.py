"""The harmful changes of the values that pass from one field to another."""

from collections.abc import Iterator

from ari_cli.artifacts.conversions import NO_CONVERSION, Conversion
from ari_cli.artifacts.mapping_rows import Change, Shape
from ari_cli.mapping.drift.limits import limit_changes, rule_changes
from ari_cli.mapping.drift.meanings import meaning_changes
from ari_cli.mapping.drift.types import FieldPair, enum_changes, type_changes
from ari_cli.mapping.shapes import as_it_was
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import ROOT

_Shapes = tuple[Shape | None, Shape | None]


def value_changes(convert: Conversion, shapes: _Shapes, now: FieldPair) -> Iterator[Change]:
    before = as_it_was(now[0], shapes[0]), as_it_was(now[1], shapes[1])
    is_recorded = None not in shapes
    retyped: list[Change] = []
    if not is_recorded or before[0] is not now[0] or before[1] is not now[1]:
        retyped = list(type_changes(convert, before, now))
        yield from retyped
        yield from enum_changes(convert, before, now, is_recorded=is_recorded)
        yield from limit_changes(convert, before, now)
        yield from rule_changes(before, now)
    if not retyped:
        yield from meaning_changes(convert, shapes, now)


def map_value_changes(shapes: _Shapes, now: FieldPair) -> Iterator[Change]:
    """The values of a map that is copied whole are judged like a pair of fields."""
    (was_given, was_taken), (source, target) = shapes, now
    if was_given is None or was_taken is None or was_given.partial or target.map_values is None:
        return
    before = was_given.values or Shape(), was_taken.values or Shape()
    values = source.map_values or Field(path=ROOT), target.map_values
    for change in value_changes(NO_CONVERSION, before, values):
        yield Change(id=change.id, message=f"among the values of the map, {change.message}")
