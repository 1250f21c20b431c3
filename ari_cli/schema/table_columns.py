"""The field that each column of a table is for, and the record that a row of text cells stands for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import Any, NamedTuple

from ari_cli.schema.cells import CellReader, Need
from ari_cli.schema.column_spellings import filled_cells
from ari_cli.schema.fields import Field
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT
from ari_cli.values.folding import folded
from ari_cli.values.scalars import Rejection
from ari_cli.values.spellings import Spelling
from ari_cli.values.table import Column, Table


class ColumnField(NamedTuple):
    keys: tuple[str, ...]  # from a record down to the field
    field: Field


def fields_by_column(fields: FieldTree, columns: Sequence[str]) -> dict[str, ColumnField]:
    """`customer.name` is for $.customer.name, and `First Name` for $.first_name if it fits no other field."""
    by_name = _by_dotted_name(fields)
    respelled = defaultdict(list)
    for name in by_name.keys() - set(columns):
        respelled[folded(name)].append(name)
    found = {}
    for column in columns:
        names = [column] if column in by_name else respelled.pop(folded(column), [])
        if len(names) == 1:
            found[column] = by_name[names[0]]
    return found


def known_columns(fields: FieldTree) -> frozenset[str]:
    """Folded, for telling a header from a title."""
    return frozenset(map(folded, _by_dotted_name(fields)))


def _by_dotted_name(fields: FieldTree) -> dict[str, ColumnField]:
    """The fields that lie in no list or map. One that has a dot in its own name wins over a nested one."""
    reachable = []
    is_list = fields.is_list
    for steps, field in fields.at.items():
        within_record = steps[1:] if is_list else steps
        if all(isinstance(step, str) for step in within_record):
            reachable.append(ColumnField(tuple(map(str, within_record)), field))
    reachable.sort(key=lambda each: len(each.keys), reverse=True)
    return {".".join(each.keys): each for each in reachable}


@dataclass(frozen=True)
class CellRules:
    """How the cells of one table are read. Worker processes get it, so it holds only data."""

    spellings: dict[str, Spelling]  # by column
    nulls: tuple[str, ...] = ()
    is_inferred: bool = False  # the schema rests on a sample alone
    needs: dict[str, Need] | None = None  # by path. None: each field is needed as it is declared


class RowReader:
    """Gives cells the types that are needed, and the nesting that the schema declares."""

    def __init__(self, fields: FieldTree, columns: Sequence[str], rules: CellRules) -> None:
        self._nulls = rules.nulls
        self._columns: dict[str, tuple[ColumnField, CellReader]] = {}
        for column, place in fields_by_column(fields, columns).items():
            need = None if rules.needs is None else rules.needs.get(place.field.path)
            spelling = rules.spellings.get(column, Spelling())
            reader = CellReader(place.field, need, spelling, rules.nulls, is_inferred=rules.is_inferred)
            self._columns[column] = place, reader
        self._keys = {column: place.keys for column, (place, _) in self._columns.items()}
        depths = {column: _optional_depth(fields, place) for column, (place, _) in self._columns.items()}
        self._optional = {column: depth for column, depth in depths.items() if depth}
        self.header = list(filter(None, columns))
        self._names = [self._keys.get(column, (column,))[0] for column in self.header]
        is_nested = any(len(keys) > 1 for keys in self._keys.values())
        self.is_flat = not is_nested and len(set(self._names)) == len(self.header)

    def record(self, row: dict[str, Any]) -> dict[str, Any]:
        """Raises Rejection. A value that is no text, as in a corrected reject, is taken as it is."""
        values = {}
        for column, cell in row.items():
            if not isinstance(cell, str):
                values[column] = cell
            elif column not in self._columns:
                values[column] = self._undeclared(cell)
            else:
                place, reader = self._columns[column]
                try:
                    values[column] = reader.read(cell)
                except Rejection as rejection:
                    raise Rejection(rejection.reason, place.field.path) from None
        return self._nested(values, row)

    def by_key(self, cells: Table) -> Table:
        """The values of many rows of a flat table."""
        return Table(dict(zip(self._names, self._values(cells), strict=True)), cells.count, cells.amiss)

    def records(self, cells: Table) -> Column:
        """Those of many rows. A row that `record` rejects is noted as amiss."""
        if self.is_flat:
            return self.by_key(cells).records()
        values = Table(dict(zip(self.header, self._values(cells), strict=True)), cells.count)
        rows = list(zip(values.records(), cells.records(), strict=True))
        return cells.converted(lambda some: list(starmap(self._nested, some)), rows)

    def _values(self, cells: Table) -> Iterator[Column]:
        for column, texts in cells.columns.items():
            if column in self._columns:
                yield cells.converted(self._columns[column][1].read_all, texts)
            else:
                yield list(map(self._undeclared, texts))

    def _undeclared(self, cell: str) -> Any:
        return str(cell) if filled_cells([cell], self._nulls) else ABSENT

    def _nested(self, values: dict[str, Any], row: dict[str, Any]) -> dict[str, Any]:
        """An empty cell alone does not make an optional object appear, whatever it stands for."""
        record: dict[str, Any] = {}
        waiting = []
        for column, value in values.items():
            if value is ABSENT:
                continue
            keys = self._keys.get(column) or (column,)
            if column in self._optional and row[column] == "" and type(row[column]) is str:
                waiting.append((column, keys, value))
            else:
                _put(record, keys, value, column)
        for column, keys, value in waiting:
            if _has(record, keys[: self._optional[column]]):
                _put(record, keys, value, column)
        return record


def _optional_depth(fields: FieldTree, place: ColumnField) -> int:
    """How many keys lead to the innermost optional object above it. 0 if there is none."""
    depths = range(len(place.keys) - 1, 0, -1)
    above = zip(depths, fields.ancestors(place.field.path), strict=False)
    return next((depth for depth, field in above if not field.required), 0)


def _has(holder: Any, keys: Sequence[str]) -> bool:
    for key in keys:
        holder = holder.get(key) if type(holder) is dict else None
    return type(holder) is dict


def _put(record: dict[str, Any], keys: Sequence[str], value: Any, column: str) -> None:
    holder = record
    for name in keys[:-1]:
        holder = holder.setdefault(name, {}) if type(holder) is dict else holder
    if type(holder) is not dict or keys[-1] in holder:
        raise Rejection(f"the column {column!r} and another fill the same field; keep one of them")
    holder[keys[-1]] = value
