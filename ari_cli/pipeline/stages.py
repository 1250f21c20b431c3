"""Featurize, score, solve: the formalization, in the order in which it runs."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ari_cli.artifacts.common import UNCONSTRAINED, Constraints, Inputs
from ari_cli.artifacts.features import Features
from ari_cli.artifacts.gold import Gold
from ari_cli.artifacts.kept_rows import KeptRows
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow, Same
from ari_cli.artifacts.model import Model
from ari_cli.artifacts.scores import Scores
from ari_cli.mapping.carry_over import PresentRun, carry_over, keep_when_replacing
from ari_cli.mapping.decisions import (
    constraints_of,
    inputs_of,
    refuse_shared_fields,
)
from ari_cli.mapping.edits import warn_of_replaced
from ari_cli.mapping.finishing import finished
from ari_cli.mapping.proposing.slot_rows import without_idle_slots
from ari_cli.mapping.proposing.twins import are_versions, twins_of
from ari_cli.mapping.proposing.upgrades import with_twins_proposed
from ari_cli.mapping.reruns import warn_of_forgotten_examples, with_earlier_reading
from ari_cli.migration.propose.trial import SampleTrial
from ari_cli.pipeline.schemas import SchemaReader, Schemas, read_schemas, trial_for, with_regrouping_checked
from ari_cli.schema.reader import read_schema
from ari_cli.schema.slots import with_named_slots, without_slots
from ari_cli.schema.tree import FieldTree
from ari_cli.scoring.options import TOP_K
from ari_cli.solving import proposal
from ari_cli.solving.options import SolveOptions
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.progress import Progress, no_progress

if TYPE_CHECKING:
    from ari_cli.scoring.passes import Watcher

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
    inputs = with_earlier_reading(inputs, keep or replacing)
    warn_of_forgotten_examples(inputs, keep or replacing, warn)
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
    inputs = with_regrouping_checked(inputs, source, target)
    guidance = Guidance(inputs, source, target, warn)
    carried = KeptRows(codes=guidance.codes) if keep is None else carry_over(keep, guidance.present, warn)
    features = guidance.features(
        keep_when_replacing(replacing, carried, guidance.present, warn), family=family
    )
    if gold is None:
        return features
    labels = gold.labels(features.sources, features.targets, features.candidates)
    return replace(features, labels=labels, rejected=features.among(gold.rejected))


def score(
    features: Features,
    model: Model | None = None,
    top_k: int = TOP_K,
    *,
    decisions: Sequence[MappingRow] | None = None,
    watch: "Watcher | None" = None,
) -> Scores:
    """`decisions` stand in for those that came with the features. `watch` is handed each pass that ran."""
    from ari_cli.scoring.model_choice import bundled_model
    from ari_cli.scoring.score import score_features

    if top_k < 1:
        raise AriError(f"{top_k} candidates a field are too few; give --top-k 1 or more")
    header = features.header
    decided = constraints_of(header.carried.decisions if decisions is None else decisions)
    # Sums of floats depend on the layout, and features from a file must score as fresh ones do.
    features = replace(features, values=np.asfortranarray(features.values))
    return score_features(features, model or bundled_model(), top_k, header.constraints + decided, watch)


def solve(
    scores: Scores,
    options: SolveOptions = _DEFAULT_SOLVING,
    *,
    decisions: Sequence[MappingRow] | None = None,
    replacing: Mapping | None = None,
    trial: SampleTrial | None = None,
    with_same_row: bool | None = None,
    warn: Warn = warnings.warn,
) -> Mapping:
    """`decisions` stand in for those that came with the scores. Without `trial`, samples are read again.

    `with_same_row` settles the mapping's form, whatever the options say.
    """
    header = scores.header
    hinted = header.constraints if header.inputs.hints else None
    carried = header.carried
    if decisions is not None:
        carried = carried.with_rows(decisions)
    sources, targets = without_slots(scores.sources), without_slots(scores.targets)
    present = PresentRun(sources, targets, hinted, carried.codes)
    carried = keep_when_replacing(replacing, carried, present, warn)
    decided, pins = constraints_of(carried.decisions, targets), hinted.pins if hinted else ()
    refuse_shared_fields(pins, decided.pins, options)

    stated = header.constraints + decided
    if with_same_row is None:
        with_same_row = _is_upgrade(options, sources, targets, carried)
    twins = twins_of(sources, targets) if with_same_row else None
    inputs = {path for row in carried.decisions for path in inputs_of(row)}
    assumed = twins.constraints(stated, inputs, sources, targets) if twins else UNCONSTRAINED
    scores = _with_named_slots(scores, stated)
    solved = proposal.solve(scores, options, decided + assumed)
    rows = without_idle_slots(with_twins_proposed(solved.rows, assumed.pins), scores.sources, scores.targets)
    mapping = finished(
        replace(solved, rows=rows),
        sources,
        targets,
        carried,
        hinted or UNCONSTRAINED,
        trial or trial_for(replace(scores, sources=sources, targets=targets), warn),
        twins,
    )
    warn_of_replaced(mapping, carried.proposals, warn)
    return mapping


def _is_upgrade(options: SolveOptions, sources: FieldTree, targets: FieldTree, carried: KeptRows) -> bool:
    """Under a `same` row a decision holds for its whole definition, so a decided mapping keeps its form."""
    has_decided_same = any(isinstance(row, Same) for row in carried.decisions)
    if options.same == "never" and has_decided_same:
        raise AriError('the mapping has an accepted "same" row; remove that row, or leave out --same never')
    if options.same != "auto":
        return options.same == "always"
    if has_decided_same or any(isinstance(row, Same) for row in carried.proposals if carried.decisions):
        return True
    return not carried.decisions and are_versions(sources, targets)


def _with_named_slots(scores: Scores, stated: Constraints) -> Scores:
    """A hint or a decision may name an element for which `featurize` saw no need."""
    pairs = [*stated.pins, *stated.bans, *(pair for exclusion in stated.exclusions for pair in exclusion)]
    return replace(
        scores,
        sources=with_named_slots(scores.sources, [*(source for source, _ in pairs), *stated.closed_sources]),
        targets=with_named_slots(scores.targets, [*(target for _, target in pairs), *stated.closed_targets]),
    )
