"""What a mapping row can do to a value. All of it is data; none of it is ever run as code."""

import math
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

import pydantic

from ari_cli.artifacts.jsonl import Record
from ari_cli.values.absence import ABSENT
from ari_cli.values.date_rules import Dates

Scalar = str | bool | int | float | None
Separator = Annotated[str, pydantic.Field(min_length=1)]
LAST_POSITION = 9999
Position = Annotated[int, pydantic.Field(ge=0, le=LAST_POSITION)]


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


class TableFile(Record, frozen=True):
    """Two columns of a CSV file. A mapping may give the file's name alone."""

    file: Annotated[str, pydantic.Field(pattern=r"^[^\x00]+$")]  # relative to the mapping
    key: str | None = None  # by default the first column
    value: str | None = None  # by default the first other one
    delimiter: Annotated[str, pydantic.Field(pattern=r'^[^"\r\n]$')] | None = None

    @pydantic.model_validator(mode="before")
    @classmethod
    def _may_be_a_name(cls, written: Any) -> Any:
        return {"file": written} if isinstance(written, str) else written


class Conversion(Record, frozen=True):
    """The steps run in the order of these keys."""

    pick: Pick | None = None
    omit_null: bool = False
    split: Split | None = None
    invert: bool | None = None  # turns a flag round; false says so where the names suggest it
    lookup: dict[str, JsonValue] | None = None  # numbers and booleans are looked up by their JSON text
    lookup_from: TableFile | None = None  # where `lookup` was read from; a mapping holds only this
    otherwise: JsonValue = optional_value()  # for a value that `lookup` does not list
    date: Dates | None = None
    scale: Decimal | None = None
    cast: Literal["string", "integer", "number", "boolean"] | None = None
    join: Join | None = None
    default: JsonValue = optional_value()

    @property
    def says_what_values_mean(self) -> bool:
        return any(step is not None for step in (self.invert, self.lookup, self.date, self.scale))

    @property
    def lookup_results(self) -> list[Any]:
        listed = list((self.lookup or {}).values())
        return listed if self.otherwise is ABSENT else [*listed, self.otherwise]

    def as_written(self) -> str:
        """Its JSON in a mapping."""
        return self.model_dump_json(exclude_defaults=True, exclude={"lookup"} if self.lookup_from else None)

    @pydantic.model_validator(mode="after")
    def _has_its_lookup(self) -> Self:
        if self.lookup is None and self.lookup_from is not None:
            raise ValueError('"lookup_from" is read with its mapping, so it can only stand in a file')
        if self.lookup is None and self.otherwise is not ABSENT:
            raise ValueError('"otherwise" needs a "lookup"; for an absent value, write "default"')
        return self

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
