"""Rows that a person edited without accepting them."""

from collections.abc import Sequence
from dataclasses import replace

from ari_cli.artifacts.conversions import NO_CONVERSION, Conversion
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow, Match, Rejected, StatusRow, Unmatched
from ari_cli.mapping.decisions import (
    ends,
    fields_of,
    is_decision,
    is_repointed,
    is_stale,
    paths_in_words,
    subjects_of,
)
from ari_cli.mapping.shapes import as_it_was
from ari_cli.migration.suggest.code_tables import word_similarity
from ari_cli.migration.suggest.conversions import suggest
from ari_cli.migration.suggest.suggestion import doubted
from ari_cli.schema.fields import Field
from ari_cli.support.errors import Warn
from ari_cli.support.wording import listing


def with_repointed_accepted(mapping: Mapping) -> Mapping:
    """A match that a person pointed at another field is their choice."""
    alone = fields_of(row for row in mapping.rows if isinstance(row, Unmatched))

    def is_their_choice(row: Match) -> bool:
        if row.proposed is not None:
            return is_repointed(row)
        if row.status == "accepted" or is_stale(row):
            return False
        # ari never matches a field that it also lists as unmatched, or as an alternative.
        is_an_alternative = any(other.path == row.target for other in row.alternatives)
        return is_an_alternative or not alone.isdisjoint(subjects_of(row))

    def settled(row: MappingRow) -> MappingRow:
        if not isinstance(row, Match) or not is_their_choice(row):
            return row
        return Match(
            source=row.source, target=row.target, status="accepted", convert=row.convert, note=row.note
        )

    return replace(mapping, rows=tuple(map(settled, mapping.rows)))


def rival_conversion(
    row: Match, source: Field, target: Field, hinted: dict[str, object]
) -> Conversion | None:
    """For a row with no `proposed`: what ari proposes today, if the row differs and so may be edited."""
    fields = as_it_was(source, row.source_shape), as_it_was(target, row.target_shape)

    def proposal(codes: dict[str, object]) -> Conversion:
        found = suggest(*fields, guess=True, hinted=codes, similarity=word_similarity)
        return found.conversion or NO_CONVERSION

    written, today = row.convert or NO_CONVERSION, proposal(hinted)
    if _as_data(written) == _as_data(today) or _as_data(written) == _as_data(proposal({})):
        return None
    # Version 1 proposed no scale and no inversion, so nobody can have removed one.
    was_never_proposed = today.scale is not None or today.invert is not None
    if was_never_proposed and written.model_copy(update={"cast": None}) == NO_CONVERSION:
        return None
    is_bare = row.convert is None and (row.confidence is None or row.source_shape is None)
    return None if is_bare else today


def _as_data(conversion: Conversion) -> object:
    return conversion.model_dump(mode="json", exclude_defaults=True)


def with_earlier_lines(mapping: Mapping, earlier: Sequence[MappingRow]) -> Mapping:
    """A proposal that says the same as before keeps its figures, so that a diff shows only real changes."""
    by_ends = {ends(row): row for row in earlier if not isinstance(row, Rejected) and not is_decision(row)}

    def kept(row: MappingRow) -> MappingRow:
        old = by_ends.get(ends(row))
        if old is None or isinstance(row, Rejected) or is_decision(row) or type(old) is not type(row):
            return row
        if old.proposed is None and old.note is not None and old.note != row.note:
            return _with_old_note(row, old.note)
        has_lost_doubt = old.status == "needs-review" and row.status == "confident"
        if has_lost_doubt and isinstance(old, Match) and old.proposed is None:
            # The doubt may be a person's, so it lasts until a person accepts the row.
            return row.model_copy(update={"status": "needs-review", "proposed": None})
        same = all(
            value == getattr(old, key) for key, value in row if key not in ("confidence", "alternatives")
        )
        return old if same else row

    return replace(mapping, rows=tuple(map(kept, mapping.rows)))


def _with_old_note(row: StatusRow, note: str) -> StatusRow:
    """It is not known who wrote the note, so it stays."""
    noted = row.model_copy(update={"status": "needs-review", "note": note, "proposed": None})
    return doubted(noted, row.note) if row.note else noted


def is_unrecorded(row: MappingRow) -> bool:
    """Whether it says something, and does not record who said it: it is of version 1, or written by hand."""
    return (
        not isinstance(row, Rejected)
        and row.proposed is None
        and (isinstance(row, Match) or row.note is not None)
    )


def warn_of_replaced(mapping: Mapping, earlier: Sequence[MappingRow], warn: Warn) -> None:
    """For rows that do not record whether they were edited, and that today's answer has no place for."""
    present = set(map(ends, mapping.rows))
    replaced = [
        paths_in_words(row) + (f" ({row.note})" if row.note else "")
        for row in earlier
        if is_unrecorded(row) and ends(row) not in present
    ]
    if replaced:
        warn(
            "replaced these rows, which ari does not propose now; if you wrote one of them, put it back with "
            f"`ari review --match`:{listing(replaced, most=len(replaced))}"
        )
