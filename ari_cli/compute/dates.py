"""Functions on dates, all by the conversion that `convert` uses."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import pydantic

from ari_cli.compute.arguments import Number, as_integer, as_list, as_text
from ari_cli.compute.numbers import add, subtract
from ari_cli.values.date_conversion import date_converter
from ari_cli.values.date_rules import Dates
from ari_cli.values.dates import EPOCH_DAYS
from ari_cli.values.scalars import Rejection

_LONGEST_SETTING = 100  # characters of a format or a zone
_SECONDS = "epoch-seconds"


def date(
    value: Any,
    read: Any,
    write: Any = "date",
    *,
    also_read: Any = None,
    zone: Any = None,
    to_zone: Any = None,
    century: Any = None,
    drop_time: Any = False,
) -> Any:
    convert = _converter(
        as_text(read),
        as_text(write),
        tuple(map(as_text, as_list(also_read))) if also_read else (),
        None if zone is None else as_text(zone),
        None if to_zone is None else as_text(to_zone),
        None if century is None else as_integer(century),
        bool(drop_time),
    )
    return None if value is None else convert(value)


@lru_cache(maxsize=64)
def _converter(
    read: str,
    write: str,
    also_read: tuple[str, ...],
    zone: str | None,
    to_zone: str | None,
    century: int | None,
    drop_time: bool,
) -> Callable[[Any], Any]:
    if any(len(setting or "") > _LONGEST_SETTING for setting in (read, write, *also_read, zone, to_zone)):
        raise Rejection(f"a date format or a time zone has at most {_LONGEST_SETTING} characters")
    try:
        dates = Dates(
            read=read,
            write=write,
            also_read=also_read,
            zone=zone,
            to_zone=to_zone,
            century=century,
            drop_time=drop_time,
        )
    except pydantic.ValidationError as error:
        raise Rejection(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    return date_converter(dates)


def add_days(day: Any, days: Any) -> Any:
    if day is None:
        return None
    return date(add(date(day, "date", EPOCH_DAYS), as_integer(days)), EPOCH_DAYS, "date")


def add_seconds(moment: Any, seconds: Any) -> Any:
    if moment is None:
        return None
    return date(add(date(moment, "date-time", _SECONDS), seconds), _SECONDS, "date-time")


def days_between(start: Any, end: Any) -> Number | None:
    if start is None or end is None:
        return None
    return subtract(date(end, "date", EPOCH_DAYS), date(start, "date", EPOCH_DAYS))


def seconds_between(start: Any, end: Any) -> Number | None:
    if start is None or end is None:
        return None
    return subtract(date(end, "date-time", _SECONDS), date(start, "date-time", _SECONDS))
