"""Which date format a field holds, as far as its schema tells."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from ari_cli.artifacts.conversions import Dates
from ari_cli.schema.fields import Field, value_types
from ari_cli.schema.tree import FieldTree
from ari_cli.values.dates import EPOCH_DIGITS, MICROSOFT_JSON, has_offset, read_date, write_date
from ari_cli.values.scalars import exact, to_number, to_text

_DECLARED = {
    "date": "date",
    "full-date": "date",
    "date-time": "date-time",
    "unix-time": "epoch-seconds",
    "utc-millisec": "epoch-milliseconds",
}
_DAYS = (
    *("%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y.%m.%d"),
    *("%Y%m%d", "%d%m%Y", "%m%d%Y", "%d-%b-%Y", "%d %b %Y", "%b %d, %Y", "%B %d, %Y"),
)
_COMMON = (
    *("date", "date-time", *_DAYS, "%Y-%m-%dT%H:%M:%S", "%Y%m%d%H%M%S", MICROSOFT_JSON),
    *(day + time for day in ("%Y-%m-%d", *_DAYS[:4]) for time in (" %H:%M:%S", " %H:%M")),
)
_PROBE = datetime(2024, 11, 23, 14, 35, 46, tzinfo=UTC)
_PART = r"(?:[yc]{2}yy|yy|m{1,4}|d{1,2})"
_SPELLED = re.compile(
    rf"(?<![a-z])(?P<day>{_PART}(?P<mark>[-/. ]?){_PART}(?P=mark){_PART})"
    r"(?P<time>(?:'T'|[T ])?hh(?:24)?:?m[mi](?::?ss)?(?:\.(?:s+|f+))?)?"
    r"(?P<offset>'?Z|X{1,3}|[-+±]hh)?(?![a-z])",
    re.IGNORECASE,
)
_DIRECTIVES = {"yyyy": "%Y", "ccyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "m": "%m", "mm": "%m"}
_has_digits = re.compile(r"\d{4}").search  # as every common format has
_EPOCH_WORDS = re.compile(r"epoch|unix|posix|since.{0,20}1970")
_REPEATED_GROUP = re.compile(r"\)[*+{]")  # matching could take exponential time, and no date needs it
_UNITS = {
    "epoch-microseconds": re.compile(r"micros"),
    "epoch-milliseconds": re.compile(r"millis|(?:(?<![a-z])|at|time|stamp|date)ms(?![a-z])"),
    "epoch-seconds": re.compile(r"secs|(?<!nano)seconds"),
}


@dataclass(frozen=True)
class _Reading:
    formats: tuple[str, ...]  # all that fit, the likeliest first
    is_date: bool = True  # false: a date only if the other field is one


def with_sampled_dates(fields: FieldTree) -> FieldTree:
    """Unlike the samples, their formats may be written to a file, and so reach `solve`."""
    formats = (_formats_of(exact([value for value in field.samples if value != ""])) for field in fields)
    return FieldTree(
        field.model_copy(update={"sampled_dates": found}) if found else field
        for field, found in zip(fields, formats, strict=True)
    )


def suggest_dates(source: Field, target: Field) -> tuple[Dates | None, str | None, bool]:
    """The conversion, what a person should check about it, and whether it is a guess."""
    if (read := _reading(source)) is None or (write := _reading(target)) is None:
        return None, None, False
    if not (read.is_date or write.is_date) or read.formats == write.formats:
        return None, None, False
    first, second = read.formats[0], write.formats[0]
    if first in EPOCH_DIGITS and second in EPOCH_DIGITS and len(read.formats + write.formats) > 2:
        return None, None, False  # two counts of time, with no sign that their units differ
    zone = "UTC" if has_offset(second) and not has_offset(first) else None
    guesses = [
        f"the {side} could be {' or '.join(reading.formats[:3])}"
        for side, reading in (("source", read), ("target", write))
        if len(reading.formats) > 1
    ]
    guesses += ["the source has no time zone, so UTC is a guess"] * (zone is not None)
    guesses += ["the source has no century"] * ("%y" in first)
    try:
        dates = Dates(read=first, write=second, zone=zone)
    except ValueError:
        return None, None, False
    if guesses:
        return dates, "; ".join(guesses), True
    if _has_time(first) and not _has_time(second):
        return dates, 'a time of day rejects its record, unless the date gets "drop_time": true', False
    return dates, None, False


def _has_time(date_format: str) -> bool:
    return has_offset(date_format) or "%H" in date_format


def _reading(field: Field) -> _Reading | None:
    if field.format in _DECLARED:
        return _Reading((_DECLARED[field.format],))
    types = value_types(field)
    if field.enum or (types and not types & {"string", "integer", "number"}):
        return None
    text = f"{field.format or ''} {field.title} {field.description}"
    examples = [exact(example) for example in field.examples if example not in (None, "")]
    shown = field.sampled_dates or _formats_of(examples)

    def fits(known: str) -> bool:
        if field.sampled_dates and known in _COMMON:
            return known in shown
        return all(read_date(example, known) for example in examples)

    # Values outrank a description, which often tells how a date is shown to people.
    if spelled := tuple(known for known in _spelled(text) if not shown or fits(known)):
        return _Reading(spelled)
    allowed = _fitting(field.pattern) if field.pattern else _COMMON if shown else ()
    fitting = tuple(filter(fits, allowed))
    if fitting and (shown or len(fitting) <= 4):
        return _Reading(fitting, is_date=not str(write_date(_PROBE, fitting[0])).isdigit())
    said = _EPOCH_WORDS.search(f"{field.name} {text}".lower()) is not None
    counts = [to_number(example) for example in examples]
    if not (said or (types and "string" not in types)) or None in counts:
        return None
    named = [unit for unit, words in _UNITS.items() if words.search(f"{field.name} {text}".lower())][:1]
    return _Reading(
        tuple(named or [unit for unit in shown if unit in EPOCH_DIGITS] or EPOCH_DIGITS), is_date=said
    )


def _formats_of(values: Sequence[Any]) -> tuple[str, ...]:
    """The common formats and the units of time in which all of these values are plausible dates."""
    if not values or not all(_has_digits(to_text(value) or "") for value in values):
        return ()
    counts = [to_number(value) for value in values]
    units = (
        unit
        for unit, digits in EPOCH_DIGITS.items()
        if all(count and 10 ** (8 + digits) <= count < 10 ** (10 + digits) for count in counts)
    )
    return (*(known for known in _COMMON if all(read_date(value, known) for value in values)), *units)


def _spelled(text: str) -> tuple[str, ...]:
    """Formats that the text spells out, as in DD/MM/YYYY."""
    formats: dict[str, None] = {}
    for found in _SPELLED.finditer(text) if "yy" in text.lower() else ():
        day = re.sub("[yc]+|m+|d+", lambda part: _DIRECTIVES.get(part[0], "%d"), found["day"].lower())
        time = (found["time"] or "").upper().replace("'", "")
        for spelling, directive in ((r"\.[SF]+", ".%f"), ("HH(24)?", "%H"), ("M[MI]", "%M"), ("SS", "%S")):
            time = re.sub(spelling, directive, time)
        pattern = day + time + ("%z" if time and found["offset"] else "")
        is_rfc_3339 = pattern.replace(".%f", "") == "%Y-%m-%dT%H:%M:%S%z"
        formats["date-time" if is_rfc_3339 else "date" if pattern == "%Y-%m-%d" else pattern] = None
    return tuple(formats)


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
    return tuple(known for known in _COMMON if search(str(write_date(_PROBE, known))))
