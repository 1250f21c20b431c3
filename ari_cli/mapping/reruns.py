"""What a mapping's header says about running it again."""

import shlex

import pydantic

from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.jsonl import Record, validate
from ari_cli.artifacts.mapping import Mapping, MappingHeader
from ari_cli.artifacts.mapping_rows import Computed
from ari_cli.mapping.decisions import is_decision, is_stale, paths_in
from ari_cli.schema.tree import FieldTree
from ari_cli.scoring.options import TOP_K
from ari_cli.solving.options import SolveOptions
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import STANDARD_STREAM


class _Settings(Record, frozen=True):
    options: SolveOptions
    top_k: pydantic.PositiveInt


def inputs_behind(header: MappingHeader, source: str | None = None, target: str | None = None) -> Inputs:
    """`source` and `target` override the header's schemas."""
    named = {key: getattr(header, key) for key in Inputs.model_fields}
    for side, given in ("source", source), ("target", target):
        if given:
            named[f"{side}_schema"] = given
        elif named[f"{side}_schema"] in (None, STANDARD_STREAM):
            raise AriError(f"the mapping names no {side} schema; pass --source SCHEMA and --target SCHEMA")
    return Inputs(**named)


def settings_of(header: MappingHeader) -> tuple[SolveOptions, int]:
    """The solver's options, and top k."""
    settings = dict(header.options)
    top_k = settings.pop("top_k", TOP_K)
    checked = validate(_Settings, {"options": settings, "top_k": top_k}, "the mapping's header")
    return checked.options, checked.top_k


def refuse_outdated(mapping: Mapping, sources: FieldTree, targets: FieldTree) -> None:
    trees = {"source": sources, "target": targets}
    for place, row in mapping.placed_rows():
        if isinstance(row, Computed) and is_stale(row):
            continue  # it is kept for a person to mend, whatever became of its fields
        for side, path in paths_in(row):
            if trees[side].find(path) is None and is_decision(row):
                raise AriError(
                    f"{place}: the {side} schema has no field {path}; "
                    "bring the mapping up to date with `ari map --keep`"
                )


def warn_of_forgotten_examples(inputs: Inputs, earlier: Mapping | None, warn: Warn) -> None:
    if earlier is not None and earlier.header.examples and not inputs.examples:
        warn(
            "the earlier mapping had examples, which `ari check` will no longer replay; "
            f"to keep them, run again with --examples {shlex.join(earlier.header.examples)}"
        )


def with_earlier_reading(inputs: Inputs, earlier: Mapping | None) -> Inputs:
    """Decisions rest on how records are read and regrouped, so that stays unless it is given anew."""
    if earlier is None or not any(map(is_decision, earlier.rows)):
        return inputs
    keys = [key for key in ("encoding", "decimal", "nulls") if not getattr(inputs, key)]
    if not (inputs.each or inputs.group_by or inputs.into):
        keys += "each", "group_by", "into"
    return inputs.model_copy(update={key: getattr(earlier.header, key) for key in keys})
