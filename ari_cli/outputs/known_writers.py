"""The table of writers, by the suffix of the output."""

from collections.abc import Callable

from ari_cli.outputs.json_records import JsonArrayWriter, JsonLinesWriter
from ari_cli.outputs.writer import Output, RecordWriter
from ari_cli.support.extras import on_first_use

WRITERS: dict[str, Callable[[Output], RecordWriter]] = {
    ".json": JsonArrayWriter,
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), on_first_use("outputs.csv_rows", "CsvWriter")),
    ".xlsx": on_first_use("outputs.xlsx", "XlsxWriter", "xlsx"),
    ".parquet": on_first_use("outputs.parquet", "ParquetWriter", "parquet"),
    ".avro": on_first_use("outputs.avro", "AvroWriter", "avro"),
    ".xml": on_first_use("outputs.xml", "XmlWriter", "xml"),
}


def writer_for(output: Output) -> RecordWriter:
    return WRITERS.get(output.suffix, JsonLinesWriter)(output)
