"""Dates, read and written in the formats that a row states."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal
from functools import lru_cache
from math import floor
from typing import Any

from ari_cli.artifacts.conversions import EPOCH_DIGITS, MICROSOFT_JSON, Dates, has_offset, time_zone
from ari_cli.migration.values import Rejection, scaled, shown, to_integer, to_text

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND, _MILLISECOND = timedelta(microseconds=1), timedelta(milliseconds=1)
# `fromisoformat` takes more than RFC 3339 does, and silently cuts off what is below a microsecond.
_RFC_3339 = {
    "date": re.compile(r"\d{4}-\d\d-\d\d"),
    "date-time": re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,6}0*)?(Z|[-+]\d\d:\d\d)"),
}
_MICROSOFT_PARTS = re.compile(r"/Date\((-?[0-9]{1,15})([-+][0-9]{4})?\)/")
_ADJOINING = re.compile("%[YymdHIMS]%[YymdHIMS]")


def read_date(value: Any, date_format: str) -> datetime | None:
    try:
        if date_format in EPOCH_DIGITS:
            unit = 10 ** (6 - EPOCH_DIGITS[date_format])
            count = value * unit if type(value) is int else to_integer(scaled(value, Decimal(unit)))
            return None if count is None else _EPOCH + count * _MICROSECOND
        text = to_text(value) or ""
        if date_format == MICROSOFT_JSON:
            if not (parts := _MICROSOFT_PARTS.fullmatch(text)):
                return None
            return (_EPOCH + int(parts[1]) * _MILLISECOND).astimezone(time_zone(parts[2] or "UTC"))
        if date_format in _RFC_3339:
            text = text.upper()
            return datetime.fromisoformat(text) if _RFC_3339[date_format].fullmatch(text) else None
        moment = datetime.strptime(text, date_format)
    except (ValueError, OverflowError, Rejection):
        return None
    # `strptime` takes parts of one digit, so it would guess at 2024111.
    if _ADJOINING.search(date_format) and len(text) < len(moment.strftime(re.sub("%[zf]", "", date_format))):
        return None
    return moment


def write_date(moment: datetime, date_format: str) -> str | int | Decimal:
    if date_format in EPOCH_DIGITS:
        count: int = (moment - _EPOCH) // _MICROSECOND
        unit: int = 10 ** (6 - EPOCH_DIGITS[date_format])
        return Decimal(count) / unit if count % unit else count // unit
    if date_format == MICROSOFT_JSON:
        return f"/Date({(moment - _EPOCH) // _MILLISECOND}{moment:%z})/"
    if date_format == "date":
        return moment.date().isoformat()
    if date_format == "date-time":
        precision = "milliseconds" if moment.microsecond and not moment.microsecond % 1000 else "auto"
        return moment.isoformat(timespec=precision).replace("+00:00", "Z")
    return moment.strftime(date_format)


def date_converter(dates: Dates) -> Callable[[Any], Any]:
    read, write, drop_time = dates.read, dates.write, dates.drop_time
    zone = time_zone(dates.zone) if dates.zone else None
    keeps_offset = has_offset(write)
    holds_everything = write in EPOCH_DIGITS or (write == "date-time" and zone in (None, UTC))

    @lru_cache(maxsize=4096, typed=True)
    def converted(value: Any) -> Any:
        moment = read_date(value, read)
        if moment is None:
            raise Rejection(f"{shown(value)} is not a date of the form {read}")
        try:
            if zone is not None:
                moment = _in_zone(moment, zone)
        except (ValueError, OverflowError):
            raise Rejection(f"{shown(value)} is not one moment in {zone}") from None
        if moment.tzinfo is not None and not keeps_offset:
            if zone is None and moment.utcoffset() and not drop_time:
                raise Rejection(f'{shown(value)} would lose its offset; give the row\'s date a "zone"')
            moment = moment.replace(tzinfo=None)
        result = write_date(moment, write)
        if drop_time:
            return floor(result) if type(result) is Decimal else result
        if not holds_everything and not _same(read_date(result, write), moment):
            raise Rejection(
                f'{shown(value)} does not fit {write} without loss; "drop_time": true on the row allows that'
            )
        return result

    return lambda value: converted(shown(value) if type(value) in (list, dict) else value)


def _in_zone(moment: datetime, zone: tzinfo) -> datetime:
    if moment.tzinfo is not None:
        return moment.astimezone(zone)
    if zone.utcoffset(moment) != zone.utcoffset(moment.replace(fold=1)):
        raise ValueError("the clocks changed then")
    return moment.replace(tzinfo=zone)


def _same(first: datetime | None, second: datetime) -> bool:
    # By subtraction, since `==` is always false for a time in the hour that a zone repeats.
    return first is not None and not first - second
