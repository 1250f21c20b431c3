"""CSV and TSV. Text that would be read as something else is quoted, as a database does it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter
from types import NoneType
from typing import Any, BinaryIO

from ari_cli.outputs.columns import Columns
from ari_cli.outputs.writer import Output, RecordWriter, WriteBatch
from ari_cli.records.tables import TOTAL
from ari_cli.support.errors import AriError
from ari_cli.values.cells import NULL_MARKERS, ROUNDED
from ari_cli.values.scalars import Rejection, json_text, shown, to_text
from ari_cli.values.table import types_in

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".psv": "|"}
_FORMULA = re.compile(r"[\t\r]|\s*[-+=@\uff0b\uff0d\uff1d\uff20]")
# A number, a phone number, or dashes that stand for nothing.
_HARMLESS = re.compile(r"[-+][\d ()./,-]*\d(?:[eE][-+]?\d+|%| ?(?:x|ext\.?) ?\d+)?|-+|\+")
_ATTRIBUTE = re.compile(r"@[\w.:@-]+")  # as the names of XML's attributes and of JSON-LD's keys


class CsvWriter(RecordWriter):
    def __init__(self, output: Output) -> None:
        super().__init__(output)
        self._columns, self._delimiter = Columns(output), _DELIMITERS[output.suffix]
        self._marks = '"', "\r", "\n", "\0", "E+", self._delimiter
        self._has_mark = re.compile("|".join(map(re.escape, self._marks))).search
        self._needs_quotes = re.compile(rf'\A\s|\A\Z|["\r\n{re.escape(self._delimiter)}]').search
        self._reserved = {"", *NULL_MARKERS, self._columns.names[0]}
        self._header = self._delimiter.join(map(self._name_cell, self._columns.names)) + "\n"

    def encode(self, record: Any) -> str:
        values = self._columns.values(record)
        return self._line([self._cell(value, position) for position, value in enumerate(values)])

    def pack_all(self, records: Sequence[Any]) -> bytes:
        values = self._columns.of_all(records)
        columns = [self._cells(column, position) for position, column in enumerate(values)]
        rows = zip(*columns, strict=True)
        has_total = bool(values) and str in types_in(values[0]) and any(map(TOTAL.fullmatch, columns[0]))
        if all(map(all, columns)) and not has_total:
            return self.pack(list(map(self._delimiter.join, rows)))
        return self.pack([self._line(list(cells)) for cells in rows])

    def pack(self, encoded: list[str]) -> bytes:
        return "\n".join([*encoded, ""]).encode()

    @contextmanager
    def open(self, stream: BinaryIO) -> Iterator[WriteBatch]:
        def write(lines: bytes) -> None:
            stream.write(lines)

        write(self._header.encode())
        yield write

    def _name_cell(self, name: str) -> str:
        if _FORMULA.match(name) and not _ATTRIBUTE.fullmatch(name):
            try:
                name = self._as_no_formula(name)
            except Rejection as rejection:
                raise AriError(f"{self.output.name}: the column name {rejection.reason}") from None
        return _quoted(name) if self._needs_quotes(name) else name

    def _cells(self, values: Sequence[Any], position: int) -> Sequence[str]:
        types = types_in(values)
        if types == {int}:
            return list(map(str, values))
        if types == {str} and self._are_ordinary(values):
            return values
        if types - {NoneType} in ({str}, {bool}):
            cells = {value: self._cell(value, position) for value in set(values)}
            return [cells[value] for value in values]
        return [self._cell(value, position) for value in values]

    def _are_ordinary(self, texts: Sequence[str]) -> bool:
        """Each starts with a letter or a digit, and holds nothing that a reader would stumble on."""
        joined = "".join(texts)
        has_mark = any(mark in joined for mark in self._marks)
        if has_mark or not self._reserved.isdisjoint(map(str.rstrip, texts)):
            return False
        return "".join(map(itemgetter(0), texts)).isalnum()

    def _cell(self, value: Any, position: int) -> str:
        if type(value) is not str:
            return self._other_cell(value, position)
        if value[:1].isalnum() and not self._has_mark(value) and value.rstrip() not in self._reserved:
            return value
        return self._text_cell(value, position)

    def _text_cell(self, text: str, position: int) -> str:
        try:
            if "\0" in text:
                raise Rejection(f"{shown(text)} holds a null character, which readers of CSV refuse")
            if _FORMULA.match(text):
                text = self._as_no_formula(text)
        except Rejection as rejection:
            raise Rejection(rejection.reason, self._columns.fields[position].path) from None
        bare = text.strip()
        is_misread = bare in self._reserved or ROUNDED.fullmatch(bare)
        return _quoted(text) if is_misread or self._needs_quotes(text) else text

    def _as_no_formula(self, text: str) -> str:
        if self.output.formulas == "keep" or _HARMLESS.fullmatch(text):
            return text
        if self.output.formulas == "escape":
            return f"'{text}"
        raise Rejection(
            f"{shown(text)} would be run as a formula by a spreadsheet; "
            "pass --formulas keep, or --formulas escape to put a ' before it"
        )

    def _other_cell(self, value: Any, position: int) -> str:
        if value is None:
            return ""
        style = self._columns.cell_styles[position]
        if type(value) is bool and style == "digit":
            return "1" if value else "0"
        if (text := to_text(value)) is not None:
            return text
        text = (
            _postgres_array(value) if type(value) is list and style == "postgres-array" else json_text(value)
        )
        return _quoted(text) if self._needs_quotes(text) else text

    def _line(self, cells: list[str]) -> str:
        first = next(filter(None, cells), None)
        if first is None:
            raise Rejection("the record has no value, and readers skip an empty row; write JSONL")
        if TOTAL.fullmatch(first):  # or it would be taken for a row of totals
            cells[cells.index(first)] = _quoted(first)
        return self._delimiter.join(cells)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _postgres_array(value: Any) -> str:
    if type(value) is list:
        return "{" + ",".join(map(_postgres_array, value)) + "}"
    if value is None:
        return "NULL"
    text = json_text(value) if type(value) is dict else to_text(value) or ""
    if type(value) in (str, dict):
        return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'
    return text
