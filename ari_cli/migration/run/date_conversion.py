"""Convert a date from one format to another, and reject one that would lose something."""

from collections.abc import Callable
from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from functools import lru_cache
from math import floor
from typing import Any

from ari_cli.artifacts.conversions import Dates
from ari_cli.values.dates import EPOCH_DIGITS, has_offset, read_date, time_zone, write_date
from ari_cli.values.scalars import Rejection, shown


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
