"""The value of a workbook's cell, as the text that a table's reader takes."""

import math
import re
from collections.abc import Collection
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from xml.etree.ElementTree import Element

from ari_cli.records.formats.xlsx_number_formats import Kind, NumberFormat
from ari_cli.records.formats.xlsx_package import Style, Workbook, text_of, unescaped
from ari_cli.values.cells import NULL_MARKERS, ROUNDED, ExactCell
from ari_cli.values.timestamps import DAY_ZERO, FIRST_TRUE_DAY

MOST_DIGITS = 15
_DAY_ZERO_OF_1904 = datetime(1904, 1, 1)
_MILLIS_A_DAY = 86_400_000
_REMEMBERED_CELLS = 1 << 15
_PLAIN = Style()
_is_short_number = re.compile(r"(?=.{1,15}$)(?:-?[1-9][0-9]*(?:\.[0-9]*[1-9])?|0|-?0\.[0-9]*[1-9])").fullmatch


class BadCell(str):
    """What a cell shows, where that is no value or may be a wrong one."""

    reason: str


def _bad(shown: str, reason: str) -> BadCell:
    cell = BadCell(shown)
    cell.reason = reason
    return cell


class CellTexts:
    def __init__(self, workbook: Workbook, nulls: Collection[str]) -> None:
        self._workbook, self._styles, self._nulls = workbook, workbook.styles, nulls
        self._remembered = lru_cache(_REMEMBERED_CELLS)(self._stored_text)  # dates and codes recur

    def text(self, cell: Element) -> str:
        value, is_formula = None, False
        for part in cell[:]:  # a list is much quicker to loop over than an element
            tag = part.tag
            if tag.endswith("}v"):
                value = part.text or ""
            elif tag.endswith("}is"):
                return _written(text_of(part), self._styles.get(cell.get("s", "0"), _PLAIN))
            elif tag.endswith("}f"):
                is_formula = True
        return self._remembered(cell.get("t", "n"), cell.get("s", "0"), value, is_formula)

    def _stored_text(self, kind: str, style_number: str, value: str | None, is_formula: bool) -> str:
        style = self._styles.get(style_number, _PLAIN)
        if is_formula and self._lacks_result(kind, value):
            return _bad("=", "is a formula with no result; open the workbook in a spreadsheet, and save it")
        if not value:
            return ""
        if kind == "n":
            return self._number(value, style.format, is_formula)
        if kind == "s":
            return _written(self._workbook.texts[int(value)], style)
        if kind == "b":
            return "true" if value.strip() in ("1", "true") else "false"
        if kind == "e" and value not in self._nulls:
            return _bad(
                value, f"is the error {value}; correct it, or pass --null '{value}' to read it as null"
            )
        if kind == "d":
            return _iso_moment(value, style.format.kind)
        return unescaped(value)

    def _lacks_result(self, kind: str, value: str | None) -> bool:
        if kind == "str":
            return value is None
        return not value or (value == "0" and kind == "n" and self._workbook.awaits_calculation)

    def _number(self, written: str, format: NumberFormat, is_formula: bool) -> str:
        if format.kind == "number" and _is_short_number(written):
            return ExactCell(written)
        if not math.isfinite(double := _double(written)):
            return _bad(written, "is stored as a number, but is none; correct it")
        if format.kind in ("date", "date-time", "time", "elapsed"):
            return self._moment(double, format.kind)
        # Past the digits that a spreadsheet shows, the result of a formula holds only rounding errors.
        number = Decimal(f"{double:.{MOST_DIGITS}g}" if is_formula else repr(double)).normalize()
        if format.kind == "percent":
            return ExactCell(f"{number.scaleb(2):f}%")
        if format.kind != "scientific" and _may_have_lost_digits(number):
            reason = (
                f"has over {MOST_DIGITS} digits, so a spreadsheet may have changed the last; enter it as text"
            )
            return _bad(f"{double:.5E}", reason)
        if format.kind == "code" and double >= 0 and double.is_integer():
            return format.code(int(number))
        return ExactCell(f"{number:f}")

    def _moment(self, serial: float, kind: Kind) -> str:
        """To the millisecond, which is all that a spreadsheet keeps."""
        try:
            millis = round(serial * _MILLIS_A_DAY)
            if kind == "elapsed" or (kind == "time" and serial < FIRST_TRUE_DAY):
                return _clock(millis)
            days, within_day = divmod(millis, _MILLIS_A_DAY)
            day = self._day(days).date().isoformat()
        except (ValueError, OverflowError):
            return _bad(f"{serial:g}", "is formatted as a date, but is none; correct its value or its format")
        return day if kind == "date" and not within_day else f"{day} {_clock(within_day)}"

    def _day(self, days: int) -> datetime:
        if self._workbook.counts_from_1904:
            return _DAY_ZERO_OF_1904 + timedelta(days)
        if days < 1 or days == FIRST_TRUE_DAY - 1:
            raise ValueError
        return DAY_ZERO + timedelta(days + 1 if days < FIRST_TRUE_DAY else days)


def _written(text: str, style: Style) -> str:
    """An apostrophe makes NULL a word. A number after one still has the spelling of its column."""
    if not style.is_quoted:
        return text
    bare = text.strip()
    has_digits = any(map(str.isdigit, text))
    return ExactCell(text) if not has_digits or bare in NULL_MARKERS or ROUNDED.fullmatch(bare) else text


def _double(written: str) -> float:
    try:
        return float(written) + 0.0  # without the sign of a zero
    except ValueError:
        return math.nan


def _may_have_lost_digits(number: Decimal) -> bool:
    """As long as a card number or, like a longer id, with every digit in use. 6.02E+23 is neither."""
    if number.adjusted() < MOST_DIGITS:
        return False
    return number.adjusted() < 20 or len(number.as_tuple().digits) >= MOST_DIGITS - 2


def _clock(millis: int) -> str:
    seconds, part = divmod(abs(millis), 1000)
    clock = f"{'-' if millis < 0 else ''}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{clock}.{part:03}" if part else clock


def _iso_moment(written: str, kind: Kind) -> str:
    """Strict workbooks spell their dates out."""
    day, _, clock = written.rpartition("T") if ":" in written else (written, "", "")
    if clock.endswith("Z"):  # a spreadsheet shows the same clock, and knows no zones
        clock = clock[:-1]
    if kind == "date" and day and not clock.strip("0:."):
        return day
    return clock if kind == "time" and day < "1900-03" and clock else f"{day} {clock}".strip()
