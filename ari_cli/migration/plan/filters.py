"""The filters in a row's paths, held against the schema."""

from typing import Any

from ari_cli.migration.plan.nodes import SourceSteps
from ari_cli.schema.fields import Side
from ari_cli.schema.paths import Filter, Steps, Wildcard, format_path
from ari_cli.schema.tree import FieldTree
from ari_cli.values.scalars import admits, exact, json_text, json_type


def filters_in(steps: SourceSteps) -> list[tuple[int, Filter]]:
    """Each with its depth."""
    if Filter not in map(type, steps):  # as in nearly every path
        return []
    return [(depth, step) for depth, step in enumerate(steps) if isinstance(step, Filter)]


def check_filters(steps: Steps, fields: FieldTree, side: Side) -> None:
    """Raises ValueError for a filter that no element of the schema can meet, or that cannot build one."""
    for depth, step in filters_in(steps):
        conditions = step.conditions
        if len({place for place, _ in conditions}) < len(conditions):
            raise ValueError(f"{step.text} asks for two values in one place; keep one")
        for place, value in conditions:
            if side == "target" and not (place and all(isinstance(key, str) for key in place)):
                raise ValueError(
                    f"{step.text} cannot build an element; in a target, test its members by name"
                )
            _check_value((*steps[:depth], Wildcard.ITEMS, *place), value, fields, side)


def _check_value(steps: Steps, value: Any, fields: FieldTree, side: Side) -> None:
    path, field = format_path(steps), fields.field_at(steps)
    if field is None:
        raise ValueError(f"in its filter, {fields.no_such_field(path, side)}")
    if not admits(field.types, json_type(value)):
        raise ValueError(f"{path} is never {json_type(value)}; give the filter a value of its type")
    if field.enum and value is not None and value not in exact(field.enum):
        raise ValueError(f"{path} is never {json_text(value)}; give the filter one of its listed values")


def marks(step: Filter) -> dict[str, Any]:
    """The least object that meets a target's filter."""
    made: dict[str, Any] = {}
    for (*holders, key), value in step.conditions:
        holder = made
        for name in holders:
            holder = holder.setdefault(str(name), {})
        holder[str(key)] = value
    return made
