"""`ari featurize`, `ari score` and `ari solve`: each stage of `ari map`, from file to file."""

import warnings

from ari_cli import pipeline
from ari_cli.api.guard import OutputGuard
from ari_cli.api.inputs import kept_mapping
from ari_cli.api.mapping_file import make_and_save
from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.earlier_mappings import read_replaced
from ari_cli.artifacts.features import read_features, write_features
from ari_cli.artifacts.gold import Judged, read_gold
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.scores import read_scores, write_scores
from ari_cli.mapping.reruns import warn_of_forgotten_examples, with_earlier_reading
from ari_cli.scoring.options import TOP_K
from ari_cli.solving.options import SolveOptions
from ari_cli.support.errors import Warn, once_each
from ari_cli.support.files import FileName, refuse_sharing_stdin
from ari_cli.support.progress import Progress, no_progress


def featurize_schemas(
    inputs: Inputs,
    output: FileName,
    *,
    keep: FileName | None = None,
    gold: FileName | None = None,
    judged: Judged = "all",
    family: str | None = None,
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> None:
    guard = OutputGuard(output, reads=[keep, gold])
    guard.protect_named(inputs)
    answers = None if gold is None else read_gold(gold, judged)
    progress("Comparing fields", 0, None)
    refuse_sharing_stdin(keep, gold, inputs.source_schema, inputs.target_schema, inputs.hints)
    kept = kept_mapping(keep, guard)
    inputs = with_earlier_reading(inputs, kept)
    warn_of_forgotten_examples(inputs, kept, warn)
    schemas = pipeline.read_schemas(inputs, guard.schemas.read, warn)
    features = pipeline.featurize(inputs, schemas=schemas, keep=kept, gold=answers, family=family, warn=warn)
    guard.confirm()
    write_features(features, output)


def score_file(
    file: FileName, output: FileName, *, model: FileName | None = None, top_k: int = TOP_K
) -> None:
    from ari_cli.scoring.model_choice import load_model  # here, so that `solve` does not pay for it

    guard = OutputGuard(output, reads=[file, model])
    features = read_features(file)
    guard.protect_origins(features.header.inputs)
    scores = pipeline.score(features, load_model(model), top_k)
    guard.confirm()
    write_scores(scores, output)


def solve_file(
    file: FileName,
    output: FileName | None,
    options: SolveOptions,
    *,
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> Mapping:
    """The mapping is also written to `output`, if given, whose decisions are kept."""
    guard, warn = OutputGuard(output, reads=[file], writes_mapping=True), once_each(warn)
    scores = read_scores(file)
    guard.protect_origins(scores.header.inputs, scores.header.model)
    progress("Solving", 0, None)
    return make_and_save(
        lambda: pipeline.solve(scores, options, replacing=read_replaced(output), warn=warn), output, guard
    )
