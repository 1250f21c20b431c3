"""What a schema argument names: a schema document, or a file of records."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.compression import split_suffixes, through
from ari_cli.records.known_formats import format_by_suffix
from ari_cli.records.protocol import ReadOptions
from ari_cli.records.record_files import RecordFile
from ari_cli.schema.languages.in_json import HEAD_BYTES, may_be_other_language, read_other_language
from ari_cli.schema.languages.json_schema.documents import Place
from ari_cli.schema.languages.known_languages import DEFAULT_LANGUAGE, language_by_suffix
from ari_cli.schema.languages.protocol import SchemaFile
from ari_cli.schema.samples import Sample, read_sample, take_sample
from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM, FileName, display_name, open_input

_OBJECT_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")  # after any byte-order mark


def real_path(file: FileName) -> Path | None:
    """None for a pipe."""
    return Path(file).resolve() if file != STANDARD_STREAM and Path(file).is_file() else None


def read_source(
    file: str,
    fragment: str,
    options: ReadOptions,
    ref_dirs: Sequence[FileName] = (),
    *,
    prefers_records: bool = False,
) -> Place | Sample:
    """`prefers_records` takes JSON for records, however much it looks like a JSON Schema."""
    name, suffix = display_name(file), split_suffixes(file)[0]
    if re.match(r"https?://", file):
        raise AriError(f"{file}: is not fetched; download it, and name the file")
    language = language_by_suffix(".avsc" if _is_avro_text(file) else suffix)
    argument = f"{file}#{fragment}" if fragment else file
    if language is None and format_by_suffix(suffix):
        return read_sample(argument, options)
    language = language or DEFAULT_LANGUAGE
    wants_records = prefers_records and language is DEFAULT_LANGUAGE
    if wants_records and not may_be_other_language(_head(file)):
        return read_sample(argument, options)
    content = b"" if language.max_bytes is None else _start(file, language.max_bytes + 1)
    # JSON that is too large for a schema may still be records.
    if language is not DEFAULT_LANGUAGE and language.max_bytes and len(content) > language.max_bytes:
        raise AriError(
            f"{name}: is larger than {language.max_bytes >> 20:,} MB; give the schema without data"
        )
    schema_file = SchemaFile(content, name, suffix, real_path(file), ref_dirs, options.encoding)
    options = options._replace(fragment=fragment)
    if wants_records:
        place = read_other_language(schema_file, fragment)
        return place or take_sample(RecordFile(io.BytesIO(content), file, options=options))
    return language.read(schema_file, fragment) or _unannounced_records(content, file, options)


def _start(file: str, size: int) -> bytes:
    with open_input(file) as stream, through(split_suffixes(file)[1], stream, "rb") as unpacked:
        return ByteSource(unpacked, display_name(file)).start(size)


def _head(file: str) -> bytes:
    """As much of the start as can be had without using up a pipe."""
    if real_path(file):
        return _start(file, HEAD_BYTES)[:HEAD_BYTES]
    if file != STANDARD_STREAM:
        return b""
    with open_input(file) as stream:
        return stream.peek(HEAD_BYTES) if isinstance(stream, io.BufferedReader) else b""


def _is_avro_text(file: str) -> bool:
    """People give Avro's schemas the suffix of its data."""
    if not file.lower().endswith(".avro") or real_path(file) is None:
        return False
    with open_input(file) as stream:
        return not stream.read(4).startswith(b"Obj\x01")


def _unannounced_records(content: bytes, file: str, options: ReadOptions) -> Sample:
    """Nothing in the file's name says that it holds records, so it may be a mistake."""
    opened = RecordFile(io.BytesIO(content), file, options=options)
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
