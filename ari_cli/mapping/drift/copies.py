"""Where a same row copies a field to one that is not the same. The row records which of those were known."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

from ari_cli.artifacts.conversions import NO_CONVERSION
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Change, MappingRow, Same
from ari_cli.mapping.drift.values import value_changes
from ari_cli.mapping.same_row import copied_pairs
from ari_cli.mapping.shapes import full_shape
from ari_cli.schema.fields import Field
from ari_cli.schema.tree import FieldTree


def harmful_differences(mapping: Mapping, sources: FieldTree, targets: FieldTree) -> dict[str, Change]:
    """By a digest of each."""
    copied = copied_pairs(mapping, sources, targets)
    return {digest: change for source, target in copied for digest, change in _differences(source, target)}


def _differences(source: Field, target: Field) -> Iterator[tuple[str, Change]]:
    """The target is judged as a later version of the source."""
    if source == target:
        return
    given, taken = full_shape(source), full_shape(target)
    differing = [(key, value, getattr(taken, key)) for key, value in given if value != getattr(taken, key)]
    changes = list(value_changes(NO_CONVERSION, (given, given), (source, target))) if differing else []
    if target.required and not source.required:
        changes.append(
            Change(id="required-mismatch", message="the target is required, and the source is not")
        )
    for change in changes:
        # Not by its path: other rows decide at which place of its definition a field is met.
        digest = hashlib.sha256(repr((source.name, change.id, differing)).encode()).hexdigest()[:6]
        yield digest, Change(id=change.id, message=f"for {source.path}, which it copies, {change.message}")


def with_same_row_recorded(mapping: Mapping, sources: FieldTree, targets: FieldTree) -> Mapping:
    """For the finished rows, since a field that another row names is not copied."""

    def recorded(row: MappingRow) -> MappingRow:
        if not isinstance(row, Same) or row.known is not None:
            return row
        return row.model_copy(
            update={"known": " ".join(sorted(harmful_differences(mapping, sources, targets)))}
        )

    return replace(mapping, rows=tuple(map(recorded, mapping.rows)))
