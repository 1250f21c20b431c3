"""What a mapping says of a date: the formats that it is read and written in, and their zones."""

import re
from typing import Annotated, Self

import pydantic

from ari_cli.support.deferred import Deferred
from ari_cli.values.dates import NAMED_DATE_FORMATS, directives, has_offset, has_time, time_zone

Century = Annotated[int, pydantic.Field(ge=1000, le=9900)]

_DATE_PARTS = {  # what each letter of a pattern stands for
    "Y": "year",
    "y": "year",
    "m": "month",
    "b": "month",
    "B": "month",
    "d": "day",
    "H": "hour",
    "I": "hour",
    "M": "minute",
    "S": "second",
    "f": "fraction",
    "z": "offset",
    "p": "half of the day",
}


def _date_format(text: str) -> str:
    if text in NAMED_DATE_FORMATS:
        return text
    parts = [_DATE_PARTS.get(letter) for letter in re.findall("%(.?)", text) if letter != "%"]
    repeats_a_part = len(set(parts)) < len(parts)
    if None in parts or repeats_a_part or not {"year", "month", "day"}.issubset(parts):
        raise ValueError(
            f"{text!r} is no date format; use {', '.join(NAMED_DATE_FORMATS)}, or a pattern with a year, "
            f"a month and a day, such as %d/%m/%Y (known: {' '.join('%' + key for key in _DATE_PARTS)})"
        )
    return text


DateFormat = Annotated[str, pydantic.AfterValidator(_date_format)]


class Dates(Deferred, frozen=True, extra="forbid"):
    read: DateFormat
    write: DateFormat
    also_read: tuple[DateFormat, ...] = ()  # tried in order, for a value that is not of the form `read`
    zone: str | None = None  # of the side that states no offset
    to_zone: str | None = None  # of the written side, where that is not `zone`
    century: Century | None = None  # the first of the hundred years that %y stands for
    drop_time: bool = False  # what `write` cannot hold of the time of day may be cut off

    @pydantic.model_validator(mode="after")
    def _zones_are_known(self) -> Self:
        for name in (self.zone, self.to_zone):
            if name is not None:
                time_zone(name)
        for read in self.read_formats:
            if self.zone is None and not has_offset(read) and (has_offset(self.write) or self.to_zone):
                needs_one = self.write if has_offset(self.write) else '"to_zone"'
                raise ValueError(f'{read} has no time zone and {needs_one} needs one; add "zone": "UTC"')
        return self

    @pydantic.model_validator(mode="after")
    def _century_has_a_use(self) -> Self:
        if self.century is not None and not any(
            "y" in directives(side) for side in (*self.read_formats, self.write)
        ):
            raise ValueError('"century" is for a two-digit year, and neither format has %y; remove it')
        return self

    @property
    def read_formats(self) -> tuple[str, ...]:
        return self.read, *self.also_read

    def zones(self) -> tuple[str | None, str | None]:
        """The zones of the read and the written side. Between two calendar dates, none applies."""
        if any(has_time(side) or has_offset(side) for side in (self.read, self.write)):
            return self.zone, self.to_zone or self.zone
        return None, None
