"""The stages in a row. `map`, `batch`, `review`, `explain` and the Python API all come through here."""

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ari_cli.artifacts.carried import Carried
from ari_cli.artifacts.common import Constraints, Inputs, PathPair
from ari_cli.artifacts.features import Features, pair_positions
from ari_cli.artifacts.gold import Gold
from ari_cli.artifacts.jsonl import Record, validate
from ari_cli.artifacts.mapping import Mapping, MappingRow, Match, read_mapping
from ari_cli.artifacts.model import Model
from ari_cli.artifacts.scores import Scores
from ari_cli.guidance.memory import read_memory
from ari_cli.mapping.carry_over import Present, carry_over, keep_when_replacing
from ari_cli.mapping.decisions import (
    constraints_of,
    ends,
    in_force,
    is_decision,
    refuse_shared_fields,
    with_decided_rows,
    with_earlier_lines,
    with_pins_noted,
)
from ari_cli.mapping.edits import with_repointed_accepted
from ari_cli.meaning.date_formats import with_sampled_dates
from ari_cli.migration.suggest.code_tables import word_similarity
from ari_cli.migration.suggest.proposals import propose_conversions
from ari_cli.schema.fields import SIDES
from ari_cli.schema.reader import Schema, read_schema
from ari_cli.scoring.options import TOP_K
from ari_cli.solving import proposal
from ari_cli.solving.options import SolveOptions
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import STANDARD_STREAM, FileName, refuse_sharing_stdin
from ari_cli.support.progress import Progress, no_progress

if TYPE_CHECKING:
    from ari_cli.guidance.hinted import Guidance

SchemaReader = Callable[..., Schema]  # called like read_schema, with arguments that `cache` can hash
_DEFAULT_SOLVING = SolveOptions()


def read_schemas(
    inputs: Inputs, read: SchemaReader = read_schema, warn: Warn = warnings.warn
) -> tuple[Schema, Schema]:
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


def featurize(
    inputs: Inputs,
    *,
    keep: FileName | None = None,
    gold: Gold | None = None,
    family: str | None = None,
    replacing: FileName | None = None,
    read: SchemaReader = read_schema,
    warn: Warn = warnings.warn,
) -> Features:
    """`replacing` is the file that the mapping will be written to; its decisions are kept too.

    `gold` labels the candidates and adds none, or scores of them would flatter the model.
    """
    files = inputs.source_samples, inputs.target_samples, inputs.hints, inputs.encoder
    refuse_sharing_stdin(inputs.source_schema, inputs.target_schema, *files, *inputs.memory, keep)
    source, target = read_schemas(inputs, read, warn)
    guidance = _guidance(inputs, source, target)
    carried, present = Carried(codes=guidance.codes), guidance.present
    if keep is not None:
        carried = carry_over(read_mapping(keep), present, warn)
    if not _same_file(keep, replacing):
        carried = keep_when_replacing(replacing, carried, present, warn)
    features = _describe(inputs, guidance, carried, warn)
    features = replace(features, header=features.header.model_copy(update={"family": family}))
    if gold is None:
        return features
    return replace(
        features,
        labels=gold.labels(source.fields, target.fields, features.candidates),
        rejected=features.among(gold.rejected),
    )


def score(features: Features, model: Model | FileName | None = None, top_k: int = TOP_K) -> Scores:
    from ari_cli.scoring.score import score_features

    if top_k < 1:
        raise AriError(f"{top_k} candidates a field are too few; give --top-k 1 or more")
    header = features.header
    settled = header.constraints + constraints_of(header.carried.decisions)
    # Sums of floats depend on the layout, and features from a file must score as fresh ones do.
    values = np.asfortranarray(features.values)
    pinned = replace(features, header=header.model_copy(update={"constraints": settled}), values=values)
    scores = score_features(pinned, _model(model), top_k)
    return replace(scores, header=scores.header.model_copy(update={"constraints": header.constraints}))


def solve(
    scores: Scores,
    options: SolveOptions = _DEFAULT_SOLVING,
    *,
    replacing: FileName | None = None,
    warn: Warn = warnings.warn,
) -> Mapping:
    """`replacing` is the file that the mapping will be written to; its decisions are kept."""
    header = scores.header
    hinted = header.constraints if header.inputs.hints else None
    present = Present(scores.sources, scores.targets, hinted, header.carried.codes)
    return _solve(scores, options, keep_when_replacing(replacing, header.carried, present, warn))


