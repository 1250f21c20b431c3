"""The fields that only a same row speaks for, as the plan sees them."""

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Same
from ari_cli.migration.plan.draft import Draft
from ari_cli.schema.fields import Field
from ari_cli.schema.tree import FieldTree


def under_same_row(
    mapping: Mapping, sources: FieldTree, targets: FieldTree
) -> list[tuple[Field, Field | None]]:
    """Each source with the target that it is copied to, or None. A definition counts at its first place."""
    if not any(isinstance(row, Same) for row in mapping.rows):
        return []
    from ari_cli.migration.plan.unnamed import unnamed_fields  # few mappings have a use for it

    homes = Draft(mapping, sources, targets, trust="all").homes
    return [] if homes is None else unnamed_fields(homes, sources, targets)


def copied_pairs(mapping: Mapping, sources: FieldTree, targets: FieldTree) -> list[tuple[Field, Field]]:
    return [(source, target) for source, target in under_same_row(mapping, sources, targets) if target]
