"""The stages again, for a mapping that was saved."""

import warnings
from typing import TYPE_CHECKING

from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.kept_rows import KeptRows
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow, Same
from ari_cli.artifacts.model import Model
from ari_cli.mapping.carry_over import carry_over
from ari_cli.mapping.decisions import (
    ends,
    in_force,
    is_decision,
    is_stale,
)
from ari_cli.mapping.edits import with_repointed_accepted
from ari_cli.mapping.reruns import inputs_behind, refuse_outdated, settings_of
from ari_cli.migration.propose.trial import SampleTrial
from ari_cli.pipeline.schemas import SchemaReader, read_schemas
from ari_cli.pipeline.stages import score, solve
from ari_cli.schema.reader import read_schema
from ari_cli.support.errors import Warn

if TYPE_CHECKING:
    from ari_cli.scoring.passes import PassRun


class Reopened:
    """What lies behind a mapping. `solve_again` takes that mapping, or a later state of it."""

    def __init__(
        self, mapping: Mapping, inputs: Inputs, model: Model, read: SchemaReader, warn: Warn
    ) -> None:
        from ari_cli.guidance.hinted import Guidance

        self.model = model
        self.options, self.top_k = settings_of(mapping.header)
        self.source, self.target = read_schemas(inputs, read, warn)
        if mapping.header.model not in (None, model.digest):
            warn("another model made this mapping, so scores will differ; name it with --model")
        guidance = Guidance(inputs, self.source, self.target, warn)
        refuse_outdated(mapping, self.source.fields, self.target.fields)
        decisions = carry_over(mapping, guidance.present, warn).decisions
        self._carried = {ends(row): row for row in decisions if is_stale(row)}
        carried = KeptRows(codes=guidance.codes).with_rows(decisions)
        self.features = guidance.features(
            carried, wanted=[(row.source, row.target) for row in mapping.matches]
        )
        self._score(decisions)
        self._has_same_row = any(isinstance(row, Same) for row in mapping.rows)
        self._trial = SampleTrial(self.source, self.target)

    def decisions(self, mapping: Mapping) -> tuple[MappingRow, ...]:
        """Also the rows of format version 1 that may have been edited."""
        rows = with_repointed_accepted(mapping).rows
        found = (row if is_decision(row) else self._carried.get(ends(row)) for row in rows)
        return in_force([row for row in found if row is not None])

    def score_again(self, decisions: tuple[MappingRow, ...]) -> None:
        if decisions != self._scored_with:
            self._score(decisions)

    def _score(self, decisions: tuple[MappingRow, ...]) -> None:
        """The passes are kept, since the reasons for a score are read from them."""
        runs: list[PassRun] = []
        self.scores = score(self.features, self.model, self.top_k, decisions=decisions, watch=runs.append)
        self.pass_runs, self._scored_with = runs, decisions

    def solve_again(self, mapping: Mapping) -> Mapping:
        """The mapping's decisions as they are, and fresh proposals for all other fields."""
        return solve(
            self.scores,
            self.options,
            decisions=self.decisions(mapping),
            trial=self._trial,
            with_same_row=self._has_same_row,
        )


def reopen(
    mapping: Mapping,
    *,
    source: str | None = None,
    target: str | None = None,
    model: Model | None = None,
    read: SchemaReader = read_schema,
    warn: Warn = warnings.warn,
) -> Reopened:
    """Featurize and score again as the mapping's header says. `source` and `target` override its schemas."""
    from ari_cli.scoring.model_choice import bundled_model

    return Reopened(
        mapping, inputs_behind(mapping.header, source, target), model or bundled_model(), read, warn
    )
