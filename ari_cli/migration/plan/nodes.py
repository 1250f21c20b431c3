"""The tree that says how a target record is made. `apply` runs it, and the exports render it.

A node yields a value or ABSENT. Scope 0 is the source record, and each `Each` opens one more scope,
which holds the element that it is at.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from ari_cli.artifacts.conversions import Dates, Split
from ari_cli.schema.paths import Step, Wildcard, format_path
from ari_cli.values.scalars import JsonType


@dataclass(frozen=True)
class Choice:
    """The step into one element of a list: the only one that qualifies, or the one at `position`."""

    position: int | None = None
    where: tuple[tuple[tuple[Step, ...], str], ...] = ()  # a place in the element, and its text


SourceStep = Step | Choice
SourceSteps = tuple[SourceStep, ...]


def declared(steps: SourceSteps) -> tuple[Step, ...]:
    """The steps as the schema knows them."""
    return tuple(Wildcard.ITEMS if isinstance(step, Choice) else step for step in steps)


def source_path(steps: SourceSteps) -> str:
    return format_path(declared(steps))


@dataclass(frozen=True)
class Read:
    scope: int
    steps: SourceSteps  # no wildcards
    path: str  # from the root, for messages


@dataclass(frozen=True)
class OmitNull:
    pass


@dataclass(frozen=True)
class Unwrap:
    """A list of one becomes its value, and an empty list becomes ABSENT."""


@dataclass(frozen=True)
class Lookup:
    table: dict[str, Any]


@dataclass(frozen=True)
class Respell:
    """A text that differs from one of the target's values only in case or separators becomes that value."""

    table: dict[str, str]  # by folded text


@dataclass(frozen=True)
class Scale:
    factor: Decimal


@dataclass(frozen=True)
class Cast:
    types: tuple[JsonType, ...]  # a value of one of these stays as it is


@dataclass(frozen=True)
class Items:
    """Converts every item of a list, at any depth. With `wrap`, any other value becomes a list of one."""

    operations: tuple["Operation", ...]
    wrap: bool


@dataclass(frozen=True)
class JoinItems:
    separator: str


# All but OmitNull leave null as it is.
Operation = OmitNull | Unwrap | Split | Lookup | Respell | Dates | Scale | Cast | Items | JoinItems


@dataclass(frozen=True)
class Value:
    read: Read
    operations: tuple[Operation, ...]
    place: str  # of the mapping row


@dataclass(frozen=True)
class Constant:
    value: Any
    place: str


@dataclass(frozen=True)
class Remnant:
    """What stands in the place of a source container, if it has one of `types`. "object" is `{}` alone."""

    read: Read
    types: tuple[JsonType, ...]


@dataclass(frozen=True)
class Joined:
    """The texts that are present, each but the first after its separator."""

    parts: tuple[tuple[str, "Node"], ...]


@dataclass(frozen=True)
class Members:
    """An object, unless all members are absent."""

    members: dict[str, "Node"]
    blanks: dict[str, Any]  # required objects, for when nothing goes into them


@dataclass(frozen=True)
class Slots:
    """A tuple or a list of one, unless all slots are absent. Only the last slots may be absent."""

    slots: tuple["Node | None", ...]
    path: str


@dataclass(frozen=True)
class Each:
    """One target element for each element of a source list or map."""

    read: Read
    wildcard: Wildcard
    item: "Node"
    blank: Any  # for an element of which nothing is carried; ABSENT when there can be none
    keeps_null: bool
    named_keys: tuple[str, ...]  # of a map: those that are fields in their own right
    spread: tuple[Read, ...]  # values that go into every element and nowhere else, so they need one


@dataclass(frozen=True)
class Merged:
    """Several forms of one target. Only objects with different keys can be present together."""

    forms: tuple["Node", ...]
    path: str


@dataclass(frozen=True)
class Otherwise:
    first: "Node"
    second: "Node"


@dataclass(frozen=True)
class Guarded:
    """Absent unless one of `reads` is present, so that constants alone make no optional object."""

    reads: tuple[Read, ...]
    node: "Node"


Node = Value | Constant | Remnant | Joined | Members | Slots | Each | Merged | Otherwise | Guarded
