"""Lookups that a mapping keeps in CSV files beside it. A row holds the reference, and in memory the cells."""

import csv
import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ari_cli.artifacts.conversions import TableFile
from ari_cli.artifacts.jsonl import place_of, validate
from ari_cli.artifacts.mapping_rows import Computed, MappingRow, Match
from ari_cli.support.errors import AriError
from ari_cli.support.files import read_text, relative_name
from ari_cli.support.wording import some

Cells = dict[str, str | None]
_SUFFIXES = ".csv", ".tsv"
_MOST_MEGABYTES = 50


class TableFolder:
    """The folder of a mapping. A mapping arrives in a pull request, so it can name no file elsewhere."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[TableFile, Cells] = {}

    def with_cells(self, row: dict[str, Any], place: str) -> dict[str, Any]:
        """For a row as it is written."""
        convert = row.get("convert")
        if isinstance(convert, dict) and convert.get("lookup_from") is not None:
            if "lookup" in convert:
                raise AriError(f'{place}: "lookup" and "lookup_from" both give the table; remove one')
            return row | {"convert": convert | {"lookup": self._cells(convert["lookup_from"], place)}}
        if isinstance(row.get("tables"), dict):
            return row | {"cells": {name: self._cells(table, place) for name, table in row["tables"].items()}}
        return row

    def file_of(self, table: TableFile) -> str:
        folder = os.path.realpath(self._folder)
        file = Path(os.path.realpath(self._folder / table.file))
        if Path(table.file).is_absolute() or not file.is_relative_to(folder):
            raise AriError(f"the table {table.file} is not within the mapping's folder; put it there")
        if file.suffix.lower() not in _SUFFIXES:
            raise AriError(f"the table {table.file} is no .csv or .tsv file; save it as one")
        if not os.path.isfile(file):  # noqa: PTH113 - it never raises
            raise AriError(f"the table {table.file} is not in the mapping's folder; put it there")
        return relative_name(file)

    def _cells(self, written: Any, place: str) -> Cells:
        table = validate(TableFile, written, f"{place}: the table")
        if table not in self._read:
            try:
                self._read[table] = _read_cells(self.file_of(table), table)
            except AriError as error:
                raise AriError(f"{place}: {error}") from None
        return self._read[table]


def tables_of(row: MappingRow) -> list[TableFile]:
    if isinstance(row, Match) and row.convert and row.convert.lookup_from:
        return [row.convert.lookup_from]
    return list(row.tables.values()) if isinstance(row, Computed) else []


def _read_cells(file: str, table: TableFile) -> Cells:
    if Path(file).stat().st_size > _MOST_MEGABYTES * 10**6:
        raise AriError(
            f"{file}: a table has at most {_MOST_MEGABYTES} MB; keep only the columns that it needs"
        )
    lines = _lines(file, table.delimiter or ("\t" if file.lower().endswith(".tsv") else ","))
    _, names = next(lines, (0, []))
    if len(names) < 2:
        raise AriError(f'{file}: a table needs a header with two columns; check its "delimiter"')
    key_at = _column(names, table.key, file) if table.key is not None else 0
    first_other = 1 if key_at == 0 else 0
    value_at = _column(names, table.value, file) if table.value is not None else first_other
    cells: Cells = {}
    for number, line in lines:
        if len(line) != len(names):
            raise AriError(
                f"{place_of(file, number)}: its cells are not the {len(names)} of the header; "
                "quote a cell that holds the delimiter"
            )
        key, value = line[key_at], line[value_at] or None
        if cells.setdefault(key, value) != value:
            raise AriError(f"{place_of(file, number)}: {key!r} has a second value; keep one")
    return cells


def _lines(file: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(read_text(file), newline=""), delimiter=delimiter, strict=True)
    try:
        yield from ((reader.line_num, line) for line in reader if any(line))
    except csv.Error as error:
        raise AriError(f"{place_of(file, reader.line_num)}: not CSV ({error}); check its quotes") from None


def _column(names: list[str], name: str, file: str) -> int:
    if names.count(name) != 1:
        raise AriError(f"{file}: needs exactly one column {name!r}, and has {some(names)}")
    return names.index(name)
