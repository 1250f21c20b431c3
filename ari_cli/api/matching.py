"""`ari map`."""

import warnings
from collections.abc import Sequence

from ari_cli import pipeline
from ari_cli.api.given_values import Given, GivenValues
from ari_cli.api.guard import OutputGuard
from ari_cli.api.inputs import inputs_of, kept_mapping
from ari_cli.api.mapping_file import make_and_save
from ari_cli.artifacts.earlier_mappings import read_replaced
from ari_cli.artifacts.mapping import Mapping
from ari_cli.scoring.model_choice import load_model
from ari_cli.scoring.options import TOP_K
from ari_cli.solving.options import Cardinality, Hierarchy, SameChoice, SolveOptions
from ari_cli.support.errors import Warn, once_each
from ari_cli.support.files import FileName, refuse_sharing_stdin, remembering_pipes
from ari_cli.support.progress import Progress, no_progress


def map_schemas(
    source: Given,
    target: Given,
    output: FileName | None = None,
    *,
    hints: FileName | None = None,
    memory: FileName | Sequence[FileName] = (),
    keep: FileName | None = None,
    source_samples: Given | None = None,
    target_samples: Given | None = None,
    encoder: FileName | None = None,
    model: FileName | None = None,
    top_k: int = TOP_K,
    hierarchy: Hierarchy = SolveOptions.hierarchy,
    cardinality: Cardinality = SolveOptions.cardinality,
    time_limit: float | None = None,
    node_limit: int = SolveOptions.node_limit,
    same: SameChoice = SolveOptions.same,
    ref_dirs: FileName | Sequence[FileName] = (),
    max_fields: int | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    nulls: Sequence[str] = (),
    examples: Sequence[FileName] | None = None,
    advice: FileName | Sequence[FileName] | None = None,
    each: str | None = None,
    group_by: str | Sequence[str] | None = None,
    into: str | None = None,
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> Mapping:
    """The mapping is also written to `output`, if given, whose decisions are kept."""
    options = SolveOptions(hierarchy, cardinality, time_limit, node_limit, same)
    guard, warn = OutputGuard(output, reads=[model], writes_mapping=True), once_each(warn)
    given = GivenValues(guard.schemas.read)
    inputs = inputs_of(
        given.name(source, "source_schema"),
        given.name(target, "target_schema"),
        source_samples=given.name(source_samples, "source_samples"),
        target_samples=given.name(target_samples, "target_samples"),
        hints=hints,
        memory=memory,
        encoder=encoder,
        ref_dirs=ref_dirs,
        max_fields=max_fields,
        examples=examples,
        advice=advice,
        each=each,
        group_by=group_by,
        into=into,
        delimiter=delimiter,
        encoding=encoding,
        decimal=decimal,
        nulls=nulls,
    )
    guard.protect_named(inputs)
    refuse_sharing_stdin(
        keep, inputs.source_schema, inputs.target_schema, source_samples, target_samples, hints
    )

    def make() -> Mapping:
        mapping = pipeline.map_schemas(
            inputs,
            options,
            model=load_model(model),
            top_k=top_k,
            keep=kept_mapping(keep, guard),
            replacing=read_replaced(output, keep),
            read=given.read,
            warn=warn,
            progress=progress,
        )
        return given.attached_to(mapping)

    # For a second attempt. The schemas and their samples are in the guard's cache by then.
    with remembering_pipes(hints, keep, model, encoder, *inputs.memory, *inputs.advice):
        return make_and_save(make, output, guard)
