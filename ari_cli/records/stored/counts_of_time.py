"""Dates and times as text, and as the counts in which they are stored. Each way raises ValueError."""

import re
from datetime import date, time

_EPOCH = date(1970, 1, 1).toordinal()
SECONDS_A_DAY = 86_400
DAYS = range(date.min.toordinal() - _EPOCH, date.max.toordinal() - _EPOCH + 1)  # the years 1 to 9999

_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_TIME = re.compile(r"(\d\d:\d\d:\d\d)(?:\.(\d+))?", re.ASCII)
_TIMESTAMP = re.compile(r"(.{10})[Tt ]([\d:.]+)(?:([Zz])|([-+])(\d\d):(\d\d))?", re.ASCII)


def date_text(days: int) -> str:
    if days not in DAYS:
        raise ValueError("is outside the years 1 to 9999")
    return date.fromordinal(_EPOCH + days).isoformat()


def time_text(count: int, places: int) -> str:
    """A fraction has three, six or nine digits: as few as hold it."""
    seconds, part = divmod(count, 10**places)
    if seconds not in range(SECONDS_A_DAY):
        raise ValueError("is no time of day")
    fraction = f".{part:0{places}}".removesuffix("000").removesuffix("000") if part else ""
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}"


def timestamp_text(count: int, places: int, *, is_instant: bool) -> str:
    days, within_day = divmod(count, SECONDS_A_DAY * 10**places)
    return f"{date_text(days)}T{time_text(within_day, places)}{'Z' if is_instant else ''}"


def date_count(text: str) -> int:
    if not _DATE.fullmatch(text):
        raise ValueError("it is not spelled as in 2025-01-31")
    return date.fromisoformat(text).toordinal() - _EPOCH


def time_count(text: str, places: int) -> int:
    if not (found := _TIME.fullmatch(text)):
        raise ValueError("its time is not spelled as in 09:30:00")
    clock, fraction = time.fromisoformat(found[1]), (found[2] or "").rstrip("0")
    if len(fraction) > places:
        raise ValueError(f"its seconds have more than {places} decimal places")
    seconds = clock.hour * 3600 + clock.minute * 60 + clock.second
    return int(f"{seconds}{fraction:0<{places}}")


def timestamp_count(text: str, places: int, *, is_instant: bool) -> int:
    if not (found := _TIMESTAMP.fullmatch(text)):
        raise ValueError("it is not spelled as in 2025-01-31T09:30:00")
    day, clock, utc, sign, hours, minutes = found.groups()
    if is_instant != bool(utc or sign):
        raise ValueError("it has no offset" if is_instant else "its offset would be lost")
    offset = int(f"{sign}1") * (int(hours) * 3600 + int(minutes) * 60) if sign else 0
    a_second: int = 10**places
    count = (date_count(day) * SECONDS_A_DAY - offset) * a_second + time_count(clock, places)
    if count // (SECONDS_A_DAY * a_second) not in DAYS:
        raise ValueError("it is outside the years 1 to 9999")
    return count
