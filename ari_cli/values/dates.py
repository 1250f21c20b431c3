"""Dates, read and written in the formats that a row states."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Context, Decimal, DecimalException
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import Any
from zoneinfo import ZoneInfo

from ari_cli.support.patterns import lazy_pattern
from ari_cli.values.date_patterns import Moment, pattern_reader
from ari_cli.values.scalars import EXACT, MAX_DIGITS, to_number, to_text
from ari_cli.values.timestamps import SPREADSHEET_DAYS, TIMESTAMP_FORMATS

EPOCH_DAYS = "epoch-days"  # a calendar date, with no time of day and no time zone
EPOCH_UNITS: dict[str, Fraction] = {  # seconds in one unit
    EPOCH_DAYS: Fraction(86400),
    "epoch-seconds": Fraction(1),
    "epoch-milliseconds": Fraction(1, 10**3),
    "epoch-microseconds": Fraction(1, 10**6),
    "epoch-nanoseconds": Fraction(1, 10**9),
}
MICROSOFT_JSON = "microsoft-json"  # /Date(1700000000000+0000)/
NAMED_DATE_FORMATS = ("date", "date-time", *EPOCH_UNITS, MICROSOFT_JSON, *TIMESTAMP_FORMATS)
COUNTS_OF_TIME = (*EPOCH_UNITS, SPREADSHEET_DAYS)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_MICROSECOND, _MILLISECOND = timedelta(microseconds=1), timedelta(milliseconds=1)
_NANOSECONDS_IN = {name: int(seconds * 10**9) for name, seconds in EPOCH_UNITS.items()}
_MOST_COUNT_DIGITS = 21  # of the nanoseconds up to the year 9999
# `fromisoformat` takes more than RFC 3339 does, such as an offset of +01:75.
_DATE = lazy_pattern(r"\d{4}-\d\d-\d\d", re.ASCII)
_DATE_TIME = lazy_pattern(
    r"\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):\d\d:(?P<second>\d\d)(?:\.\d{1,6}(?P<finer>\d*))?"
    r"(?:Z|[-+]\d\d:[0-5]\d)",
    re.ASCII,
)
_MICROSOFT_PARTS = lazy_pattern(r"/Date\((-?[0-9]{1,15})([-+][0-9]{4})?\)/")


@lru_cache(maxsize=256)
def directives(date_format: str) -> frozenset[str]:
    """The letters that follow a % in a pattern. A named format has none."""
    return frozenset(re.findall("%(.)", date_format)) - {"%"}


def has_offset(date_format: str) -> bool:
    if date_format in TIMESTAMP_FORMATS:
        return TIMESTAMP_FORMATS[date_format].has_offset
    if date_format in NAMED_DATE_FORMATS:
        return date_format not in ("date", EPOCH_DAYS)
    return "z" in directives(date_format)


def has_time(date_format: str) -> bool:
    if date_format in NAMED_DATE_FORMATS:
        return date_format not in ("date", EPOCH_DAYS)
    return not directives(date_format).isdisjoint("HIMSf")


def time_zone(name: str) -> tzinfo:
    if name == "UTC":
        return UTC
    try:
        if name.startswith(("+", "-")):
            return datetime.strptime(name, "%z").tzinfo or UTC
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is no time zone; write UTC, +02:00 or Europe/Paris") from None


def can_precede_leap_second(clock: datetime) -> bool:
    """A leap second ends a day of UTC. Where the offset is unknown, that is some quarter of an hour."""
    offset = clock.utcoffset()
    if offset is None:
        return clock.minute % 15 == 14
    since_midnight = timedelta(hours=clock.hour, minutes=clock.minute) - offset
    return since_midnight % timedelta(days=1) == timedelta(hours=23, minutes=59)


def read_date(value: Any, date_format: str, century: int | None = None) -> datetime | None:
    """To the microsecond, which is enough to tell a format. `read_moment` keeps everything."""
    moment = read_moment(value, date_format, century)
    return None if moment is None else moment.clock


def write_date(clock: datetime, date_format: str) -> str | int | Decimal:
    return write_moment(Moment(clock), date_format)


def read_moment(value: Any, date_format: str, century: int | None = None) -> Moment | None:
    """None if the value is not of this format, or not within the years 1 to 9999."""
    try:
        if date_format in EPOCH_UNITS:
            return _read_count(value, date_format)
        text = to_text(value) or ""
        if date_format == "date":
            return Moment(datetime.fromisoformat(text)) if _DATE.fullmatch(text) else None
        if date_format == MICROSOFT_JSON:
            return _read_microsoft_json(text)
        if date_format == "date-time":
            moment = _read_date_time(text.upper())
        elif date_format in TIMESTAMP_FORMATS:
            moment = TIMESTAMP_FORMATS[date_format].read(value)
        else:
            moment = pattern_reader(date_format, century)(text)
    except (ValueError, OverflowError, DecimalException):
        return None
    if moment is not None and moment.is_leap_second and not can_precede_leap_second(moment.clock):
        return None
    return moment


def _read_count(value: Any, unit: str) -> Moment | None:
    if type(value) is int and unit != EPOCH_DAYS:
        microseconds, nanoseconds = divmod(value * _NANOSECONDS_IN[unit], 1000)
        finer_digits = f"{nanoseconds:03}".rstrip("0") if nanoseconds else ""
        return Moment(EPOCH + microseconds * _MICROSECOND, finer_digits)
    count = None if type(value) is bool else to_number(value)
    if count is None or (count and not -MAX_DIGITS < Decimal(count).adjusted() < _MOST_COUNT_DIGITS):
        return None
    whole = floor(count)
    if unit == EPOCH_DAYS:
        return Moment(datetime(1970, 1, 1) + timedelta(days=whole)) if count == whole else None
    exact_microseconds = EXACT.scaleb(EXACT.multiply(count, _NANOSECONDS_IN[unit]), -3)
    microseconds = floor(exact_microseconds)
    clock = EPOCH + microseconds * _MICROSECOND
    if microseconds == exact_microseconds:
        return Moment(clock)
    rest = EXACT.subtract(exact_microseconds, microseconds)
    return Moment(clock, f"{rest:f}".removeprefix("0.").rstrip("0"))


def _read_microsoft_json(text: str) -> Moment | None:
    parts = _MICROSOFT_PARTS.fullmatch(text)
    if parts is None:
        return None
    clock = EPOCH + int(parts[1]) * _MILLISECOND
    return Moment(clock.astimezone(time_zone(parts[2] or "UTC")))


def _read_date_time(text: str) -> Moment | None:
    parts = _DATE_TIME.fullmatch(text)
    if parts is None:
        return None
    second, finer_digits = parts.groups("")
    is_leap_second = second == "60"
    if is_leap_second:
        text = text[: parts.start("second")] + "59" + text[parts.end("second") :]
    return Moment(datetime.fromisoformat(text), finer_digits.rstrip("0"), is_leap_second)


def write_moment(moment: Moment, date_format: str) -> str | int | Decimal:
    """What the format cannot hold is cut off, so a caller that minds must read the result back."""
    clock = moment.clock
    if date_format == "date":
        return clock.date().isoformat()
    if date_format == "date-time":
        return _write_date_time(moment)
    if date_format == EPOCH_DAYS:
        return (clock.date() - EPOCH.date()).days
    if date_format in EPOCH_UNITS:
        return _write_count(moment, date_format)
    if date_format == MICROSOFT_JSON:
        return f"/Date({(clock - EPOCH) // _MILLISECOND}{clock:%z})/"
    if date_format in TIMESTAMP_FORMATS:
        return TIMESTAMP_FORMATS[date_format].write(moment)
    if moment.is_leap_second:
        date_format = _filled_in(date_format, "%S", "60")
    if clock.year < 1000:  # not every C library pads it
        date_format = _filled_in(date_format, "%Y", f"{clock.year:04}")
    return clock.strftime(date_format)


def _write_count(moment: Moment, unit: str) -> int | Decimal:
    nanoseconds = (moment.clock - EPOCH) // _MICROSECOND * 1000
    whole, rest = divmod(nanoseconds, _NANOSECONDS_IN[unit])
    if not moment.finer_digits:
        return Decimal(nanoseconds) / _NANOSECONDS_IN[unit] if rest else whole
    # Wide enough for every digit, however many the fraction has.
    context = Context(prec=_MOST_COUNT_DIGITS + len(moment.finer_digits))
    finer_nanoseconds = Decimal(f"0.{moment.finer_digits}e3")
    count = context.divide(context.add(nanoseconds, finer_nanoseconds), _NANOSECONDS_IN[unit])
    return int(count) if count == int(count) else context.normalize(count)


def _write_date_time(moment: Moment) -> str:
    clock = moment.clock
    if moment.finer_digits or clock.microsecond % 1000:
        text = clock.isoformat(timespec="microseconds")
    elif clock.microsecond:
        text = clock.isoformat(timespec="milliseconds")
    else:
        text = clock.isoformat()
    if moment.finer_digits:
        end = len("2024-01-31T23:59:59.123456")
        text = text[:end] + moment.finer_digits.ljust(3, "0") + text[end:]
    if moment.is_leap_second:
        start = len("2024-01-31T23:59:")
        text = text[:start] + "60" + text[start + 2 :]
    return text.replace("+00:00", "Z")


def _filled_in(pattern: str, directive: str, text: str) -> str:
    """Not `str.replace`, which would take the end of %%S for a directive."""
    return re.sub("%.", lambda found: text if found[0] == directive else found[0], pattern)
