"""`ari infer`: the schema that ari sees in a file."""

from typing import Annotated

import typer

from ari_cli.cli.options.common import Output, Reading, RefDirs
from ari_cli.cli.terminal import destination, warn
from ari_cli.support.files import STANDARD_STREAM


def run(
    *,
    records: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="Records, or a schema in another language, as FILE or FILE#Name."
        ),
    ] = STANDARD_STREAM,
    output: Output = None,
    ref_dirs: RefDirs = None,
    reading: Reading,
) -> None:
    """Print the JSON Schema of a file's first records, or of an XSD, Avro, SQL or Protobuf schema.

    Example: ari infer customers.csv -o customers.schema.json
    """
    from ari_cli.api.schemas import infer_document

    infer_document(
        records,
        destination(output),
        ref_dirs=ref_dirs or (),
        **reading.given,
        warn=warn,
    )
