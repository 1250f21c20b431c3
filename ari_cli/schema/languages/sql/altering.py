"""Statements that change a table after it is made: ALTER, RENAME and DROP."""

from ari_cli.schema.languages.sql.catalog import Catalog, Column, Sort, Table
from ari_cli.schema.languages.sql.columns import (
    add_item,
    described,
    looks_like_column,
    read_attributes,
    read_column,
    read_default,
    read_type,
)
from ari_cli.schema.languages.sql.dialects import Dialect
from ari_cli.schema.languages.sql.tokens import Cursor, Kind, Token, Unreadable, split

# What ADD and DROP may name, besides columns and constraints.
_STORAGE = ("PARTITION", "SUBPARTITION", "SYSTEM VERSIONING", "SUPPLEMENTAL LOG", "OVERFLOW", "ROW DELETION")
_SETTINGS = ("SET", "OWNER TO", "ENABLE", "DISABLE", "VALIDATE", "CONVERT TO", "ORDER BY", "FORCE", "ENGINE")
_VERBS = ("ADD", "DROP", "ALTER", "MODIFY", "CHANGE", "RENAME")


def alter(catalog: Catalog, cursor: Cursor) -> None:
    cursor.accept("FOREIGN")
    namespace = catalog.tables if cursor.take().key == "TABLE" else catalog.types
    cursor.accept("IF EXISTS")
    is_alone = cursor.accept("ONLY")
    table = namespace.find(cursor.name())
    if table is None or table.problem:
        return
    cursor.accept("WITH CHECK", "WITH NOCHECK", "*")
    family = [table] if is_alone else _with_heirs(table)
    verb = ""  # in SQL Server, one ADD or DROP serves a list
    try:
        for action in map(Cursor, split(cursor.rest())):
            if action.peek().key in _VERBS:
                verb = action.take().key
            elif not (verb == "ADD" and looks_like_column(action)) and _read_setting(table, action):
                continue
            _act(catalog, family, verb, action)
    except Unreadable as problem:
        table.problem = problem


def _read_setting(table: Table, action: Cursor) -> bool:
    """Whether it is one, such as LOCK=NONE."""
    if action.accept("COMMENT =", "COMMENT"):
        table.comment = action.text()
    elif action.accept("SET OPTIONS"):
        table.comment = described(action.group()) or table.comment
    else:
        return any(token.key == "=" for token in action.rest()[:4]) or action.accept(*_SETTINGS)
    return True


def _act(catalog: Catalog, family: list[Table], verb: str, action: Cursor) -> None:
    """`family` is the table, and the heirs that change with it."""
    table = family[0]
    if verb == "RENAME":
        _rename(catalog, table, action)
        return
    if verb == "ADD" and table.sort is Sort.DOMAIN and action.accept("VALUE"):
        action.accept("IF NOT EXISTS")
        table.columns["VALUE"].type.labels.append(action.text())
        return
    if not looks_like_column(action) and action.accept(*_STORAGE):
        return
    action.accept("COLUMN" if table.sort is Sort.TABLE else "ATTRIBUTE")
    is_conditional = action.accept("IF NOT EXISTS", "IF EXISTS")
    is_list = action.peek().key == "("
    items = split(action.group()) if is_list else [list(action.rest())]
    for item in filter(None, items):
        for changed in family:
            if verb == "ADD" and not (is_conditional and changed.column(item[0].text)):
                add_item(changed, item)
            elif verb == "DROP":
                _drop(changed, Cursor(item))
            elif verb in ("ALTER", "MODIFY", "CHANGE"):
                _change(changed, verb, item, catalog.dialect)
    if is_list and action.peek().key in _VERBS:
        _act(catalog, family, action.take().key, action)  # Oracle's ADD (a int) ADD (b int)


def _with_heirs(table: Table) -> list[Table]:
    family = [table]
    for member in family:  # which grows
        family += [heir for heir in member.heirs if heir not in family]
    return family


