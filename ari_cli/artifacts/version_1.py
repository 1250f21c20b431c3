"""Mapping rows of format version 1, which kept their state in their notes."""

from ari_cli.artifacts.mapping_rows import Change, MappingRow, Match, Rejected, Shape

_PINNED = "pinned by the hints"
_CHANGED = "changed since it was decided: "


def upgraded(row: MappingRow) -> MappingRow:
    """Nothing is taken away. Rows get no `proposed`, since nobody knows whether they were edited."""
    if isinstance(row, Rejected):
        return row
    update: dict[str, object] = {
        key: value.model_copy(update={"partial": True}) for key, value in row if isinstance(value, Shape)
    }
    note = row.note or ""
    if row.status != "accepted" and _CHANGED in note and not row.stale:
        update["stale"] = (Change(id="unrecorded", message=note.partition(_CHANGED)[2]),)
    if isinstance(row, Match) and note.startswith(_PINNED):
        update["by"] = "hints"
    return row.model_copy(update=update)
