"""What `review`, `explain` and the HTML report share: scoring a saved mapping's schemas again."""

from dataclasses import replace

from ari_cli.api.saved_mapping import PlanOptions
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.scores import Scores
from ari_cli.pipeline import Evidence, SchemaReader, reopen, score
from ari_cli.review.explanation import Explainer
from ari_cli.review.history import Review, Save, unsaved
from ari_cli.schema.reader import read_schema
from ari_cli.scoring.options import TOP_K
from ari_cli.support.errors import Warn
from ari_cli.support.files import FileName
from ari_cli.support.progress import Progress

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


def reopened(
    mapping: Mapping,
    schemas: PlanOptions,
    model: FileName | None,
    warn: Warn,
    progress: Progress,
    read: SchemaReader = read_schema,
) -> Reopened:
    header = mapping.header
    ref_dirs = tuple(dict.fromkeys([*map(str, schemas.ref_dirs), *header.ref_dirs]))
    source, target = (None if name is None else str(name) for name in (schemas.source, schemas.target))
    widened = replace(mapping, header=header.model_copy(update={"ref_dirs": ref_dirs}))
    progress("Comparing fields", 0, None)
    return Reopened(reopen(widened, source=source, target=target, model=model, read=read, warn=warn))
