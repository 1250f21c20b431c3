"""From the solver's answer to the mapping that a person gets."""

from dataclasses import replace

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.kept_rows import KeptRows
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow, Match, Rejected
from ari_cli.mapping.decisions import ends, is_stale, with_decided_rows, with_fingerprints, with_pins_marked
from ari_cli.mapping.edits import with_earlier_lines
from ari_cli.mapping.shapes import with_present_shapes
from ari_cli.migration.propose.proposals import propose_conversions
from ari_cli.migration.propose.trial import SampleTrial
from ari_cli.migration.suggest.code_tables import word_similarity
from ari_cli.migration.suggest.suggestion import doubted
from ari_cli.schema.tree import FieldTree


def finished(
    solved: Mapping,
    sources: FieldTree,
    targets: FieldTree,
    carried: KeptRows,
    hinted_pins: tuple[PathPair, ...],
    trial: SampleTrial | None,
) -> Mapping:
    """Decisions take their places, and proposals get their conversions, doubts and records."""
    mapping = with_decided_rows(with_pins_marked(solved, hinted_pins), carried.decisions)
    if trial is None:
        mapping = _untried(mapping, sources)
    settled = {ends(row) for row in carried.decisions if _keeps_its_conversion(row)}
    mapping = propose_conversions(
        mapping,
        sources,
        targets,
        similarity=word_similarity,
        codes=carried.codes,
        pins=hinted_pins,
        settled=settled,
        trial=trial,
    )
    mapping = with_fingerprints(with_present_shapes(mapping, sources, targets), carried.decisions)
    return with_earlier_lines(mapping, carried.proposals)


def _keeps_its_conversion(row: MappingRow) -> bool:
    """Also the lack of one. Where its fields have changed, the reviewer is shown what they need now."""
    if isinstance(row, Rejected) or not is_stale(row):
        return True
    return any(change.id == "unrecorded" for change in row.stale)


def _untried(mapping: Mapping, sources: FieldTree) -> Mapping:
    def marked(row: MappingRow) -> MappingRow:
        if isinstance(row, Match) and row.status == "confident" and (field := sources.get(row.source)):
            return doubted(row, "it could not be tried on the samples") if field.profile else row
        return row

    return replace(mapping, rows=tuple(map(marked, mapping.rows)))
