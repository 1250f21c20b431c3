"""The stages in a row. `map`, `batch`, `review`, `explain` and the Python API all come through here."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.features import Features
from ari_cli.artifacts.gold import Gold
from ari_cli.artifacts.kept_rows import KeptRows
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow
from ari_cli.artifacts.model import Model
from ari_cli.artifacts.scores import Scores
from ari_cli.mapping.carry_over import PresentRun, carry_over, keep_when_replacing
from ari_cli.mapping.decisions import (
    constraints_of,
    ends,
    in_force,
    is_decision,
    is_stale,
    refuse_shared_fields,
)
from ari_cli.mapping.edits import warn_of_replaced, with_repointed_accepted
from ari_cli.mapping.finishing import finished
from ari_cli.mapping.reruns import inputs_behind, refuse_outdated, settings_of
from ari_cli.meaning.date_formats import with_sampled_dates
from ari_cli.migration.propose.trial import SampleTrial
from ari_cli.schema.reader import Schema, read_schema
from ari_cli.scoring.options import TOP_K
from ari_cli.solving import proposal
from ari_cli.solving.options import SolveOptions
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import STANDARD_STREAM, refuse_sharing_stdin
from ari_cli.support.progress import Progress, no_progress

SchemaReader = Callable[..., Schema]  # called like read_schema
Schemas = tuple[Schema, Schema]
_DEFAULT_SOLVING = SolveOptions()


def map_schemas(
    inputs: Inputs,
    options: SolveOptions = _DEFAULT_SOLVING,
    *,
    model: Model | None = None,
    top_k: int = TOP_K,
    keep: Mapping | None = None,
    replacing: Mapping | None = None,
    read: SchemaReader = read_schema,
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> Mapping:
    """`replacing` is the mapping that this one will be written over; its decisions are kept too."""
    progress("Comparing fields", 0, 3)
    schemas = read_schemas(inputs, read, warn)
    features = featurize(inputs, schemas=schemas, keep=keep, replacing=replacing, warn=warn)
    progress("Scoring", 1, 3)
    scores = score(features, model, top_k)
    del features
    progress("Solving", 2, 3)
    return solve(scores, options, trial=SampleTrial(*schemas), warn=warn)


def featurize(
    inputs: Inputs,
    *,
    schemas: Schemas | None = None,
    keep: Mapping | None = None,
    replacing: Mapping | None = None,
    gold: Gold | None = None,
    family: str | None = None,
    warn: Warn = warnings.warn,
) -> Features:
    """`gold` labels the candidates and adds none, or scores of them would flatter the model."""
    from ari_cli.guidance.hinted import Guidance  # here, so that `solve` does not pay for the features

    source, target = schemas or read_schemas(inputs, warn=warn)
    guidance = Guidance(inputs, source, target, warn)
    carried = KeptRows(codes=guidance.codes) if keep is None else carry_over(keep, guidance.present, warn)
    features = guidance.features(
        keep_when_replacing(replacing, carried, guidance.present, warn), family=family
    )
    if gold is None:
        return features
    labels = gold.labels(source.fields, target.fields, features.candidates)
    return replace(features, labels=labels, rejected=features.among(gold.rejected))


def score(
    features: Features,
    model: Model | None = None,
    top_k: int = TOP_K,
    *,
    decisions: Sequence[MappingRow] | None = None,
) -> Scores:
    """`decisions` stand in for those that came with the features."""
    from ari_cli.scoring.model_choice import bundled_model
    from ari_cli.scoring.score import score_features

    if top_k < 1:
        raise AriError(f"{top_k} candidates a field are too few; give --top-k 1 or more")
    header = features.header
    decided = constraints_of(header.carried.decisions if decisions is None else decisions)
    # Sums of floats depend on the layout, and features from a file must score as fresh ones do.
    features = replace(features, values=np.asfortranarray(features.values))
    return score_features(features, model or bundled_model(), top_k, header.constraints + decided)


def solve(
    scores: Scores,
    options: SolveOptions = _DEFAULT_SOLVING,
    *,
    decisions: Sequence[MappingRow] | None = None,
    replacing: Mapping | None = None,
    trial: SampleTrial | None = None,
    warn: Warn = warnings.warn,
) -> Mapping:
    """`decisions` stand in for those that came with the scores. Without `trial`, samples are read again."""
    header = scores.header
    hinted = header.constraints if header.inputs.hints else None
    carried = header.carried
    if decisions is not None:
        carried = carried.with_rows(decisions)
    present = PresentRun(scores.sources, scores.targets, hinted, carried.codes)
    carried = keep_when_replacing(replacing, carried, present, warn)
    decided, pins = constraints_of(carried.decisions), hinted.pins if hinted else ()
    refuse_shared_fields(pins, decided.pins, options)

    solved = proposal.solve(scores, options, decided)
    mapping = finished(
        solved, scores.sources, scores.targets, carried, pins, trial or _trial_for(scores, warn)
    )
    warn_of_replaced(mapping, carried.proposals, warn)
    return mapping


class Reopened:
    """What lies behind a mapping. `solve_again` takes that mapping, or a later state of it."""

    def __init__(
        self, mapping: Mapping, inputs: Inputs, model: Model, read: SchemaReader, warn: Warn
    ) -> None:
        from ari_cli.guidance.hinted import Guidance

        self.model, (self.options, self.top_k) = model, settings_of(mapping.header)
        self.source, self.target = read_schemas(inputs, read, warn)
        if mapping.header.model not in (None, model.digest):
            warn("another model made this mapping, so scores will differ; name it with --model")
        guidance = Guidance(inputs, self.source, self.target, warn)
        refuse_outdated(mapping, self.source.fields, self.target.fields)
        self.scored_with = carry_over(mapping, guidance.present, warn).decisions
        self._carried = {ends(row): row for row in self.scored_with if is_stale(row)}
        carried = KeptRows(codes=guidance.codes).with_rows(self.scored_with)
        self.features = guidance.features(
            carried, wanted=[(row.source, row.target) for row in mapping.matches]
        )
        self.scores = score(self.features, model, self.top_k)
        self._trial = SampleTrial(self.source, self.target)

    def decisions(self, mapping: Mapping) -> tuple[MappingRow, ...]:
        """Also the rows of format version 1 that may have been edited."""
        rows = with_repointed_accepted(mapping).rows
        found = (row if is_decision(row) else self._carried.get(ends(row)) for row in rows)
        return in_force([row for row in found if row is not None])

    def score_again(self, decisions: tuple[MappingRow, ...]) -> None:
        if decisions != self.scored_with:
            self.scores = score(self.features, self.model, self.top_k, decisions=decisions)
            self.scored_with = decisions

    def solve_again(self, mapping: Mapping) -> Mapping:
        """The mapping's decisions as they are, and fresh proposals for all other fields."""
        return solve(self.scores, self.options, decisions=self.decisions(mapping), trial=self._trial)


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


