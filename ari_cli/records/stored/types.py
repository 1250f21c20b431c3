"""The types in which a typed file stores values."""

from dataclasses import dataclass, field
from typing import Any

INTEGER_RANGES = {
    **{f"int{bits}": range(-(2 ** (bits - 1)), 2 ** (bits - 1)) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": range(2**bits) for bits in (8, 16, 32, 64)},
}
_PLACES = {"millis": 3, "micros": 6, "nanos": 9}
# Each of these is a count of time. The tables say how many decimal places of a second it has.
TIMES = {f"time-{unit}": places for unit, places in _PLACES.items()}
INSTANTS = {f"timestamp-{unit}": places for unit, places in _PLACES.items()}
LOCAL_TIMESTAMPS = {f"local-timestamp-{unit}": places for unit, places in _PLACES.items()}
PLACES_OF_SECONDS = TIMES | INSTANTS | LOCAL_TIMESTAMPS

NO_DEFAULT: Any = object()


@dataclass(frozen=True)
class Scalar:
    # A key of the tables above, or: null, boolean, float, double, decimal, big-decimal, string, enum,
    # json, bytes, uuid, date.
    kind: str
    size: int = 0  # in bytes, where all values have the same
    precision: int = 0
    scale: int = 0
    symbols: tuple[str, ...] = ()
    unit: str = ""
    name: str = ""  # of an enum
    description: str = ""


@dataclass(frozen=True)
class ListOf:
    items: "StoredType"


@dataclass(frozen=True)
class MapOf:
    values: "StoredType"


@dataclass(frozen=True)
class Union:
    branches: tuple["StoredType", ...]


@dataclass(frozen=True)
class Member:
    name: str
    type: "StoredType"
    description: str = ""
    aliases: tuple[str, ...] = ()
    default: Any = NO_DEFAULT  # a JSON value


@dataclass(eq=False)
class Record:
    """It is made before its members, which may lead back to it."""

    name: str = ""
    description: str = ""
    members: list[Member] = field(default_factory=list)


StoredType = Scalar | ListOf | MapOf | Union | Record
NULL, STRING, JSON_TEXT = Scalar("null"), Scalar("string"), Scalar("json")


def branches_of(stored: StoredType) -> tuple[StoredType, ...]:
    return stored.branches if isinstance(stored, Union) else (stored,)


def is_nullable(stored: StoredType) -> bool:
    return NULL in branches_of(stored)


def or_null(stored: StoredType) -> StoredType:
    return stored if is_nullable(stored) else Union((NULL, *branches_of(stored)))


def without_null(stored: StoredType) -> StoredType:
    """Null itself stays."""
    others = tuple(branch for branch in branches_of(stored) if branch != NULL) or (NULL,)
    return others[0] if len(others) == 1 else Union(others)
