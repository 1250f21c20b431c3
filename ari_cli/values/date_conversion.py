"""Convert a date from one format to another, and reject one that would lose something."""

from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta, tzinfo
from decimal import Decimal
from functools import lru_cache
from math import floor
from typing import Any
from zoneinfo import ZoneInfo

from ari_cli.values.date_patterns import DEFAULT_CENTURY, Moment
from ari_cli.values.date_rules import Dates
from ari_cli.values.dates import (
    EPOCH,
    EPOCH_DAYS,
    EPOCH_UNITS,
    can_precede_leap_second,
    directives,
    has_offset,
    has_time,
    read_date,
    read_moment,
    time_zone,
    write_moment,
)
from ari_cli.values.scalars import Rejection, shown, to_number

_MINUTE = timedelta(minutes=1)
_REMEMBERED = 1 << 15  # the days of ninety years


class _UnconvertibleError(Exception):
    """The rest of a sentence that starts with the value."""


def date_converter(dates: Dates) -> Callable[[Any], Any]:
    converters = {
        read: _DateConverter(dates.model_copy(update={"read": read})) for read in dates.read_formats
    }

    def by_its_format(value: Any) -> Any:
        fitting = (read for read in converters if read_moment(value, read, dates.century))
        return converters[next(fitting, dates.read)].convert(value)

    uncached = by_its_format if dates.also_read else converters[dates.read].convert
    convert = lru_cache(maxsize=_REMEMBERED, typed=True)(uncached)
    # A list or an object cannot be a key of the cache. As text, it is rejected just the same.
    return lambda value: convert(shown(value) if type(value) in (list, dict) else value)


