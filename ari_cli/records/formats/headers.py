"""Signs that the first row of a table is a record, and no header. None of them quotes a cell."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ari_cli.support.patterns import lazy_pattern
from ari_cli.values.text_kinds import kind_of

_NUMBER, _TEXT = "a number", "text"
_KINDS = {
    "integer": _NUMBER,
    "number": _NUMBER,
    "boolean": "a truth value",
    "date": "a date",
    "date-time": "a date",
    "time": "a time",
    "email": "an email address",
    "uuid": "an id",
    "uri": "a URL",
    "ipv4": "an IP address",
}
_LOCAL_KINDS = {
    "a date": lazy_pattern(
        r"(\d{1,4}([./-])\d\d?\2\d{1,4}|\d\d?\.?[ -][^\W\d]{3,9}\.?[ -]\d{2,4}|[^\W\d]{3,9}\.? \d\d?, \d{4})"
        r"(,?[ T]\d\d?:.*)?"
    ),
    "a time": lazy_pattern(r"\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?"),
    "an email address": lazy_pattern(r"[^@\s]+@[^@\s]+\.\w+"),
    "a phone number": lazy_pattern(r"(\+\d|\(\d+\))[\d ()./-]{6,}"),
    _NUMBER: lazy_pattern(r"[-+]?[$€£]? ?\d+([.,']\d+)* ?[%$€£]?"),
}
_YEAR = lazy_pattern(r"(19|20)\d\d")
_SERIAL = lazy_pattern(r"\d{3}")
_CAPITALIZED_WORD = lazy_pattern(r"[^\W\d_]+(['-][^\W\d_]+)*\.?")
# Parts of the words that capitalized headers are made of, and the names of people and places seldom are.
_HEADER_WORD = lazy_pattern(
    r"name|\bnom|first|last|city|town|country|state|region|address|street|title|type|status|categ|group|code"
    r"|desc|comment|note|label|value|\bkey|\bid\b|company|customer|contact|user|owner|author|product|item"
    r"|depart|team|role|gender|colou?r|source|target|field|column|location|language|mail|phone|date",
    re.IGNORECASE,
)


class _TableColumn(NamedTuple):
    number: int
    head: str
    cells: list[str]  # the filled ones below it

    def mostly(self, describe: Callable[[str], object], wanted: object) -> bool:
        return 2 * sum(describe(cell) == wanted for cell in self.cells) > len(self.cells)

    def fits(self, describe: Callable[[str], object]) -> bool:
        return self.mostly(describe, describe(self.head))


def plain_sign_of_data(header: list[str], rows: list[list[str]]) -> str | None:
    """What no header has. Years, dates or 1, 2, 3 above columns of amounts are a header."""
    columns = list(_columns(header, rows))
    if len(columns) > 1 and all(_kind(column.head) == "a URL" for column in columns):
        return None  # the terms of a vocabulary
    labels = _numeric_labels(header)
    names_a_typed_column = any(
        _kind(column.head) == _TEXT
        and column.cells
        and not any(_kind(cell) == _TEXT for cell in column.cells)
        for column in columns
    )
    for column in columns:
        kind = _kind(column.head)
        if column.head in labels or (kind == _NUMBER and names_a_typed_column):
            continue
        if kind != _TEXT and not rows:
            return f"column {column.number} is {kind}"
        if kind != _TEXT and column.fits(_kind):
            return f"column {column.number} is {kind}, like the cells below it"
        if _SERIAL.search(column.head) and column.fits(_digit_pattern) and not names_a_typed_column:
            return f"column {column.number} is a code, like the cells below it"
    return None


def faint_sign_of_data(header: list[str], rows: list[list[str]]) -> str | None:
    """What a header seldom has."""
    columns = list(_columns(header, rows))
    labels = _numeric_labels(header)
    for column in columns:
        if column.head in labels:
            if _is_year(column.head) and column.fits(_is_year):
                return f"column {column.number} is a year, like the cells below it"
        elif _kind(column.head) == _NUMBER and column.fits(_kind):
            return f"column {column.number} is a number, like the cells below it"
    if any(_HEADER_WORD.search(column.head) for column in columns):
        return None
    if any(_kind(column.head) == _TEXT and column.cells and not column.fits(_kind) for column in columns):
        return None  # a word above numbers or dates
    for column in columns:
        if column.head in column.cells:
            return f"the value of column {column.number} recurs below it"
    if columns and all(_is_proper_name(column.head) and column.fits(_is_proper_name) for column in columns):
        return "its cells are capitalized words, like those below them"
    return None


def _columns(header: list[str], rows: list[list[str]]) -> Iterator[_TableColumn]:
    for position, head in enumerate(header):
        cells = (row[position].strip() for row in rows if position < len(row))
        if head:
            yield _TableColumn(position + 1, head, [cell for cell in cells if cell])


def _numeric_labels(header: list[str]) -> set[str]:
    """Years, and the numbers of columns that count up."""
    labels = set(filter(_is_year, header))
    numbers = [int(head) for head in header if head.isdecimal() and len(head) <= 3]
    if len(numbers) >= 3 and numbers == list(range(numbers[0], numbers[0] + len(numbers))):
        labels.update(map(str, numbers))
    return labels


def _kind(cell: str) -> str:
    if known := _KINDS.get(kind_of(cell)):
        return known
    if len(cell) > 100:
        return _TEXT
    return next((kind for kind, pattern in _LOCAL_KINDS.items() if pattern.fullmatch(cell)), _TEXT)


def _is_year(cell: str) -> bool:
    return bool(_YEAR.fullmatch(cell))


def _digit_pattern(cell: str) -> str:
    """ORD-1001 and ORD-1002 have the same."""
    return re.sub(r"\d", "0", cell)


def _is_proper_name(cell: str) -> bool:
    return all(_CAPITALIZED_WORD.fullmatch(word) and word[0].isupper() for word in cell.split())
