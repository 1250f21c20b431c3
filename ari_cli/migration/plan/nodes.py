"""The tree that says how a target record is made. `apply` runs it, and the exports render it.

A node yields a value or ABSENT. Scope 0 is the source record, and each `Each` opens one more scope,
which holds the element that it is at.
"""

from decimal import Decimal
from typing import Any

from msgspec import Struct  # so many dataclasses would slow the start of `apply` and `check`

from ari_cli.artifacts.conversions import ABSENT, Split
from ari_cli.schema.paths import Step, Wildcard, format_path
from ari_cli.values.date_rules import Dates
from ari_cli.values.scalars import JsonType


class Choice(Struct, frozen=True):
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


class Read(Struct, frozen=True):
    scope: int
    steps: SourceSteps  # no wildcards
    path: str  # from the root, for messages


class OmitNull(Struct, frozen=True):
    pass


class Unwrap(Struct, frozen=True):
    """A list of one becomes its value, and an empty list becomes ABSENT."""


class Lookup(Struct, frozen=True):
    table: dict[str, Any]
    otherwise: Any = ABSENT


class Respell(Struct, frozen=True):
    """A text that differs from one of the target's values only in case or separators becomes that value."""

    table: dict[str, str]  # by folded text


class Scale(Struct, frozen=True):
    factor: Decimal


class Cast(Struct, frozen=True):
    types: tuple[JsonType, ...]  # a value of one of these stays as it is


class Items(Struct, frozen=True):
    """Converts every item of a list, at any depth. With `wrap`, any other value becomes a list of one."""

    operations: tuple["Operation", ...]
    wrap: bool


class JoinItems(Struct, frozen=True):
    separator: str


# All but OmitNull leave null as it is.
Operation = OmitNull | Unwrap | Split | Lookup | Respell | Dates | Scale | Cast | Items | JoinItems


class Value(Struct, frozen=True):
    read: Read
    operations: tuple[Operation, ...]
    place: str  # of the mapping row


class Constant(Struct, frozen=True):
    value: Any
    place: str


class Remnant(Struct, frozen=True):
    """What stands in the place of a source container, if it has one of `types`. "object" is `{}` alone."""

    read: Read
    types: tuple[JsonType, ...]


class Joined(Struct, frozen=True):
    """The texts that are present, each but the first after its separator."""

    parts: tuple[tuple[str, "Node"], ...]


class Members(Struct, frozen=True):
    """An object, unless all members are absent."""

    members: dict[str, "Node"]
    blanks: dict[str, Any]  # required objects, for when nothing goes into them


class Slots(Struct, frozen=True):
    """A tuple or a list of one, unless all slots are absent. Only the last slots may be absent."""

    slots: tuple["Node | None", ...]
    path: str


class Each(Struct, frozen=True):
    """One target element for each element of a source list or map."""

    read: Read
    wildcard: Wildcard
    item: "Node"
    blank: Any  # for an element of which nothing is carried; ABSENT when there can be none
    keeps_null: bool
    named_keys: tuple[str, ...]  # of a map: those that are fields in their own right
    spread: tuple[Read, ...]  # values that go into every element and nowhere else, so they need one


class Merged(Struct, frozen=True):
    """Several forms of one target. Only objects with different keys can be present together."""

    forms: tuple["Node", ...]
    path: str


class Otherwise(Struct, frozen=True):
    first: "Node"
    second: "Node"


class Guarded(Struct, frozen=True):
    """Absent unless one of `reads` is present, so that constants alone make no optional object."""

    reads: tuple[Read, ...]
    node: "Node"


Node = Value | Constant | Remnant | Joined | Members | Slots | Each | Merged | Otherwise | Guarded
