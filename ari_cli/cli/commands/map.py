"""`ari map`: from two schemas to a mapping."""

from ari_cli.cli import match_options as match
from ari_cli.cli.options import Delimiter, MaxFields, Output, RefDirs
from ari_cli.cli.solver_options import CardinalityOption, HierarchyOption, NodeLimitOption, TimeLimitOption
from ari_cli.cli.terminal import showing_progress, warn
from ari_cli.scoring.options import TOP_K
from ari_cli.solving.options import SolveOptions


def run(
    source: match.SourceArgument,
    target: match.TargetArgument,
    output: Output = None,
    hints: match.HintsOption = None,
    memory: match.MemoryOption = None,
    keep: match.KeepOption = None,
    source_samples: match.SourceSamplesOption = None,
    target_samples: match.TargetSamplesOption = None,
    encoder: match.EncoderOption = None,
    model: match.ModelOption = None,
    top_k: match.TopKOption = TOP_K,
    hierarchy: HierarchyOption = SolveOptions.hierarchy,
    cardinality: CardinalityOption = SolveOptions.cardinality,
    time_limit: TimeLimitOption = None,
    node_limit: NodeLimitOption = SolveOptions.node_limit,
    ref_dirs: RefDirs = None,
    max_fields: MaxFields = None,
    delimiter: Delimiter = None,
) -> None:
    """Find which fields of two schemas correspond.

    Example: ari map source.schema.json target.schema.json -o mapping.jsonl
    """
    from ari_cli.artifacts.common import Inputs
    from ari_cli.cli.views.mapping_tables import emit_mapping
    from ari_cli.pipeline import map_schemas

    options = SolveOptions(hierarchy, cardinality, time_limit, node_limit)
    inputs = Inputs(
        source_schema=source,
        target_schema=target,
        source_samples=source_samples,
        target_samples=target_samples,
        ref_dirs=tuple(ref_dirs or ()),
        max_fields=max_fields,
        delimiter=delimiter,
        hints=hints,
        memory=tuple(memory or ()),
        encoder=encoder,
    )
    with showing_progress() as progress:
        mapping = map_schemas(
            inputs,
            options,
            model=model,
            top_k=top_k,
            keep=keep,
            replacing=output,
            warn=warn,
            progress=progress,
        )
    emit_mapping(mapping, output)
