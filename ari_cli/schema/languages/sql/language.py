"""From a script of DDL, or a SQLite database, to the schema of one of its tables."""

import re
from collections import Counter

from ari_cli.records.byte_source import checked_encoding
from ari_cli.records.formats.sqlite import table_statements
from ari_cli.records.utf8 import BYTE_ORDER_MARK, decoded
from ari_cli.schema.languages.json_schema.documents import Place
from ari_cli.schema.languages.json_schema.roots import advice_to_choose
from ari_cli.schema.languages.protocol import SchemaFile, Translation
from ari_cli.schema.languages.sql.altering import alter, drop_tables, rename_by_procedure, rename_tables
from ari_cli.schema.languages.sql.catalog import Catalog, Sort, Table
from ari_cli.schema.languages.sql.commenting import add_extended_property, comment_on
from ari_cli.schema.languages.sql.creating import create
from ari_cli.schema.languages.sql.dialects import Dialect, dialect_of
from ari_cli.schema.languages.sql.statements import Script
from ari_cli.schema.languages.sql.tokens import Cursor, Unreadable
from ari_cli.schema.languages.sql.translation import Translator
from ari_cli.support.errors import AriError

_HANDLERS = {
    "ALTER": alter,
    "DROP TABLE": drop_tables,
    "RENAME TABLE": rename_tables,
    "COMMENT ON": comment_on,
    "SP_ADDEXTENDEDPROPERTY": add_extended_property,
    "SP_UPDATEEXTENDEDPROPERTY": add_extended_property,
    "SP_RENAME": rename_by_procedure,
}
_LONE_RETURN = re.compile(r"\r(?!\n)")  # the line end of old Macs
_ADDITION_IN_TEXT = re.compile(r"'(?i:\s*+alter\s++table\s++(?P<table>[^\s']++)\s++add\s++(?!constraint))")


def read(file: SchemaFile, fragment: str) -> Place:
    script = _LONE_RETURN.sub("\n", _text(file).removeprefix(BYTE_ORDER_MARK))
    return _read_script(script, dialect_of(script), file, fragment)


def read_database(file: SchemaFile, fragment: str) -> Place:
    return _read_script(";\n".join(table_statements(file.name)), Dialect.SQLITE, file, fragment)


def _text(file: SchemaFile) -> str:
    """Rows of data may hold any bytes, so in UTF-8 a bad one counts only within a statement that is read."""
    if encoding := checked_encoding(file.encoding):
        try:
            return file.content.decode(encoding)
        except UnicodeError:
            raise AriError(f"{file.name}: not {encoding} text; pass another --encoding") from None
    if b"\0" in file.content[:16]:
        raise AriError(
            f"{file.name}: not UTF-8 text; save it as UTF-8, or pass --encoding (utf-16 for what SSMS "
            "calls Unicode); of a Postgres archive, give the output of pg_restore --schema-only"
        )
    return decoded(file.content)


def _read_script(script: str, dialect: Dialect, file: SchemaFile, fragment: str) -> Place:
    try:
        catalog = _catalog(script, dialect)
        tables = _chosen(catalog, fragment, file.name)
        if len(tables) == 1 and (problem := next(iter(tables.values())).problem):
            raise problem
    except Unreadable as error:
        raise AriError(f"{file.name}, line {_line_at(script, error.start)}: {error.reason}") from None
    whole = {name: Table(table.name) if table.problem else table for name, table in tables.items()}
    root = Translation(
        Translator(catalog).document(whole), file, warnings=_warnings(script, tables, file)
    ).root
    return root.below("$defs").below(next(iter(tables))) if len(tables) == 1 else root


def _warnings(script: str, tables: dict[str, Table], file: SchemaFile) -> list[str]:
    """Whether a statement in a string is ever run cannot be told."""
    names = {table.name[-1].lower() for table in tables.values()}
    for found in _ADDITION_IN_TEXT.finditer(script):
        if found["table"].rpartition(".")[2].strip('"`[]').lower() in names:
            place = f"{file.name}, line {_line_at(script, found.start())}"
            return [
                f"{place}: an ALTER TABLE inside a string is not read, so a column may be missing; unquote it"
            ]
    return []


def _line_at(script: str, position: int) -> int:
    return script.count("\n", 0, position) + 1


def _catalog(script: str, dialect: Dialect) -> Catalog:
    catalog = Catalog(dialect)
    for statement in Script(script, dialect).statements():
        cursor = Cursor(statement)
        if cursor.peek().key == "CREATE":
            create(catalog, cursor)
        for start, handler in _HANDLERS.items():
            if cursor.accept(start):
                handler(catalog, cursor)
                break
    return catalog


def _chosen(catalog: Catalog, fragment: str, file_name: str) -> dict[str, Table]:
    """The table that the fragment names, or all of them, by their shortest distinct names."""
    tables = [table for table in catalog.tables if table.sort is Sort.TABLE]
    counts = Counter(table.name[-1].lower() for table in tables)
    names = {
        table: ".".join(table.name) if counts[table.name[-1].lower()] > 1 else table.name[-1]
        for table in tables
    }
    if fragment:
        parts = fragment.removeprefix("/$defs/").split(".")
        found = catalog.tables.matching(tuple(part.strip('"`[]') for part in parts))
        found = [table for table in found if table in names] or found
        if len(found) > 1:
            full_names = " or ".join("#" + ".".join(table.name) for table in found)
            raise AriError(f"{file_name}: several tables are named {fragment}; choose {full_names}")
        if found:
            return {names.get(found[0], found[0].name[-1]): found[0]}
    if not tables:
        raise AriError(f"{file_name}: has no CREATE TABLE; give the script that creates the tables")
    if fragment:
        advice = advice_to_choose(file_name, "a table", list(names.values()), fragment)
        raise AriError(f"{file_name}: has no table {fragment}; {advice}")
    return {name: table for table, name in names.items()}
