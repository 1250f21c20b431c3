"""Which date format a field holds, as far as its schema tells."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from ari_cli.meaning.sampled_dates import COMMON, SECONDS_OF_1970, SMALL_NUMBERS, sampled_dates
from ari_cli.schema.fields import Field, value_types
from ari_cli.schema.profiles import ValueProfile
from ari_cli.schema.sampled_values import ValueSorter
from ari_cli.schema.tree import FieldTree
from ari_cli.support.patterns import lazy_pattern
from ari_cli.values.dates import (
    COUNTS_OF_TIME,
    EPOCH_DAYS,
    EPOCH_UNITS,
    read_date,
    write_date,
)
from ari_cli.values.scalars import exact, to_number
from ari_cli.values.timestamps import LOCAL_DATE_TIME, SPREADSHEET_DAYS, SQL_TIMESTAMP

_DECLARED = {
    "date": "date",
    "full-date": "date",
    "date-time": "date-time",
    SQL_TIMESTAMP: SQL_TIMESTAMP,
    "unix-time": "epoch-seconds",
    "utc-millisec": "epoch-milliseconds",
}
_PROBE = datetime(2024, 11, 23, 14, 35, 46, tzinfo=UTC)
_WITH_FRACTION = {"%Y-%m-%dT%H:%M:%S": LOCAL_DATE_TIME, "%Y-%m-%d %H:%M:%S": SQL_TIMESTAMP}
_PART = r"(?:[yc]{2}yy|yy|m{1,4}|d{1,2})"
_SPELLED = lazy_pattern(
    rf"(?<![a-z])(?P<day>{_PART}(?P<mark>[-/. ]?){_PART}(?P=mark){_PART})"
    r"(?P<time>(?:'T'|[T ])?hh(?:24)?:?m[mi](?::?ss)?(?:\.(?:s+|f+))?(?P<noon> ?(?:am|pm|tt))?)?"
    r"(?P<offset>'?Z|X{1,3}|[-+±]hh)?(?![a-z])",
    re.IGNORECASE,
)
_CLOCK = lazy_pattern(r"\b(?:hh(?:24)?:m[mi](?::ss)?|mm:ss|mm[-/]yy(?:yy)?|yy(?:yy)?[-/]mm)\b", re.IGNORECASE)
_RFC_3339 = {"%Y-%m-%d": "date", "%Y-%m-%dT%H:%M:%S%z": "date-time", "%Y-%m-%dT%H:%M:%S.%f%z": "date-time"}
_DIRECTIVES = {"yyyy": "%Y", "ccyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "m": "%m", "mm": "%m"}
_EPOCH_WORDS = lazy_pattern(r"epoch|unix|posix|(?:since|from).{0,20}1970")
_SPREADSHEET_WORDS = lazy_pattern("excel|spreadsheet")
_OTHER_ORIGIN = lazy_pattern(
    r"(?:since|from|epoch of).{0,20}\b(?!1970)(?:1[6-9]|20)\d\d\b|since midnight|excel|julian"
    r"|\b(?:gps|ntp|cocoa|apple|j2000) (?:epoch|time)|\bticks\b"
)
_REPEATED_GROUP = lazy_pattern(r"\)[*+{]")  # matching could take exponential time, and no date needs it
# What names a unit of time, but not that of the count: "30 days later", "not milliseconds".
_ASIDE = lazy_pattern(r"(?:\b\d{1,4}[ -]|\bnot (?:in )?)[a-z]+|\b[a-z]+[ -](?:precision|resolution|accuracy)")
# Looser than stated_units.py, since they are only asked about a field that faces a date.
_UNIT_WORDS = {
    "epoch-nanoseconds": lazy_pattern(r"nanos|nsec|(?<![a-z])ns(?![a-z])"),
    "epoch-microseconds": lazy_pattern(r"micros(?!oft)|usec"),
    "epoch-milliseconds": lazy_pattern(r"millis|msec|(?:(?<![a-z])|at|time|stamp|date)ms(?![a-z])"),
    "epoch-seconds": lazy_pattern(r"(?<!nano)(?<!micro)(?<!milli)(?:(?<![mnu])secs|seconds)"),
    EPOCH_DAYS: lazy_pattern(r"days(?![a-z])|(?:epoch|unix)[ _-]?day"),
}
_USUAL_UNITS = ("epoch-seconds", "epoch-milliseconds", "epoch-microseconds")


@dataclass(frozen=True)
class DateFormats:
    formats: tuple[str, ...]  # all that fit, the likeliest first; none, if `doubt` says why
    is_date: bool = True  # false: a date only if the other field is one
    doubt: str | None = None  # about the field, as in "counts from another day than 1970-01-01"
    others: tuple[str, ...] = ()  # those of the samples that are in none of `formats`
    sampled: tuple[str, ...] = ()  # those of its samples, where these are not in the declared format


def with_sampled_dates(fields: FieldTree, values: ValueSorter | None = None) -> FieldTree:
    """Unlike the samples, their formats may be written to a file, and so reach `solve`.

    `values` has more than the fields do: the first hundred rows of a log may not tell day from month.
    """
    return FieldTree(
        _with_its_dates(field, field.samples if values is None else values.all_at(field.path))
        for field in fields
    )


def _with_its_dates(field: Field, values: Iterable[Any]) -> Field:
    found = sampled_dates(exact([value for value in values if value != ""])) if field.samples else None
    if found is None or not found.formats:
        return field
    shown = {"date_formats": found.formats, "other_date_formats": found.others}
    return field.model_copy(update={"profile": (field.profile or ValueProfile()).model_copy(update=shown)})


def without_formats(text: str) -> str:
    """For other readers: the MM of HH:MM:SS is neither a code nor a millimeter."""
    if "mm" not in text.lower() and "hh" not in text.lower():
        return text
    return _CLOCK.sub(" ", _SPELLED.sub(" ", text))


def date_formats(field: Field, sampled: Sequence[str]) -> DateFormats | None:
    """`sampled` are the formats that most samples of the field have."""
    found = _main_formats(field, sampled)
    if found is None or not sampled or field.profile is None:
        return found
    return replace(found, others=field.profile.other_date_formats)


def _main_formats(field: Field, sampled: Sequence[str]) -> DateFormats | None:
    if field.format in _DECLARED:
        declared = _DECLARED[field.format]
        written = () if declared in sampled else tuple(filter(_is_written, sampled))
        return DateFormats((declared,), sampled=written)
    types = value_types(field)
    if field.enum or (types and not types & {"string", "integer", "number"}):
        return None
    text = f"{field.format or ''} {field.title} {field.description}"
    examples = [exact(example) for example in field.examples if example not in (None, "")]
    shown = sampled or (sampled_dates(examples).formats if examples else ())

    def fits(known: str) -> bool:
        if sampled and (known in COMMON or known in shown):
            return known in shown
        return all(read_date(example, known) for example in examples)

    # Values outrank a description, which often tells how a date is shown to people.
    if spelled := tuple(known for known in _spelled(text) if not shown or fits(known)):
        return DateFormats(spelled)
    allowed: Sequence[str] = list(filter(_is_written, shown))
    if field.pattern:
        allowed = _fitting(field.pattern)
    fitting = tuple(filter(fits, allowed))
    if fitting and (shown or len(fitting) <= 4):
        return DateFormats(fitting, is_date=not str(write_date(_PROBE, fitting[0])).isdigit())
    words = f"{field.name} {text}".lower()
    may_be_count = (
        _EPOCH_WORDS.search(words) or SPREADSHEET_DAYS in shown or (types and "string" not in types)
    )
    if may_be_count and all(to_number(example) is not None for example in examples):
        return _count_of_time(field, words, shown)
    return None


def _is_written(date_format: str) -> bool:
    return date_format not in (*COUNTS_OF_TIME, SMALL_NUMBERS)


def _count_of_time(field: Field, words: str, shown: Sequence[str]) -> DateFormats:
    is_date = _EPOCH_WORDS.search(words) is not None
    says_nothing = not (is_date or _OTHER_ORIGIN.search(words) or _named_units(words))
    if SPREADSHEET_DAYS in shown and (says_nothing or _SPREADSHEET_WORDS.search(words)):
        return DateFormats(
            (SPREADSHEET_DAYS,), False, "looks like a spreadsheet's day numbers, as counted from 1900"
        )
    if _OTHER_ORIGIN.search(words):
        return DateFormats((), is_date=False, doubt="does not count from 1970")
    named = _named_units(words)
    seen = [unit for unit in shown if unit in EPOCH_UNITS]
    is_small = SMALL_NUMBERS in shown or (SPREADSHEET_DAYS in shown and not seen)
    if named == [EPOCH_DAYS] and is_date and seen in ([], [EPOCH_DAYS]):
        return DateFormats((EPOCH_DAYS,))  # small counts of days are real dates
    if seen and named and set(named).isdisjoint(seen):
        doubt = f"is said to hold {named[0]}, but its values look like {seen[0]}"
        return DateFormats((seen[0],), is_date, doubt)
    units = [unit for unit in named if unit in seen] or named or seen or _USUAL_UNITS
    if field.maximum is not None:
        units = [unit for unit in units if field.maximum >= SECONDS_OF_1970 / EPOCH_UNITS[unit]]
    if not units or is_small:
        return DateFormats((), is_date, "holds numbers that would all fall in 1970 as a Unix time")
    if units[0] == EPOCH_DAYS and not is_date:
        return DateFormats((EPOCH_DAYS,), is_date, "may count days from another date than 1970-01-01")
    return DateFormats(tuple(units), is_date)


def _named_units(words: str) -> list[str]:
    statement = _ASIDE.sub(" ", words)
    return [unit for unit, spellings in _UNIT_WORDS.items() if spellings.search(statement)]


def _spelled(text: str) -> tuple[str, ...]:
    """Formats that the text spells out, as in DD/MM/YYYY."""
    if "yy" not in text.lower():
        return ()
    formats: dict[str, None] = {}
    for found in _SPELLED.finditer(text):
        day = re.sub("[yc]+|m+|d+", lambda part: _DIRECTIVES.get(part[0], "%d"), found["day"].lower())
        parts = day.lower().replace("%b", "%m")
        if "%y" in parts and "%m" in parts and "%d" in parts:
            pattern = day + _time_pattern(found)
            formats[_RFC_3339.get(pattern, pattern)] = None
    return tuple(formats)


def _time_pattern(spelled: re.Match[str]) -> str:
    if not spelled["time"]:
        return ""
    directives = {
        "AM|PM|TT": "%p",
        r"\.[SF]+": ".%f",
        "HH(24)?": "%I" if spelled["noon"] else "%H",
        "M[MI]": "%M",
        "SS": "%S",
    }
    time = spelled["time"].upper().replace("'", "")
    for spelling, directive in directives.items():
        time = re.sub(spelling, directive, time)
    return time + "%z" if spelled["offset"] else time


@lru_cache(maxsize=1024)
def _fitting(pattern: str) -> tuple[str, ...]:
    """The common formats that a schema's `pattern` lets through. A loose pattern tells nothing."""
    if _REPEATED_GROUP.search(pattern):
        return ()
    try:
        with warnings.catch_warnings(action="ignore"):
            search = re.compile(pattern).search
    except (re.error, OverflowError, RecursionError):
        return ()
    if any(search(other) for other in ("abc", "123", "1234567", "123456789")):
        return ()
    fitting = [known for known in COMMON if search(str(write_date(_PROBE, known)))]
    for whole, finer in _WITH_FRACTION.items():
        if whole in fitting and search(_PROBE.strftime(f"{whole}.25")):
            fitting[fitting.index(whole)] = finer
    return tuple(fitting)
