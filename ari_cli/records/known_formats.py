"""The table of record formats, and which of them a file has."""

import re
from typing import Literal

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.formats.csv_tables import CSV
from ari_cli.records.formats.json_lines import JSONL
from ari_cli.records.formats.json_stream import JSON
from ari_cli.records.protocol import RecordFormat
from ari_cli.support.extras import on_first_use

XLSX = RecordFormat("xlsx", (".xlsx", ".xlsm"), on_first_use("records.formats.xlsx", "read"), has_parts=True)
PARQUET = RecordFormat(
    "parquet", (".parquet",), on_first_use("records.formats.parquet", "read", "parquet"), has_parts=True
)
AVRO = RecordFormat("avro", (".avro",), on_first_use("records.formats.avro", "read", "avro"), has_parts=True)
XML = RecordFormat("xml", (".xml",), on_first_use("records.formats.xml", "read", "xml"), has_parts=True)
SQLITE = RecordFormat(
    "sqlite", (".sqlite", ".sqlite3", ".db"), on_first_use("records.formats.sqlite", "read"), has_parts=True
)

FormatName = Literal["jsonl", "json", "csv", "xlsx", "parquet", "avro", "xml", "sqlite"]
FORMATS = {known.name: known for known in (JSONL, JSON, CSV, XLSX, PARQUET, AVRO, XML, SQLITE)}

_OFTEN_MISNAMED = (JSONL, JSON, CSV)
_OBJECT_LINE = re.compile(rb"\{.*\}\s*")
_XML_START = re.compile(rb"<[?!A-Za-z_]")
_ARRAY_START = re.compile(rb'\[\s*(?:[-\d"{\[\]]|true|false|null|$)')  # not the column [Order ID]


def format_by_suffix(suffix: str) -> RecordFormat | None:
    return next((known for known in FORMATS.values() if suffix in known.suffixes), None)


def format_of(source: ByteSource, suffix: str) -> RecordFormat:
    named = format_by_suffix(suffix)
    if named is None or named in _OFTEN_MISNAMED:
        return _by_content(source.head.lstrip(), named)
    return named


def _by_content(start: bytes, named: RecordFormat | None) -> RecordFormat:
    if named is CSV and not start.startswith((b'{"', b"[{", b"<?xml")):
        return CSV
    lines = [line for line in start.split(b"\n", 50)[:50] if line.strip()]
    if not lines:
        return JSONL
    if _XML_START.match(start):
        return XML
    if _ARRAY_START.match(start):
        is_whole_line = lines[0].rstrip().endswith(b"]") and lines[0].count(b"[") == lines[0].count(b"]")
        is_one_of_many = lines[1].startswith((b"[", b"{")) if len(lines) > 1 else named is JSONL
        return JSONL if is_whole_line and is_one_of_many else JSON
    if lines[0].strip() == b"{" or b"}\r{" in lines[0]:
        return JSON
    wraps_list = lines[0].rstrip().endswith(b"[")
    if named is JSONL or (any(map(_OBJECT_LINE.fullmatch, lines[:5])) and not wraps_list):
        return JSONL
    return JSON if start.startswith(b"{") or named is JSON else CSV
