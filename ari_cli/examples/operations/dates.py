"""Dates in another format or zone, parts of dates, and the days between two."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import islice, permutations
from typing import Any, NamedTuple

from ari_cli.artifacts.conversions import Conversion
from ari_cli.examples.columns import Column
from ari_cli.examples.goals import Goal
from ari_cli.examples.scopes import Scope
from ari_cli.examples.terms import Term, call, literal, operation, read
from ari_cli.meaning.sampled_dates import SMALL_NUMBERS, sampled_dates
from ari_cli.values.date_rules import Dates
from ari_cli.values.dates import COUNTS_OF_TIME, has_offset, has_time, read_date, time_zone

_MOST_VALUES, _MOST_PATTERNS, _MOST_SOURCES = 60, 6, 4
# One for each set of rules by which the clocks of many people change.
_ZONES = (
    *("Europe/London", "Europe/Berlin", "Europe/Helsinki", "America/New_York", "America/Chicago"),
    *("America/Denver", "America/Los_Angeles", "Australia/Sydney", "Pacific/Auckland"),
)


class _Dated(NamedTuple):
    column: Column
    read: str
    also_read: tuple[str, ...]

    def clock(self, at: int) -> datetime | None:
        found = (read_date(self.column.texts[at], each) for each in (self.read, *self.also_read))
        return next(filter(None, found), None)


def _dated(scope: Scope) -> list[_Dated]:
    found = []
    for column in scope.plain_columns:
        if any(len(text) >= 5 and re.search(r"\d\d", text) for text in column.texts[:_MOST_VALUES]):
            values = list(dict.fromkeys(column.known_values))
            formats = sampled_dates(values[:: 1 + len(values) // _MOST_VALUES])
            found += [
                _Dated(column, each, formats.others) for each in formats.formats if each != SMALL_NUMBERS
            ]
    return found


def dates(goal: Goal) -> Iterator[Term]:
    texts = {at: goal.texts[at] for at in goal.seeds if re.search(r"\d", goal.texts.get(at, ""))}
    if not goal.is_most(len(texts)) or max(map(len, texts.values())) > 60:
        return
    sources = goal.scope.shared(_dated)
    if not sources:
        return
    formats = [each for each in sampled_dates(list(texts.values())).formats if each != SMALL_NUMBERS]
    for write in formats:
        wanted = {at: clock for at, text in texts.items() if (clock := read_date(text, write))}
        yield from _from_near_dates(goal, sources, wanted, write)
    if not formats or formats[0] in COUNTS_OF_TIME:
        for source in sources:
            yield from _spelled_out(goal, source, texts, {})
    if goal.types == {int} and not formats:
        yield from _spans(goal, sources)


def _from_near_dates(
    goal: Goal, sources: list[_Dated], wanted: dict[int, datetime], write: str
) -> Iterator[Term]:
    near = []
    for source in sources:
        gaps = [_time_from(given, clock) for at, clock in wanted.items() if (given := source.clock(at))]
        if 2 * sum(abs(gap) < timedelta(hours=40) for gap in gaps) > len(gaps):
            near.append((sorted(map(abs, gaps))[len(gaps) // 2], source, gaps))
        elif (
            len(set(wanted.values())) > 1
            and len(gaps) > 1
            and len({gap.days for gap in gaps}) == 1
            and not has_time(write)
        ):
            yield _days_later(source, write, gaps[0].days + bool(gaps[0].seconds))
    near.sort(
        key=lambda each: (each[0] if has_time(write) else each[0].days, goal.cost_of(read(each[1].column)))
    )
    texts = {at: goal.texts[at] for at in wanted}
    for _, source, gaps in near[:_MOST_SOURCES]:
        for zones, cost in _zones(source, write, gaps):
            yield from (term.having(cost=cost) for term in _converted(source, write, zones))
            if write not in (*COUNTS_OF_TIME, "date") and not cost:
                yield from _spelled_out(goal, source, texts, zones)


def _time_from(start: datetime, end: datetime) -> timedelta:
    """A clock with no offset counts as UTC."""
    return end.replace(tzinfo=end.tzinfo or UTC) - start.replace(tzinfo=start.tzinfo or UTC)


def _zones(source: _Dated, write: str, gaps: list[timedelta]) -> Iterator[tuple[dict[str, str], float]]:
    """The settings worth trying, each with its cost."""
    reads_offset, writes_offset = has_offset(source.read), has_offset(write)
    if reads_offset or not writes_offset:
        yield {}, 0
    if reads_offset or writes_offset:
        yield {"zone": "UTC"}, 0
    minutes = {round(gap.total_seconds() / 900) * 15 for gap in gaps}
    if not (has_time(source.read) and has_time(write)) or minutes == {0}:
        return
    written = {"to_zone": "UTC"} if not reads_offset else {}
    if len(minutes) == 1 and abs(offset := min(minutes) * (1 if reads_offset else -1)) <= 14 * 60:
        zone = f"{'+' if offset > 0 else '-'}{abs(offset) // 60:02}:{abs(offset) % 60:02}"
        yield from (({"zone": zone} | each, 6) for each in ({}, written))
    for zone in _ZONES if len(minutes) <= 2 else ():
        yield from (({"zone": zone} | each, 5) for each in ({}, written))


def _converted(source: _Dated, write: str, zones: dict[str, str]) -> Iterator[Term]:
    given = read(source.column)
    loses_time = has_time(source.read) and not has_time(write)
    for drop_time in (True,) if loses_time else (False, True):
        settings: dict[str, Any] = dict(zones)
        if source.also_read:
            settings["also_read"] = list(source.also_read)
        if drop_time:
            settings["drop_time"] = True
        try:
            convert = Conversion(date=Dates(read=source.read, write=write, **settings))
        except ValueError:  # these settings do not fit the two formats
            return
        keywords = "".join(f", {key}={literal(value)}" for key, value in settings.items())
        text = f"date({given}, {literal(source.read)}, {literal(write)}{keywords})"
        yield call(text, given, cost=2 + 0.2 * len(settings), convert=convert)


def _spelled_out(goal: Goal, source: _Dated, texts: dict[int, str], zones: dict[str, str]) -> Iterator[Term]:
    """By the patterns in which the source's moments give the wanted texts."""
    votes: Counter[str] = Counter()
    for count, (at, text) in enumerate(texts.items()):
        if clock := source.clock(at):
            if zones and clock.tzinfo:
                with suppress(OverflowError):  # at the ends of the calendar, which stand for "never"
                    clock = clock.astimezone(time_zone(zones["zone"]))
            votes.update(islice(_patterns(text, _parts(clock)), 4 * _MOST_PATTERNS))
        if count > 0 and not votes:
            return
    for pattern, count in votes.most_common(_MOST_PATTERNS):
        if "%" in pattern and goal.is_most(count):
            yield from _by_pattern(source, pattern, zones)