def _drop(table: Table, cursor: Cursor) -> None:
    if cursor.accept("CONSTRAINT", "CHECK"):
        cursor.accept("IF EXISTS")
        dropped = cursor.take().text.lower()
        for column in table.columns.values():
            column.checks = [check for check in column.checks if check[0].lower() != dropped]
    elif cursor.accept("PRIMARY KEY"):
        for column in table.columns.values():
            column.is_primary_key = False
    elif cursor.peek(1).key in ("CASCADE", "RESTRICT") or len(cursor.rest()) == 1:  # not DROP KEY name
        for column in table.columns_named([cursor.take().text]):
            del table.columns[column.name]


def _change(table: Table, verb: str, item: list[Token], dialect: Dialect) -> None:
    column = table.column(item[0].text)
    if column is None:
        return
    cursor = Cursor(item[1:])
    if verb == "CHANGE" and cursor:
        _replace(table, column, read_column(table, item[1:]))
    elif verb == "MODIFY" and dialect is Dialect.MYSQL:  # it says all anew, and Oracle only what changes
        _replace(table, column, read_column(table, item))
    elif cursor.accept("SET DATA TYPE", "TYPE"):
        column.type = read_type(cursor)
    elif cursor.accept("DROP NOT NULL"):
        column.is_nullable = True
    elif cursor.accept("DROP DEFAULT", "DROP IDENTITY"):
        column.has_default, column.default = False, None
    elif cursor.accept("SET DEFAULT"):
        read_default(column, cursor)
    elif cursor.accept("SET", "ADD"):
        read_attributes(table, column, cursor)
    elif not cursor.accept("DROP", "RESET", "RESTART", "OPTIONS", "VISIBLE", "INVISIBLE", "ENCRYPT"):
        if (restated := read_type(cursor)).name:
            column.type = restated
        read_attributes(table, column, cursor)


def _replace(table: Table, old: Column, new: Column) -> None:
    new.is_primary_key |= old.is_primary_key
    new.references = new.references or old.references
    new.checks += old.checks
    table.replace(old, new)


def _rename(catalog: Catalog, table: Table, cursor: Cursor) -> None:
    if cursor.accept("TO", "AS") or len(cursor.rest()) == 1:
        if table.sort in (Sort.TABLE, Sort.VIEW):
            catalog.tables.rename(table, cursor.name())
        else:
            catalog.rename_type(table, cursor.name())
        return
    is_label = cursor.peek(1).kind is Kind.TEXT and cursor.accept("VALUE")
    cursor.accept("COLUMN", "ATTRIBUTE")
    cursor.accept("IF EXISTS")
    old = cursor.take().text
    if not cursor.accept("TO"):
        return
    new = cursor.take().text
    if is_label and (value := table.column("VALUE")):
        value.type.labels = [new if label == old else label for label in value.type.labels]
    else:
        for member in _with_heirs(table):
            member.rename_column(old, new)


def rename_tables(catalog: Catalog, cursor: Cursor) -> None:
    for pair in map(Cursor, split(cursor.rest())):
        if (table := catalog.tables.find(pair.name())) and pair.accept("TO"):
            catalog.tables.rename(table, pair.name())


def drop_tables(catalog: Catalog, cursor: Cursor) -> None:
    """They can still be chosen, since a migration often ends with the way to undo it."""
    cursor.accept("IF EXISTS")
    for name in split(cursor.rest()):
        if table := catalog.tables.find(Cursor(name).name()):
            table.is_dropped = True


def rename_by_procedure(catalog: Catalog, cursor: Cursor) -> None:
    """SQL Server's sp_rename 'table.old', 'new'."""
    texts = [token.text for token in cursor.rest() if token.kind is Kind.TEXT]
    if len(texts) < 2:
        return
    old = tuple(part.strip("[]") for part in texts[0].split("."))
    if (table := catalog.tables.find(old[:-1])) and table.column(old[-1]):
        table.rename_column(old[-1], texts[1])
    elif table := catalog.tables.find(old):
        catalog.tables.rename(table, (texts[1],))
