"""CSV and TSV files as spreadsheets and databases save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, pairwise

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.formats.csv_cuts import RowCutter
from ari_cli.records.formats.csv_dialects import dialect_of
from ari_cli.records.formats.csv_rows import Dialect, split_rows, with_exact_cells
from ari_cli.records.protocol import Batch, Contents, ReadOptions, RecordFormat, records_of
from ari_cli.records.raw import SAMPLED_CHARACTERS, SAMPLED_RECORDS, Chunk, RawRecord
from ari_cli.records.tables import HEAD_ROWS, TOTAL, Header, find_header, is_filled, table_records
from ari_cli.records.utf8 import BYTE_ORDER_MARK, decoded
from ari_cli.values.cells import NULL_MARKERS, ROUNDED

_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


@dataclass(frozen=True)
class CsvBatch(Batch):
    """Whole rows, not yet read."""

    chunk: Chunk
    dialect: Dialect
    header: Header
    exact: re.Pattern[str] | None  # the cells whose quotes say that they are text
    is_last: bool

    def records(self) -> Iterator[RawRecord]:
        rows = split_rows(decoded(self.chunk.content), self.chunk.first_line, self.dialect)
        if exact := self.exact:
            rows = (with_exact_cells(row, self.dialect, exact) for row in rows)
        body = (row for row in rows if row.line > self.header.line and (row.problem or is_filled(row.value)))
        return table_records(body, self.header, is_end=self.is_last)

    def record_at(self, position: int) -> RawRecord:
        if self.columns is None or len(self.columns[0]) != len(self._lines):
            return self.listed[position]
        line = Chunk(self.chunk.first_line + position, self._lines[position])
        return next(replace(self, chunk=line).records())

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.chunk.content.splitlines(keepends=True)

    @cached_property
    def columns(self) -> list[Sequence[str]] | None:
        is_start = self.chunk.first_line <= self.header.line + 1
        if self.is_last or is_start or not all(self.header.columns):
            return None
        try:
            text = self.chunk.content.decode()
        except UnicodeDecodeError:
            return None
        if BYTE_ORDER_MARK in text:  # the header of another export may follow it
            return None
        is_quoted = '"' in text or self.dialect.is_padded
        columns = self._quoted_columns(text) if is_quoted else self._split_columns(text)
        if columns is None:
            return None
        # A column that is filled throughout shows that no row is blank.
        has_no_blank_row = any(all(map(str.strip, cells)) for cells in columns)
        return columns if has_no_blank_row and self.header.cells[0] not in columns[0] else None

    def _split_columns(self, text: str) -> list[Sequence[str]] | None:
        delimiter, width = self.dialect.delimiter, self.dialect.width
        if "\r" in text:
            text = text.replace("\r\n", "\n")
        if "\r" in text:
            return None
        # Each line break becomes a cell of its own, and those must then form a column.
        cells = text.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)
        cells.pop()
        count = text.count("\n")
        if len(cells) != count * (width + 1) or cells[width :: width + 1].count("\n") != count:
            return None
        return [cells[position :: width + 1] for position in range(width)]

    def _quoted_columns(self, text: str) -> list[Sequence[str]] | None:
        if self.exact and self.exact.search(text):
            return None
        reader = self.dialect.reader(io.StringIO(text, newline=""))
        try:
            rows = list(reader)
        except csv.Error:
            return None
        if reader.line_num > len(rows):  # a cell of several lines may be two stray quotes
            rows = [row.value or () for row in split_rows(text, 1, self.dialect)]
        return list(zip(*rows, strict=True)) if set(map(len, rows)) == {self.dialect.width} else None


def _read(source: ByteSource, options: ReadOptions) -> Contents:
    """The header and the first rows are read at once, and the rest on demand."""
    lines = source.chunks()
    start = _first_chunks(lines)
    text = decoded(b"".join(chunk.content for chunk in start))
    head = list(islice(io.StringIO(text, newline=""), HEAD_ROWS))
    delimiter = options.delimiter
    if head and (hint := _EXCEL_HINT.fullmatch(head[0])):
        delimiter = delimiter or hint[1]
        text = "\n" + text.removeprefix(head[0])  # a blank line, so that the others keep their numbers
        head[0] = "\n"
    dialect = dialect_of(head, source.name, delimiter, options.known_columns)
    rows = (row for row in split_rows(text, 1, dialect) if row.problem or is_filled(row.value))
    header = find_header(list(islice(rows, HEAD_ROWS)), source.name, options.known_columns)
    dialect = dialect._replace(width=len(header.cells))

    chunks: Iterator[Chunk] = chain(start, lines)
    if dialect.quoting != "none":
        chunks = iter(RowCutter(chunks, dialect))
    # A spreadsheet may save a million blank rows, and the totals above them are still the last row.
    blanks = f"{dialect.delimiter} \t\r\n".encode()
    chunks = (chunk for chunk in chunks if chunk.content.lstrip(blanks))
    exact = _exact_cells(header, dialect)
    batches = (
        CsvBatch(chunk, dialect, header, exact, is_last=following is None)
        for chunk, following in pairwise(chain(chunks, [None]))
        if chunk
    )
    first_batches = list(islice(batches, len(start)))
    first_records = list(islice(records_of(first_batches), SAMPLED_RECORDS))
    all_batches = chain(first_batches, batches)
    return Contents(
        records_of(all_batches),
        header.columns,
        header.warnings,
        first_records=first_records,
        batches=all_batches,
        delimiter=dialect.delimiter,
    )


CSV = RecordFormat("csv", (".csv", ".tsv", ".tab", ".psv"), _read)


def _first_chunks(chunks: Iterator[Chunk]) -> list[Chunk]:
    """Enough for a sample."""
    first, size = [], 0
    for chunk in chunks:
        first.append(chunk)
        size += len(chunk.content)
        last_line = chunk.first_line + chunk.content.count(b"\n")
        if last_line > SAMPLED_RECORDS + HEAD_ROWS or size > SAMPLED_CHARACTERS:
            break
    return first


def _exact_cells(header: Header, dialect: Dialect) -> re.Pattern[str] | None:
    """Quotes say nothing in a file that puts them around every text, as its header shows."""
    if dialect.quoting == "none" or header.text.count('"') >= 2 * len(header.cells):
        return None
    texts = "|".join(map(re.escape, sorted({*NULL_MARKERS, header.cells[0]})))
    mark = re.escape(dialect.delimiter)
    rounded = rf"(?!\d{mark}){ROUNDED.pattern}"  # 4,00638E+12 between commas needs its quotes anyway
    content = rf"{texts}|\s*|{rounded}|(?i:{TOTAL.pattern})"
    # The quote comes first, and the look behind it second, which is much quicker to search for.
    return re.compile(rf'"(?<![^{mark}\r\n]")(?:{content})"(?![^{mark}\r\n])')
