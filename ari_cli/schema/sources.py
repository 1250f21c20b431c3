"""What a schema argument names: a schema document, or a file of records."""

import io
import os
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ari_cli.records.files import LINE_SUFFIXES, TABLE_SUFFIXES, RecordFile
from ari_cli.schema.languages.json_schema.documents import MAX_FILE_BYTES, YAML_SUFFIXES, Document, parse
from ari_cli.schema.recognition import holds_schemas
from ari_cli.schema.samples import Sample, read_sample, take_sample
from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM, FileName, display_name, open_input

_YAML_START = re.compile(rb"""(?:\s*#.*\n)*\s*(?:---|%YAML|["']?[\w$-]+["']?:\s)""")
_NEXT_DOCUMENT = re.compile(rb"\}\s*\{")
_OTHER_LANGUAGES = {".xsd": "XML Schema", ".xml": "XML", ".avsc": "Avro", ".proto": "Protobuf", ".sql": "SQL"}


def split_argument(argument: FileName) -> tuple[str, str]:
    """The file and the fragment. A file's own name may hold a #."""
    text = os.fspath(argument)
    cuts = [len(text), *(index for index, character in enumerate(text) if character == "#")]
    cut = next((cut for cut in cuts if os.path.lexists(text[:cut])), min(cuts))
    return text[:cut], text[cut + 1 :]


def real_path(file: FileName) -> Path | None:
    """None for a pipe."""
    return Path(file).resolve() if file != STANDARD_STREAM and Path(file).is_file() else None


def read_source(file: str, delimiter: str | None, *, has_fragment: bool = False) -> Document | Sample:
    name, suffix = display_name(file), Path(file).suffix.lower()
    if re.match(r"https?://", file):
        raise AriError(f"{file}: is not fetched; download it, and name the file")
    if suffix in _OTHER_LANGUAGES:
        raise AriError(f"{name}: {_OTHER_LANGUAGES[suffix]} is not read; give a JSON Schema, or records")
    if suffix in TABLE_SUFFIXES + LINE_SUFFIXES:
        return read_sample(file, delimiter=delimiter)
    with open_input(file) as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    records = RecordFile(io.BytesIO(content), file, delimiter=delimiter)
    start = content[:4096].decode("utf-8-sig", "replace").lstrip().encode()
    if not start:
        raise AriError(f"{name}: is empty; give a JSON Schema, or records")
    is_document = suffix in YAML_SUFFIXES or _YAML_START.match(start) or start.startswith(b"/")
    if not is_document and (not start.startswith(b"{") or _holds_many(content, file)):
        if records.format == "csv" and len(records.table.columns) < 2:
            raise AriError(
                f"{name}: is not JSON, YAML or a table; a table of one column needs the suffix .csv"
            )
        return take_sample(records)
    parsed = parse(content, name, suffix)
    if has_fragment or is_document or holds_schemas(parsed):
        if not isinstance(parsed, dict):
            raise AriError(f"{name}: is not a schema, which is an object; give records as JSON, JSONL or CSV")
        return Document(parsed, name, real_path(file))
    warning = f"{name}: does not look like a JSON Schema, so it is read as one record"
    return replace(take_sample(records), warnings=(warning,))


def _holds_many(content: bytes, file: str) -> bool:
    """Whether another JSON document follows the first."""
    if not _NEXT_DOCUMENT.search(content):
        return False
    try:
        records = RecordFile(io.BytesIO(content), file).records()
        return sum(isinstance(raw.value, dict) for raw in islice(records, 10)) > 1
    except AriError:
        return False
