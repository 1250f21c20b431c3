"""`ari fields` and `ari infer`: what ari sees in a schema, and in a file of records."""

import json
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ari_cli.api.guard import OutputGuard
from ari_cli.schema.inference import infer_schema, inference_warnings
from ari_cli.schema.samples import read_sample
from ari_cli.support.errors import Warn
from ari_cli.support.files import FileName

if TYPE_CHECKING:  # `infer` needs no schema reader
    from ari_cli.schema.reader import Schema


def list_fields(
    argument: FileName,
    output: FileName | None = None,
    *,
    ref_dirs: Sequence[FileName] = (),
    max_fields: int | None = None,
    delimiter: str | None = None,
    warn: Warn = warnings.warn,
) -> "Schema":
    """The schema, whose fields are also written to `output`, if given."""
    guard = OutputGuard(output, reads=[argument])
    schema = guard.schemas.read(argument, ref_dirs=ref_dirs, max_fields=max_fields, delimiter=delimiter)
    for warning in schema.warnings:
        warn(warning)
    guard.write(output, (field.model_dump_json(exclude_defaults=True) + "\n" for field in schema.fields))
    return schema


def infer_from_records(
    records: FileName,
    output: FileName | None = None,
    *,
    delimiter: str | None = None,
    warn: Warn = warnings.warn,
) -> dict[str, Any]:
    """The JSON Schema of the first records, which is also written to `output`, if given."""
    guard = OutputGuard(output, reads=[records])
    sample = read_sample(records, delimiter=delimiter)
    for warning in inference_warnings(sample):
        warn(warning)
    document = infer_schema(sample)
    guard.write(output, [json.dumps(document, indent=2, ensure_ascii=False), "\n"])
    return document
