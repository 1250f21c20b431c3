"""The tables and types that a script has declared so far."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from ari_cli.schema.languages.sql.dialects import Dialect
from ari_cli.schema.languages.sql.tokens import Name, Unreadable

Keywords = dict[str, Any]  # of JSON Schema


@dataclass
class ColumnType:
    name: Name = ()  # SQLite needs none
    modifiers: list[str] = field(default_factory=list)  # further words, as in `int UNSIGNED`
    sizes: list[int] = field(default_factory=list)  # length, or precision and scale
    labels: list[str] = field(default_factory=list)  # of an enum
    members: list["Column"] = field(default_factory=list)  # of a struct
    element: "Column | None" = None  # of an array


@dataclass
class Column:
    name: str
    type: ColumnType
    comment: str = ""
    is_nullable: bool = True
    has_default: bool = False  # the database can fill it
    default: Any = None  # where that is a literal
    is_computed: bool = False
    is_primary_key: bool = False
    references: str = ""
    type_name: str = ""  # of the enum or domain that its type stands for
    checks: list[tuple[str, Keywords]] = field(default_factory=list)  # each with its constraint's name


class Sort(Enum):
    TABLE = auto()
    VIEW = auto()
    COMPOSITE = auto()
    DOMAIN = auto()  # also an enum or an alias. Its one column is called VALUE, as in its checks


@dataclass(eq=False)
class Table:
    """Also a declared type, which is much like one."""

    name: Name
    sort: Sort = Sort.TABLE
    columns: dict[str, Column] = field(default_factory=dict)
    comment: str = ""
    heirs: list["Table"] = field(default_factory=list)  # they get the columns that are added to it
    is_dropped: bool = False
    problem: Unreadable | None = None  # why some of its columns are not known

    def column(self, name: str) -> Column | None:
        if name in self.columns:
            return self.columns[name]
        return next((column for key, column in self.columns.items() if key.lower() == name.lower()), None)

    def add(self, *columns: Column) -> None:
        self.columns |= {column.name: column for column in columns}

    def replace(self, old: Column, new: Column) -> None:
        """In the same position, under the new one's name."""
        columns = [new if column is old else column for column in self.columns.values()]
        self.columns = {column.name: column for column in columns}

    def rename_column(self, old: str, new: str) -> None:
        if column := self.column(old):
            self.replace(column, replace(column, name=new))

    def columns_named(self, names: Sequence[str]) -> list[Column]:
        return [column for name in names if (column := self.column(name))]


class Namespace:
    def __init__(self) -> None:
        self._by_last_part: dict[str, dict[Name, Table]] = defaultdict(dict)

    def __iter__(self) -> Iterator[Table]:
        return (table for namesakes in self._by_last_part.values() for table in namesakes.values())

    def add(self, table: Table) -> None:
        self._by_last_part[table.name[-1].lower()][table.name] = table

    def rename(self, table: Table, name: Name) -> None:
        self._by_last_part[table.name[-1].lower()].pop(table.name, None)
        table.name = table.name[: -len(name)] + name
        self.add(table)

    def matching(self, name: Name) -> list[Table]:
        """Either name may leave out its schema. Letter case counts only where it tells two apart."""
        namesakes = self._by_last_part.get(name[-1].lower(), {})
        if name in namesakes:
            return [namesakes[name]]
        return [table for table in namesakes.values() if _agree(table.name, name)]

    def find(self, name: Name) -> Table | None:
        found = self.matching(name) if name else []
        return found[-1] if found else None


@dataclass
class Catalog:
    dialect: Dialect
    tables: Namespace = field(default_factory=Namespace)  # and views
    types: Namespace = field(default_factory=Namespace)

    def rename_type(self, declared: Table, name: Name) -> None:
        """The columns of that type follow it."""
        uses = []
        for table in (*self.tables, *self.types):
            for column in table.columns.values():
                used = column.type
                while used.element:
                    used = used.element.type
                if self.types.find(used.name) is declared:
                    uses.append(used)
        self.types.rename(declared, name)
        for used in uses:
            used.name = declared.name


def _agree(name: Name, other: Name) -> bool:
    pairs = zip(reversed(name), reversed(other), strict=False)
    return all(part.lower() == other_part.lower() for part, other_part in pairs)
