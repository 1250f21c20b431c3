"""CSV and TSV files as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.formats.headers import faint_sign_of_data, plain_sign_of_data
from ari_cli.records.protocol import Contents, ReadOptions, RecordFormat
from ari_cli.records.raw import MAX_RECORD_BYTES, RawRecord
from ari_cli.records.utf8 import NOT_UTF8, decoded, is_damaged, printable
from ari_cli.support.errors import AriError

_DELIMITERS = ",\t;|"
_HEAD_LINES = 60
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d]")

csv.field_size_limit(MAX_RECORD_BYTES)


def _read(source: ByteSource, options: ReadOptions) -> Contents:
    """The header is read at once, and the rows on demand."""
    name, delimiter = source.name, options.delimiter
    texts = (decoded(chunk.content) for chunk in source.chunks())
    lines = chain.from_iterable(io.StringIO(text, newline="") for text in texts)
    head = list(islice(lines, _HEAD_LINES))
    if head and (hint := _EXCEL_HINT.fullmatch(head[0])):
        head[0], delimiter = "\n", delimiter or hint[1]
    delimiter = _named_delimiter(delimiter) if delimiter else _likeliest_delimiter(head, name)
    rows = _rows(chain(head, lines), name, delimiter, _is_padded(head, delimiter))

    first = list(islice(rows, _HEAD_LINES))
    start = _header_position([row.value for row in first])
    header, *below = first[start:] or [RawRecord(1, "", [])]
    cells_below = [row.value for row in below if row.value != header.value]
    columns = _columns(header, cells_below, name)
    warnings = [f"{name}: line {header.line} is read as the header, under a title"] if start else []
    if sign := faint_sign_of_data(columns, cells_below):
        warnings.append(
            f"{name}, line {header.line}: is read as the header, but looks like a record ({sign}); "
            "if it is one, add a header row, or its values become field names"
        )

    repeated = header.value if len(columns) > 1 else None  # as in joined exports
    body = (row for row in chain(below, rows) if row.value != repeated)
    return Contents(_records(body, columns), columns, warnings)


CSV = RecordFormat("csv", (".csv", ".tsv", ".tab", ".psv"), _read)


def _records(rows: Iterator[RawRecord], columns: list[str]) -> Iterator[RawRecord]:
    """Each row as its column names and their cells, as text."""
    for row, following in pairwise(chain(rows, [None])):
        if row and not following and _is_total(row.value):
            yield RawRecord(row.line, row.text, None, "a row of totals, not a record; delete it")
        elif row:
            yield _record(row, columns)


def _named_delimiter(name: str) -> str:
    delimiter = "\t" if name.lower() in ("tab", "\\t") else name
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise AriError(f"--delimiter {name!r} cannot separate columns; give one character, or 'tab'")
    return delimiter


def _likeliest_delimiter(head: list[str], name: str) -> str:
    """The one that gives the most rows the width of the header; among equals, the most columns."""

    def fit(delimiter: str) -> tuple[int, int]:
        rows: list[list[str]] = []
        with suppress(csv.Error):  # the head may end inside a quoted cell
            rows += filter(_filled, csv.reader(head, delimiter=delimiter, skipinitialspace=True))
        start = _header_position(rows)
        width = len(rows[start]) if rows else 0
        return (sum(len(row) == width for row in rows[start:]), width) if width > 1 else (0, 0)

    fits = {delimiter: fit(delimiter) for delimiter in _DELIMITERS}
    best, rival = sorted(fits, key=fits.__getitem__, reverse=True)[:2]
    if fits["\t"][0] == fits[best][0] > 0:  # text seldom holds a tab
        return "\t"
    if fits[best] == fits[rival] != (0, 0):
        raise AriError(f"{name}: its columns could be split at {best!r} or at {rival!r}; pass --delimiter")
    return best


def _is_padded(head: list[str], delimiter: str) -> bool:
    """Whether a space follows the separators, as people type them, and so is no part of the cells."""
    first = next((line for line in head if delimiter in line), "")
    return first.count(delimiter) == first.count(f"{delimiter} ")


def _rows(lines: Iterable[str], name: str, delimiter: str, is_padded: bool) -> Iterator[RawRecord]:
    """The rows that hold anything, each with a list of cells."""
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    number = 1
    try:
        for cells in csv.reader(remembered(), delimiter=delimiter, strict=True, skipinitialspace=is_padded):
            if _filled(cells):
                yield RawRecord(number, "".join(taken).rstrip("\r\n"), cells)
            number += len(taken)
            taken.clear()
    except csv.Error as error:
        raise AriError(
            f"{name}, line {number}: not CSV ({error}); close each quoted cell, and double quotes inside it"
        ) from None


def _filled(cells: list[str]) -> bool:
    return bool("".join(cells).strip())


def _is_total(cells: list[str]) -> bool:
    label, *others = filter(None, map(str.strip, cells))
    is_sparse = len(others) + 1 < len(cells)
    return bool(_TOTAL.fullmatch(label)) and is_sparse and not any(map(_LETTER.search, others))


def _header_position(rows: list[list[str]]) -> int:
    """A title is narrower than the table or, where a spreadsheet padded it, mostly empty."""
    counts = [sum(bool(cell.strip()) for cell in row) for row in rows]
    fullest = max(counts, default=0)
    for position, (row, count) in enumerate(zip(rows, counts, strict=True)):
        below = [len(other) for other in rows[position + 1 :]]
        spans_table = 2 * sum(width <= len(row) for width in below) >= len(below)
        if count == fullest or (spans_table and (count > 2 or 2 * count > fullest)):
            is_one_column = 2 * below.count(1) >= len(below)  # and this row only happens to hold a separator
            return 0 if is_one_column and fullest < 3 else position
    return 0


def _columns(header: RawRecord, rows: list[list[str]], name: str) -> list[str]:
    place = f"{name}, line {header.line}"
    if is_damaged(header.text):
        raise AriError(f"{place}: {NOT_UTF8}")
    columns = [cell.strip() for cell in header.value]
    if sign := plain_sign_of_data(columns, rows):
        raise AriError(f"{place}: holds values where column names are expected ({sign}); add a header row")
    for column, count in Counter(filter(None, columns)).items():
        if count > 1:
            raise AriError(f"{place}: {count} columns are named {column!r}; give each its own name")
    return columns


def _record(row: RawRecord, columns: list[str]) -> RawRecord:
    cells = row.value
    if not row.text.isascii() and is_damaged(row.text):
        return RawRecord(row.line, printable(row.text), None, NOT_UTF8)
    if len(cells) != len(columns) and (any(columns[len(cells) :]) or _filled(cells[len(columns) :])):
        problem = f"{len(cells)} cells under {len(columns)} columns; check its separators and quotes"
        return RawRecord(row.line, row.text, None, problem)
    record = dict(zip(columns, cells, strict=False))
    if record.pop("", None) is not None:
        for number, (column, cell) in enumerate(zip(columns, cells, strict=False), 1):
            if cell and not column:
                record[f"(column {number})"] = cell
    return RawRecord(row.line, row.text, record)
