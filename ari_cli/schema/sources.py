"""What a schema argument names: a schema document, or a file of records."""

import io
import os
import re
from dataclasses import replace
from pathlib import Path

from ari_cli.records.known_formats import format_by_suffix
from ari_cli.records.record_files import RecordFile
from ari_cli.schema.languages.json_schema.documents import MAX_FILE_BYTES, Place
from ari_cli.schema.languages.known_languages import DEFAULT_LANGUAGE, UNREAD_LANGUAGES, language_by_suffix
from ari_cli.schema.languages.protocol import SchemaFile
from ari_cli.schema.samples import Sample, read_sample, take_sample
from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM, FileName, display_name, open_input, refuse_binary

_OBJECT_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")  # after any byte-order mark


def split_argument(argument: FileName) -> tuple[str, str]:
    """The file and the fragment. A file's own name may hold a #."""
    text = os.fspath(argument)
    cuts = [len(text), *(index for index, character in enumerate(text) if character == "#")]
    cut = next((cut for cut in cuts if os.path.lexists(text[:cut])), min(cuts))
    return text[:cut], text[cut + 1 :]


def real_path(file: FileName) -> Path | None:
    """None for a pipe."""
    return Path(file).resolve() if file != STANDARD_STREAM and Path(file).is_file() else None


def read_source(file: str, fragment: str, delimiter: str | None) -> Place | Sample:
    name, suffix = display_name(file), Path(file).suffix.lower()
    if re.match(r"https?://", file):
        raise AriError(f"{file}: is not fetched; download it, and name the file")
    if suffix in UNREAD_LANGUAGES:
        raise AriError(f"{name}: {UNREAD_LANGUAGES[suffix]} is not read; give a JSON Schema, or records")
    language = language_by_suffix(suffix)
    if language is None and format_by_suffix(suffix):
        return read_sample(file, delimiter=delimiter)
    with open_input(file) as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    refuse_binary(content, name)
    place = (language or DEFAULT_LANGUAGE).read(SchemaFile(content, name, suffix, real_path(file)), fragment)
    return place or _unannounced_records(content, file, delimiter)


def _unannounced_records(content: bytes, file: str, delimiter: str | None) -> Sample:
    """Nothing in the file's name says that it holds records, so it may be a mistake."""
    opened = RecordFile(io.BytesIO(content), file, delimiter=delimiter)
    columns = opened.contents.columns
    if columns is not None and len(columns) < 2:
        raise AriError(
            f"{opened.name}: is not JSON, YAML or a table; a table of one column needs the suffix .csv"
        )
    sample = take_sample(opened)
    if len(sample.records) == 1 and not sample.is_table and _OBJECT_START.match(content):
        warning = f"{opened.name}: does not look like a JSON Schema, so it is read as one record"
        return replace(sample, warnings=(warning,))
    return sample
