"""The separator and the quoting of a CSV file, as its first lines show them."""

import re
from collections.abc import Collection

from ari_cli.records.formats.csv_rows import Dialect, split_rows, usual_dialect
from ari_cli.records.raw import RawRecord
from ari_cli.records.tables import header_position, is_filled, known_count
from ari_cli.support.errors import AriError

_DELIMITERS = ",\t;|"
_QUOTED_IN_TSV = re.compile(r'(?<![^\t\r\n])"(?:[^"\r\n]|"")*+"(?![^\t\r\n])')
_OPENING_IN_TSV = re.compile(r'(?<![^\t\r\n])"')


def dialect_of(head: list[str], name: str, delimiter: str | None, known: Collection[str]) -> Dialect:
    """`head` are lines, and `known` the folded names of the columns that the schema has."""
    delimiter = _named_delimiter(delimiter) if delimiter else _likeliest_delimiter(head, name, known)
    table = _from_header_on(head, delimiter, known)
    header = table[0].text if table else ""
    is_padded = 0 < header.count(delimiter) == header.count(f"{delimiter} ")
    if delimiter == "\t" and _has_no_quoting(head):
        return Dialect(delimiter, "none", is_padded)
    return usual_dialect(delimiter)._replace(is_padded=is_padded)


def _from_header_on(head: list[str], delimiter: str, known: Collection[str]) -> list[RawRecord]:
    read = split_rows("".join(head), 1, usual_dialect(delimiter)._replace(is_padded=True))
    rows = [row for row in read if not row.problem and is_filled(row.value)]
    return rows[header_position([row.value for row in rows], known) :]


def _named_delimiter(name: str) -> str:
    delimiter = "\t" if name.lower() in ("tab", "\\t") else name
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise AriError(f"--delimiter {name!r} cannot separate columns; give one character, or 'tab'")
    return delimiter


def _likeliest_delimiter(head: list[str], name: str, known: Collection[str]) -> str:
    """By the known names that it finds, the lines that it gives the header's width, and then that width."""

    def fit(delimiter: str) -> tuple[int, int, int]:
        rows = _from_header_on(head, delimiter, known)
        if not rows or (width := len(rows[0].value)) < 2:
            return 0, 0, 0
        # Not rows, since the lines of one quoted cell would be several rows to another separator.
        lines = sum(1 + row.text.count("\n") for row in rows if len(row.value) == width)
        return known_count(rows[0].value, known), lines, width

    fits = {delimiter: fit(delimiter) for delimiter in _DELIMITERS}
    best, rival = sorted(fits, key=fits.__getitem__, reverse=True)[:2]
    if not any(fits[best]):
        return best
    if fits["\t"][:2] == fits[best][:2]:  # text seldom holds a tab
        return "\t"
    if fits[best] == fits[rival]:
        raise AriError(f"{name}: its columns could be split at {best!r} or at {rival!r}; pass --delimiter")
    return best


def _has_no_quoting(head: list[str]) -> bool:
    """Most cells that start with a quote do not end with one, and yet every line is a whole row."""
    text = "".join(head)
    widths = {line.count("\t") for line in head if line.strip()}
    return (
        len(widths) == 1
        and widths != {0}
        and 2 * len(_QUOTED_IN_TSV.findall(text)) < len(_OPENING_IN_TSV.findall(text))
    )
