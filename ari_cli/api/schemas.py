"""`ari fields` and `ari infer`: what ari sees in a schema, and in a file of records."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from ari_cli.api.guard import OutputGuard
from ari_cli.records.protocol import ReadOptions
from ari_cli.schema.inference import infer_schema, inference_warnings
from ari_cli.schema.samples import Sample
from ari_cli.schema.sources import read_source
from ari_cli.support.errors import Warn
from ari_cli.support.files import FileName, split_argument
from ari_cli.values.scalars import json_text

if TYPE_CHECKING:  # `infer` needs no schema reader
    from ari_cli.schema.reader import Schema


def list_fields(
    argument: FileName,
    output: FileName | None = None,
    *,
    ref_dirs: Sequence[FileName] = (),
    max_fields: int | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    nulls: Sequence[str] = (),
    warn: Warn = warnings.warn,
) -> "Schema":
    """The schema, whose fields are also written to `output`, if given."""
    guard = OutputGuard(output, reads=[argument])
    schema = guard.schemas.read(
        argument,
        ref_dirs=ref_dirs,
        max_fields=max_fields,
        delimiter=delimiter,
        encoding=encoding,
        decimal=decimal,
        nulls=tuple(nulls),
    )
    for warning in schema.warnings:
        warn(warning)
    guard.write(output, (field.model_dump_json(exclude_defaults=True) + "\n" for field in schema.fields))
    return schema


def infer_document(
    argument: FileName,
    output: FileName | None = None,
    *,
    ref_dirs: Sequence[FileName] = (),
    delimiter: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    nulls: Sequence[str] = (),
    warn: Warn = warnings.warn,
) -> dict[str, Any]:
    """The JSON Schema of a file's first records, or of a schema in another language. `output` gets it too."""
    guard = OutputGuard(output, reads=[argument])
    options = ReadOptions(delimiter, encoding, decimal, tuple(nulls))
    file, fragment = split_argument(argument)
    source = read_source(file, fragment, options, ref_dirs, prefers_records=True)
    if isinstance(source, Sample):
        document, found_warnings = infer_schema(source), list(inference_warnings(source))
    else:
        from ari_cli.schema.reader import schema_at

        schema = schema_at(source, ref_dirs)
        guard.protect(*schema.files)
        document, found_warnings = schema.standalone(), list(schema.warnings)
    for warning in found_warnings:
        warn(warning)
    guard.write(output, [msgspec.json.format(json_text(document)), "\n"])
    return document
