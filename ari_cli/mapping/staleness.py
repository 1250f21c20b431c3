"""Marking a decision as in need of a second look, and taking that mark off."""

from collections.abc import Sequence

from ari_cli.artifacts.mapping_rows import Change, StatusRow


def with_changes(row: StatusRow, changes: Sequence[Change]) -> StatusRow:
    """The note repeats the changes for those who read it. No run reads them back from there."""
    waiting = () if row.status == "accepted" else row.stale
    stale = tuple(dict.fromkeys([*waiting, *changes]))
    note = "; ".join(filter(None, [_remark(row), _sentence(stale)]))
    return row.model_copy(update={"status": "needs-review", "note": note, "stale": stale})


def accepted(row: StatusRow) -> StatusRow:
    return row.model_copy(update={"status": "accepted", "note": _remark(row), "stale": ()})


def _sentence(changes: Sequence[Change]) -> str:
    return "changed since it was decided: " + ", and ".join(change.message for change in changes)


def _remark(row: StatusRow) -> str | None:
    """The note without what `with_changes` put in it."""
    if row.note is None or not row.stale:
        return row.note
    return row.note.replace(_sentence(row.stale), "").strip(";, ") or None
