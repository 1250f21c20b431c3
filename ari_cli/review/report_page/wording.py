"""Types, conversions and notes in words, for readers who know the data and not ari."""

import re
from collections.abc import Iterator
from typing import Any

from ari_cli.artifacts.conversions import Conversion, Join, Pick, Split
from ari_cli.artifacts.mapping import MappingHeader
from ari_cli.schema.fields import Field
from ari_cli.support.wording import counted
from ari_cli.values.absence import ABSENT
from ari_cli.values.date_rules import Dates
from ari_cli.values.scalars import json_text

_TYPES = {
    "string": "text",
    "integer": "whole number",
    "number": "number",
    "boolean": "yes or no",
    "object": "object",
    "array": "list",
    "null": "null",
}
_DATE_FORMATS = {
    "date": "a date (2024-03-18)",
    "date-time": "a date and time (2024-03-18T09:30:00+01:00)",
    "epoch-days": "days since 1970",
    "epoch-seconds": "seconds since 1970",
    "epoch-milliseconds": "milliseconds since 1970",
    "epoch-microseconds": "microseconds since 1970",
    "epoch-nanoseconds": "nanoseconds since 1970",
    "microsoft-json": "a Microsoft date (/Date(1700000000000)/)",
    "sql-timestamp": "a local time (2024-03-18 09:30:00)",
    "local-date-time": "a local time (2024-03-18T09:30:00)",
    "sql-timestamptz": "a time with its zone (2024-03-18 09:30:00+01)",
    "mail": "a mail date (Mon, 18 Mar 2024 09:30:00 +0100)",
    "java-date": "a Java date (Mon Mar 18 09:30:00 CET 2024)",
    "spreadsheet-days": "a spreadsheet's count of days",
}
_PATTERN_PARTS = {
    **{"%Y": "YYYY", "%y": "YY", "%m": "MM", "%b": "Mon", "%B": "Month", "%d": "DD", "%H": "hh", "%I": "hh"},
    **{"%M": "mm", "%S": "ss", "%f": "fraction", "%z": "+offset", "%p": "AM/PM", "%%": "%"},
}
_SHOWN_ENTRIES = 30
_CLAUSE_START = re.compile(r"(?=; |, unless |\. Or )")
_COMMAND_OR_KEY = re.compile(r'`ari |(?<![\w-])--[a-z]|"[a-z_]+":|\b(?:a|its|to|gets) "[a-z_]+"')


def type_in_plain_words(field: Field) -> str:
    items = " or ".join(_TYPES[name] for name in sorted(field.item_types))
    names = sorted(field.types, key=lambda name: (name == "null", name))
    types = (f"list (each: {items})" if name == "array" and items else _TYPES[name] for name in names)
    return (" or ".join(types) or "any type") + (f" ({field.format})" if field.format else "")


def regrouping_in_words(header: MappingHeader) -> str:
    if header.group_by:
        return f"Source records with the same {' and '.join(header.group_by)} become one target record."
    return f"Each element of {header.each} becomes one target record." if header.each else ""


def without_instructions(note: str) -> str:
    """Notes go on to name options and keys, which are for whoever edits the mapping."""
    first, *others = _CLAUSE_START.split(note)
    return first + "".join(clause for clause in others if not _COMMAND_OR_KEY.search(clause))


def conversion_steps(convert: Conversion) -> Iterator[str]:
    if convert.pick:
        yield _pick(convert.pick)
    if convert.omit_null:
        yield "Leaves out a null."
    if convert.split:
        yield _split(convert.split)
    if convert.invert:
        yield "Turns yes into no, and no into yes."
    if convert.lookup is not None:
        yield _lookup(convert.lookup, convert.otherwise)
    if convert.date:
        yield from _dates(convert.date)
    if convert.scale not in (None, 1):
        yield f"Multiplies by {convert.scale:f}."
    if convert.cast:
        yield f"Changes the type to: {_TYPES[convert.cast]}."
    if convert.join:
        yield _join(convert.join)
    if convert.default is not ABSENT:
        yield f"Writes {json_text(convert.default)} where the source has no value."


def _pick(pick: Pick) -> str:
    conditions = (f"{key.removeprefix('@.')} is {json_text(value)}" for key, value in pick.where.items())
    whose = f" whose {' and '.join(conditions)}" if pick.where else ""
    if pick.position is None:
        return f"Takes the element{whose}."
    if pick.position == -1:
        return f"Takes the last element{whose}."
    place = f"{pick.position + 1}" if pick.position >= 0 else f"{-pick.position} from the end"
    return f"Takes element {place}{whose and ' of those' + whose}."


def _split(split: Split) -> str:
    cut = f"Cuts the text at each {json_text(split.separator)}"
    if split.position is None:
        return f"{cut} into a list."
    return f"{cut}, and takes piece {split.position + 1}{' and all after it' if split.rest else ''}."


def _lookup(entries: dict[str, Any], otherwise: Any) -> str:
    listed = [f"{json_text(key)} by {json_text(entries[key])}" for key in list(entries)[:_SHOWN_ENTRIES]]
    if len(entries) > _SHOWN_ENTRIES:
        listed.append(f"and {counted(len(entries) - _SHOWN_ENTRIES, 'other value')}")
    rest = "rejects its record" if otherwise is ABSENT else f"becomes {json_text(otherwise)}"
    return f"Replaces {', '.join(listed) or 'nothing'}. Any other value {rest}."


def _dates(dates: Dates) -> Iterator[str]:
    read = " or ".join(map(_date_format, dates.read_formats))
    yield f"Reads {read}, and writes {_date_format(dates.write)}."
    if dates.zone:
        yield f"The time zone is {dates.zone}."
    if dates.to_zone:
        yield f"Writes the time in {dates.to_zone}."
    if dates.century:
        yield f"A year of two digits lies between {dates.century} and {dates.century + 99}."
    if dates.drop_time:
        yield "Cuts off what the target cannot hold of the time of day."


def _date_format(name: str) -> str:
    return _DATE_FORMATS.get(name) or re.sub("%.", lambda part: _PATTERN_PARTS[part[0]], name)


def _join(join: Join) -> str:
    if join.position is None:
        return f"Joins the list into one text, with {json_text(join.separator)} between the items."
    after = f", after {json_text(join.separator)}" if join.position else ""
    return f"Becomes part {join.position + 1} of the target's text{after}."
