"""`ari fields`: what ari sees in a schema."""

from typing import TYPE_CHECKING, Annotated

import typer

from ari_cli.cli.options.common import MaxFields, Output, Reading, RefDirs
from ari_cli.cli.terminal import destination_unless_table, print_table, wants_table, warn
from ari_cli.support.files import STANDARD_STREAM

if TYPE_CHECKING:
    from ari_cli.schema.fields import Field


def run(
    *,
    schema: Annotated[
        str, typer.Argument(metavar="SCHEMA", help="FILE, FILE#/pointer, FILE#Name, or a file of records.")
    ] = STANDARD_STREAM,
    output: Output = None,
    ref_dirs: RefDirs = None,
    max_fields: MaxFields = None,
    reading: Reading,
) -> None:
    """List the fields that ari sees in a schema.

    Example: ari fields 'openapi.yaml#Invoice'
    """
    from ari_cli.api.schemas import list_fields

    found = list_fields(
        schema,
        destination_unless_table(output),
        ref_dirs=ref_dirs or (),
        max_fields=max_fields,
        **reading.given,
        warn=warn,
    )
    if wants_table(output):
        title = f"{found.name or 'Fields'} ({len(found.fields):,})"
        print_table(title, ["Path", "Type", "Required", "Notes"], map(_table_row, found.fields))


def _table_row(field: "Field") -> list[str]:
    from ari_cli.schema.fields import type_in_words

    choices = ", ".join(map(str, field.enum[:4])) + (", ..." if len(field.enum) > 4 else "")
    cut = field.unexpanded and f"not expanded: {field.unexpanded}"
    notes = "; ".join(filter(None, [field.definition, choices, cut]))
    return [field.path, type_in_words(field), "yes" if field.required else "", notes]
