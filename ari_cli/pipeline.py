"""The stages in a row. `map`, `batch`, `review`, `explain` and the Python API all come through here."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ari_cli.arrays import Floats, Indexes
from ari_cli.artifacts.carried import Carried
from ari_cli.artifacts.common import Inputs, PathPair
from ari_cli.artifacts.features import Features
from ari_cli.artifacts.gold import Gold
from ari_cli.artifacts.jsonl import Record, validate
from ari_cli.artifacts.mapping import Mapping, MappingRow, read_mapping
from ari_cli.artifacts.scores import Scores
from ari_cli.curation.decisions import constraints_of, is_decision, with_decided_rows
from ari_cli.errors import AriError
from ari_cli.files import STANDARD_STREAM, FileName
from ari_cli.migration.proposals import propose_conversions
from ari_cli.progress import Progress, no_progress
from ari_cli.schema.fields import FieldIndex
from ari_cli.schema.reader import Schema, read_schema
from ari_cli.scoring.options import TOP_K
from ari_cli.solving import proposal
from ari_cli.solving.options import SolveOptions

if TYPE_CHECKING:
    from ari_cli.scoring.model import Model

Warn = Callable[[str], None]
SchemaReader = Callable[..., Schema]  # called like read_schema, with arguments that `cache` can hash
_DEFAULT_SOLVING = SolveOptions()


def read_schemas(
    inputs: Inputs, read: SchemaReader = read_schema, warn: Warn = warnings.warn
) -> tuple[Schema, Schema]:
    def schema(argument: str | None, samples: str | None) -> Schema:
        found = read(
            argument or STANDARD_STREAM,
            ref_dirs=inputs.ref_dirs,
            samples=samples,
            max_fields=inputs.max_fields,
            delimiter=inputs.delimiter,
        )
        for warning in found.warnings:
            warn(warning)
        return found

    return schema(inputs.source_schema, inputs.source_samples), schema(
        inputs.target_schema, inputs.target_samples
    )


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
    """`replacing` is the file that the mapping will be written to; its decisions are kept too."""
    source, target = read_schemas(inputs, read, warn)
    decisions = tuple(filter(is_decision, read_mapping(keep).rows)) if keep else ()
    features = _describe(
        inputs, source, target, Carried(decisions=decisions), sorted(gold.pairs) if gold else ()
    )
    features = replace(features, header=features.header.model_copy(update={"family": family}))
    if gold is None:
        return features
    rejected = _positions(source, target, sorted(gold.rejected))
    return replace(
        features,
        labels=gold.labels(source.fields, target.fields, features.candidates),
        rejected=np.isin(features.candidates @ [len(target.fields), 1], rejected @ [len(target.fields), 1]),
    )


def score(features: Features, model: "Model | FileName | None" = None, top_k: int = TOP_K) -> Scores:
    from ari_cli.scoring.score import score_features

    header = features.header
    settled = header.constraints + constraints_of(header.carried.decisions)
    pinned = replace(features, header=header.model_copy(update={"constraints": settled}))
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
    return _solve(scores, options, scores.header.carried)


def map_schemas(
    inputs: Inputs,
    options: SolveOptions = _DEFAULT_SOLVING,
    *,
    model: "Model | FileName | None" = None,
    top_k: int = TOP_K,
    keep: FileName | None = None,
    replacing: FileName | None = None,
    read: SchemaReader = read_schema,
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> Mapping:
    """`replacing` is the file that the mapping will be written to; its decisions are kept too."""
    progress("Comparing fields", 0, 3)
    features = featurize(inputs, keep=keep, replacing=replacing, read=read, warn=warn)
    progress("Scoring", 1, 3)
    scores = score(features, model, top_k)
    del features
    progress("Solving", 2, 3)
    return solve(scores, options)


@dataclass(frozen=True)
class Evidence:
    """What lies behind a mapping. Each method takes that mapping, or a later state of it."""

    source: Schema
    target: Schema
    features: Features
    model: "Model"
    scores: Scores  # constrained by the hints alone
    options: SolveOptions

    def decisions(self, mapping: Mapping) -> tuple[MappingRow, ...]:
        return tuple(filter(is_decision, mapping.rows))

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
    model: "Model | FileName | None" = None,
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
    carried = Carried(decisions=tuple(filter(is_decision, mapping.rows)))
    features = _describe(inputs, *schemas, carried, [(row.source, row.target) for row in mapping.matches])
    return Evidence(*schemas, features, loaded, score(features, loaded, top_k), options)


class _Settings(Record, frozen=True):
    options: SolveOptions


def _describe(
    inputs: Inputs, source: Schema, target: Schema, carried: Carried, wanted: Sequence[PathPair]
) -> Features:
    # Imported here, so that `solve` does not pay for them.
    from ari_cli.features.encoder import load_encoder
    from ari_cli.features.featurize import describe_pairs
    from ari_cli.features.lexicon import built_in_lexicon

    given = _positions(source, target, [*wanted, *constraints_of(carried.decisions).pins])
    features = describe_pairs(source, target, load_encoder(inputs.encoder), built_in_lexicon(), given)
    return replace(features, header=features.header.model_copy(update={"inputs": inputs, "carried": carried}))


def _positions(source: Schema, target: Schema, pairs: Sequence[PathPair]) -> Indexes:
    """Of the pairs whose fields exist."""
    sources, targets = FieldIndex(source.fields, "source"), FieldIndex(target.fields, "target")
    found = [(sources.find(one), targets.find(other)) for one, other in pairs]
    return np.array([pair for pair in found if None not in pair], np.intp).reshape(-1, 2)


def _model(model: "Model | FileName | None") -> "Model":
    from ari_cli.scoring.model import Model, load_model

    return model if isinstance(model, Model) else load_model(model)


def _constrained(scores: Scores, decisions: Sequence[MappingRow]) -> Scores:
    constraints = scores.header.constraints + constraints_of(decisions)
    return replace(scores, header=scores.header.model_copy(update={"constraints": constraints}))


def _solve(scores: Scores, options: SolveOptions, carried: Carried) -> Mapping:
    solved = proposal.solve(_constrained(scores, carried.decisions), options)
    mapping = with_decided_rows(solved, carried.decisions)
    return propose_conversions(
        mapping, scores.sources, scores.targets, similarity=_similarity, codes=carried.codes
    )


def _similarity(sources: Sequence[str], targets: Sequence[str]) -> Floats:
    from ari_cli.features.encoder import bundled_encoder
    from ari_cli.features.words import split_words

    left, right = (bundled_encoder().embed(list(map(split_words, texts))) for texts in (sources, targets))
    return left @ right.T
