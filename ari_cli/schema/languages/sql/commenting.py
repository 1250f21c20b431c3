"""Statements that describe a table or a column."""

from ari_cli.schema.languages.sql.catalog import Catalog
from ari_cli.schema.languages.sql.tokens import Cursor, Kind, split

_PARAMETERS = ("name", "value", *(f"level{level}{part}" for level in range(3) for part in ("type", "name")))
_DESCRIPTIONS = ("ms_description", "description", "comment", "caption")


def comment_on(catalog: Catalog, cursor: Cursor) -> None:
    if cursor.accept("COLUMN"):
        *table_name, column_name = cursor.name()
        table = catalog.tables.find(tuple(table_name)) or catalog.types.find(tuple(table_name))
        if table and (column := table.column(column_name)) and cursor.accept("IS"):
            column.comment = cursor.text()
    elif (is_type := cursor.accept("TYPE", "DOMAIN")) or cursor.accept("TABLE", "FOREIGN TABLE"):
        table = (catalog.types if is_type else catalog.tables).find(cursor.name())
        if table and cursor.accept("IS"):
            table.comment = cursor.text()


def add_extended_property(catalog: Catalog, cursor: Cursor) -> None:
    """SQL Server's procedure takes its arguments by name or by position."""
    given = {}
    for parameter, argument in zip(_PARAMETERS, split(cursor.rest()), strict=False):
        is_named = len(argument) > 2 and argument[1].key == "="
        value = argument[2 if is_named else 0]
        if value.kind is Kind.TEXT or not value.text.startswith("@"):  # not a variable
            given[argument[0].text.lower().lstrip("@") if is_named else parameter] = value.text
    name = tuple(given[key] for key in ("level0name", "level1name") if key in given)
    table = catalog.tables.find(name) if given.get("level1type", "").upper() == "TABLE" else None
    if table is None or given.get("name", "").lower() not in _DESCRIPTIONS:
        return
    part = given.get("level2type", "NULL").upper()
    if part == "NULL":
        table.comment = given.get("value", "")
    elif part == "COLUMN" and (column := table.column(given.get("level2name", ""))):
        column.comment = given.get("value", "")
