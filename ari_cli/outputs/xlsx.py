"""A workbook of one sheet, streamed. Its cells hold only values, so none can be a formula."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from decimal import Decimal
from typing import IO, Any, BinaryIO

from ari_cli.outputs import xlsx_parts as parts
from ari_cli.outputs.columns import Columns
from ari_cli.outputs.writer import Output, RecordWriter, WriteBatch
from ari_cli.records.formats.xlsx_cells import MOST_DIGITS
from ari_cli.records.formats.xlsx_merges import MOST_COLUMNS, column_letters
from ari_cli.support.errors import AriError
from ari_cli.values.scalars import Rejection, json_text, to_text
from ari_cli.values.timestamps import DAY_ZERO, FIRST_TRUE_DAY

MOST_ROWS = 1_048_576
_MOST_CHARACTERS = 32_767  # as UTF-16 counts them
_MOST_BYTES = 2_000_000_000  # more needs an extension of zip that spreadsheets do not all read
_SMALLEST_EXPONENT = -300
_NARROWEST, _WIDEST = 16, 50  # a date or a number that does not fit is shown as ####
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_TO_ESCAPE = re.compile(r"[&<>\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


class XlsxWriter(RecordWriter):
    """A cell is encoded as its XML after the reference, since only the main process can number the rows."""

    def __init__(self, output: Output) -> None:
        super().__init__(output)
        self._columns = Columns(output)
        if len(self._columns.names) > MOST_COLUMNS:
            raise AriError(f"{output.name}: a sheet holds {MOST_COLUMNS:,} columns at most; write CSV")

    def encode(self, record: Any) -> list[str]:
        cells = []
        for value, field in zip(self._columns.values(record), self._columns.fields, strict=True):
            try:
                cells.append(_cell(value, field.format == "date"))
            except Rejection as rejection:
                raise Rejection(rejection.reason, field.path) from None
        if not any(cells):
            raise Rejection("the record has no values, and an empty row would be lost; write JSONL")
        return cells

    @contextmanager
    def open(self, stream: BinaryIO) -> Iterator[WriteBatch]:
        names = self._columns.names
        onward: Any = _Onward(stream)
        with zipfile.ZipFile(onward, "w") as archive:
            for name, content in parts.fixed_parts().items():
                archive.writestr(_entry(name), content)
            with archive.open(_entry(parts.SHEET), "w") as part:
                widths = [min(max(len(name) + 2, _NARROWEST), _WIDEST) for name in names]
                part.write(parts.sheet_start(widths).encode())
                rows = _Rows(part, len(names), self.output.name)
                rows.add([[_text(name, parts.HEADING) for name in names]])
                yield rows.add
                part.write(parts.SHEET_END.encode())


class _Onward:
    """Hides that a stream can seek, so that a file and a pipe get the same bytes."""

    def __init__(self, stream: BinaryIO) -> None:
        self.write, self.flush = stream.write, stream.flush


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # with a fixed date
    entry.compress_type, entry.create_system = zipfile.ZIP_DEFLATED, 0
    return entry


class _Rows:
    def __init__(self, part: IO[bytes], width: int, name: str) -> None:
        self._part, self._name = part, name
        self._letters = list(map(column_letters, range(width)))
        self._count = self._bytes = 0

    def add(self, rows: list[list[str]]) -> None:
        content = "".join(
            self._row(number, cells) for number, cells in enumerate(rows, self._count + 1)
        ).encode()
        self._count += len(rows)
        self._bytes += len(content)
        if self._count > MOST_ROWS or self._bytes > _MOST_BYTES:
            raise AriError(
                f"{self._name}: a sheet holds {MOST_ROWS - 1:,} records and 2 GB at most; "
                "write CSV or Parquet, or split the input"
            )
        self._part.write(content)

    def _row(self, number: int, cells: list[str]) -> str:
        placed = zip(self._letters, cells, strict=True)
        content = "".join([f'<c r="{letters}{number}"{cell}</c>' for letters, cell in placed if cell])
        return f'<row r="{number}">{content}</row>'


def _cell(value: Any, is_date: bool) -> str:
    if value is None:
        return ""
    if type(value) is str:
        return (is_date and _date(value)) or _text(value)
    if type(value) is bool:
        return f' t="b"><v>{value:d}</v>'
    if type(value) is int and abs(value) < 10**MOST_DIGITS:
        return f' s="{parts.INTEGER}"><v>{value}</v>'
    if type(value) is Decimal and _is_kept_whole(value):
        return f"><v>{float(value)!r}</v>"
    return _text(to_text(value) or json_text(value))


def _is_kept_whole(number: Decimal) -> bool:
    """Any other number is written as text, since a spreadsheet would round it."""
    digits = bytes(number.as_tuple().digits).rstrip(b"\0")
    return len(digits) <= MOST_DIGITS and _SMALLEST_EXPONENT < number.adjusted() < MOST_DIGITS


def _date(text: str) -> str:
    """Nothing for a day that spreadsheets lack, or disagree on."""
    with suppress(ValueError):
        if (
            _DATE.fullmatch(text)
            and (days := (datetime.fromisoformat(text) - DAY_ZERO).days) >= FIRST_TRUE_DAY
        ):
            return f' s="{parts.DATE}"><v>{days}</v>'
    return ""


def _text(text: str, style: int = parts.TEXT) -> str:
    if 2 * len(text) > _MOST_CHARACTERS and len(text.encode("utf-16-le")) > 2 * _MOST_CHARACTERS:
        raise Rejection(f"a cell holds {_MOST_CHARACTERS:,} characters at most; shorten it, or write CSV")
    escaped = _TO_ESCAPE.sub(_escape, text)
    return f' s="{style}" t="inlineStr"><is><t xml:space="preserve">{escaped}</t></is>'


def _escape(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"
