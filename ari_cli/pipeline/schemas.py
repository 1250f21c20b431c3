"""The two schemas of a run, with their samples."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.scores import Scores
from ari_cli.meaning.date_formats import with_sampled_dates
from ari_cli.migration.propose.trial import SampleTrial
from ari_cli.schema.fields import Side, is_list
from ari_cli.schema.reader import Schema, as_target_of_examples, read_schema
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import STANDARD_STREAM, refuse_sharing_stdin, split_argument

SchemaReader = Callable[..., Schema]  # called like read_schema
Schemas = tuple[Schema, Schema]


def read_schemas(inputs: Inputs, read: SchemaReader = read_schema, warn: Warn = warnings.warn) -> Schemas:
    others = inputs.source_samples, inputs.target_samples, inputs.hints, inputs.encoder, *inputs.memory
    refuse_sharing_stdin(
        inputs.source_schema, inputs.target_schema, *others, *inputs.examples, *inputs.advice
    )

    def schema(argument: str | None, samples: str | None, *, is_loose: bool = False) -> Schema:
        found = read(STANDARD_STREAM if argument is None else argument, samples=samples, **inputs.reading())
        for warning in found.warnings:
            warn(warning)
        if is_loose and samples is None:
            found = as_target_of_examples(found, inputs.max_fields)
        if found.values is None:
            return found  # the same object, for what a batch has already worked out about it
        return replace(found, fields=with_sampled_dates(found.fields, found.values))

    source = schema(inputs.source_schema, inputs.source_samples)
    return source, schema(inputs.target_schema, inputs.target_samples, is_loose=bool(inputs.examples))


def trial_for(scores: Scores, warn: Warn) -> SampleTrial | None:
    """Scores hold no sample value, so the files that they were made from are read again."""
    if not any(field.profile for field in scores.sources):
        return None
    if _are_files(scores.header.inputs):
        with suppress(AriError):
            source, target = read_schemas(scores.header.inputs, warn=lambda _: None)
            has_same_sources = source.fields.positions == scores.sources.positions
            if has_same_sources and target.fields.positions == scores.targets.positions:
                return SampleTrial(source, target)
    warn("the samples behind these scores cannot be read again, so their rows need review; use `ari map`")
    return None


def _are_files(inputs: Inputs) -> bool:
    """A pipe has been read to its end, and to open it again could wait forever."""
    if inputs.source_schema is None or inputs.target_schema is None:
        return False
    names = inputs.source_schema, inputs.target_schema, inputs.source_samples, inputs.target_samples
    return all(Path(split_argument(name)[0]).is_file() for name in names if name is not None)


def with_regrouping_checked(inputs: Inputs, source: Schema, target: Schema) -> Inputs:
    """A group goes into the target's only list of objects, unless `into` names one."""
    if inputs.each and inputs.group_by:
        raise AriError("--each splits records and --group-by joins them; give one of the two")
    if inputs.into and not inputs.group_by:
        raise AriError("--into names the list for the records of a group; also give --group-by")
    for path in inputs.group_by:
        source.fields.require(path, "source", "--group-by")
    if inputs.each:
        _require_list(source, inputs.each, "source", "--each")
    if inputs.into:
        _require_list(target, inputs.into, "target", "--into")
    if inputs.into or not inputs.group_by:
        return inputs
    lists = [field.path for field in target.fields if is_list(field) and "[*]" not in field.path]
    lists = [path for path in lists if target.fields.children(path)] or lists
    if len(lists) != 1:
        found = f"has several: {', '.join(lists[:10])}" if lists else "has none"
        raise AriError(
            f"--group-by needs a list for the records of a group, and the target {found}; pass --into"
        )
    return inputs.model_copy(update={"into": lists[0]})


def _require_list(schema: Schema, path: str, side: Side, option: str) -> None:
    if "[?" in path:
        raise AriError(f"{option} {path}: has a filter; name the whole list")
    field = schema.fields[schema.fields.require(path.removesuffix("[*]"), side, option)]
    if "array" not in field.types:
        raise AriError(f"{option} {path}: is no list in the {side} schema; name one")
