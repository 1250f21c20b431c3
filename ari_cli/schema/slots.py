"""Slots: fields that stand for one element of a list, such as `$.phones[?@.type=='mobile'].number`.

Only the trees of features and scores hold them. To the solver a slot is a field like any other.
"""

from collections.abc import Iterable

from ari_cli.schema.fields import Field
from ari_cli.schema.paths import format_path
from ari_cli.schema.tree import FieldTree


def without_slots(fields: FieldTree) -> FieldTree:
    if not any(field.slot_in for field in fields):
        return fields
    return FieldTree(field for field in fields if not field.slot_in)


def with_slots_of(slotted: FieldTree, fields: FieldTree) -> FieldTree:
    """`fields`, with the slots that another version of them has."""
    if len(slotted) == len(fields):
        return fields
    return FieldTree(field if field.slot_in else fields[fields.positions[field.path]] for field in slotted)


def declared_positions(fields: FieldTree) -> list[int]:
    """For each field its own position, and for a slot that of the field which it narrows down."""
    declared = without_slots(fields)
    found = (declared.get(field.path) if field.slot_in else field for field in fields)
    return [fields.positions[(field or slot).path] for field, slot in zip(found, fields, strict=True)]


def slots_of(paths: Iterable[str], fields: FieldTree) -> list[str]:
    """The paths of the slots that narrow these fields down."""
    if not (positions := {fields.positions.get(path) for path in paths}):
        return []
    both = zip(fields, declared_positions(fields), strict=True)
    return [field.path for field, declared in both if field.slot_in and declared in positions]


def with_named_slots(fields: FieldTree, paths: Iterable[str]) -> FieldTree:
    """With a slot for each path that a person has narrowed down. They come last, so that no field moves."""
    paths = [path for path in paths if path not in fields.positions]
    declared = without_slots(fields) if paths else fields
    added: dict[str, Field] = {}
    for path in paths:
        if (steps := declared.steps_of(path)) is None:
            continue
        spelled, general, field = format_path(steps), declared.declared(steps), declared.field_at(steps)
        if spelled in fields.positions or general is None or field is None:
            continue
        narrowed = next((depth for depth, step in enumerate(steps) if step != general[depth]), len(steps) - 1)
        holder = declared.field_at(steps[:narrowed])  # none where the record itself is the list
        place = {"slot_in": holder.path, "parent": holder.parent} if holder else {"slot_in": field.parent}
        added[spelled] = field.model_copy(update={"path": spelled} | place)
    return FieldTree((*fields, *added.values())) if added else fields
