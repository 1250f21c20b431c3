"""The conversion between two date formats, with their time zones."""

from dataclasses import replace

from ari_cli.artifacts.conversions import Conversion
from ari_cli.meaning.date_formats import DateFormats
from ari_cli.meaning.reading import Meaning
from ari_cli.meaning.zones import LOCAL, Zone
from ari_cli.migration.suggest.suggestion import Suggestion
from ari_cli.schema.fields import Field, Side
from ari_cli.values.date_rules import Dates
from ari_cli.values.dates import EPOCH_UNITS, has_offset, has_time
from ari_cli.values.timestamps import LOCAL_DATE_TIME, SQL_TIMESTAMP


def suggest_dates(source: Meaning, target: Meaning) -> Suggestion | None:
    """None unless the two are dates. An empty suggestion says that they agree."""
    read, write = source.dates, target.dates
    formats = {source.field.format, target.field.format}
    if formats & {"date", "date-time"} and formats & {"time", "duration"}:
        doubt = f"the source is a {source.field.format} and the target a {target.field.format}"
        return Suggestion(doubt=f"{doubt}; give the target an expression", rejects_values=True)
    if read is None or write is None:
        return _zones_alone(source, target)
    if not (read.is_date or write.is_date):
        return None
    if read.sampled:
        read = replace(read, formats=read.sampled)
    sides: dict[Side, DateFormats] = {"source": read, "target": write}
    guesses = [f"the {side} {found.doubt}" for side, found in sides.items() if found.doubt]
    if not (read.formats and write.formats):
        return Suggestion(doubt="; ".join(guesses))
    first, second = read.formats[0], write.formats[0]
    if first in EPOCH_UNITS and second in EPOCH_UNITS and len(read.formats + write.formats) > 2:
        return None  # two counts of time, of which one at most states its unit
    least_zoned = min((first, *read.others), key=has_offset)
    zone, to_zone, zone_guesses = _zones(least_zoned, second, source.zone, target.zone)
    if read.others:
        guesses.append(f"some samples of the source are in other formats: {', '.join(read.others)}")
    elif read.formats == write.formats and to_zone is None:
        if len(read.formats) > 1 and not _are_told_alike(source.field, target.field):
            zone_guesses.append(f"each of the two could be {' or '.join(read.formats[:3])}")
        return Suggestion(doubt="; ".join(zone_guesses) or None)
    for side, found in sides.items():
        if len(found.formats) > 1:
            guesses.append(f"the {side} could be {' or '.join(found.formats[:3])}")
    guesses += zone_guesses
    if "%y" in first and "%y" not in second:
        guesses.append(
            'the source has no century, so its years are taken as 1969 to 2068; "century" moves that'
        )
    try:
        conversion = Conversion(
            date=Dates(read=first, write=second, also_read=read.others, zone=zone, to_zone=to_zone)
        )
    except ValueError:
        return None
    if guesses:
        return Suggestion(conversion, "; ".join(guesses), is_guess=True)
    if has_time(first) and not has_time(second):
        return Suggestion(
            conversion,
            'a time of day rejects its record, unless the date gets "drop_time": true',
            rejects_values=True,
        )
    return Suggestion(conversion)


def _are_told_alike(source: Field, target: Field) -> bool:
    """As in two versions of one schema. Other values that fit the same formats may be in different ones."""
    return source.examples == target.examples and not (source.profile or target.profile)


def _zones(
    read: str, write: str, source: Zone | None, target: Zone | None
) -> tuple[str | None, str | None, list[str]]:
    """The row's `zone` and `to_zone`, and what is guessed about them. A value's own offset outranks both."""
    if has_offset(read) and has_offset(write):
        return None, None, []
    if has_offset(write):
        if source is None or source.name == LOCAL:
            return "UTC", None, ["the source has no time zone, so UTC is a guess"]
        return source.name, None, _guesses("source", source)
    if has_offset(read):
        if target is None and write in (SQL_TIMESTAMP, LOCAL_DATE_TIME):
            return "UTC", None, ["the target has no time zone, so UTC is a guess"]
        if target is None:
            return None, None, []
        return None if target.name == LOCAL else target.name, None, _guesses("target", target)
    if not has_time(read) or _name(source) == _name(target):
        return None, None, []
    if source is None or target is None or LOCAL in (source.name, target.name):
        return (
            None,
            None,
            [f'{_stated(source, target)}; if they differ, give the date a "zone" and a "to_zone"'],
        )
    return source.name, target.name, _guesses("source", source) + _guesses("target", target)


def _zones_alone(source: Meaning, target: Meaning) -> Suggestion | None:
    """One of the formats is unknown, so no conversion can be made."""
    if _name(source.zone) == _name(target.zone):
        return None
    both_state_one = source.zone is not None and target.zone is not None
    faces_a_date = any(
        own.zone is not None and own.zone.name != "UTC" and other.dates is not None and other.dates.is_date
        for own, other in ((source, target), (target, source))
    )
    if both_state_one or faces_a_date:
        return Suggestion(
            doubt=f'{_stated(source.zone, target.zone)}; give the row a "date" with their formats'
        )
    return None


def _name(zone: Zone | None) -> str | None:
    return None if zone is None else zone.name


def _stated(source: Zone | None, target: Zone | None) -> str:
    given, wanted = (_name(zone) or "not stated" for zone in (source, target))
    return f"the source's time zone is {given} and the target's is {wanted}"


def _guesses(side: Side, zone: Zone) -> list[str]:
    if zone.name == LOCAL:
        return [f'the {side} is in local time; give the date its "zone"']
    return [] if zone.is_certain else [f"the {side}'s time zone, {zone.name}, is a guess"]
