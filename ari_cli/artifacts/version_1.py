"""Mapping rows of format version 1, which kept their state in their notes."""

from ari_cli.artifacts.mapping_rows import Change, MappingRow, Match, Rejected, Shape, StatusRow, fingerprint

_PINNED = "pinned by the hints"
_CHANGED = "changed since it was decided: "
_LEAST_CONFIDENT = 0.75  # for a match, under any model
_REAL_CHANCE = 0.2  # an alternative this likely made an unmatched field need review


def upgraded(row: MappingRow) -> MappingRow:
    """Nothing is taken away. Most rows get no `proposed`, since nobody knows whether they were edited."""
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
    if _was_promoted(row):
        update["proposed"] = fingerprint(row.model_copy(update={"status": "needs-review"}))
    return row.model_copy(update=update)


def _was_promoted(row: StatusRow) -> bool:
    """Whether it says `confident` where version 1 would not have."""
    if row.status != "confident" or row.proposed is not None:
        return False
    if isinstance(row, Match):
        return row.confidence is not None and row.confidence < _LEAST_CONFIDENT
    return any(other.confidence >= _REAL_CHANCE for other in row.alternatives)
