"""From the rows of a table, in any format, to records: under its titles, its header, and above its totals."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from ari_cli.records.formats.headers import faint_sign_of_data, plain_sign_of_data
from ari_cli.records.protocol import Contents, ReadOptions
from ari_cli.records.raw import SAMPLED_RECORDS, RawRecord
from ari_cli.records.utf8 import BYTE_ORDER_MARK, NOT_UTF8, is_damaged, printable
from ari_cli.support.errors import AriError
from ari_cli.support.wording import counted
from ari_cli.values.cells import ExactCell
from ari_cli.values.folding import folded

HEAD_ROWS = 60
TOTAL = re.compile(r"\s*(grand )?(totals?|sum):?\s*", re.IGNORECASE)
_DASHES = re.compile(r"\s*-{2,}\s*")
_LETTER = re.compile(r"[^\W\d]")


class Header(NamedTuple):
    line: int
    text: str
    cells: list[str]
    columns: list[str]
    warnings: list[str]


def table_contents(rows: Iterator[RawRecord], name: str, options: ReadOptions) -> Contents:
    """The value of each row is its list of cells, as text. A row may have a `problem` instead."""
    rows = (row for row in rows if row.problem or is_filled(row.value))
    head = list(islice(rows, HEAD_ROWS))
    header = find_header(head, name, options.known_columns)
    records = table_records((row for row in chain(head, rows) if row.line > header.line), header)
    first = list(islice(records, SAMPLED_RECORDS))
    return Contents(chain(first, records), header.columns, header.warnings, first_records=first)


def find_header(head: Sequence[RawRecord], name: str, known: Collection[str]) -> Header:
    """`known` are the folded names of the columns that the schema has."""
    readable = [row for row in head if not row.problem]
    start = header_position([row.value for row in readable], known)
    header, *below = readable[start:] or [RawRecord(0, "", [])]
    place, columns = f"{name}, line {header.line}", [cell.strip() for cell in header.value]
    is_known = 2 * known_count(columns, known) > len(columns)
    broken = next((row for row in head if row.problem and (row.line < header.line or not readable)), None)
    if broken and not is_known and not start:  # it is probably the header itself
        raise AriError(f"{name}, line {broken.line}: {broken.problem}")
    if is_damaged(header.text):
        raise AriError(f"{place}: {NOT_UTF8}")
    warnings = [f"{name}: line {header.line} is read as the header, under a title"] if start else []
    cells_below = [row.value for row in below if row.value != header.value]
    if not is_known and (sign := plain_sign_of_data(columns, cells_below)):
        raise AriError(f"{place}: holds values where column names are expected ({sign}); add a header row")
    for column, count in Counter(filter(None, columns)).items():
        if count > 1:
            raise AriError(f"{place}: {count} columns are named {column!r}; give each its own name")
    if not is_known and (sign := faint_sign_of_data(columns, cells_below)):
        warnings.append(
            f"{place}: is read as the header, but looks like a record ({sign}); "
            "if it is one, add a header row, or its values become field names"
        )
    return Header(header.line, header.text, list(header.value), columns, warnings)


def known_count(cells: Sequence[str], known: Collection[str]) -> int:
    return len({folded(cell.strip()) for cell in cells}.intersection(known)) if known else 0


def header_position(rows: list[list[str]], known: Collection[str] = ()) -> int:
    """A title is narrower than the table or, where a spreadsheet padded it, mostly empty."""
    guessed = _position_by_width(rows)
    counts = [known_count(row, known) for row in rows]
    most = max(counts, default=0)
    if most == 0:
        return guessed
    named = counts.index(most)
    # One known word may be a title, or a value further down.
    is_plain = most > 1 or (named < guessed and counts[guessed] == 0)
    return named if is_plain else guessed


def _position_by_width(rows: list[list[str]]) -> int:
    counts = [sum(bool(cell.strip()) for cell in row) for row in rows]
    fullest = max(counts, default=0)
    for position, (row, count) in enumerate(zip(rows, counts, strict=True)):
        below = [len(other) for other in rows[position + 1 :]]
        spans_table = 2 * sum(width <= len(row) for width in below) >= len(below)
        if count == fullest or (spans_table and (count > 2 or 2 * count > fullest)):
            is_one_column = 2 * below.count(1) >= len(below)  # and this row only happens to hold a separator
            return 0 if is_one_column and fullest < 3 else position
    return 0


def table_records(rows: Iterator[RawRecord], header: Header, *, is_end: bool = True) -> Iterator[RawRecord]:
    """Each row as its column names and their cells. `is_end`: no row of the table follows these."""
    body = (row for row in rows if not _repeats(row, header))
    for row, following in pairwise(chain(body, [None])):
        assert row is not None  # only the last `following` is
        if row.problem:
            yield row._replace(text=printable(row.text))
        elif is_end and not following and _is_total(row.value):
            yield RawRecord(row.line, row.text, None, "a row of totals, not a record; delete it")
        elif row.line == header.line + 1 and _is_rule(row.value):
            yield RawRecord(row.line, row.text, None, "a line under the header, not a record; delete it")
        else:
            yield row_record(row, header.columns)


def is_filled(cells: Sequence[str]) -> bool:
    return bool("".join(cells).strip()) or ExactCell in map(type, cells)


def _repeats(row: RawRecord, header: Header) -> bool:
    """As in joined exports, each of which may start with a byte-order mark."""
    if len(header.cells) < 2:
        return False
    if row.text == header.text:  # quotes make a cell text, unless the header has them too
        return '"' in header.text or ExactCell not in map(type, row.value or ())
    if row.text.startswith(BYTE_ORDER_MARK):
        return row.text[1:] == header.text
    return row.value == header.cells and ExactCell not in map(type, row.value)


def _is_rule(cells: list[str]) -> bool:
    """As SQL Server's and Oracle's clients draw it."""
    return len(cells) > 1 and all(type(cell) is str and _DASHES.fullmatch(cell) for cell in cells)


def _is_total(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    if not filled or len(cells) == 1 or type(filled[0]) is ExactCell:
        return False
    return bool(TOTAL.fullmatch(filled[0])) and not any(map(_LETTER.search, filled[1:]))


def _differs_only_by_blanks(cells: Sequence[str], columns: Sequence[str]) -> bool:
    """The cells that it lacks have no names, and those that it has too many are empty."""
    return not any(columns[len(cells) :]) and not "".join(cells[len(columns) :]).strip()


def row_record(row: RawRecord, columns: Sequence[str]) -> RawRecord:
    cells = row.value
    if not row.text.isascii() and is_damaged(row.text):
        return RawRecord(row.line, printable(row.text), None, NOT_UTF8)
    if len(cells) != len(columns) and not _differs_only_by_blanks(cells, columns):
        mismatch = f"{counted(len(cells), 'cell')} under {counted(len(columns), 'column')}"
        return RawRecord(row.line, row.text, None, f"{mismatch}; check its separators and quotes")
    record = dict(zip(columns, cells, strict=False))
    if record.pop("", None) is not None:
        for number, (column, cell) in enumerate(zip(columns, cells, strict=False), 1):
            if cell and not column:
                record[f"(column {number})"] = cell
    return RawRecord(row.line, row.text, record)
