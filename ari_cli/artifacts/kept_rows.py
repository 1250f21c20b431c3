"""What `featurize` hands through to `solve` for the rows of the mapping."""

from collections.abc import Sequence

from ari_cli.artifacts.advice_rows import Opinion
from ari_cli.artifacts.conversions import CodeCrosswalk
from ari_cli.artifacts.jsonl import VERSIONS, Record
from ari_cli.artifacts.mapping_rows import MappingRow
from ari_cli.artifacts.offers import ExampleEvidence
from ari_cli.artifacts.version_1 import upgraded


class KeptRows(Record, frozen=True):
    """Paths name fields of the present schemas."""

    decisions: tuple[MappingRow, ...] = ()  # the solver obeys them, and they are written as they are
    proposals: tuple[MappingRow, ...] = ()  # earlier ones, whose lines stay while the answer is the same
    codes: tuple[CodeCrosswalk, ...] = ()
    advice: tuple[Opinion, ...] = ()
    examples: ExampleEvidence | None = None
    rows_version: int = 1  # of the mapping format, which changes apart from that of features and scores

    def upgraded(self) -> "KeptRows":
        """For rows that were read from a file."""
        if self.rows_version > 1 or not (self.decisions or self.proposals):
            return self
        decisions, proposals = (tuple(map(upgraded, rows)) for rows in (self.decisions, self.proposals))
        return self.with_rows(decisions, proposals)

    def with_rows(self, decisions: Sequence[MappingRow], proposals: Sequence[MappingRow] = ()) -> "KeptRows":
        return KeptRows(
            decisions=tuple(decisions),
            proposals=tuple(proposals),
            codes=self.codes,
            advice=self.advice,
            examples=self.examples,
            rows_version=VERSIONS["mapping"],
        )
