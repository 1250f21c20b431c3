"""Listing the fields of a shape, breadth first and within a budget."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ari_cli.errors import AriError
from ari_cli.schema.graph import Node
from ari_cli.schema.merging import Merger
from ari_cli.schema.paths import ROOT, Wildcard, child_path
from ari_cli.schema.shapes import NOTHING, Child, Shape

DEFAULT_MAX_FIELDS = 20_000
MAX_DEPTH = 32
RECURSIVE = "recursive"
UNRESOLVED = "unresolved reference"
_OVER_BUDGET = "over the budget"
_MOST_ALTERNATIVES = 20
_UBIQUITOUS_SHARE, _FEWEST_DEFINITIONS = 0.8, 10
_MOST_COLLECTIONS = 256  # arrays and maps nested in one field


class Member(NamedTuple):
    route: str  # from the parent's path to its own
    name: str
    shape: Shape
    required: bool
    owners: frozenset[Node]


class Contents(NamedTuple):
    members: list[Member]
    owners: frozenset[Node]
    is_whole: bool


@dataclass(eq=False, slots=True)
class Entry:
    path: str
    member: Member
    parent: "Entry | None"
    depth: int
    children: list["Entry"] = field(default_factory=list)
    unexpanded: str | None = None

    def descendants(self) -> Iterator["Entry"]:
        """Depth first, in schema order."""
        pending = self.children[::-1]
        while pending:
            yield (entry := pending.pop())
            pending += reversed(entry.children)


class Expander:
    def __init__(self, max_fields: int) -> None:
        self.merger = Merger()
        self._max_fields = max_fields
        self._contents: dict[tuple[int, int], tuple[Shape, Contents]] = {}

    def expand(self, node: Node) -> Entry:
        member = Member("", "", self.merger.shape(node), True, frozenset())
        count = len(self._contents_of(member.shape).members)
        if count > self._max_fields:
            raise AriError(
                f"{node.place}: has {count:,} fields at the top, over the budget of {self._max_fields:,}; "
                "raise --max-fields"
            )
        root, fits = self._breadth_first(member, lambda shape: None)
        if fits:
            return root
        ubiquitous = self._ubiquitous_definitions(root)
        return self._breadth_first(member, lambda shape: self._explosive(shape, ubiquitous))[0]

    def nested_items(self, shape: Shape) -> list[Shape]:
        """A shape, its items, their items and so on."""
        shapes = [shape]
        while (child := shapes[-1].children.get(Wildcard.ITEMS)) and len(shapes) <= MAX_DEPTH:
            shapes.append(self.merger.below(child))
        return shapes

    def _breadth_first(self, top: Member, why_not: Callable[[Shape], str | None]) -> tuple[Entry, bool]:
        """A field gets all of its children or none, so that a cut one can be copied whole."""
        root = Entry(ROOT, top, None, 0)
        pending, room, fits = deque([root]), self._max_fields, True
        while pending:
            entry = pending.popleft()
            shape = entry.member.shape
            if not fits and any(isinstance(step, str) for step in shape.children):
                entry.unexpanded = _OVER_BUDGET  # without the work of merging its fields
                continue
            members, owners, is_whole = self._contents_of(shape)
            if not members and is_whole:
                is_unknown = any(inner.unresolved for inner in self.nested_items(shape))
                entry.unexpanded = UNRESOLVED if is_unknown else None
            elif _reenters(entry, owners):
                entry.unexpanded = RECURSIVE
            elif entry.depth >= MAX_DEPTH or not is_whole:
                entry.unexpanded = f"deeper than {MAX_DEPTH} levels"
            elif entry is not root and (reason := why_not(shape)):
                entry.unexpanded = reason
            elif not fits or len(members) > room:
                entry.unexpanded, fits = _OVER_BUDGET, False
            else:
                room -= len(members)
                entry.children = [
                    Entry(entry.path + one.route, one, entry, entry.depth + 1) for one in members
                ]
                pending += entry.children
        return root, fits

    def definition(self, shape: Shape) -> str:
        names = (inner.notes.get("definition", "") for inner in self.nested_items(shape))
        return next(filter(None, names), "")

    def _ubiquitous_definitions(self, root: Entry) -> set[str]:
        """Those that nearly every other object definition refers to, such as FHIR's Extension."""
        uses: dict[str, set[str]] = {}
        for entry in root.descendants():
            shape = entry.member.shape
            if (name := self.definition(shape)) not in uses and (members := self._contents_of(shape).members):
                uses[name] = {self.definition(member.shape) for member in members}
        uses.pop("", None)
        users = Counter(used for name, names in uses.items() for used in names - {name, ""})
        least = _UBIQUITOUS_SHARE * max(len(uses) - 1, _FEWEST_DEFINITIONS)
        return {name for name, count in users.items() if count > least}

    def _explosive(self, shape: Shape, ubiquitous: set[str]) -> str | None:
        for inner in self.nested_items(shape):
            if inner.likely >= {"string", "object"}:
                return "a string or an object"
            if inner.alternatives > _MOST_ALTERNATIVES:
                return f"a union of over {_MOST_ALTERNATIVES} objects"
            if inner.notes.get("definition") in ubiquitous:
                return "a definition used nearly everywhere"
        return None

    def _contents_of(self, shape: Shape) -> Contents:
        if not shape.children:
            return _EMPTY
        key = id(shape.children), id(shape.required or None)  # shared by all that refer to one definition
        if key not in self._contents:
            self._contents[key] = shape, self._gather(shape)
        return self._contents[key][1]

    def _gather(self, shape: Shape) -> Contents:
        """The fields directly below a shape, looking through its arrays and maps."""
        members: list[Member] = []
        pending: deque[tuple[str, Shape, tuple[Child, ...]]] = deque([("", shape, ())])
        for _ in range(_MOST_COLLECTIONS):
            if not pending:
                break
            route, holder, passed = pending.popleft()
            for step, child in holder.children.items():
                if (inner := self.merger.below(child)) is NOTHING:
                    continue
                if not isinstance(step, Wildcard):
                    required = step in holder.required
                    members.append(Member(child_path(route, step), str(step), inner, required, child.owners))
                elif not _passed(inner, (*passed, child)):
                    pending.append((child_path(route, step), inner, (*passed, child)))
        owners = frozenset().union(*{member.owners for member in members})
        return Contents(members, owners, not pending)


_EMPTY = Contents([], frozenset(), True)


def _passed(inner: Shape, passed: tuple[Child, ...]) -> bool:
    """Whether the items or values are the collection itself again."""
    owners = {owner for child in passed for owner in child.owners}
    return any(
        not owners.isdisjoint(again.owners)
        for again in map(inner.children.get, Wildcard)
        if again is not None
    )


def _reenters(entry: Entry, owners: frozenset[Node]) -> bool:
    ancestor: Entry | None = entry
    while ancestor:
        if not owners.isdisjoint(ancestor.member.owners):
            return True
        ancestor = ancestor.parent
    return False
