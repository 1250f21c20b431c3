"""The date formats that a field's values show."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from ari_cli.support.patterns import lazy_pattern
from ari_cli.values.dates import EPOCH_DAYS, EPOCH_UNITS, MICROSOFT_JSON, read_date
from ari_cli.values.scalars import to_number, to_text
from ari_cli.values.timestamps import SPREADSHEET_DAYS, TIMESTAMP_FORMATS

SMALL_NUMBERS = "small-numbers"  # in place of a format: as a count of time, all values would fall in 1970
SECONDS_OF_1970 = 365 * 86_400
_DAYS = (
    *("%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y.%m.%d"),
    *("%Y%m%d", "%d%m%Y", "%m%d%Y", "%d-%b-%Y", "%d %b %Y", "%b %d, %Y", "%B %d, %Y"),
)
_TIMES = (" %H:%M:%S", " %H:%M")
COMMON = (
    *("date", "date-time", *_DAYS, "%Y-%m-%dT%H:%M:%S", "%Y%m%d%H%M%S", MICROSOFT_JSON),
    *(day + time for day in ("%Y-%m-%d", *_DAYS[:4]) for time in _TIMES),
)
_SHORT_YEARS = ("%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%b-%y")
_RARER = (
    *(*_SHORT_YEARS, "%d %B %Y", "%b %d %Y"),
    *(
        day + time
        for day in (*_SHORT_YEARS, "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%d %b %Y")
        for time in _TIMES
    ),
    *(
        day + time
        for day in ("%m/%d/%Y", "%d/%m/%Y", "%m/%d/%y", "%d/%m/%y", "%b %d, %Y", "%m/%d/%Y,", "%d/%m/%Y,")
        for time in (" %I:%M:%S %p", " %I:%M %p")
    ),
    *(day + time for day in ("%d.%m.%Y,", "%d/%m/%Y,") for time in _TIMES),
)
# These take several spellings each, so the first that fits is the only one to count.
_BROAD = ("%Y-%m-%dT%H:%M:%S%z", *(name for name in TIMESTAMP_FORMATS if name != SPREADSHEET_DAYS))
_MAY_BE_DATE = lazy_pattern(r"\d{8}|\d{4}.*\d|\d\D.*\d{4}|\d[-/.]\w{1,3}[-/.]\d\d")
_LONGEST = 80  # characters
_MOST_FORMATS = 5
_TRIED_SHAPES, _TRIED_OF_A_SHAPE = 20, 4
# Where the latest of a field's values plausibly lies, in seconds: from 1973 to 2286. Days run from 1980 to
# 2069 only, so that neither a year nor a spreadsheet's day number passes for one.
_PLAUSIBLE_SECONDS = 10**8, 10**10
_PLAUSIBLE_DAYS = 3652, 36_500
_PLAUSIBLE_SPREADSHEET_DAYS = 20_000, 60_000  # from 1954 to 2064


class SampledDates(NamedTuple):
    formats: tuple[str, ...] = ()  # each reads the most values, and they may read them differently
    others: tuple[str, ...] = ()  # together, these read the rest, but for values that are no dates


def sampled_dates(values: Sequence[Any]) -> SampledDates:
    written = _written_dates([text for value in values if (text := (to_text(value) or "").strip())])
    counted = _counts_of_time(values, is_written=bool(written.formats))
    return written._replace(formats=written.formats + counted)


def _written_dates(texts: list[str]) -> SampledDates:
    """A few bad values do not hide the format."""
    candidates = [text for text in texts if len(text) <= _LONGEST and _MAY_BE_DATE.search(text)]
    if 2 * len(candidates) <= len(texts):
        return SampledDates()
    formats, unread = _best_formats(candidates, COMMON)
    if unread:
        formats, unread = _best_formats(candidates, (*COMMON, *_RARER, *_BROAD))
    if not formats:
        return SampledDates()
    others: list[str] = []
    while unread and len(others) < _MOST_FORMATS:
        allowed = [
            known for known in (*COMMON, *_RARER, *_BROAD) if _can_go_with(known, [formats[0], *others])
        ]
        further, unread = _best_formats(unread, allowed)
        if not further:
            break
        others.append(further[0])
    share_read = (len(candidates) - len(unread)) / len(texts)
    # Some of any eight digits are a date.
    is_enough = share_read >= 0.9 if _is_all_digits(formats[0]) else share_read >= 0.5
    return SampledDates(formats, tuple(others)) if is_enough else SampledDates()


def _best_formats(texts: list[str], formats: Sequence[str]) -> tuple[tuple[str, ...], list[str]]:
    """Those that read the most texts, and the texts that they leave."""
    tried = _of_each_shape(texts)
    unread = {
        known: [text for text in texts if not _reads(known, text)]
        for known in formats
        if any(_reads(known, text) for text in tried)
    }
    fewest = min(unread.values(), key=len, default=texts)
    best = [known for known, left in unread.items() if left == fewest]
    return tuple([known for known in best if known not in _BROAD] or best[:1]), fewest


def _of_each_shape(texts: list[str]) -> list[str]:
    by_shape: dict[str, list[str]] = {}
    for text in texts:
        by_shape.setdefault(re.sub(r"\w+", "0", text), []).append(text)
    commonest = sorted(by_shape.values(), key=len, reverse=True)[:_TRIED_SHAPES]
    return [text for alike in commonest for text in alike[:: 1 + len(alike) // _TRIED_OF_A_SHAPE]]


def _reads(known: str, text: str) -> bool:
    if known == "date-time" and " " in text:  # it could be read, but as it stands no validator takes it
        return False
    return read_date(text, known) is not None


def _can_go_with(known: str, chosen: list[str]) -> bool:
    """In one column, 03/04 is always the third of April or always the fourth of March."""
    starts = {date_format[:3] for date_format in chosen}
    swapped = {"%d": "%m", "%m": "%d"}.get(known[:2], "") + known[2:3]
    return not _is_all_digits(known) and swapped not in starts


def _is_all_digits(date_format: str) -> bool:
    return re.fullmatch("(%.)+", date_format) is not None


def _counts_of_time(values: Sequence[Any], *, is_written: bool) -> tuple[str, ...]:
    """The units in which these numbers are plausible dates."""
    counts = [to_number(value) for value in values]
    # A zero often stands for no date at all.
    sizes = [Decimal(count).copy_abs() for count in counts if count]
    if not sizes or 10 * counts.count(None) > len(counts):
        return ()
    units = []
    for unit, seconds in EPOCH_UNITS.items():
        least, most = _PLAUSIBLE_DAYS if unit == EPOCH_DAYS else (n / seconds for n in _PLAUSIBLE_SECONDS)
        if least <= max(sizes) < most:
            units.append(unit)
    least, most = _PLAUSIBLE_SPREADSHEET_DAYS
    if least <= max(sizes) < most and min(sizes) >= least / 4:
        units.append(SPREADSHEET_DAYS)
    if not units and not is_written and max(sizes) < SECONDS_OF_1970:
        units.append(SMALL_NUMBERS)
    return tuple(units)
