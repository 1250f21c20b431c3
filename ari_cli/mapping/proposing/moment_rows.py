"""A date and its time of day, joined into one moment or split out of it."""

from collections.abc import Sequence

from ari_cli.artifacts.mapping_rows import Computed
from ari_cli.mapping.proposing.revision import Proposal
from ari_cli.meaning.clocks import clock_format
from ari_cli.meaning.reading import meaning_of
from ari_cli.schema.fields import Field
from ari_cli.values.dates import has_offset

_ISO_DAY = "%Y-%m-%d"
# For a time of which nothing is known: 09:30, 09:30:00 and 09:30:00+01:00 all become RFC 3339.
_WITH_SECONDS = "time[:5] + ('' if time[5:6] == ':' else ':00') + time[5:]"
_OFFSET = "('' if time[-1] in 'Zz' or time[-6:-5] in ['+', '-'] else 'Z')"


def joined_moment(day: Field, clock: Field, moment: Field) -> Sequence[Proposal]:
    read_day, read_clock, write = _format(day) or "date", clock_format(clock), _format(moment)
    zone = _zone(clock, day)
    day_text = "day" if read_day == "date" else f"date(day, {read_day!r}, 'date')"
    note = "a date and its time are joined"
    if write is None:
        formula = f"join([{day_text}, time], 'T')"
    elif read_clock is None and zone in (None, "UTC") and has_offset(write):
        formula = f"{day_text} + 'T' + {_WITH_SECONDS} + {_OFFSET}"
        if write != "date-time":
            formula = f"date({formula}, 'date-time', {write!r})"
    else:
        text = f"{day_text} + ' ' + {'time' if read_clock else _WITH_SECONDS}"
        read = f"{_ISO_DAY} {read_clock or '%H:%M:%S'}"
        in_zone = f", zone={zone or 'UTC'!r}" if has_offset(write) != has_offset(read) else ""
        formula = f"date({text}, {read!r}, {write!r}{in_zone})"
    if write and has_offset(write) and zone is None:
        note += "; a time with no offset is taken for UTC"
    inputs = {"day": day.path, "time": clock.path}
    return [Computed(target=moment.path, inputs=inputs, compute=formula, status="needs-review", note=note)]


def split_moment(moment: Field, day: Field, clock: Field) -> Sequence[Proposal]:
    read, write_day, write_clock = _format(moment) or "date-time", _format(day) or "date", clock_format(clock)
    note = "one moment is split into a date and its time"
    if read == "date-time" and write_clock is None:  # the time keeps its offset
        written = "" if write_day == "date" else f", {write_day!r}"
        formulas = f"date(moment[:10], 'date'{written})", "moment[11:] or None"
    else:
        needs_offset = clock.format == "time" and write_clock is None
        write = "date-time" if needs_offset else f"{_ISO_DAY} {write_clock or '%H:%M:%S'}"
        options = "drop_time=True"
        if has_offset(read) or needs_offset:
            zone = _zone(clock, moment) or "UTC"
            options, note = f"zone={zone!r}, {options}", f"{note}, both in {zone}"
        formulas = (
            f"date(moment, {read!r}, {write_day!r}, {options})",
            f"date(moment, {read!r}, {write!r}, {options})[11:]",
        )
    inputs = {"moment": moment.path}
    return [
        Computed(target=part.path, inputs=inputs, compute=formula, status="needs-review", note=note)
        for part, formula in zip((day, clock), formulas, strict=True)
    ]


def _format(field: Field) -> str | None:
    dates = meaning_of(field).dates
    return dates.formats[0] if dates and dates.formats else None


def _zone(*fields: Field) -> str | None:
    return next((zone.name for field in fields if (zone := meaning_of(field).zone)), None)
