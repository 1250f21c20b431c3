"""`ari fields`: what ari sees in a schema."""

from typing import TYPE_CHECKING, Annotated

import typer

from ari_cli.cli.options import Delimiter, MaxFields, Output, RefDirs
from ari_cli.cli.terminal import print_table, wants_table, warn
from ari_cli.support.files import STANDARD_STREAM, open_output, refuse_overwriting

if TYPE_CHECKING:
    from ari_cli.schema.fields import Field


def run(
    schema: Annotated[
        str, typer.Argument(metavar="SCHEMA", help="FILE, FILE#/pointer, FILE#Name, or a file of records.")
    ] = STANDARD_STREAM,
    output: Output = None,
    ref_dirs: RefDirs = None,
    max_fields: MaxFields = None,
    delimiter: Delimiter = None,
) -> None:
    """List the fields that ari sees in a schema.

    Example: ari fields 'openapi.yaml#Invoice'
    """
    from ari_cli.schema.reader import read_schema

    found = read_schema(schema, ref_dirs=ref_dirs or (), max_fields=max_fields, delimiter=delimiter)
    refuse_overwriting(output, *found.files)
    for warning in found.warnings:
        warn(warning)
    if wants_table(output):
        title = f"{found.name or 'Fields'} ({len(found.fields):,})"
        print_table(title, ["Path", "Type", "Required", "Notes"], map(_table_row, found.fields))
        return
    with open_output(output) as stream:
        for field in found.fields:
            stream.write(field.model_dump_json(exclude_defaults=True).encode() + b"\n")


def _table_row(field: "Field") -> list[str]:
    from ari_cli.schema.fields import type_in_words

    choices = ", ".join(map(str, field.enum[:4])) + (", ..." if field.enum[4:] else "")
    cut = field.unexpanded and f"not expanded: {field.unexpanded}"
    notes = "; ".join(filter(None, [field.definition, choices, cut]))
    return [field.path, type_in_words(field), "yes" if field.required else "", notes]
