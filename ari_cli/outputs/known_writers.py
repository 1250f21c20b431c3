"""The table of writers, by the suffix of the output."""

from collections.abc import Callable

from ari_cli.outputs.json_records import JsonArrayWriter, JsonLinesWriter
from ari_cli.outputs.writer import Output, RecordWriter
from ari_cli.records.compression import split_suffixes
from ari_cli.support.errors import AriError
from ari_cli.support.extras import on_first_use
from ari_cli.support.files import FileName

WRITERS: dict[str, Callable[[Output], RecordWriter]] = {
    ".jsonl": JsonLinesWriter,
    ".json": JsonArrayWriter,
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), on_first_use("outputs.csv_rows", "CsvWriter")),
    ".xlsx": on_first_use("outputs.xlsx", "XlsxWriter"),
    ".parquet": on_first_use("outputs.parquet", "ParquetWriter", "parquet"),
    ".avro": on_first_use("outputs.avro", "AvroWriter", "avro"),
    ".xml": on_first_use("outputs.xml", "XmlWriter", "xml"),
}


_NOT_WRITTEN = (
    *(".xls", ".xlsm", ".xlsb", ".ods", ".yaml", ".yml", ".orc", ".arrow", ".feather"),
    *(".zip", ".tar", ".tgz", ".sql", ".db", ".sqlite", ".sqlite3"),
)


def output_suffix(file: FileName, format: str | None) -> str:
    """That of the format in which `file` is written. A name that says nothing gets JSONL."""
    suffix = split_suffixes(file)[0] if format is None else f".{format.lower()}"
    if suffix in _NOT_WRITTEN or (format and suffix not in WRITERS):
        raise AriError(f"{file}: ari writes no {suffix} files; choose one of {', '.join(WRITERS)}")
    return suffix if suffix in WRITERS else ".jsonl"


def writer_for(output: Output) -> RecordWriter:
    return WRITERS[output.suffix](output)
