"""From the solver's answer to the mapping that a person gets."""

from dataclasses import replace

from ari_cli.artifacts.common import Constraints
from ari_cli.artifacts.kept_rows import KeptRows
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow, Match, Rejected
from ari_cli.mapping.decisions import (
    constraints_of,
    ends,
    is_stale,
    settled_by,
    with_decided_rows,
    with_fingerprints,
    with_hinted_marked,
)
from ari_cli.mapping.drift.copies import with_same_row_recorded
from ari_cli.mapping.edits import with_earlier_lines
from ari_cli.mapping.elements import with_elements_in_order
from ari_cli.mapping.proposing.advised import AdviceProposer
from ari_cli.mapping.proposing.constants import propose_constants
from ari_cli.mapping.proposing.inputs import spare_computed_inputs
from ari_cli.mapping.proposing.offered import Offered
from ari_cli.mapping.proposing.pair_lists import propose_pair_lists
from ari_cli.mapping.proposing.parts import propose_parts
from ari_cli.mapping.proposing.recursion import propose_recursion
from ari_cli.mapping.proposing.revision import Revision, used_by
from ari_cli.mapping.proposing.standard_codes import propose_standard_codes
from ari_cli.mapping.proposing.temperatures import propose_temperatures
from ari_cli.mapping.proposing.twins import Twins
from ari_cli.mapping.proposing.unions import propose_both_forms
from ari_cli.mapping.proposing.upgrades import Differences, give_up_long_shots
from ari_cli.mapping.shapes import with_present_shapes
from ari_cli.migration.propose.proposals import propose_conversions
from ari_cli.migration.propose.trial import SampleTrial
from ari_cli.migration.suggest.code_tables import word_similarity
from ari_cli.migration.suggest.suggestion import doubted
from ari_cli.schema.fields import SIDES
from ari_cli.schema.tree import FieldTree, Trees


def finished(
    solved: Mapping,
    sources: FieldTree,
    targets: FieldTree,
    carried: KeptRows,
    hinted: Constraints,
    trial: SampleTrial | None,
    twins: Twins | None = None,
) -> Mapping:
    """Decisions take their places, and proposals get their conversions, doubts and records.

    With `twins`, the two schemas are versions of one, and only their differences keep a row.
    """
    mapping = with_decided_rows(with_hinted_marked(solved, hinted), carried.decisions)
    decided = {subject for row in carried.decisions for subject in used_by(row)}
    hinted_ends = settled_by(hinted)
    decided |= {(side, path) for pair in hinted_ends for side, path in zip(SIDES, pair, strict=True) if path}
    banned = {*hinted.bans, *constraints_of(carried.decisions).bans}
    offered = None
    if carried.examples:
        trees: Trees = {"source": sources, "target": targets}
        decided_ends = {*map(ends, carried.decisions), *hinted_ends}
        offered = Offered(carried.examples, mapping.rows, trees, decided_ends, banned)
        mapping = replace(mapping, rows=tuple(offered.rows))
    revision = Revision(
        mapping.rows, sources, targets, decided | offered.taken if offered else decided, banned
    )
    spare_computed_inputs(revision)
    if twins:
        give_up_long_shots(revision)
    adviser = AdviceProposer(revision, mapping.header, carried) if carried.advice else None
    if adviser:
        adviser.propose_rows()
    propose_recursion(revision)
    propose_pair_lists(revision)
    sampled: Trees = trial.trees if trial else {"source": sources, "target": targets}
    propose_parts(revision, sampled)
    propose_temperatures(revision)
    propose_standard_codes(revision, sampled["source"])
    propose_constants(revision)
    propose_both_forms(revision)
    if adviser:
        adviser.join_rival_sources()
        adviser.mark_disputes()
    mapping = replace(mapping, rows=revision.rows_in_order())
    settled = {ends(row) for row in carried.decisions if _keeps_its_conversion(row)}
    if offered:
        mapping = replace(mapping, rows=tuple(with_elements_in_order(mapping.rows, offered.learned)))
        settled |= set(map(ends, offered.learned))
    if trial is None:
        mapping = _untried(mapping, sources)
    mapping = propose_conversions(
        mapping,
        sources,
        targets,
        similarity=word_similarity,
        codes=carried.codes,
        pins=hinted.pins,
        settled=settled,
        trial=trial,
    )
    if twins:
        mapping = replace(mapping, rows=Differences(sources, targets, twins, decided).among(mapping.rows))
    mapping = with_same_row_recorded(with_present_shapes(mapping, sources, targets), sources, targets)
    mapping = with_fingerprints(mapping, carried.decisions)
    return with_earlier_lines(mapping, carried.proposals)


def _keeps_its_conversion(row: MappingRow) -> bool:
    """Also the lack of one. Where its fields have changed, the reviewer is shown what they need now."""
    if isinstance(row, Rejected) or not is_stale(row):
        return True
    return any(change.id == "unrecorded" for change in row.stale)


def _untried(mapping: Mapping, sources: FieldTree) -> Mapping:
    def marked(row: MappingRow) -> MappingRow:
        if (
            isinstance(row, Match)
            and row.status == "confident"
            and not row.examples
            and (field := sources.get(row.source))
        ):
            return doubted(row, "it could not be tried on the samples") if field.profile else row
        return row

    return replace(mapping, rows=tuple(map(marked, mapping.rows)))
