"""`ari infer`: the schema that ari sees in a file of records."""

import json
from typing import Annotated

import typer

from ari_cli.cli.options import Delimiter, Output
from ari_cli.cli.terminal import warn
from ari_cli.support.files import STANDARD_STREAM, open_output, refuse_overwriting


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
    from ari_cli.schema.inference import infer_schema, inference_warnings
    from ari_cli.schema.samples import read_sample

    refuse_overwriting(output, records)
    sample = read_sample(records, delimiter=delimiter)
    for warning in inference_warnings(sample):
        warn(warning)
    with open_output(output) as stream:
        stream.write(json.dumps(infer_schema(sample), indent=2, ensure_ascii=False).encode() + b"\n")
