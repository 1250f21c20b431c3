"""Reading the items of a table: columns with their types, and constraints."""

import re
from collections.abc import Sequence

from ari_cli.schema.languages.sql.catalog import Column, ColumnType, Table
from ari_cli.schema.languages.sql.checks import literal, rules_of
from ari_cli.schema.languages.sql.scalar_types import is_built_in
from ari_cli.schema.languages.sql.tokens import END, Cursor, Kind, Token, Unreadable, first_names, split

_TYPE_WORDS = frozenset(
    {"VARYING", "PRECISION", "UNSIGNED", "SIGNED", "ZEROFILL", "WITH", "WITHOUT", "LOCAL", "TIME", "ZONE"}
    | {"CHAR", "VARCHAR", "RAW", "YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "TO"}
)
_CONSTRAINTS = ("CONSTRAINT", "PRIMARY", "FOREIGN", "UNIQUE", "CHECK")
_NOT_TYPES = (*_CONSTRAINTS, "NOT", "NULL", "DEFAULT", "REFERENCES", "AS", "GENERATED", "COLLATE", "")
_OTHER_ITEMS = (
    *("PRIMARY KEY", "FOREIGN KEY", "CHECK (", "NOT NULL", "PERIOD FOR", "SUPPLEMENTAL LOG", "SCOPE FOR"),
    *("EXCLUDE USING", "EXCLUDE (", "KEY (", "INDEX (", "FULLTEXT (", "SPATIAL ("),
)
_INDEXES = ("KEY", "INDEX", "FULLTEXT", "SPATIAL", "VECTOR")
_INDEX_KINDS = ("KEY", "INDEX", "CLUSTERED", "NONCLUSTERED", "UNIQUE", "USING", "COLUMNSTORE")
_BEFORE_TYPE_NAMES = ("AT", "IS", "DELETE", "UPDATE", "USING", "CHARACTER", "FORMAT")  # as in AT TIME ZONE
_MOST_DIMENSIONS = 6  # of an array in Postgres
_COUNTERS = ("IDENTITY", "AUTO_INCREMENT", "AUTOINCREMENT")
# Hints for the server, banners, and columns that were commented out.
_NO_PROSE = re.compile(r"/\*M?[!+]|--HINT|/\*+ Object:|(?:--|#)\s*\S++\s+\w++(?:\(.*\))?[A-Z\s]*+,\s*$")


def prose(tokens: Sequence[Token]) -> str:
    """The comments beside and above the tokens."""
    remarks = (remark for token in tokens for remark in token.remarks if not _NO_PROSE.match(remark))
    lines = (line.strip("-#*/= \t") for remark in remarks for line in remark.splitlines())
    return " ".join(filter(None, lines))


def add_item(table: Table, item: Sequence[Token]) -> None:
    if _is_column(table, item):
        table.add(read_column(table, item))
    else:
        add_constraint(table, Cursor(item))


def looks_like_column(cursor: Cursor) -> bool:
    """A word and then a type. Some dialect allows a column called `key`, `primary` or `force`."""
    second = cursor.peek(1)
    return second.is_name and (is_built_in(second.text) or second.key in ("ARRAY", "STRUCT"))


def _is_column(table: Table, item: Sequence[Token]) -> bool:
    """What is not known to be a constraint or an index is a column, so that none is lost."""
    cursor = Cursor(item)
    first, second, third = (cursor.peek(ahead) for ahead in range(3))
    if cursor.accept(*_OTHER_ITEMS):
        return False
    if first.key not in (*_CONSTRAINTS, *_INDEXES, "DEFAULT") or second.key == "AS":
        return True
    # `KEY date (date)` lists a column where `key varchar(10)` has a length.
    listed = third.items[0] if third.key == "(" and third.items else END
    names_column = second.key not in ("ENUM", "SET") and table.column(listed.text)
    if names_column or listed.key == "(" or listed.kind is Kind.QUOTED_NAME:
        return False
    if first.key in _INDEXES:
        return second.key not in _INDEX_KINDS and (third.key not in _INDEX_KINDS or _is_unique_column(item))
    return looks_like_column(cursor) and third.key not in _CONSTRAINTS


def _is_unique_column(item: Sequence[Token]) -> bool:
    """`key text UNIQUE`, but not SQL Server's `INDEX ix UNIQUE (a)`."""
    return item[2].key == "UNIQUE" and (item[0].key != "INDEX" or is_built_in(item[1].text))


def read_column(table: Table, item: Sequence[Token]) -> Column:
    cursor = Cursor(item)
    name = cursor.take()
    if name.kind in (Kind.MARK, Kind.GROUP):
        raise Unreadable(name.start, "a column's name should come here; correct the statement")
    column = Column(name.text, read_type(cursor), prose(item))
    read_attributes(table, column, cursor)
    return column


def read_type(cursor: Cursor) -> ColumnType:
    if cursor.peek().kind is not Kind.QUOTED_NAME and cursor.peek().key in _NOT_TYPES:
        return ColumnType()
    cursor.accept("NATIONAL", "UNSIGNED BIG", "VARYING", "NATIVE")
    found = ColumnType(cursor.name())
    if cursor.peek().key == "<":
        _read_generic(found, cursor.take().items)
    while cursor.peek().key == "(" or cursor.peek().key in _TYPE_WORDS:
        if cursor.peek().key != "(":
            found.modifiers.append(cursor.take().key)
            continue
        for argument in split(cursor.group()):
            value = literal(argument[:2] if argument[0].key == "-" else argument[:1])
            if type(value) is str:
                found.labels.append(value)
            elif type(value) is int or argument[0].key == "*":  # Oracle's NUMBER(*, 0)
                found.sizes.append(38 if value is None else value)
    for _ in range(_MOST_DIMENSIONS):
        if cursor.accept("ARRAY [", "ARRAY", "["):
            found = ColumnType(("array",), element=Column("", found))
    return found


def _read_generic(generic: ColumnType, inner: Sequence[Token]) -> None:
    scope = Table(generic.name)
    if generic.name[-1].upper() == "ARRAY":
        generic.element = read_column(scope, [Token(Kind.WORD, ""), *inner])
        generic.element.is_nullable = False
    elif generic.name[-1].upper() == "STRUCT":
        members = ([token for token in member if token.key != ":"] for member in split(inner))
        generic.members = [read_column(scope, member) for member in members]


def read_attributes(table: Table, column: Column, cursor: Cursor) -> None:
    """All that may follow a column's type. A word that says nothing about values is passed over."""
    constraint = ""
    while cursor:
        if cursor.accept("NOT NULL"):
            column.is_nullable = cursor.accept("DISABLE")
        elif cursor.accept("NULL"):
            column.is_nullable = True
        elif cursor.accept("CONSTRAINT"):
            constraint = cursor.take().text
        elif cursor.accept("PRIMARY KEY"):
            column.is_primary_key = True
        elif cursor.accept("GENERATED ALWAYS AS IDENTITY", "GENERATED BY DEFAULT", "AS IDENTITY", *_COUNTERS):
            cursor.accept("ON NULL")
            column.has_default, column.is_nullable = True, False
        elif cursor.accept("AS"):
            column.has_default = column.is_computed = True
        elif cursor.accept("DEFAULT"):
            read_default(column, cursor)
        elif cursor.accept("CHECK"):
            scope = Table(table.name, columns={column.name: column})
            _add_check(scope, constraint or f"{table.name[-1]}_{column.name}_check", cursor)
        elif cursor.accept("REFERENCES"):
            _add_references([column], cursor)
        elif cursor.accept("COMMENT"):
            column.comment = cursor.text()
        elif cursor.accept("OPTIONS"):
            column.comment = described(cursor.group()) or column.comment
        elif cursor.accept("AFTER", "COLLATE", "CHARACTER SET", "CHARSET"):
            cursor.take()  # a name, which may be spelled like a keyword
        elif not cursor.accept("SET NULL", "SET DEFAULT"):  # after ON DELETE
            _refuse_next_column(cursor)


def _refuse_next_column(cursor: Cursor) -> None:
    token, following = cursor.take(), cursor.peek()
    is_keyword = token.key in _BEFORE_TYPE_NAMES or not following.is_name
    if token.starts_line and token.is_name and not is_keyword and is_built_in(following.text):
        raise Unreadable(token.start, f"a comma is missing before {token.text}; add it")


def read_default(column: Column, cursor: Cursor) -> None:
    cursor.accept("ON NULL")
    written = [cursor.take()]
    if written[0].key in ("-", "+"):
        written.append(cursor.take())
    column.has_default = written[0].key != "NULL"
    is_whole = cursor.peek().kind is not Kind.MARK or cursor.peek().key in ("::", "")
    column.default = literal(written) if is_whole else None


def described(options: Sequence[Token]) -> str:
    """BigQuery's OPTIONS(description="...")."""
    cursor = Cursor(options)
    return cursor.text() if cursor.skip_past("DESCRIPTION =") else ""


def add_constraint(table: Table, cursor: Cursor) -> None:
    name = ""
    if cursor.accept("CONSTRAINT") and cursor.peek().key not in _CONSTRAINTS:
        name = cursor.take().text
    if cursor.accept("CHECK"):
        _add_check(table, name, cursor)
    elif cursor.accept("PRIMARY KEY"):
        for column in _listed_columns(table, cursor):
            column.is_primary_key = True
    elif cursor.accept("FOREIGN KEY"):
        columns = _listed_columns(table, cursor)
        if cursor.accept("REFERENCES"):
            _add_references(columns, cursor)
    elif cursor.accept("NOT NULL"):
        for column in table.columns_named([cursor.take().text]):
            column.is_nullable = False
    elif cursor.accept("DEFAULT"):  # SQL Server's DEFAULT 0 FOR quantity
        value = Cursor(cursor.rest())
        if cursor.skip_past("FOR") and (filled := table.column(cursor.take().text)):
            read_default(filled, value)


def _listed_columns(table: Table, cursor: Cursor) -> list[Column]:
    while cursor and cursor.peek().key != "(":
        cursor.take()
    return table.columns_named(first_names(cursor.group()))


def _add_references(columns: Sequence[Column], cursor: Cursor) -> None:
    table = cursor.name()[-1]
    keys = first_names(cursor.group())
    for position, column in enumerate(columns):
        column.references = f"{table}.{keys[position]}" if position < len(keys) else table


def _add_check(table: Table, name: str, cursor: Cursor) -> None:
    cursor.accept("NOT FOR REPLICATION")
    condition = cursor.group()
    if cursor.accept("NOT ENFORCED", "DISABLE"):
        return
    for column_name, keywords in rules_of(condition):
        if column := table.column(column_name):
            column.checks.append((name or f"{table.name[-1]}_{column.name}_check", keywords))
