"""Telling the rows that a person edited, without accepting them, from those that ari wrote."""

from collections.abc import Sequence
from dataclasses import replace

from ari_cli.artifacts.conversions import CodeCrosswalk, Conversion
from ari_cli.artifacts.mapping import Mapping, MappingRow, Match, Unmatched
from ari_cli.mapping.decisions import fields_of, is_held
from ari_cli.mapping.drift import as_it_was
from ari_cli.migration.suggest.code_tables import word_similarity
from ari_cli.migration.suggest.conversions import suggest
from ari_cli.schema.fields import Field


def with_repointed_accepted(mapping: Mapping) -> Mapping:
    """A proposal that names a field listed as unmatched, or as its alternative, is a person's choice."""
    alone = fields_of(row for row in mapping.rows if isinstance(row, Unmatched))

    def settled(row: MappingRow) -> MappingRow:
        if not isinstance(row, Match) or row.status == "accepted" or is_held(row):
            return row
        if alone.isdisjoint(fields_of([row])) and all(other.path != row.target for other in row.alternatives):
            return row
        return Match(
            source=row.source, target=row.target, status="accepted", convert=row.convert, note=row.note
        )

    return replace(mapping, rows=tuple(map(settled, mapping.rows)))


def has_own_conversion(row: Match, source: Field, target: Field, codes: Sequence[CodeCrosswalk]) -> bool:
    """Whether it differs from what ari would have proposed. Codes that the hints name are theirs to say."""
    if row.convert is None and (row.confidence is None or row.source_shape is None):
        return False
    fields = as_it_was(source, row.source_shape), as_it_was(target, row.target_shape)
    hinted = {
        code: value
        for each in codes
        if each.source in (None, row.source) and each.target in (None, row.target)
        for code, value in each.values.items()
    }
    written = (row.convert and row.convert.lookup) or {}
    proposals = (
        suggest(*fields, guess=True, hinted=table, similarity=word_similarity).conversion
        for table in ({}, {code: value for code, value in written.items() if code in hinted})
    )
    # A date format is read from descriptions, which may say more now than they did then.
    return not any(
        _text(row.convert) == _text(proposal) or (row.convert is None and proposal and proposal.date)
        for proposal in proposals
    )


def _text(conversion: Conversion | None) -> object:
    return conversion and conversion.model_dump(mode="json", exclude_defaults=True)
