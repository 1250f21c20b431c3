"""Timestamps as databases, mail, Java and spreadsheets write them. Each format takes its common variants."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from re import ASCII, IGNORECASE
from typing import Any, NamedTuple

from ari_cli.support.patterns import lazy_pattern
from ari_cli.values.date_patterns import MONTHS, OFFSET, Moment, moment_of
from ari_cli.values.scalars import to_number, to_text

SQL_TIMESTAMP, SQL_TIMESTAMPTZ = "sql-timestamp", "sql-timestamptz"
LOCAL_DATE_TIME = "local-date-time"
SPREADSHEET_DAYS = "spreadsheet-days"

DAY_ZERO = datetime(1899, 12, 30)
FIRST_TRUE_DAY = 61  # before March 1900, spreadsheets count a leap day that never was
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
# In hours. Not CST, IST or BST, each of which several countries use; mail's own CST is Chicago's.
_ZONES = {
    **{"UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_MAIL_ZONES = _ZONES | {"CST": -6}

_TIME = r"(?P<H>\d\d):(?P<M>\d\d)(?::(?P<S>\d\d)(?:[.,](?P<f>\d+))?)?"
_ISO = rf"(?P<Y>\d{{4}})-(?P<m>\d\d)-(?P<d>\d\d)[T ]{_TIME}"
_ZONE = rf"(?:(?:GMT|UTC)?(?P<z>{OFFSET})|(?P<zone>[A-Z]{{2,4}}))"
_WEEKDAY = f"(?:{'|'.join(_WEEKDAYS)})"
_MONTH = f"(?P<b>{'|'.join(name[:3] for name in MONTHS)})"
_REMARK = r"(?: \([^()]*\))?"
_FLAGS = ASCII | IGNORECASE
_LOCAL = lazy_pattern(_ISO, _FLAGS)
# Java adds the region in brackets, and Go the zone's name.
_ZONED = lazy_pattern(rf"{_ISO} ?{_ZONE}(?:\[[\w/+-]+\]|(?<=\d) [A-Z]{{3,4}})?", _FLAGS)
_MAIL = lazy_pattern(
    rf"(?:{_WEEKDAY}, +)?(?P<d>\d\d?) {_MONTH} (?P<Y>\d{{4}}) {_TIME} {_ZONE}{_REMARK}", _FLAGS
)
_JAVA = lazy_pattern(rf"{_WEEKDAY} {_MONTH} +(?P<d>\d\d?) {_TIME} {_ZONE} (?P<Y>\d{{4}})", _FLAGS)
_JAVASCRIPT = lazy_pattern(
    rf"{_WEEKDAY} {_MONTH} (?P<d>\d\d) (?P<Y>\d{{4}}) {_TIME} {_ZONE}{_REMARK}", _FLAGS
)


class TimestampFormat(NamedTuple):
    read: Callable[[Any], Moment | None]  # may raise ValueError
    write: Callable[[Moment], str | int | Decimal]
    has_offset: bool


def _reader(*expressions: Any, zones: dict[str, int] = _ZONES) -> Callable[[Any], Moment | None]:
    def read(value: Any) -> Moment | None:
        text = to_text(value) or ""
        for expression in expressions:
            if found := expression.fullmatch(text):
                parts = found.groupdict()
                if name := parts.get("zone"):
                    if name.upper() not in zones:
                        return None
                    parts["z"] = f"{zones[name.upper()]:+03}"
                return moment_of(parts)
        return None

    return read


def _read_day_number(value: Any) -> Moment | None:
    """Its fraction is a double's, or cut off for display, so it is taken to the nearest second."""
    days = None if type(value) is bool else to_number(value)
    if days is None or not FIRST_TRUE_DAY <= days < 3_000_000:
        return None
    return Moment(DAY_ZERO + timedelta(seconds=round(days * 86400)))


def _write_day_number(moment: Moment) -> int | Decimal:
    span = moment.clock - DAY_ZERO
    return round(span.days + Decimal(span.seconds) / 86400, 10) if span.seconds else span.days


def _time(moment: Moment) -> str:
    clock = moment.clock
    return f"{clock:%H:%M}:{60 if moment.is_leap_second else clock.second:02}"


def _write_sql(moment: Moment) -> str:
    clock = moment.clock
    fraction = f".{clock.microsecond:06}{moment.finer_digits}".rstrip("0").rstrip(".")
    offset = clock.replace(microsecond=0).isoformat()[len("2024-01-31T23:59:59") :]
    return f"{clock.date()} {_time(moment)}{fraction}{offset}"


def _write_local(moment: Moment) -> str:
    return _write_sql(moment).replace(" ", "T")


def _write_mail(moment: Moment) -> str:
    clock = moment.clock
    day = f"{_WEEKDAYS[clock.weekday()]}, {clock.day:02} {MONTHS[clock.month - 1][:3]} {clock.year:04}"
    return f"{day} {_time(moment)} {clock:%z}"


def _write_java(moment: Moment) -> str:
    clock = moment.clock.astimezone(UTC)
    day = f"{_WEEKDAYS[clock.weekday()]} {MONTHS[clock.month - 1][:3]} {clock.day:02}"
    return f"{day} {_time(Moment(clock, is_leap_second=moment.is_leap_second))} UTC {clock.year:04}"


TIMESTAMP_FORMATS = {
    SQL_TIMESTAMP: TimestampFormat(_reader(_LOCAL), _write_sql, has_offset=False),
    LOCAL_DATE_TIME: TimestampFormat(_reader(_LOCAL), _write_local, has_offset=False),
    SQL_TIMESTAMPTZ: TimestampFormat(_reader(_ZONED), _write_sql, has_offset=True),
    "mail": TimestampFormat(_reader(_MAIL, zones=_MAIL_ZONES), _write_mail, has_offset=True),
    "java-date": TimestampFormat(_reader(_JAVA, _JAVASCRIPT), _write_java, has_offset=True),
    SPREADSHEET_DAYS: TimestampFormat(_read_day_number, _write_day_number, has_offset=False),
}