def _parts(clock: datetime) -> list[tuple[str, str]]:
    """Each directive with its text. Three are not `date`'s own: milliseconds, and a day or month unpadded."""
    parts = [(f"%{letter}", clock.strftime(f"%{letter}")) for letter in "YfBbmdHMSIpy"]
    unpadded = [(f"%-{letter}", str(number)) for letter, number in (("m", clock.month), ("d", clock.day))]
    return [
        *parts,
        ("%L", f"{clock.microsecond // 1000:03}"),
        *unpadded,
        (".000", ".000"),
        ("+00:00", "+00:00"),
    ]


def _patterns(text: str, parts: list[tuple[str, str]]) -> Iterator[str]:
    """The patterns that give the text, in which each part is used once and no other digit is left."""
    if not text:
        yield ""
        return
    for directive, part in parts:
        if part and text.startswith(part):
            others = [each for each in parts if each[0][-1] != directive[-1] or "%" not in directive]
            yield from (directive + rest for rest in _patterns(text[len(part) :], others))
    if (not text[0].isalnum() and text[0] != "%") or text[0] in "TZ":
        yield from (text[0] + rest for rest in _patterns(text[1:], parts))


def _by_pattern(source: _Dated, pattern: str, zones: dict[str, str]) -> Iterator[Term]:
    """`date` writes only whole days, so one is put before a part of a date, and cut off again."""
    write = pattern.replace("%-", "%").replace("%L", "%f")
    lacking = [f"%{letters[0]}" for letters in ("Yy", "mbB", "d") if not re.search(f"%[{letters}]", write)]
    start = sum(4 if directive == "%Y" else 2 for directive in lacking)
    for term in _converted(source, "".join(lacking) + write, zones):
        if start:
            term = call(f"{term}[{start}:]", term, cost=1)
        if "%L" in pattern:
            term = call(rf"regex_replace({term}, r'([.,]\d{{3}})\d{{3}}', r'\1')", term, cost=0.5)
        if "%-" in pattern:
            term = call(rf"regex_replace({term}, r'(^|[^:\d])0(\d[^:\d])', r'\1\2')", term, cost=1)
            term = call(rf"regex_replace({term}, r'([/.-])0(\d[/.-])', r'\1\2')", term, cost=0)
        yield term.having(cost=1)
        if start and write.count("%") == 1 and write[1] in "mdHMYy":
            yield call(f"int({term})", term, cost=1)


def _as_day(source: _Dated) -> Term:
    is_day = source.read == "date" and not source.also_read
    return read(source.column) if is_day else next(_converted(source, "date", {}))


def _as_moment(source: _Dated) -> Term:
    return next(_converted(source, "date-time", {} if has_offset(source.read) else {"zone": "UTC"}))


def _days_later(source: _Dated, write: str, days: int) -> Term:
    day = _as_day(source)
    later = call(f"add_days({day}, {days})", day, cost=8)
    return later if write == "date" else call(f"date({later}, 'date', {literal(write)})", later, cost=1)


def _spans(goal: Goal, sources: list[_Dated]) -> Iterator[Term]:
    at = max(goal.seeds, key=lambda seed: abs(goal.wanted[seed]))
    clocks = [(source, clock) for source in sources[:30] if (clock := source.clock(at))]
    for (start, early), (end, late) in permutations(clocks, 2):
        if (late.date() - early.date()).days == goal.wanted[at]:
            days = _as_day(start), _as_day(end)
            yield call(f"days_between({days[0]}, {days[1]})", *days, cost=3)
        for unit in 1, 60, 3600:
            if _time_from(early, late).total_seconds() == goal.wanted[at] * unit and has_time(start.read):
                one, other = _as_moment(start), _as_moment(end)
                seconds = call(f"seconds_between({one}, {other})", one, other, cost=1)
                yield seconds if unit == 1 else operation(f"{seconds} / {unit}", seconds, cost=1)
