"""JSON Schema as a schema language: in JSON or YAML, alone or inside an API description."""

import codecs
import io
import re
from itertools import islice

from ari_cli.records.record_files import RecordFile
from ari_cli.schema.languages.in_json import read_other_language
from ari_cli.schema.languages.json_schema.documents import YAML_SUFFIXES, Document, Place, parse
from ari_cli.schema.languages.json_schema.roots import select
from ari_cli.schema.languages.protocol import SchemaFile, SchemaLanguage
from ari_cli.schema.recognition import holds_schemas
from ari_cli.support.errors import AriError

_YAML_START = re.compile(rb"""(?:\s*#.*\n)*\s*(?:---|%YAML|["']?[\w$-]+["']?:\s)""")
_NEXT_DOCUMENT = re.compile(rb"\}\s*\{")


def _read(file: SchemaFile, fragment: str) -> Place | None:
    start = file.content[:4096].removeprefix(codecs.BOM_UTF8).lstrip()
    if not start:
        raise AriError(f"{file.name}: is empty; give a JSON Schema, or records")
    if place := read_other_language(file, fragment):
        return place
    cannot_be_records = file.suffix in YAML_SUFFIXES or _YAML_START.match(start) or start.startswith(b"/")
    if not cannot_be_records and (not start.startswith(b"{") or _holds_many(file)):
        return None
    parsed = parse(file.content, file.name, file.suffix)
    if not (fragment or cannot_be_records or holds_schemas(parsed)):
        return None
    if not isinstance(parsed, dict):
        raise AriError(
            f"{file.name}: is not a schema, which is an object; give records as JSON, JSONL or CSV"
        )
    return select(Document(parsed, file.name, file.path), fragment)


def _holds_many(file: SchemaFile) -> bool:
    """Whether another JSON document follows the first."""
    if not _NEXT_DOCUMENT.search(file.content):
        return False
    try:
        records = RecordFile(io.BytesIO(file.content), file.name).contents.records
        return sum(isinstance(raw.value, dict) for raw in islice(records, 10)) > 1
    except AriError:
        return False


JSON_SCHEMA = SchemaLanguage((".json", *YAML_SUFFIXES), _read)
