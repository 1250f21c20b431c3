"""A date conversion as calls of the exported helpers, which pass along microseconds since 1970."""

import re
from typing import Any, NamedTuple

from ari_cli.artifacts.conversions import Dates
from ari_cli.values.dates import EPOCH_DIGITS, has_offset

Call = tuple[Any, ...]  # a helper's name and its arguments
_END = r"(?![\s\S])"  # `$` also matches before a last line break
_DATE_TIME = (
    "^([0-9]{4})-([0-9]{2})-([0-9]{2})[Tt ]([0-9]{2}):([0-9]{2}):([0-9]{2})"
    "(?:[.]([0-9]{1,6})0*)?(?:[Zz]|([-+])([0-9]{2}):([0-9]{2}))"
)
_NUMERIC = re.compile(r"(?:%[YmdHMS]|[-/.:,_ TZ])+")
_UNITS = {"": 86400, "H": 3600, "HM": 60, "HMS": 1}  # seconds, by the parts of the time that are written


class Pattern(NamedTuple):
    text: str


def date_calls(dates: Dates) -> list[Call]:
    """Raises ValueError, naming what cannot be expressed."""
    if dates.zone not in (None, "UTC"):
        raise ValueError(f"the time zone {dates.zone}")
    if dates.to_zone not in (None, "UTC"):
        raise ValueError(f"the time zone {dates.to_zone}")
    if dates.read == dates.write == "date-time" and dates.zone is None:
        raise ValueError("a date-time that keeps its offset")
    return [_reading(dates), _writing(dates)]


def _reading(dates: Dates) -> Call:
    if dates.read in EPOCH_DIGITS:
        return "read_epoch", EPOCH_DIGITS[dates.read]
    offsets = (
        "subtract" if dates.zone or has_offset(dates.write) else "ignore" if dates.drop_time else "refuse"
    )
    if dates.read == "date-time":
        return "read_date", Pattern(_DATE_TIME + _END), "YmdHMSfzhi", offsets
    pattern = _numeric(dates.read)
    digits = "{2}" if dates.read == "date" or re.search("%.%", pattern) else "{1,2}"
    pieces = (
        "([0-9]{4})" if piece == "%Y" else f"([0-9]{digits})" if piece[0] == "%" else f"[{piece}]"
        for piece in re.findall("%?.", pattern)
    )
    return "read_date", Pattern("^" + "".join(pieces) + _END), "".join(re.findall("%(.)", pattern)), offsets


def _writing(dates: Dates) -> Call:
    if dates.write in EPOCH_DIGITS:
        return "write_epoch", EPOCH_DIGITS[dates.write], dates.drop_time
    if dates.write == "date-time":
        return ("write_instant",)
    pattern = _numeric(dates.write)
    unit = _UNITS.get("".join(letter for letter in "HMS" if f"%{letter}" in pattern))
    if unit is None:
        raise ValueError(f"the date format {pattern}")
    return "write_date", pattern, 0 if dates.drop_time else unit


def _numeric(date_format: str) -> str:
    if date_format == "date":
        return "%Y-%m-%d"
    if not _NUMERIC.fullmatch(date_format):
        raise ValueError(f"the date format {date_format}")
    return date_format
