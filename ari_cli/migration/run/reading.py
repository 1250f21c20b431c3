"""From a file's records to a plan's values: cells get their types, and rejects are unwrapped."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import pydantic

from ari_cli.artifacts.jsonl import Record
from ari_cli.migration.run.rejects import KIND, checksum
from ari_cli.records.formats.csv_rows import split_rows, usual_dialect
from ari_cli.records.raw import RawRecord, decode_record
from ari_cli.records.tables import row_record
from ari_cli.schema.table_columns import CellRules, RowReader
from ari_cli.schema.tree import FieldTree
from ari_cli.values.cells import ExactCell
from ari_cli.values.scalars import Rejection
from ari_cli.values.spellings import Mark, Spelling


class TableFacts(Record, frozen=True):
    """All that it takes to read a row of some table, so a rejected row carries it along."""

    columns: tuple[str, ...] = ()
    delimiter: str | None = pydantic.Field(default=None, min_length=1, max_length=1)
    spellings: dict[str, Spelling] = {}  # noqa: RUF012 - pydantic copies defaults
    nulls: tuple[str, ...] = ()
    exact: tuple[str, ...] = ()  # the columns in which this row has an ExactCell
    checksum: int | None = None  # of this row's text, when that could not be read


@dataclass(frozen=True)
class Source:
    """How the records of one run are read. Worker processes get it, so it holds only data."""

    fields: FieldTree
    rules: CellRules  # without what one table adds
    table: TableFacts | None = None  # where the file is one
    decimal: Mark | None = None  # as this run's --decimal says, which also holds for rejected rows
    other_spellings: dict[str, Any] | None = None  # the source schema, if it lists any


class Taken(NamedTuple):
    raw: RawRecord  # as a rejects file would hold it
    value: Any  # a Rejection stands for a record that cannot be read
    table: dict[str, Any] | None


class RecordReader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._replay_reader = lru_cache(16)(self._reader_for_json)
        self.rows = self._reader_for(source.table) if source.table else None
        self._table = source.table.model_dump(exclude_defaults=True) if source.table else None

    def taken(self, raw: RawRecord) -> Taken:
        if self.rows:
            return Taken(raw, _typed(raw, self.rows), self._table)
        row: Any = raw.value
        if type(row) is dict and row.get("kind") == KIND:
            if "table" in row:
                return self._replayed_cells(raw)
            if "record" in row:
                raw = raw._replace(value=row["record"])
            elif type(text := row.get("text")) is str:
                raw = decode_record(raw.line, text.encode())
        return Taken(raw, Rejection(raw.problem) if raw.problem else raw.value, None)

    def readable_part(self, taken: Taken) -> Any:
        """The record, or what can be read of a row that one of its cells rejects."""
        if not isinstance(taken.value, Rejection) or taken.raw.problem or taken.table is None:
            return taken.value
        reader = self.rows or self._reader_of_cells(TableFacts.model_validate(taken.table), taken.raw)
        cells = taken.raw.value.items()
        readable = {
            name: cell
            for name, cell in cells
            if type(_typed(taken.raw._replace(value={name: cell}), reader)) is dict
        }
        return _typed(taken.raw._replace(value=readable), reader)

    def _replayed_cells(self, raw: RawRecord) -> Taken:
        try:
            facts = TableFacts.model_validate(raw.value["table"])
        except pydantic.ValidationError:
            return Taken(raw, Rejection('its "table" is not as ari wrote it; correct only the record'), None)
        if facts.columns and facts.delimiter is None:  # as text, a workbook's own numbers have points
            unmarked = {column: Spelling(symbol=found.symbol) for column, found in facts.spellings.items()}
            facts = facts.model_copy(update={"spellings": unmarked})
        cells = _cells_again(raw, facts, self._source.rules.nulls)
        value = _typed(cells, self._reader_of_cells(facts, cells))
        return Taken(cells, value, facts.model_dump(exclude_defaults=True))

    def _reader_of_cells(self, facts: TableFacts, cells: RawRecord) -> RowReader:
        columns = () if cells.problem else tuple(cells.value)
        of_table = facts.model_copy(update={"columns": columns, "exact": (), "checksum": None})
        return self._replay_reader(of_table.model_dump_json())  # as text, which can be the key of a cache

    def _reader_for_json(self, facts: str) -> RowReader:
        return self._reader_for(TableFacts.model_validate_json(facts))

    def _reader_for(self, facts: TableFacts) -> RowReader:
        rules, spellings = self._source.rules, facts.spellings
        if mark := self._source.decimal:
            symbols = {column: spelling.symbol for column, spelling in spellings.items()}
            spellings = {
                column: Spelling(decimal=mark, symbol=symbols.get(column)) for column in facts.columns
            }
        rules = replace(rules, spellings=spellings, nulls=(*rules.nulls, *facts.nulls))
        return RowReader(self._source.fields, facts.columns, rules)


def _typed(raw: RawRecord, reader: RowReader) -> Any:
    try:
        return Rejection(raw.problem) if raw.problem else reader.record(raw.value)
    except Rejection as rejection:
        return rejection


def _cells_again(raw: RawRecord, facts: TableFacts, nulls: Collection[str]) -> RawRecord:
    record, text = raw.value.get("record"), raw.value.get("text")
    if type(record) is dict:
        exact = {
            column: ExactCell(record[column]) for column in facts.exact if type(record.get(column)) is str
        }
        return raw._replace(value=record | exact)
    if type(text) is not str:
        return RawRecord(
            raw.line, str(text), None, 'it has no cells; give it a "record", or correct the table'
        )
    dialect = usual_dialect(facts.delimiter or ",")  # a workbook's row is kept as a line of CSV
    rows = list(split_rows(text, raw.line, dialect._replace(width=len(facts.columns))))
    if len(rows) != 1:
        return RawRecord(raw.line, text, None, 'its "text" must be one row')
    if rows[0].problem:
        return rows[0]
    # The text shows a bad byte as \xe9, and a workbook's error as #N/A. Neither may pass for a value.
    is_mended_by_null = any(cell in nulls and cell not in facts.nulls for cell in rows[0].value)
    if checksum(text) == facts.checksum and not is_mended_by_null:
        return RawRecord(raw.line, text, None, str(raw.value.get("reason") or 'correct its "text"'))
    return row_record(rows[0], facts.columns)