class _DateConverter:
    def __init__(self, dates: Dates) -> None:
        self._read, self._write = dates.read, dates.write
        self._drop_time, self._century = dates.drop_time, dates.century
        read_zone, written_zone = dates.zones()
        self._read_zone = time_zone(read_zone) if read_zone else None
        self._written_zone = time_zone(written_zone) if written_zone else None
        self._writes_offset, self._writes_time = has_offset(dates.write), has_time(dates.write)
        self._writes_count = dates.write in EPOCH_UNITS and dates.write != EPOCH_DAYS
        self._written_letters = directives(dates.write)
        self._offset_that_needs_no_check = UTC if self._writes_offset else None
        is_day_to_day = not has_time(dates.read) and written_zone is None and not self._writes_offset
        self._always_fits = dates.write == "date-time" or is_day_to_day

    def convert(self, value: Any) -> Any:
        try:
            given = read_moment(value, self._read, self._century)
            if given is None:
                raise _UnconvertibleError(self._why_unread(value))
            moment = given
            if self._written_zone is not None:
                moment = self._in_written_zone(moment)
            if not self._writes_count and moment.clock.tzinfo is not self._offset_that_needs_no_check:
                moment = self._with_writable_offset(moment)
            if self._written_letters:
                self._check_pattern_is_unambiguous(moment.clock)
            result = write_moment(moment, self._write)
            if self._drop_time:
                return floor(result) if type(result) is Decimal else result
            if not self._always_fits and not self._holds_in_full(result, moment):
                raise _UnconvertibleError(self._why_unfit(value, given.clock, moment))
            return result
        except _UnconvertibleError as reason:
            raise Rejection(f"{shown(value)} {reason}") from None
        except OverflowError:
            raise Rejection(f"{shown(value)} would fall outside the years 1 to 9999") from None

    def _in_written_zone(self, moment: Moment) -> Moment:
        clock = moment.clock
        if clock.tzinfo is None:
            if _is_skipped_or_repeated(clock, self._read_zone):
                raise _UnconvertibleError(f"is not one moment in {self._read_zone}")
            clock = clock.replace(tzinfo=self._read_zone)
            if moment.is_leap_second and not can_precede_leap_second(clock):
                raise _UnconvertibleError(f"is no leap second in {self._read_zone}")
        return Moment(clock.astimezone(self._written_zone), moment.finer_digits, moment.is_leap_second)

    def _with_writable_offset(self, moment: Moment) -> Moment:
        """The moment with an offset of whole minutes, or with none, as the written format has it."""
        clock = moment.clock
        offset = clock.utcoffset()
        if offset is None:
            return moment
        if not self._writes_offset:
            self._check_offset_can_go(clock)
            return Moment(clock.replace(tzinfo=None), moment.finer_digits, moment.is_leap_second)
        if not offset or not offset % _MINUTE:
            return moment
        # Before standard time, a zone's offset had seconds. UTC names the same instant.
        if self._written_letters and "S" not in self._written_letters:
            raise _UnconvertibleError(f"has the offset {clock:%z}, whose seconds {self._write} cannot hold")
        return Moment(clock.astimezone(UTC), moment.finer_digits, moment.is_leap_second)

    def _check_offset_can_go(self, clock: datetime) -> None:
        if self._written_zone is None:
            # Where only the day is written, the offset is lost with the time of day, and judged with it.
            goes_with_time = not self._writes_time and (self._drop_time or clock.time() != time.min)
            if clock.utcoffset() and not goes_with_time:
                raise _UnconvertibleError('would lose its offset; give the row\'s date a "zone"')
        elif self._writes_time and not self._drop_time and _is_skipped_or_repeated(clock, clock.tzinfo):
            raise _UnconvertibleError(
                f"falls in an hour that {self._written_zone} repeats, and {self._write} has no offset "
                'to tell the two apart; "drop_time": true on the row allows that'
            )

    def _check_pattern_is_unambiguous(self, clock: datetime) -> None:
        """These would be read as another date or time, which is more than `drop_time` allows."""
        letters = self._written_letters
        first = self._century or DEFAULT_CENTURY
        if "y" in letters and not first <= clock.year < first + 100:
            raise _UnconvertibleError(
                f"would lose its century, as %y stands for {first} to {first + 99}; "
                'write %Y, or give the row\'s date another first year as "century"'
            )
        if "I" in letters and "p" not in letters and clock.hour >= 12:
            raise _UnconvertibleError("would become a time before noon, as %I has no %p; write %H, or add %p")

    def _holds_in_full(self, result: Any, moment: Moment) -> bool:
        if self._writes_count:
            return not moment.is_leap_second
        written = read_moment(result, self._write, self._century)
        if written is None:
            return False
        return (
            # By subtraction, since `==` is always false for a time in the hour that a zone repeats.
            not written.clock - moment.clock
            and written.finer_digits == moment.finer_digits
            and written.is_leap_second == moment.is_leap_second
        )

    def _why_unread(self, value: Any) -> str:
        reason = f"is not a date of the form {self._read}"
        if self._read == EPOCH_DAYS:
            return f"{reason}: a whole count of days within the years 1 to 9999"
        is_count = self._read in EPOCH_UNITS and type(value) is not bool and to_number(value) is not None
        if is_count or str(value).startswith("0000-"):
            return f"{reason} within the years 1 to 9999"
        return reason

    def _why_unfit(self, value: Any, given: datetime, moment: Moment) -> str:
        """Advises `drop_time` only where the day that it would keep is the day that was meant."""
        reason = f"does not fit {self._write} without loss"
        clock = moment.clock
        day = clock.date()
        if self._read in EPOCH_UNITS:
            if abs(day - EPOCH.date()) < timedelta(days=365):
                return f"{reason}, and as {self._read} it falls on {day}; {self._other_unit(value)}"
            if self._written_zone is None and not self._writes_time and _is_midnight_further_east(clock):
                return (
                    f"{reason}: it is {clock:%H:%M} on {day} in UTC, and the start of the next day "
                    'further east; give the row\'s date the "zone" in which it is meant'
                )
        elif not self._writes_time and day != given.date():
            key = "zone" if self._read_zone == self._written_zone else "to_zone"
            return (
                f"{reason}, and in {self._written_zone} it falls on another day, {day}; "
                f'check the "{key}" of the row\'s date'
            )
        if moment.is_leap_second:
            reason = f"is a leap second, which {self._write} cannot hold"
        return f'{reason}; "drop_time": true on the row allows that'

    def _other_unit(self, value: Any) -> str:
        """A count that lands next to 1970 is more likely one of a larger unit."""
        advice = 'check the unit in "read"'
        for unit, seconds in EPOCH_UNITS.items():
            clock = read_date(value, unit)
            if seconds > EPOCH_UNITS[self._read] and clock and 1972 <= clock.year < 2200:
                return f"{advice}: as {unit} it is {clock.date()}"
        return advice


def _is_skipped_or_repeated(clock: datetime, zone: tzinfo | None) -> bool:
    if not isinstance(zone, ZoneInfo):  # a fixed offset
        return False
    return zone.utcoffset(clock) != zone.utcoffset(clock.replace(fold=1 - clock.fold))


def _is_midnight_further_east(clock: datetime) -> bool:
    """Offsets run up to +14:00, in quarters of an hour."""
    return clock.hour >= 10 and clock.minute % 15 == 0 and clock.second == clock.microsecond == 0
