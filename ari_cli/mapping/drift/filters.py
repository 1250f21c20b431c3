"""Changes to the field that a filter reads, after which it would find nothing, or build a wrong element."""

from collections.abc import Iterator

from ari_cli.artifacts.mapping_rows import Change
from ari_cli.mapping.drift.types import Locate
from ari_cli.mapping.elements import qualifiers
from ari_cli.schema.field_rules import broken_keyword
from ari_cli.schema.fields import Side
from ari_cli.values.scalars import shown


def filter_changes(side: Side, path: str, locate: Locate) -> Iterator[Change]:
    if locate(side, path) is None:
        return
    for qualifier in qualifiers(path):
        field = locate(side, qualifier.path)
        if field is None:
            yield Change(
                id="type-mismatch", message=f"the filter reads {qualifier.path}, which the {side} lacks"
            )
        elif keyword := broken_keyword(field)(qualifier.value):
            message = (
                f"the filter's {shown(qualifier.value)} breaks the \"{keyword}\" of the {side}'s {field.path}"
            )
            yield Change(id="type-mismatch" if keyword == "type" else "enum-mismatch", message=message)
