"""Changes to the fields of a computed row.

What the expression can cope with is unknown. So an input may give nothing new, and the target must still take
all that it took.
"""

from collections.abc import Iterator

from ari_cli.artifacts.conversions import NO_CONVERSION
from ari_cli.artifacts.mapping_rows import Change, Computed, Shape
from ari_cli.mapping.decisions import is_repointed
from ari_cli.mapping.drift.limits import limit_changes, rule_changes
from ari_cli.mapping.drift.meanings import altered_meanings
from ari_cli.mapping.drift.types import Locate, type_changes
from ari_cli.mapping.shapes import as_it_was
from ari_cli.schema.fields import Field
from ari_cli.support.wording import some
from ari_cli.values.scalars import to_text


def computed_changes(row: Computed, locate: Locate) -> Iterator[Change]:
    inputs = [field for path in row.inputs.values() if (field := locate("source", path))]
    for path, shape in row.input_shapes.items():
        if not any(
            _is_within(path, outer) for outer in (*row.inputs.values(), *(each.path for each in inputs))
        ):
            continue  # the row was edited, and reads it no more
        field = locate("source", path)
        # An input follows a rename. The name of a field inside it stands in the expression, and cannot.
        if path not in row.inputs.values() and (field is None or field.path != path):
            if any(_is_within(path, each.path) for each in inputs):
                yield Change(id="type-mismatch", message=f"the expression reads {path}, which is gone")
        elif field:
            for change in _of_input(shape, field):
                yield Change(id=change.id, message=f"for the input {path}, {change.message}")
    target = locate("target", row.target)
    if target and row.target_shape and not is_repointed(row):
        yield from _of_target(row.target_shape, target, inputs)


def _is_within(path: str, outer: str) -> bool:
    return path == outer or path.startswith((f"{outer}.", f"{outer}["))


def _of_input(shape: Shape, field: Field) -> Iterator[Change]:
    before = as_it_was(field, shape)
    yield from type_changes(NO_CONVERSION, (before, before), (field, before))
    if before.enum and not field.enum:
        yield Change(id="enum-mismatch", message="the source may now hold any value")
    elif before.enum and (added := _lacking(field, before)):
        yield Change(id="enum-mismatch", message=f"the source may now hold {some(added)}")
    if before.required and not field.required:
        yield Change(id="required-mismatch", message="a record may now lack the source")
    yield from altered_meanings("source", shape, field)


def _of_target(shape: Shape, field: Field, inputs: list[Field]) -> Iterator[Change]:
    before = as_it_was(field, shape)
    then, now = (before, before), (before, field)
    yield from type_changes(NO_CONVERSION, then, now)
    if field.enum and not before.enum:
        yield Change(id="enum-mismatch", message="the target now takes only listed values")
    elif field.enum and (removed := _lacking(before, field)):
        yield Change(id="enum-mismatch", message=f"the target no longer takes {some(removed)}")
    yield from limit_changes(NO_CONVERSION, then, now)
    yield from rule_changes(then, now)
    if field.required and not before.required and not all(each.required for each in inputs):
        yield Change(
            id="required-mismatch", message="the target is now required, and a record may lack an input"
        )
    yield from altered_meanings("target", shape, field)


def _lacking(field: Field, other: Field) -> list[str]:
    """The listed values of `field` that `other` does not list."""
    return [to_text(value) or "null" for value in field.enum if value not in other.enum]
