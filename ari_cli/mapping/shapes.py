"""What a row records of its fields, and those fields as they were then."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import (
    Computed,
    MappingRow,
    Match,
    Rejected,
    Same,
    Shape,
    StatusRow,
    Unmatched,
)
from ari_cli.meaning.reading import meaning_of
from ari_cli.schema.fields import Field, Side
from ari_cli.schema.tree import FieldTree
from ari_cli.support.memo import by_identity

_VERSION_1_KEYS = ("types", "item_types", "format", "enum", "required")
_BRIEF_KEYS = ("types", "item_types", "required", "min_items", "max_items", "unique_items")
_FIELD_KEYS = tuple(key for key in Shape.model_fields if key in Field.model_fields)
_LONGEST_BRIEF_ENUM = 8

_shared_shape = lru_cache(1024)(Shape)  # thousands of fields have a handful of brief shapes


@by_identity
def full_shape(field: Field) -> Shape:
    meaning = meaning_of(field)
    dates = meaning.stated_dates
    is_date = dates is not None and dates.is_date
    return Shape(
        **_stated(field, _FIELD_KEYS),
        values=full_shape(field.map_values) if field.map_values else None,
        unit=" or ".join(map(str, meaning.units)) or None,
        # The format alone says the same as these two.
        dates=dates.formats if dates and is_date and field.format not in ("date", "date-time") else (),
        zone=meaning.zone and meaning.zone.name,
        codes=meaning.codes,
        denies=tuple(sorted(meaning.sense.said.denied)) if meaning.is_flag else (),
    )


def brief_shape(field: Field) -> Shape:
    """For a field that no value passes through: enough to follow a rename, and to judge a container."""
    shape = _shared_shape(**_stated(field, _BRIEF_KEYS))
    lists_its_enum = 0 < len(field.enum) <= _LONGEST_BRIEF_ENUM
    return shape.model_copy(update={"enum": field.enum}) if lists_its_enum else shape


def _stated(field: Field, keys: tuple[str, ...]) -> dict[str, Any]:
    facts = vars(field)
    return {key: facts[key] for key in keys if facts[key] is not None}


def recorded_shape(row: StatusRow, side: Side) -> Shape | None:
    if isinstance(row, Match):
        return row.source_shape if side == "source" else row.target_shape
    if isinstance(row, Computed):
        return row.target_shape if side == "target" else None
    return row.shape if isinstance(row, Unmatched) and getattr(row, side) else None


def as_it_was(field: Field, shape: Shape | None, *, is_brief: bool = False) -> Field:
    """The field itself, if nothing that the shape records has changed."""
    if shape is None:
        return field
    keys = _BRIEF_KEYS if is_brief else _FIELD_KEYS
    if shape.partial:
        keys = _VERSION_1_KEYS
    then, now = vars(shape), vars(field)
    earlier = {key: then[key] for key in keys if then[key] != now[key]}
    if "enum" in earlier:
        titles = dict(zip(map(repr, field.enum), field.enum_titles, strict=False))
        earlier["enum_titles"] = tuple(titles.get(repr(value), "") for value in shape.enum) if titles else ()
    return field.model_copy(update=earlier) if earlier else field


def with_present_shapes(mapping: Mapping, sources: FieldTree, targets: FieldTree) -> Mapping:
    """For the rows that have none. Decisions that were carried over got theirs then."""
    rows: list[MappingRow] = []
    for row in mapping.rows:
        if isinstance(row, Rejected | Same) or recorded_shape(row, "source") or recorded_shape(row, "target"):
            rows.append(row)
        elif isinstance(row, Computed):
            rows.append(with_computed_shapes(row, sources, targets))
        else:
            rows.append(with_shapes_of(row, sources.get(row.source), targets.get(row.target)))
    return replace(mapping, rows=tuple(rows))


def with_shapes_of(row: StatusRow, source: Field | None, target: Field | None) -> StatusRow:
    if source and target:
        return row.model_copy(update={"source_shape": full_shape(source), "target_shape": full_shape(target)})
    field = source or target
    return row.model_copy(update={"shape": field and brief_shape(field)})


def with_computed_shapes(row: Computed, sources: FieldTree, targets: FieldTree) -> Computed:
    """A field that is gone keeps its shape, by which a later run may still find it."""
    shapes = {}
    for path in row.inputs.values():
        if field := sources.get(path):
            shapes[path] = full_shape(field)
            for inner in sources.descendants(field.path):
                if f"'{inner.name}'" in row.compute or f'"{inner.name}"' in row.compute:
                    shapes[inner.path] = full_shape(inner)
        elif path in row.input_shapes:
            shapes[path] = row.input_shapes[path]
    target = targets.get(row.target)
    return row.model_copy(
        update={"input_shapes": shapes, "target_shape": full_shape(target) if target else row.target_shape}
    )
