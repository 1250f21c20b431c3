"""Telling the schemas of Avro and BigQuery, which are JSON too, from JSON Schemas and from records."""

import codecs
import re
from typing import Any

import msgspec

from ari_cli.schema.languages.json_schema.documents import Place
from ari_cli.schema.languages.protocol import SchemaFile
from ari_cli.support.extras import on_first_use

HEAD_BYTES = 1 << 14
BIGQUERY_MODES = ("NULLABLE", "REQUIRED", "REPEATED")
_BIGQUERY_TYPES = (
    *("STRING", "BYTES", "INTEGER", "INT64", "FLOAT", "FLOAT64", "NUMERIC", "BIGNUMERIC", "BOOLEAN", "BOOL"),
    *("TIMESTAMP", "DATE", "TIME", "DATETIME", "GEOGRAPHY", "JSON", "INTERVAL", "RANGE", "RECORD", "STRUCT"),
)
_BIGQUERY_KEYS = frozenset(
    {"name", "type", "mode", "fields", "description", "maxLength", "precision", "scale", "roundingMode"}
    | {"collation", "defaultValueExpression", "rangeElementType", "policyTags", "dataPolicies", "categories"}
    | {"foreignTypeDefinition", "timestampPrecision"}
)
_AVRO_NAMED_TYPES = ("record", "error", "enum", "fixed")
_FIELD_LIST = re.compile(rb'"fields"\s*:\s*\[')
_BIGQUERY_TYPE = re.compile(rb'"type"\s*:\s*"(?i:%s)"' % "|".join(_BIGQUERY_TYPES).encode())
_read_avro = on_first_use("schema.languages.avro", "read", "avro")
_read_bigquery = on_first_use("schema.languages.bigquery", "read")


def may_be_other_language(head: bytes) -> bool:
    """A quick look, which spares most files a second parse."""
    is_list = head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"[")
    return bool(_FIELD_LIST.search(head) or (is_list and _BIGQUERY_TYPE.search(head)))


def read_other_language(file: SchemaFile, fragment: str) -> Place | None:
    if not may_be_other_language(file.content[:HEAD_BYTES]):
        return None
    try:
        parsed = msgspec.json.decode(file.content.removeprefix(codecs.BOM_UTF8))
    except (ValueError, RecursionError):
        return None
    place = None
    if _is_avro(parsed):
        place = _read_avro(file, fragment)
    elif fields := _bigquery_fields(parsed):
        place = _read_bigquery(parsed, fields, file, fragment)
    return place


def _is_avro(parsed: Any) -> bool:
    """A record, or a list of named types. BigQuery writes RECORD in capitals, and adds a mode."""
    declared = parsed if isinstance(parsed, list) else [parsed]
    if not all(isinstance(each, dict) and "name" in each and "mode" not in each for each in declared):
        return False
    has_fields = any(isinstance(each.get("fields"), list) for each in declared)
    return has_fields and all(each.get("type") in _AVRO_NAMED_TYPES for each in declared)


def _bigquery_fields(parsed: Any) -> list[Any] | None:
    fields = parsed
    for key in "schema", "fields":
        if isinstance(fields, dict):
            fields = fields.get(key, fields)
    if not isinstance(fields, list) or not all(map(_has_bigquery_keys, fields)):
        return None
    known = sum(str(field["type"]).upper() in _BIGQUERY_TYPES for field in fields)
    is_distinct = len({str(field["name"]) for field in fields}) == len(fields)
    return fields if is_distinct and 2 * known > len(fields) else None


def _has_bigquery_keys(field: Any) -> bool:
    if not isinstance(field, dict) or not {"name", "type"} <= field.keys():
        return False
    return field.get("mode") in BIGQUERY_MODES or field.keys() <= _BIGQUERY_KEYS
