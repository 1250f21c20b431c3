"""CSV and TSV files as spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from ari_cli.errors import AriError
from ari_cli.schema.record_values import MAX_RECORD_BYTES, RawRecord
from ari_cli.schema.value_kinds import kind_of

_DELIMITERS = ",\t;|"
_HEAD_LINES = 60
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_YEAR = re.compile(r"(19|20)\d\d")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")

csv.field_size_limit(MAX_RECORD_BYTES)


def table_records(
    lines: Iterator[str], name: str, delimiter: str | None, warnings: list[str]
) -> Iterator[RawRecord]:
    """Each row as its column names and their cells, as text."""
    head = list(islice(lines, _HEAD_LINES))
    if head and (hint := _EXCEL_HINT.fullmatch(head[0])):
        head[0], delimiter = "\n", delimiter or hint[1]
    delimiter = _named_delimiter(delimiter) if delimiter else _likeliest_delimiter(head, name)
    rows = _rows(chain(head, lines), name, delimiter)
    first = list(islice(rows, _HEAD_LINES))
    if not first:
        return
    start = _header_position([row.value for row in first])
    header, below = first[start], first[start + 1 :]
    columns = _columns(header, [row.value for row in below], name)
    if start:
        warnings.append(
            f"{name}: line {header.line} is read as the header, and the lines above it as a title"
        )
    for row in chain(below, rows):
        if row.value != header.value:  # joined exports repeat it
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
        start = _header_position(rows) if rows else 0
        width = len(rows[start]) if rows else 0
        return (sum(len(row) == width for row in rows[start:]), width) if width > 1 else (0, 0)

    fits = {delimiter: fit(delimiter) for delimiter in _DELIMITERS}
    best, rival = sorted(fits, key=fits.__getitem__, reverse=True)[:2]
    if fits[best] == fits[rival] != (0, 0):
        raise AriError(f"{name}: its columns could be split at {best!r} or at {rival!r}; pass --delimiter")
    return best


def _rows(lines: Iterable[str], name: str, delimiter: str) -> Iterator[RawRecord]:
    """The rows that hold anything, each with a list of cells."""
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    number = 1
    try:
        for cells in csv.reader(remembered(), delimiter=delimiter, strict=True):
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


def _header_position(rows: list[list[str]]) -> int:
    """A title is narrower than the table or, where a spreadsheet padded it, mostly empty."""
    widths = Counter(len(row) for row in rows)
    usual = max(widths, key=lambda width: (widths[width], width))
    counts = [sum(bool(cell.strip()) for cell in row) for row in rows]
    for position, (row, count) in enumerate(zip(rows, counts, strict=True)):
        is_full = count > 2 or count == max(counts) or (count == 2 and max(counts) == 3 == len(row))
        if is_full and (2 * count > max(counts) or (count > 2 and len(row) >= usual)):
            return position
    return 0


def _columns(header: RawRecord, rows: list[list[str]], name: str) -> list[str]:
    place = f"{name}, line {header.line}"
    if _NOT_UTF8.search(header.text):
        raise AriError(f"{place}: not UTF-8 text; save the file as UTF-8")
    columns = [cell.strip() for cell in header.value]
    if _holds_values(columns, rows):
        raise AriError(f"{place}: holds values where column names are expected; add a header row")
    column, count = Counter(filter(None, columns)).most_common(1)[0]
    if count > 1:
        raise AriError(f"{place}: {count} columns are named {column!r}; give each its own name")
    return columns


def _holds_values(columns: list[str], rows: list[list[str]]) -> bool:
    """Whether the first row has numbers, dates or addresses just where the next one has."""
    kinds = [kind_of(cell).replace("integer", "number") for cell in columns]
    below = [kind_of(cell).replace("integer", "number") for cell in rows[0]] if rows else kinds
    pairs = [(kind, other) for kind, other in zip(kinds, below, strict=False) if other != "text"]
    telling = any(
        kind != "text" and not _YEAR.fullmatch(cell) for kind, cell in zip(kinds, columns, strict=True)
    )
    return telling and bool(pairs) and all(kind == other for kind, other in pairs)


def _record(row: RawRecord, columns: list[str]) -> RawRecord:
    cells = row.value
    if not row.text.isascii() and _NOT_UTF8.search(row.text):
        text = row.text.encode(errors="surrogateescape").decode(errors="backslashreplace")
        return RawRecord(row.line, text, None, "not UTF-8 text; save the file as UTF-8")
    if len(cells) != len(columns) and (any(columns[len(cells) :]) or _filled(cells[len(columns) :])):
        problem = f"{len(cells)} cells under {len(columns)} columns; check its separators and quotes"
        return RawRecord(row.line, row.text, None, problem)
    record = dict(zip(columns, cells, strict=False))
    if record.pop("", None) is not None:
        for number, (column, cell) in enumerate(zip(columns, cells, strict=False), 1):
            if cell and not column:
                record[f"(column {number})"] = cell
    return RawRecord(row.line, row.text, record)
