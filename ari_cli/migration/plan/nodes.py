"""The tree that says how a target record is made. `apply` runs it, and the exports render it.

A node yields a value or ABSENT. Scope 0 is the source record, or the rows of a group. Each `Each` opens one
more scope, which holds the element that it is at. The body of a definition opens two: its object and depth.
"""

from typing import Any, final

from msgspec import Struct  # so many dataclasses would slow the start of `apply` and `check`

from ari_cli.compute.expression import Expression
from ari_cli.migration.plan.value_steps import Operation
from ari_cli.schema.fields import BranchSigns
from ari_cli.schema.paths import Filter, Step, Wildcard, format_path
from ari_cli.values.scalars import JsonType


@final
class Choice(Struct, frozen=True):
    """The step into one element of a list: the only one that qualifies, or the one at `position`."""

    position: int | None = None
    where: tuple[tuple[tuple[Step, ...], str], ...] = ()  # a place in the element, and its text


SourceStep = Step | Choice
SourceSteps = tuple[SourceStep, ...]


def declared(steps: SourceSteps) -> tuple[Step, ...]:
    """The steps as the schema knows them."""
    return tuple([Wildcard.ITEMS if type(step) is Choice else step for step in steps])


def source_path(steps: SourceSteps) -> str:
    return format_path(declared(steps))


def is_key(step: SourceStep) -> bool:
    """Whether it leads into an object, and not into a list."""
    return isinstance(step, str) or step is Wildcard.VALUES


def within(steps: SourceSteps, prefix: SourceSteps) -> bool:
    return steps[: len(prefix)] == prefix


class Read(Struct, frozen=True):
    scope: int
    steps: SourceSteps  # no wildcards, unless it gathers
    path: str  # from the root, for messages
    gathers: bool = False  # it gives a list of all the values that the steps lead to
    is_shared: bool = False  # its scope holds the rows of a group, which must agree on the value


class Value(Struct, frozen=True):
    read: Read
    operations: tuple[Operation, ...]
    place: str  # of the mapping row


class Calculated(Struct, frozen=True):
    """Absent if all inputs are, or if the result is None."""

    inputs: tuple[Read, ...]
    position: Read | int | None  # where the expression uses it
    expression: Expression
    operations: tuple[Operation, ...]
    place: str
    path: str  # in the source record, for messages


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
    keeps_null: bool = False
    named_keys: tuple[str, ...] = ()  # of a map: those that are fields in their own right
    spread: tuple[Read, ...] = ()  # values that go into every element and nowhere else, so they need one
    only: Filter | None = None  # of the source's elements
    skips: bool = False  # an element that gives nothing is left out, and no list is made of none
    is_numbered: bool = False  # it opens a second scope, which holds the position of the target element


class Records(Struct, frozen=True):
    """All the records of one source record, as one list. `node` nests them, one list for each of `paths`."""

    node: "Node"
    paths: tuple[str, ...]


class Marked(Struct, frozen=True):
    """An element of a kind: the object, if there is one, with what the target's filter asks for."""

    node: "Node"
    marks: dict[str, Any]
    path: str


class Concatenated(Struct, frozen=True):
    """The elements of those lists that are present."""

    parts: tuple["Node", ...]
    path: str


class Merged(Struct, frozen=True):
    """Several forms of one target. Objects merge key by key, and other values must be equal."""

    forms: tuple["Node", ...]
    path: str
    by_position: bool = False  # lists merge as well


class Otherwise(Struct, frozen=True):
    first: "Node"
    second: "Node"


class Guarded(Struct, frozen=True):
    """Absent unless one of `guards` is present, so that constants alone make no optional object."""

    guards: tuple["Read | Node", ...]
    node: "Node"


class Option(Struct, frozen=True):
    """A definition that a value may have. It has the first one that it does not contradict."""

    number: int
    signs: tuple[BranchSigns, ...] = ()  # of the branches that it is for


class Call(Struct, frozen=True):
    """What the body of a definition makes of a value."""

    read: Read
    options: tuple[Option, ...]
    depth_scope: int  # that of the body which holds this call
    is_element: bool  # so an object that gives nothing still keeps its place
    place: str


class Body(Struct, frozen=True):
    node: "Node"
    outer_scopes: int  # how many are open around it
    path: str  # of the source object, as the rows name it
    blank: Any
    takes_any_value: bool = False  # or else only an object or a tuple


class Defined(Struct, frozen=True):
    """Runs the first of the bodies on the value that it reads. They may call each other."""

    bodies: dict[int, Body]
    read: Read
    depth_scope: int = 0  # that of the body around it, if there is one


class Kept(Struct, frozen=True):
    """The value of the body's scope as it is, except for these changes."""

    changes: dict[Step, tuple[Option, ...]]  # a part is replaced by what a body makes of it; by none, omitted
    named: tuple[str | int, ...]  # the keys and positions that a wildcard does not cover
    omitted_nulls: tuple[str, ...]  # keys
    hollow_keys: tuple[str, ...] | None  # it is absent if no more than these are left; None to stay anyway
    added: tuple[tuple["Node", str], ...]  # what the rows of its definition make, and the path they give it
    path: str
    place: str


Node = (
    Value
    | Calculated
    | Constant
    | Remnant
    | Joined
    | Members
    | Slots
    | Each
    | Records
    | Marked
    | Concatenated
    | Merged
    | Otherwise
    | Guarded
    | Call
    | Defined
    | Kept
)
