"""CREATE TABLE, TYPE and DOMAIN."""

from collections.abc import Sequence
from copy import deepcopy

from ari_cli.schema.languages.sql.catalog import Catalog, Column, ColumnType, Sort, Table
from ari_cli.schema.languages.sql.columns import add_item, described, prose, read_attributes, read_type
from ari_cli.schema.languages.sql.tokens import Cursor, Kind, Name, Token, Unreadable, split

MAX_COLUMNS = 10_000  # as in BigQuery; the others allow fewer
_OBJECTS = ("TABLE", "TYPE", "DOMAIN", "VIEW")
_DUMP_IT = "give a dump of the database, or an export of its rows"


def create(catalog: Catalog, cursor: Cursor) -> None:
    first = cursor.take()
    if cursor.accept("TEMP", "TEMPORARY"):  # a procedure's own, which may be named like a real one
        return
    while cursor and cursor.peek().key not in _OBJECTS:
        cursor.take()
    what = cursor.take().key
    is_conditional = cursor.accept("IF NOT EXISTS")
    if cursor.accept("BODY") or (what == "TABLE" and cursor.accept("FUNCTION")):
        return
    table = Table(cursor.name())
    namespace = catalog.tables if what in ("TABLE", "VIEW") else catalog.types
    earlier = namespace.find(table.name)
    is_internal = table.name[-1].startswith(("#", "sqlite_"))
    if is_internal or (is_conditional and earlier and not earlier.is_dropped):
        return
    if what == "VIEW":
        table.sort = Sort.VIEW
        table.problem = Unreadable(
            first.start, "a view does not declare its columns; give an export of its rows"
        )
    try:
        if what == "TABLE":
            table.comment = prose([first, cursor.peek()])
            _read_table(catalog, table, cursor, first.start)
        elif what != "VIEW":
            _read_declared_type(table, cursor)
    except Unreadable as problem:
        table.problem = problem
    namespace.add(table)


def _read_table(catalog: Catalog, table: Table, cursor: Cursor, start: int) -> None:
    if cursor.accept("USING"):  # a virtual table of SQLite, whose settings stand among its columns
        cursor.take()
        items = split(cursor.group())
        names = [item[0].text for item in items if Cursor(item).peek(1).key != "="]
        table.add(*(Column(name, ColumnType()) for name in names))
    elif cursor.accept("PARTITION OF", "OF", "LIKE", "CLONE", "COPY"):
        _inherit(catalog, table, cursor.name(), start).heirs.append(table)
    else:
        cursor.accept("SHARING = METADATA", "SHARING = DATA", "SHARING = NONE")
        items = split(cursor.group())
        _read_options(catalog, table, cursor, start, has_columns=bool(items))
        _read_items(catalog, table, items)
    if not table.columns:
        raise Unreadable(start, f"this statement declares no columns; {_DUMP_IT}")


def _read_items(catalog: Catalog, table: Table, items: Sequence[list[Token]]) -> None:
    if len(items) > MAX_COLUMNS:
        raise Unreadable(items[0][0].start, f"a table has at most {MAX_COLUMNS:,} columns; split it")
    for item in sorted(items, key=_is_constraint):  # which may come before its columns
        if item[0].key == "LIKE":
            _inherit(catalog, table, Cursor(item[1:]).name(), item[0].start)
        else:
            add_item(table, item)


def _is_constraint(item: Sequence[Token]) -> bool:
    return Cursor(item).accept("CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY", "CHECK (")


def _read_options(catalog: Catalog, table: Table, cursor: Cursor, start: int, *, has_columns: bool) -> None:
    """What follows the list of columns."""
    if cursor.peek().key in (",", ")"):
        raise Unreadable(cursor.peek().start, "the list of columns is closed too early; correct its brackets")
    while cursor:
        if cursor.accept("INHERITS"):
            for parent in split(cursor.group()):
                _inherit(catalog, table, Cursor(parent).name(), start).heirs.append(table)
        elif cursor.accept("COMMENT =", "COMMENT") and cursor.peek().kind is Kind.TEXT:
            table.comment = cursor.text()
        elif cursor.accept("OPTIONS"):
            table.comment = described(cursor.group()) or table.comment
        elif has_columns and cursor.accept("AS SELECT"):
            return
        elif cursor.take().key == "SELECT":  # in MySQL, this adds columns to those that are listed
            raise Unreadable(start, f"its columns come from a query; {_DUMP_IT}")


def _inherit(catalog: Catalog, table: Table, name: Name, start: int) -> Table:
    parent = catalog.tables.find(name) or catalog.types.find(name)
    if parent is None:
        raise Unreadable(
            start, f"it takes columns from {'.'.join(name)}, which is not declared above; add that"
        )
    if parent.problem:
        raise parent.problem
    table.columns = deepcopy(parent.columns) | table.columns
    return parent


def _read_declared_type(declared: Table, cursor: Cursor) -> None:
    cursor.accept("FORCE")
    cursor.accept("AS", "IS", "FROM")
    is_list = cursor.accept("TABLE OF", "VARRAY ( OF")
    cursor.accept("OBJECT", "TABLE")
    if cursor.peek().key == "(":
        declared.sort = Sort.COMPOSITE
        for item in split(cursor.group()):
            if item[0].key not in ("MEMBER", "STATIC", "CONSTRUCTOR"):
                add_item(declared, item)
        return
    declared.sort = Sort.DOMAIN
    base = read_type(cursor)
    value = Column("VALUE", ColumnType(("array",), element=Column("", base)) if is_list else base)
    declared.add(value)
    read_attributes(declared, value, cursor)
