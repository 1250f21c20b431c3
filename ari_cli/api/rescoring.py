"""What `review`, `explain` and the HTML report share: scoring a saved mapping's schemas again."""

from copy import copy
from dataclasses import replace
from functools import partial

from ari_cli.api.saved_mapping import PlanOptions
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.scores import Scores
from ari_cli.mapping.decisions import constraints_of
from ari_cli.pipeline import Reopened, SchemaReader, reopen
from ari_cli.review.advisers_words import AdvisersWords
from ari_cli.review.explanation import Explainer
from ari_cli.review.history import Review, Save, unsaved
from ari_cli.review.reasons import weigh
from ari_cli.schema.reader import read_schema
from ari_cli.scoring.model_choice import load_model
from ari_cli.support.errors import Warn
from ari_cli.support.files import FileName
from ari_cli.support.progress import Progress

_MOST_TO_RESCORE = 11_000  # candidate pairs, some 250 fields a side; more would keep a reviewer waiting


class Rescorer:
    """The scores behind a mapping, kept up with the decisions on it."""

    def __init__(self, reopened: Reopened) -> None:
        self.reopened = reopened
        self.rescores = len(reopened.features.candidates) <= _MOST_TO_RESCORE
        files = reopened.features.header.inputs.advice
        self._advisers = AdvisersWords(files, reopened.source.fields, reopened.target.fields)

    @property
    def scores(self) -> Scores:
        return self.reopened.scores

    def solve(self, decided: Mapping) -> Mapping:
        """If the solver refuses, the scores stay as they were."""
        reopened = copy(self.reopened)
        if self.rescores:
            reopened.score_again(decided.rows)
        solved = reopened.solve_again(decided)
        self.reopened = reopened
        return solved

    def explainer(self, mapping: Mapping) -> Explainer:
        reopened = self.reopened
        weigher = partial(weigh, reopened.pass_runs, said=self._advisers.on)
        decided = constraints_of(reopened.decisions(mapping))
        return Explainer(mapping, reopened.scores, reopened.options, decided, weigher)

    def review(self, mapping: Mapping, save: Save = unsaved) -> Review:
        return Review(mapping, self.reopened.decisions(mapping), self, save)


def rescorer_for(
    mapping: Mapping,
    schemas: PlanOptions,
    model: FileName | None,
    warn: Warn,
    progress: Progress,
    read: SchemaReader = read_schema,
) -> Rescorer:
    header = mapping.header
    ref_dirs = tuple(dict.fromkeys([*map(str, schemas.ref_dirs), *header.ref_dirs]))
    source, target = (None if name is None else str(name) for name in (schemas.source, schemas.target))
    widened = replace(mapping, header=header.model_copy(update={"ref_dirs": ref_dirs}))
    progress("Comparing fields", 0, None)
    return Rescorer(
        reopen(widened, source=source, target=target, model=load_model(model), read=read, warn=warn)
    )
