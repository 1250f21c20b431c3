"""`ari infer`: the schema that ari sees in a file of records."""

from typing import Annotated

import typer

from ari_cli.cli.options.common import Delimiter, Output
from ari_cli.cli.terminal import destination, warn
from ari_cli.support.files import STANDARD_STREAM


def run(
    records: Annotated[
        str, typer.Argument(metavar="RECORDS", help="A JSON, JSONL, CSV or TSV file.")
    ] = STANDARD_STREAM,
    output: Output = None,
    delimiter: Delimiter = None,
) -> None:
    """Print the JSON Schema inferred from the first records of a file.

    Example: ari infer customers.csv -o customers.schema.json
    """
    from ari_cli.api.schemas import infer_from_records

    infer_from_records(records, destination(output), delimiter=delimiter, warn=warn)
