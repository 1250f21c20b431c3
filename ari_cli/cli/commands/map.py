"""`ari map`: from two schemas to a mapping."""

from ari_cli.cli.options import matching
from ari_cli.cli.options.common import MaxFields, Output, Reading, RefDirs
from ari_cli.cli.options.solving import Solving
from ari_cli.cli.terminal import destination_unless_table, showing_progress, warn
from ari_cli.scoring.options import TOP_K


def run(
    *,
    source: matching.SourceArgument,
    target: matching.TargetArgument,
    output: Output = None,
    pair: matching.PairOptions,
    keep: matching.KeepOption = None,
    advice: matching.AdviceOption = None,
    hints: matching.HintsOption = None,
    memory: matching.MemoryOption = None,
    encoder: matching.EncoderOption = None,
    model: matching.ModelOption = None,
    top_k: matching.TopKOption = TOP_K,
    solving: Solving,
    ref_dirs: RefDirs = None,
    max_fields: MaxFields = None,
    reading: Reading,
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
            keep=keep,
            memory=memory or (),
            encoder=encoder,
            model=model,
            top_k=top_k,
            ref_dirs=ref_dirs or (),
            max_fields=max_fields,
            advice=advice,
            **solving.given,
            **pair.given,
            **reading.given,
            warn=warn,
            progress=progress,
        )
    report_mapping(mapping, output)