def read_schemas(inputs: Inputs, read: SchemaReader = read_schema, warn: Warn = warnings.warn) -> Schemas:
    others = inputs.source_samples, inputs.target_samples, inputs.hints, inputs.encoder, *inputs.memory
    refuse_sharing_stdin(inputs.source_schema, inputs.target_schema, *others)

    def schema(argument: str | None, samples: str | None) -> Schema:
        found = read(
            STANDARD_STREAM if argument is None else argument,
            ref_dirs=inputs.ref_dirs,
            samples=samples,
            max_fields=inputs.max_fields,
            delimiter=inputs.delimiter,
        )
        for warning in found.warnings:
            warn(warning)
        if not any(field.samples for field in found.fields):
            return found  # the same object, for what a batch has already worked out about it
        return replace(found, fields=with_sampled_dates(found.fields))

    source = schema(inputs.source_schema, inputs.source_samples)
    return source, schema(inputs.target_schema, inputs.target_samples)


def _trial_for(scores: Scores, warn: Warn) -> SampleTrial | None:
    """Scores hold no sample value, so the files that they were made from are read again."""
    if not any(field.profile for field in scores.sources):
        return None
    inputs = scores.header.inputs
    names = inputs.source_schema, inputs.target_schema
    if None not in names and STANDARD_STREAM not in (*names, inputs.source_samples, inputs.target_samples):
        with suppress(AriError):
            source, target = read_schemas(inputs, warn=lambda _: None)
            if (source.fields.positions, target.fields.positions) == (
                scores.sources.positions,
                scores.targets.positions,
            ):
                return SampleTrial(source, target)
    warn("the samples behind these scores cannot be read again, so their rows need review; use `ari map`")
    return None
