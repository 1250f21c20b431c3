"""Dates, read and written in the formats that a row states."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from ari_cli.values.scalars import Rejection, scaled, to_integer, to_text

EPOCH_DIGITS = {"epoch-seconds": 0, "epoch-milliseconds": 3, "epoch-microseconds": 6}  # below one second
MICROSOFT_JSON = "microsoft-json"  # /Date(1700000000000+0000)/
NAMED_DATE_FORMATS = ("date", "date-time", *EPOCH_DIGITS, MICROSOFT_JSON)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND, _MILLISECOND = timedelta(microseconds=1), timedelta(milliseconds=1)
# `fromisoformat` takes more than RFC 3339 does, and silently cuts off what is below a microsecond.
_RFC_3339 = {
    "date": re.compile(r"\d{4}-\d\d-\d\d"),
    "date-time": re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,6}0*)?(Z|[-+]\d\d:\d\d)"),
}
_MICROSOFT_PARTS = re.compile(r"/Date\((-?[0-9]{1,15})([-+][0-9]{4})?\)/")
_ADJOINING = re.compile("%[YymdHIMS]%[YymdHIMS]")


def has_offset(date_format: str) -> bool:
    return date_format in ("date-time", *EPOCH_DIGITS, MICROSOFT_JSON) or "%z" in date_format


def time_zone(name: str) -> tzinfo:
    try:
        if name == "UTC":
            return UTC
        return datetime.strptime(name, "%z").tzinfo or UTC if name.startswith(("+", "-")) else ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is no time zone; write UTC, +02:00 or Europe/Paris") from None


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
