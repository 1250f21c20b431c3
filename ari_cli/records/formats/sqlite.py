"""The rows of a table in a SQLite database, which is opened for reading only."""

import math
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.protocol import Contents, ReadOptions
from ari_cli.records.raw import RawRecord, decode_record
from ari_cli.records.utf8 import NOT_UTF8, decoded, is_damaged
from ari_cli.support.errors import AriError
from ari_cli.support.wording import some

_TABLES = "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
_JSON_COLUMNS = "SELECT name FROM pragma_table_xinfo(?) WHERE lower(type) = 'json' AND hidden != 1"


def table_statements(file: str) -> list[str]:
    with _opened(file) as database:
        return [statement for _, statement in database.execute(_TABLES)]


def read(source: ByteSource, options: ReadOptions) -> Contents:
    with _opened(source.name) as database:
        names = [name for name, _ in database.execute(_TABLES)]
    found = [name for name in names if options.fragment.lower() in ("", name.lower())]
    if len(found) != 1:
        raise AriError(f"{source.name}: choose one of its tables, as in '{source.name}#Name': {some(names)}")
    return Contents(_rows(source.name, found[0]))


@contextmanager
def _opened(file: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{Path(file).resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.text_factory = decoded
            database.execute("PRAGMA trusted_schema = OFF")
            yield database
    except sqlite3.Error as error:
        raise AriError(
            f"{file}: cannot be read as a SQLite database ({error}); give its file, whole and unpacked"
        ) from None


def _rows(file: str, table: str) -> Iterator[RawRecord]:
    with _opened(file) as database:
        quoted = table.replace('"', '""')
        json_columns = [name for (name,) in database.execute(_JSON_COLUMNS, [table])]
        rows = database.execute(f'SELECT * FROM "{quoted}"')
        columns = [description[0] for description in rows.description]
        for number, row in enumerate(rows, 1):
            if problem := next(filter(None, map(_problem, row)), None):
                yield RawRecord(number, ascii(row), None, problem)
                continue
            record = dict(zip(columns, map(_exact, row), strict=True))
            for name in json_columns:
                record[name] = _spelled_value(record[name])
            yield RawRecord(number, "", record)


def _spelled_value(stored: Any) -> Any:
    """SQLite lets a JSON column hold any text, and that stays as it is."""
    if type(stored) is not str:
        return stored
    decoded_text = decode_record(0, stored.encode())
    return stored if decoded_text.problem else decoded_text.value


def _problem(value: Any) -> str | None:
    if type(value) is float and not math.isfinite(value):
        return "it holds an infinite number, which JSON cannot"
    return NOT_UTF8 if type(value) is str and is_damaged(value) else None


def _exact(value: Any) -> Any:
    if type(value) is float:
        return Decimal(repr(value))
    return value.hex() if type(value) is bytes else value
