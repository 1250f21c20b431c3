"""What `review`, `explain` and the HTML report share: scoring a saved mapping's schemas again."""

from dataclasses import replace

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.scores import Scores
from ari_cli.cli.terminal import showing_progress, warn
from ari_cli.curation.explanation import Explainer
from ari_cli.curation.review import Review, Save, unsaved
from ari_cli.errors import AriError
from ari_cli.migration.inputs import MigrationInputs, PlanOptions, Warn
from ari_cli.pipeline import Evidence, reopen, score
from ari_cli.scoring.options import TOP_K

_MOST_TO_RESCORE = 11_000  # candidate pairs, some 250 fields a side; more would keep a reviewer waiting


class Reopened:
    """The evidence behind a mapping, kept up with the decisions on it."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.rescores = len(evidence.features.candidates) <= _MOST_TO_RESCORE

    @property
    def scores(self) -> Scores:
        return self.evidence.scores

    def solve(self, decided: Mapping) -> Mapping:
        evidence, header = self.evidence, self.evidence.features.header
        if self.rescores and decided.rows != header.carried.decisions:
            carried = header.carried.model_copy(update={"decisions": decided.rows})
            features = replace(evidence.features, header=header.model_copy(update={"carried": carried}))
            scores = score(features, evidence.model, self.scores.header.top_k or TOP_K)
            evidence = replace(evidence, features=features, scores=scores)
        solved = evidence.solve_again(decided)
        self.evidence = evidence
        return solved

    def explainer(self, mapping: Mapping) -> Explainer:
        evidence = self.evidence
        scores = evidence.constrained(mapping)
        return Explainer(mapping, evidence.features, evidence.model, scores, evidence.options)

    def review(self, mapping: Mapping, save: Save = unsaved) -> Review:
        return Review(mapping, self.evidence.decisions(mapping), self, save)


def reopened(mapping: Mapping, schemas: PlanOptions, model: str | None, warn: Warn = warn) -> Reopened:
    header = mapping.header
    ref_dirs = tuple(dict.fromkeys([*map(str, schemas.ref_dirs), *header.ref_dirs]))
    source, target = (None if name is None else str(name) for name in (schemas.source, schemas.target))
    widened = replace(mapping, header=header.model_copy(update={"ref_dirs": ref_dirs}))
    with showing_progress() as progress:
        progress("Comparing fields", 0, None)
        return Reopened(reopen(widened, source=source, target=target, model=model, warn=warn))


def report_explainer(inputs: MigrationInputs, model: str | None) -> Explainer | None:
    """A report is still of use when samples, hints or memory are out of reach."""

    def warn_once(message: str) -> None:
        if message not in (*inputs.source.warnings, *inputs.target.warnings):
            warn(message)

    try:
        return reopened(inputs.mapping, inputs.options, model, warn_once).explainer(inputs.mapping)
    except AriError as error:
        if model is not None:
            raise
        warn(f"the report gives no reasons, since the schemas cannot be scored again: {error}")
        return None