def map_schemas(
    inputs: Inputs,
    options: SolveOptions = _DEFAULT_SOLVING,
    *,
    model: Model | FileName | None = None,
    top_k: int = TOP_K,
    keep: FileName | None = None,
    replacing: FileName | None = None,
    read: SchemaReader = read_schema,
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> Mapping:
    """`replacing` is the file that the mapping will be written to; its decisions are kept too."""
    loaded = _model(model)
    progress("Comparing fields", 0, 3)
    features = featurize(inputs, keep=keep, replacing=replacing, read=read, warn=warn)
    progress("Scoring", 1, 3)
    scores = score(features, loaded, top_k)
    del features
    progress("Solving", 2, 3)
    return solve(scores, options)


@dataclass(frozen=True)
class Evidence:
    """What lies behind a mapping. Each method takes that mapping, or a later state of it."""

    source: Schema
    target: Schema
    features: Features
    model: Model
    scores: Scores  # constrained by the hints alone
    options: SolveOptions
    edited: Sequence[Match]  # decisions that their rows' status does not show

    def decisions(self, mapping: Mapping) -> tuple[MappingRow, ...]:
        rows = with_repointed_accepted(mapping).rows
        return in_force([row for row in rows if is_decision(row) or row in self.edited])

    def constrained(self, mapping: Mapping) -> Scores:
        """The scores with the mapping's decisions among their constraints, for `solve_problem`."""
        return _constrained(self.scores, self.decisions(mapping))

    def solve_again(self, mapping: Mapping) -> Mapping:
        """The mapping's decisions as they are, and fresh proposals for all other fields."""
        carried = Carried(decisions=self.decisions(mapping), codes=self.scores.header.carried.codes)
        return _solve(self.scores, self.options, carried)


def reopen(
    mapping: Mapping,
    *,
    source: str | None = None,
    target: str | None = None,
    model: Model | FileName | None = None,
    read: SchemaReader = read_schema,
    warn: Warn = warnings.warn,
) -> Evidence:
    """Featurize and score again as the mapping's header says. `source` and `target` override its schemas."""
    header = mapping.header
    named = {key: getattr(header, key) for key in Inputs.model_fields}
    for side, given in ("source", source), ("target", target):
        named[f"{side}_schema"] = given or named[f"{side}_schema"]
        if not given and named[f"{side}_schema"] in (None, STANDARD_STREAM):
            raise AriError(f"the mapping names no {side} schema; pass --source SCHEMA and --target SCHEMA")
    inputs, settings = Inputs(**named), dict(header.options)
    top_k = int(settings.pop("top_k", TOP_K))
    options = validate(_Settings, {"options": settings}, "the mapping's header").options
    schemas, loaded = read_schemas(inputs, read, warn), _model(model)
    if header.model not in (None, loaded.digest):
        warn("another model made this mapping, so scores will differ; name it with --model")
    guidance = _guidance(inputs, *schemas)
    _refuse_outdated(mapping, *schemas)
    carried = carry_over(mapping, guidance.present, warn).model_copy(update={"proposals": ()})
    edited = [row for row in carried.decisions if isinstance(row, Match) and not is_decision(row)]
    features = _describe(
        inputs, guidance, carried, warn, [(row.source, row.target) for row in mapping.matches]
    )
    return Evidence(*schemas, features, loaded, score(features, loaded, top_k), options, edited)


class _Settings(Record, frozen=True):
    options: SolveOptions


def _refuse_outdated(mapping: Mapping, source: Schema, target: Schema) -> None:
    for place, row in mapping.placed_rows():
        for side, schema, path in zip(SIDES, (source, target), ends(row), strict=True):
            if path is not None and is_decision(row) and schema.fields.find(path) is None:
                raise AriError(
                    f"{place}: the {side} schema has no field {path}; "
                    "bring the mapping up to date with `ari map --keep`"
                )


def _same_file(one: FileName | None, other: FileName | None) -> bool:
    return one is not None and other is not None and os.path.realpath(one) == os.path.realpath(other)


def _guidance(inputs: Inputs, source: Schema, target: Schema) -> "Guidance":
    from ari_cli.guidance.hinted import Guidance

    return Guidance(inputs.hints, source, target)


def _describe(
    inputs: Inputs, guidance: "Guidance", carried: Carried, warn: Warn, wanted: Sequence[PathPair] = ()
) -> Features:
    # Imported here, so that `solve` does not pay for them.
    from ari_cli.features.featurize import describe_pairs
    from ari_cli.language.encoder import load_encoder

    source, target = guidance.as_compared()
    pins = (guidance.constraints + constraints_of(carried.decisions)).pins
    given, memory = (
        pair_positions(source.fields, target.fields, [*wanted, *pins]),
        read_memory(inputs.memory, warn),
    )
    features = describe_pairs(source, target, load_encoder(inputs.encoder), guidance.lexicon, given, memory)
    clashing = Constraints(bans=tuple(sorted(set(guidance.disjoint_pairs(features.candidates)) - set(pins))))
    passed_on = {"inputs": inputs, "constraints": guidance.constraints + clashing, "carried": carried}
    header = features.header.model_copy(update=passed_on)
    return replace(features, header=header, sources=guidance.source.fields, targets=guidance.target.fields)


def _model(model: Model | FileName | None) -> Model:
    from ari_cli.scoring.model_choice import load_model

    return model if isinstance(model, Model) else load_model(model)


def _constrained(scores: Scores, decisions: Sequence[MappingRow]) -> Scores:
    constraints = scores.header.constraints + constraints_of(decisions)
    return replace(scores, header=scores.header.model_copy(update={"constraints": constraints}))


def _solve(scores: Scores, options: SolveOptions, carried: Carried) -> Mapping:
    hinted = scores.header.constraints.pins if scores.header.inputs.hints else ()
    refuse_shared_fields(hinted, constraints_of(carried.decisions).pins, options)
    solved = proposal.solve(_constrained(scores, carried.decisions), options)
    mapping = with_decided_rows(with_pins_noted(solved, hinted), carried.decisions)
    fields = scores.sources, scores.targets
    mapping = propose_conversions(
        mapping, *fields, similarity=word_similarity, codes=carried.codes, pins=hinted
    )
    return with_earlier_lines(mapping, carried.proposals)
