"""What `review`, `explain` and the HTML report share: scoring a saved mapping's schemas again."""

from dataclasses import replace

from ari_cli.artifacts.mapping import Mapping
from ari_cli.cli.terminal import showing_progress, warn
from ari_cli.curation.explanation import Explainer
from ari_cli.curation.review import Review, Save, unsaved
from ari_cli.errors import AriError
from ari_cli.migration.inputs import MigrationInputs, PlanOptions, Warn
from ari_cli.pipeline import Evidence, reopen


def evidence_for(mapping: Mapping, schemas: PlanOptions, model: str | None, warn: Warn = warn) -> Evidence:
    header = mapping.header
    ref_dirs = tuple(dict.fromkeys([*map(str, schemas.ref_dirs), *header.ref_dirs]))
    source, target = (None if name is None else str(name) for name in (schemas.source, schemas.target))
    widened = replace(mapping, header=header.model_copy(update={"ref_dirs": ref_dirs}))
    with showing_progress() as progress:
        progress("Comparing fields", 0, None)
        return reopen(widened, source=source, target=target, model=model, warn=warn)


def explainer_for(mapping: Mapping, evidence: Evidence) -> Explainer:
    scores = evidence.constrained(mapping)
    return Explainer(mapping, evidence.features, evidence.model, scores, evidence.options)


def review_of(mapping: Mapping, evidence: Evidence, save: Save = unsaved) -> Review:
    return Review(mapping, evidence.decisions(mapping), evidence.scores, evidence.solve_again, save)


def report_explainer(inputs: MigrationInputs, model: str | None) -> Explainer | None:
    """A report is still of use when samples, hints or memory are out of reach."""

    def warn_once(message: str) -> None:
        if message not in (*inputs.source.warnings, *inputs.target.warnings):
            warn(message)

    try:
        return explainer_for(inputs.mapping, evidence_for(inputs.mapping, inputs.options, model, warn_once))
    except AriError as error:
        if model is not None:
            raise
        warn(f"the report gives no reasons, since the schemas cannot be scored again: {error}")
        return None
