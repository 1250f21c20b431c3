"""What a mapping row can do to a value. All of it is data; none of it is ever run as code."""

import math
import re
from decimal import Decimal
from enum import Enum
from typing import Annotated, Any, Literal, Self

import pydantic

from ari_cli.artifacts.jsonl import Record
from ari_cli.values.dates import NAMED_DATE_FORMATS, directives, has_offset, has_time, time_zone


class Absent(Enum):
    """No value at all, which is not null."""

    ABSENT = "absent"


ABSENT = Absent.ABSENT
Scalar = str | bool | int | float | None
Separator = Annotated[str, pydantic.Field(min_length=1)]
Position = Annotated[int, pydantic.Field(ge=0, le=9999)]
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


def optional_value() -> Any:
    """For a key that may hold any JSON value, null included, or be left out."""
    return pydantic.Field(default_factory=lambda: ABSENT)


def parse_number(text: str) -> float | Decimal:
    """A Decimal only where a float would round it."""
    return float(text) if Decimal(repr(float(text))) == Decimal(text) else Decimal(text)


def _unrounded(value: Any) -> Any:
    if isinstance(value, Decimal) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError("this number is out of range, or has too many digits; write it as text")
    if isinstance(value, dict):
        _unrounded(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            _unrounded(item)
    return value


JsonValue = Annotated[Any, pydantic.AfterValidator(_unrounded)]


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


class Dates(Record, frozen=True):
    read: DateFormat
    write: DateFormat
    zone: str | None = None  # of the side that states no offset
    to_zone: str | None = None  # of the written side, where that is not `zone`
    century: Century | None = None  # the first of the hundred years that %y stands for
    drop_time: bool = False  # what `write` cannot hold of the time of day may be cut off

    @pydantic.model_validator(mode="after")
    def _zones_are_known(self) -> Self:
        for name in (self.zone, self.to_zone):
            if name is not None:
                time_zone(name)
        if self.zone is None and not has_offset(self.read):
            if has_offset(self.write):
                raise ValueError(
                    f'{self.read} has no time zone and {self.write} needs one; add "zone": "UTC"'
                )
            if self.to_zone is not None:
                raise ValueError(f'{self.read} has no time zone and "to_zone" needs one; add "zone": "UTC"')
        return self

    @pydantic.model_validator(mode="after")
    def _century_has_a_use(self) -> Self:
        if self.century is not None and "y" not in directives(self.read) | directives(self.write):
            raise ValueError('"century" is for a two-digit year, and neither format has %y; remove it')
        return self

    def zones(self) -> tuple[str | None, str | None]:
        """The zones of the read and the written side. Between two calendar dates, none applies."""
        if any(has_time(side) or has_offset(side) for side in (self.read, self.write)):
            return self.zone, self.to_zone or self.zone
        return None, None


class Split(Record, frozen=True):
    """One piece of a text or, with no position, the list of all pieces."""

    separator: Separator
    position: Position | None = None
    rest: bool = False  # the piece runs on to the end of the text


class Join(Record, frozen=True):
    """One of several rows that share a target or, with no position, all items of a list."""

    separator: str = " "  # goes before this part
    position: Position | None = None


class Pick(Record, frozen=True):
    """One element of a source list."""

    position: int | None = None  # -1 is the last
    where: dict[str, str | bool | int | float] = {}  # noqa: RUF012 - pydantic copies defaults
    list: str | None = None  # its path; by default the innermost list

    @pydantic.model_validator(mode="after")
    def _chooses(self) -> Self:
        if self.position is None and not self.where:
            raise ValueError('a pick needs "position" or "where"')
        return self


class Conversion(Record, frozen=True):
    """The steps run in the order of these keys."""

    pick: Pick | None = None
    omit_null: bool = False
    split: Split | None = None
    invert: bool | None = None  # turns a flag round; false says so where the names suggest it
    lookup: dict[str, JsonValue] | None = None  # numbers and booleans are looked up by their JSON text
    date: Dates | None = None
    scale: Decimal | None = None
    cast: Literal["string", "integer", "number", "boolean"] | None = None
    join: Join | None = None
    default: JsonValue = optional_value()

    @property
    def says_what_values_mean(self) -> bool:
        return any(step is not None for step in (self.invert, self.lookup, self.date, self.scale))

    @pydantic.field_validator("scale")
    @classmethod
    def _can_be_undone(cls, scale: Decimal | None) -> Decimal | None:
        if scale == 0:
            raise ValueError("a scale of 0 would lose every value")
        return scale


NO_CONVERSION = Conversion.model_construct()  # without building a validator at import


class CodeCrosswalk(Record, frozen=True, coerce_numbers_to_str=True):
    """Source values and the target values that they stand for. With no paths, for any two enums."""

    values: dict[str, Scalar]
    source: str | None = None
    target: str | None = None
