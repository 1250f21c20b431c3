"""From the text of a CSV file to rows of cells. A stray quote spoils one row."""

import csv
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from ari_cli.records.raw import MAX_RECORD_BYTES, RawRecord
from ari_cli.values.cells import ExactCell

csv.field_size_limit(MAX_RECORD_BYTES)

_STRAY_QUOTE = "a quote is out of place; close each quoted cell, and double the quotes inside it"


class Dialect(NamedTuple):
    delimiter: str
    # A TSV has no quoting but what it shows: there, a line that is not well quoted is taken as it stands.
    quoting: Literal["strict", "where-shown", "none"] = "strict"
    is_padded: bool = False  # a space follows each separator, and is no part of the cell
    width: int = 0  # of the header; 0 until that is known

    def reader(self, lines: Any) -> Any:
        quote = None if self.quoting == "none" else '"'
        return csv.reader(
            lines, delimiter=self.delimiter, quotechar=quote, strict=True, skipinitialspace=self.is_padded
        )

    def cells_as_they_stand(self, line: str) -> list[str]:
        return line.rstrip("\r\n").split(self.delimiter)


def usual_dialect(delimiter: str) -> Dialect:
    return Dialect(delimiter, "where-shown" if delimiter == "\t" else "strict")


def split_rows(text: str, first_line: int, dialect: Dialect) -> Iterator[RawRecord]:
    """Each row with its list of cells, or with a problem."""
    lines = io.StringIO(text, newline="").readlines()
    start = 0
    while start < len(lines):
        offset = start
        reader = dialect.reader(map(lines.__getitem__, range(start, len(lines))))
        try:
            for cells in reader:
                end = offset + reader.line_num
                if end - start > 1 and _swallows_rows(lines[start:end], cells, dialect):
                    break
                yield RawRecord(first_line + start, "".join(lines[start:end]).rstrip("\r\n"), cells)
                start = end
        except csv.Error:
            pass
        if start < len(lines):
            yield _misquoted(first_line + start, lines[start], dialect)
            start += 1


def _swallows_rows(lines: list[str], cells: list[str], dialect: Dialect) -> bool:
    """Two stray quotes look like one cell of several lines, but each of those lines is a row by itself."""
    widths = [len(dialect.cells_as_they_stand(line)) for line in lines if line.strip()]
    if len(cells) != dialect.width:
        return set(widths[1:]) == {dialect.width}
    if dialect.width < 2 or set(widths) != {dialect.width}:
        return False
    if dialect.delimiter == "\t":
        return True
    inside = "".join(cell for cell in cells if "\n" in cell or "\r" in cell)
    is_prose = not dialect.is_padded and inside.count(dialect.delimiter) == inside.count(
        f"{dialect.delimiter} "
    )
    # An address of two lines may well hold as many commas as a narrow table.
    return not is_prose and len(widths) > 2 and dialect.width > 2


def _misquoted(number: int, line: str, dialect: Dialect) -> RawRecord:
    text = line.rstrip("\r\n")
    if dialect.quoting == "strict":
        return RawRecord(number, text, None, _STRAY_QUOTE)
    return RawRecord(number, text, dialect.cells_as_they_stand(line))


def with_exact_cells(row: RawRecord, dialect: Dialect, quoted: re.Pattern[str]) -> RawRecord:
    """Marks the cells that `quoted` describes. So a quoted "NULL" is text, as in a database's export."""
    if row.problem or not quoted.search(row.text):
        return row
    written = _written_cells(dialect.delimiter).findall(row.text)
    if len(written) != len(row.value):
        return row
    pairs = zip(row.value, written, strict=True)
    return row._replace(value=[ExactCell(cell) if quoted.fullmatch(raw) else cell for cell, raw in pairs])


@lru_cache
def _written_cells(delimiter: str) -> re.Pattern[str]:
    mark = re.escape(delimiter)
    return re.compile(rf'(?:\A|{mark})("(?:[^"]|"")*+"|[^{mark}]*)')
