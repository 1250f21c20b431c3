"""The rows of a table in a SQLite database, which is opened for reading only."""

import math
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.protocol import Batch, Contents, ReadOptions, records_of
from ari_cli.records.raw import RawRecord, decode_record
from ari_cli.records.utf8 import NOT_UTF8, decoded, is_damaged
from ari_cli.support.errors import AriError
from ari_cli.support.references import resolved
from ari_cli.support.wording import some
from ari_cli.values.table import Column

_BATCH_ROWS = 2048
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
    batches = _batches(source.name, found[0], _flags(options.schema() if options.schema else {}))
    return Contents(records_of(batches), batches=batches)


def _flags(schema: dict[str, Any]) -> list[str]:
    """The columns that are booleans to the schema of the records. SQLite stores those as 1 and 0."""
    flags = []
    for name, declared in resolved(schema, schema).get("properties", {}).items():
        types = declared.get("type", ()) if isinstance(declared, dict) else ()
        if "boolean" in types and "integer" not in types and "number" not in types:
            flags.append(name)
    return flags


@dataclass(frozen=True)
class _Batch(Batch):
    first_row: int
    names: list[str]
    loaders: Sequence[Callable[[Any], Any]]  # one for each name
    rows: list[tuple[Any, ...]]

    def records(self) -> Iterator[RawRecord]:
        for number, row in enumerate(self.rows, self.first_row):
            if problem := _problem(row):
                yield RawRecord(number, ascii(row), None, problem)
            else:
                values = (load(value) for load, value in zip(self.loaders, row, strict=True))
                yield RawRecord(number, "", dict(zip(self.names, values, strict=True)))

    def by_key(self) -> dict[str, Column] | None:
        columns = list(zip(*self.rows, strict=True))
        if any(map(_problem, columns)):
            return None
        values = (list(map(load, column)) for load, column in zip(self.loaders, columns, strict=True))
        return dict(zip(self.names, values, strict=True))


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


def _batches(file: str, table: str, flags: list[str]) -> Iterator[_Batch]:
    with _opened(file) as database:
        quoted = table.replace('"', '""')
        json_columns = [name for (name,) in database.execute(_JSON_COLUMNS, [table])]
        rows = database.execute(f'SELECT * FROM "{quoted}"')
        columns = [description[0] for description in rows.description]
        special = dict.fromkeys(flags, _flag) | dict.fromkeys(json_columns, _spelled_value)
        loaders = [special.get(name, _exact) for name in columns]
        first_row = 1
        while stored := rows.fetchmany(_BATCH_ROWS):
            yield _Batch(first_row, columns, loaders, stored)
            first_row += len(stored)


def _flag(stored: Any) -> Any:
    return bool(stored) if stored in (0, 1) else _exact(stored)


def _spelled_value(stored: Any) -> Any:
    """SQLite lets a JSON column hold any text, and that stays as it is."""
    if type(stored) is not str:
        return _exact(stored)
    decoded_text = decode_record(0, stored.encode())
    return stored if decoded_text.problem else decoded_text.value


def _problem(values: Sequence[Any]) -> str | None:
    """Of a row, or of a column."""
    if math.inf in values or -math.inf in values:  # SQLite stores NaN as null
        return "it holds an infinite number, which JSON cannot"
    return NOT_UTF8 if is_damaged("".join([value for value in values if type(value) is str])) else None


def _exact(value: Any) -> Any:
    if type(value) is float:
        return Decimal(repr(value))
    return value.hex() if type(value) is bytes else value
