"""Listing the fields of a shape, breadth first and within a budget."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from ari_cli.schema.fields import RECURSIVE
from ari_cli.schema.languages.json_schema.documents import Place
from ari_cli.schema.languages.json_schema.graph import Subschema
from ari_cli.schema.languages.json_schema.merged import NOTHING, Child, MergedSchema
from ari_cli.schema.languages.json_schema.merging import Merger
from ari_cli.schema.paths import ROOT, Wildcard, child_path
from ari_cli.support.errors import AriError

DEFAULT_MAX_FIELDS = 20_000
MAX_DEPTH = 32
UNRESOLVED = "unresolved reference"
_OVER_BUDGET = "over the budget"
_MOST_ALTERNATIVES = 20
_UBIQUITOUS_SHARE, _FEWEST_DEFINITIONS = 0.8, 10
_MOST_COLLECTIONS = 256  # arrays and maps nested in one field


class Member(NamedTuple):
    route: str  # from the parent's path to its own
    name: str
    shape: MergedSchema
    required: bool
    entered: frozenset[Subschema]  # the definitions being expanded on the way to it
    in_branch: bool = False


class Interior(NamedTuple):
    members: list[Member]
    reenters: bool  # some of it leads back into a definition being expanded, and is left out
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
            entry = pending.pop()
            yield entry
            pending += reversed(entry.children)


def refuse_plainly_wide(place: Place, max_fields: int) -> None:
    """By the names that the root and its local bases write out, before any work on each of them."""
    names: set[str] = set()
    bases, seen = [place.value], set()
    while bases:
        if not isinstance(written := bases.pop(), dict) or id(written) in seen:
            continue
        seen.add(id(written))
        if isinstance(reference := written.get("$ref"), str):  # older dialects ignore what stands beside it
            found = reference.startswith("#/") and place.document.root.at(reference[1:])
            bases += [found.value] if found else []
            continue
        if isinstance(properties := written.get("properties"), dict):
            names.update(name for name, declared in properties.items() if declared is not False)
        if isinstance(written.get("allOf"), list):
            bases += written["allOf"]
    _refuse_wide_top(place, len(names), max_fields)


def _refuse_wide_top(place: Place, count: int, max_fields: int) -> None:
    if count > max_fields:
        raise AriError(
            f"{place}: has {count:,} fields at the top, over the budget of {max_fields:,}; raise --max-fields"
        )


class Expander:
    def __init__(self, max_fields: int) -> None:
        self.merger = Merger()
        self._max_fields = max_fields
        self._favours_required = False
        self._interiors: dict[tuple[int, int, frozenset[Subschema]], tuple[MergedSchema, Interior]] = {}
        self._remainders: dict[tuple[Child, frozenset[Subschema]], Child | None] = {}

    def expand(self, node: Subschema) -> Entry:
        member = Member("", "", self.merger.shape(node), True, frozenset())
        _refuse_wide_top(
            node.place, len(self._interior_of(member.shape, member.entered).members), self._max_fields
        )
        root, fits = self._breadth_first(member, lambda shape: None)
        if fits:
            return root
        self._favours_required = any(_says_required_first(base.place.value) for base in node.with_bases())
        ubiquitous = self._ubiquitous_definitions(root)
        return self._breadth_first(member, lambda shape: self._explosive(shape, ubiquitous))[0]

    def nested_items(self, shape: MergedSchema) -> list[MergedSchema]:
        """A shape, its items, their items and so on."""
        shapes = [shape]
        while (child := shapes[-1].children.get(Wildcard.ITEMS)) and len(shapes) <= MAX_DEPTH:
            shapes.append(self.merger.below(child))
        return shapes

    def _breadth_first(
        self, top: Member, why_not: Callable[[MergedSchema], str | None]
    ) -> tuple[Entry, bool]:
        """A field gets all of its children or none, so that a cut one can be copied whole."""
        root = Entry(ROOT, top, None, 0)
        pending, room, fits = deque([root]), self._max_fields, True
        while pending:
            entry = pending.popleft()
            shape = entry.member.shape
            if not fits and any(isinstance(step, str) for step in shape.children):
                entry.unexpanded = _OVER_BUDGET  # without the work of merging its fields
                continue
            members, reenters, is_whole = self._interior_of(shape, entry.member.entered)
            if not members and reenters:
                entry.unexpanded = RECURSIVE
            elif not members and is_whole:
                is_unknown = any(inner.unresolved for inner in self.nested_items(shape))
                entry.unexpanded = UNRESOLVED if is_unknown else None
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
                pending += [child for child in entry.children if not self._goes_first(child.member)]
                pending.extendleft(child for child in entry.children[::-1] if self._goes_first(child.member))
        return root, fits

    def _goes_first(self, member: Member) -> bool:
        """In XML, a required element and a text with attributes take a level without adding a choice."""
        if not self._favours_required:
            return False
        return member.required or "value" in self.nested_items(member.shape)[-1].required

    def definition(self, shape: MergedSchema) -> str:
        names = (inner.notes.get("definition", "") for inner in self.nested_items(shape))
        return next(filter(None, names), "")

    def _ubiquitous_definitions(self, root: Entry) -> set[str]:
        """Those that nearly every other object definition refers to, such as FHIR's Extension."""
        uses: dict[str, set[str]] = {}
        for entry in root.descendants():
            shape = entry.member.shape
            if (name := self.definition(shape)) not in uses and (
                members := self._interior_of(shape, frozenset()).members
            ):
                uses[name] = {self.definition(member.shape) for member in members}
        uses.pop("", None)
        users = Counter(used for name, names in uses.items() for used in names - {name, ""})
        least = _UBIQUITOUS_SHARE * max(len(uses) - 1, _FEWEST_DEFINITIONS)
        return {name for name, count in users.items() if count > least}

    def _explosive(self, shape: MergedSchema, ubiquitous: set[str]) -> str | None:
        for inner in self.nested_items(shape):
            if inner.likely >= {"string", "object"}:
                return "a string or an object"
            if inner.alternatives > _MOST_ALTERNATIVES:
                return f"a union of over {_MOST_ALTERNATIVES} objects"
            if inner.notes.get("definition") in ubiquitous:
                return "a definition used nearly everywhere"
        return None

    def _interior_of(self, shape: MergedSchema, entered: frozenset[Subschema]) -> Interior:
        if not shape.children:
            return _EMPTY
        # By identity, which references to one definition share. The cache keeps the objects alive.
        required = shape.required or None
        key = id(shape.children), id(required), entered
        if key not in self._interiors:
            self._interiors[key] = shape, self._gather(shape, entered)
        return self._interiors[key][1]

    def _gather(self, shape: MergedSchema, entered: frozenset[Subschema]) -> Interior:
        """The fields directly below a shape, looking through its arrays and maps."""
        members: list[Member] = []
        pending, reenters = deque([("", shape, entered)]), False
        for _ in range(_MOST_COLLECTIONS):
            if not pending:
                break
            route, holder, entered = pending.popleft()
            entering = cache(entered.union)
            for step, declared in holder.children.items():
                if (child := self._remainder(declared, entered)) is None:
                    reenters = True
                elif (inner := self.merger.below(child)) is not NOTHING:
                    below = child_path(route, step)
                    required = step in holder.required and not inner.is_one_way
                    if isinstance(step, Wildcard):
                        pending.append((below, inner, entering(child.owners)))
                    else:
                        within = entering(child.owners)
                        members.append(Member(below, str(step), inner, required, within, not child.firm))
        return Interior(members, reenters, not pending)

    def _remainder(self, child: Child, entered: frozenset[Subschema]) -> Child | None:
        """Without the declarations that re-enter a definition. The other branches of a union stay."""
        if entered.isdisjoint(child.owners):
            return child
        if isinstance(child.declared, Subschema) or not entered.isdisjoint(child.within):
            return None
        if (child, entered) not in self._remainders:
            parts = [part for declared in child.declared if (part := self._remainder(declared, entered))]
            self._remainders[child, entered] = replace(child, declared=parts) if parts else None
        return self._remainders[child, entered]


def _says_required_first(schema: object) -> bool:
    return isinstance(schema, dict) and schema.get("x-required-first") is True


_EMPTY = Interior([], reenters=False, is_whole=True)
