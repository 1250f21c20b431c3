"""The commands as functions, where no stage's own function already takes the command's arguments."""

import os
import warnings
from collections.abc import Sequence

from ari_cli import pipeline
from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.gold import Judged, gold_of
from ari_cli.artifacts.mapping import Mapping, read_mapping, write_mapping
from ari_cli.checking import evaluation
from ari_cli.scoring.options import TOP_K
from ari_cli.solving.options import Cardinality, Hierarchy, SolveOptions
from ari_cli.support.errors import Warn
from ari_cli.support.files import FileName, file_names


def map_schemas(
    source: FileName,
    target: FileName,
    output: FileName | None = None,
    *,
    hints: FileName | None = None,
    memory: FileName | Sequence[FileName] = (),
    keep: FileName | None = None,
    source_samples: FileName | None = None,
    target_samples: FileName | None = None,
    encoder: FileName | None = None,
    model: FileName | None = None,
    top_k: int = TOP_K,
    hierarchy: Hierarchy = SolveOptions.hierarchy,
    cardinality: Cardinality = SolveOptions.cardinality,
    time_limit: float | None = None,
    node_limit: int = SolveOptions.node_limit,
    ref_dirs: FileName | Sequence[FileName] = (),
    max_fields: int | None = None,
    delimiter: str | None = None,
    warn: Warn = warnings.warn,
) -> Mapping:
    """`ari map`. The mapping is also written to `output`, if given, whose decisions are kept."""
    options = SolveOptions(hierarchy, cardinality, time_limit, node_limit)
    inputs = Inputs(
        source_schema=_name(source),
        target_schema=_name(target),
        source_samples=_name(source_samples),
        target_samples=_name(target_samples),
        ref_dirs=file_names(ref_dirs),
        max_fields=max_fields,
        delimiter=delimiter,
        hints=_name(hints),
        memory=file_names(memory),
        encoder=_name(encoder),
    )
    mapping = pipeline.map_schemas(
        inputs, options, model=model, top_k=top_k, keep=keep, replacing=output, warn=warn
    )
    if output is not None:
        write_mapping(mapping, output)
    return mapping


def evaluate(
    mapping: Mapping | FileName, gold: Mapping | FileName, *, judged: Judged = "all"
) -> evaluation.Evaluation:
    """`ari evaluate`."""
    return evaluation.evaluate(_mapping(mapping), gold_of(_mapping(gold), judged))


def _mapping(mapping: Mapping | FileName) -> Mapping:
    return mapping if isinstance(mapping, Mapping) else read_mapping(mapping)


def _name(file: FileName | None) -> str | None:
    return None if file is None else os.fspath(file)
