"""A date conversion as calls of the helpers in `date_helpers.jq` and `date_helpers.jsonata`.

They pass along a moment, in parts that a double holds exactly:

    given      the value as the record has it, for messages
    seconds    whole seconds from 1970 to the time that the clock shows
    fraction   the digits after them, as text, with no zero at the end
    offset     of the clock from UTC, in seconds
    leap       whether it is a leap second, in which case `seconds` ends on second 59
"""

import re

from ari_cli.export.snippets import Call, Pattern
from ari_cli.values.date_rules import Dates
from ari_cli.values.dates import EPOCH_DAYS, EPOCH_UNITS, has_offset, has_time

_END = r"(?![\s\S])"  # `$` also matches before a last line break
_DATE_TIME = (
    "^([0-9]{4})-([0-9]{2})-([0-9]{2})[Tt ]([0-9]{2}):([0-9]{2}):([0-9]{2})"
    "(?:[.]([0-9]+))?(?:[Zz]|([-+])([01][0-9]|2[0-3]):([0-5][0-9]))"
)
_DATE_TIME_LETTERS = "YmdHMSfzhi"  # one for each group; z, h and i are the offset's sign, hours and minutes
_NUMERIC = re.compile(r"(?:%[YmdHMS]|[-/.:,_ TZ])+")
_SECONDS_IN_LAST_PART = {"": 86400, "H": 3600, "HM": 60, "HMS": 1}  # by the parts of the time in a pattern


def date_calls(dates: Dates) -> list[Call]:
    """Raises ValueError, naming what cannot be expressed."""
    if dates.also_read:
        raise ValueError('further date formats, under "also_read"')
    return [_reading(dates.read), *_offset_calls(dates), *_writing(dates.write, dates.drop_time)]


def _reading(date_format: str) -> Call:
    if date_format == EPOCH_DAYS:
        return ("read_days",)
    if date_format in EPOCH_UNITS:
        return "read_epoch", _decimal_places(date_format)
    if date_format == "date-time":
        return "read_date", Pattern(_DATE_TIME + _END), _DATE_TIME_LETTERS
    pattern = _numeric(date_format)
    needs_two_digits = date_format == "date" or re.search("%.%", pattern)
    expression, letters = "^", ""
    pieces = re.findall("%?.", pattern)
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
        letters += piece[1:]
        if piece == "%Y":
            expression += "([0-9]{4})"
        elif piece.startswith("%"):
            expression += "([0-9]{2})" if needs_two_digits else "([0-9]{1,2})"
        else:
            expression += f"[{piece}]"
        if piece == "%S" and not following.startswith((".", ",", "%")):
            expression, letters = expression + "(?:[.]([0-9]+))?", letters + "f"
    return "read_date", Pattern(expression + _END), letters


def _offset_calls(dates: Dates) -> list[Call]:
    read_zone, written_zone = dates.zones()
    for zone in (read_zone, written_zone):
        if zone not in (None, "UTC"):
            raise ValueError(f"the time zone {zone}")
    if written_zone is not None:
        return [("in_utc",)]
    drops_offset_with_time = dates.drop_time and not has_time(dates.write)
    if dates.read == "date-time" and not has_offset(dates.write) and not drops_offset_with_time:
        return [("without_offset",)]
    return []


def _writing(date_format: str, drop_time: bool) -> list[Call]:
    if date_format == "date-time":
        return [("write_instant",)]
    write: Call
    if date_format == EPOCH_DAYS:
        write, time_parts = ("write_days",), ""
    elif date_format in EPOCH_UNITS:
        return [("write_epoch", _decimal_places(date_format), drop_time)]
    else:
        pattern = _numeric(date_format)
        write = ("write_date", pattern)
        time_parts = "".join(letter for letter in "HMS" if f"%{letter}" in pattern)
    if time_parts not in _SECONDS_IN_LAST_PART:
        raise ValueError(f"the date format {date_format}")
    return [write] if drop_time else [("whole", _SECONDS_IN_LAST_PART[time_parts]), write]


def _decimal_places(unit: str) -> int:
    """Of a second, which the unit counts: 3 for milliseconds."""
    return str(EPOCH_UNITS[unit].denominator).count("0")


def _numeric(date_format: str) -> str:
    if date_format == "date":
        return "%Y-%m-%d"
    if not _NUMERIC.fullmatch(date_format):
        raise ValueError(f"the date format {date_format}")
    return date_format
