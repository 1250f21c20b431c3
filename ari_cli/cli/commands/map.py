"""`ari map`: from two schemas to a mapping."""

from ari_cli.cli.options import matching
from ari_cli.cli.options.common import DecimalMark, Delimiter, Encoding, MaxFields, Nulls, Output, RefDirs
from ari_cli.cli.options.solving import (
    CardinalityOption,
    HierarchyOption,
    NodeLimitOption,
    SameOption,
    TimeLimitOption,
)
from ari_cli.cli.terminal import destination_unless_table, showing_progress, warn
from ari_cli.scoring.options import TOP_K
from ari_cli.solving.options import SolveOptions


def run(
    source: matching.SourceArgument,
    target: matching.TargetArgument,
    output: Output = None,
    examples: matching.ExamplesOption = None,
    advice: matching.AdviceOption = None,
    hints: matching.HintsOption = None,
    memory: matching.MemoryOption = None,
    keep: matching.KeepOption = None,
    source_samples: matching.SourceSamplesOption = None,
    target_samples: matching.TargetSamplesOption = None,
    encoder: matching.EncoderOption = None,
    model: matching.ModelOption = None,
    top_k: matching.TopKOption = TOP_K,
    hierarchy: HierarchyOption = SolveOptions.hierarchy,
    cardinality: CardinalityOption = SolveOptions.cardinality,
    time_limit: TimeLimitOption = None,
    node_limit: NodeLimitOption = SolveOptions.node_limit,
    same: SameOption = SolveOptions.same,
    each: matching.EachOption = None,
    group_by: matching.GroupByOption = None,
    into: matching.IntoOption = None,
    ref_dirs: RefDirs = None,
    max_fields: MaxFields = None,
    delimiter: Delimiter = None,
    encoding: Encoding = None,
    decimal: DecimalMark = None,
    nulls: Nulls = None,
) -> None:
    """Find which fields of two schemas correspond.

    Example: ari map source.schema.json target.schema.json -o mapping.jsonl
    """
    from ari_cli.api.matching import map_schemas
    from ari_cli.cli.views.mapping_tables import report_mapping

    with showing_progress() as progress:
        mapping = map_schemas(
            source,
            target,
            destination_unless_table(output),
            hints=hints,
            memory=memory or (),
            keep=keep,
            source_samples=source_samples,
            target_samples=target_samples,
            encoder=encoder,
            model=model,
            top_k=top_k,
            hierarchy=hierarchy,
            cardinality=cardinality,
            time_limit=time_limit,
            node_limit=node_limit,
            same=same,
            ref_dirs=ref_dirs or (),
            max_fields=max_fields,
            examples=examples,
            advice=advice,
            each=each,
            group_by=group_by,
            into=into,
            delimiter=delimiter,
            encoding=encoding,
            decimal=decimal,
            nulls=tuple(nulls or ()),
            warn=warn,
            progress=progress,
        )
    report_mapping(mapping, output)
