"""What is known about a value once intersections and unions are merged."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Literal

from ari_cli.schema.languages.json_schema.graph import Subschema
from ari_cli.schema.languages.json_schema.limits import LIST_LIMITS, TIGHTEST, WIDEST
from ari_cli.schema.paths import Step, Wildcard
from ari_cli.values.scalars import JsonType

Types = frozenset[JsonType]
MOST_EXAMPLES = 20
_WORDING = ("title", "description", "definition", "concept")


@dataclass(eq=False, slots=True)
class Child:
    """The value one step down. It is merged only on demand, as schemas are recursive."""

    declared: "Subschema | Sequence[Child]"
    within: frozenset[Subschema]  # the schemas and definitions that all its declarations lie in
    merge: Literal["all", "any"] = "all"
    firm: bool = True  # False where only some branch of a union or a condition declares it
    owners: frozenset[Subschema] = field(init=False)  # those that any of them lies in

    def __post_init__(self) -> None:
        parts = () if isinstance(self.declared, Subschema) else self.declared
        self.owners = _union([self.within, *(part.owners for part in parts)]) if parts else self.within


@dataclass(eq=False, slots=True)
class MergedSchema:
    """The shape of a value: all that the subschemas which apply to it say."""

    types: Types | None = None  # None: nothing restricts them
    likely: Types = frozenset()  # the types or, without any, what keywords such as `properties` imply
    notes: dict[str, Any] = field(default_factory=dict)  # under the keys of Field
    enum: dict[str, tuple[Any, str]] | None = None  # each value and its title, by its spelling
    examples: tuple[Any, ...] = ()
    children: dict[Step, Child] = field(default_factory=dict)
    required: frozenset[Step] = frozenset()
    alternatives: int = 1  # object schemas in its widest union
    unresolved: str = ""
    is_one_way: bool = False  # so never required
    # What it was merged from, by which branches.py tells the branches of a union apart.
    parts: Sequence["MergedSchema"] = ()
    is_union: bool = False
    node: Subschema | None = None  # on the first of the parts, which holds that schema's own keywords


ANYTHING, NOTHING = MergedSchema(), MergedSchema()
NULL = MergedSchema(frozenset({"null"}), frozenset({"null"}))


def all_of(shapes: Iterable[MergedSchema]) -> MergedSchema:
    """Earlier shapes word the notes. Where they contradict each other, the first is believed."""
    parts = [shape for shape in dict.fromkeys(shapes) if shape is not ANYTHING]
    if NOTHING in parts:
        return NOTHING
    if len(parts) < 2:
        return next(iter(parts), ANYTHING)
    merged = MergedSchema(
        required=_union([part.required for part in parts]), children=_children(parts, "all"), parts=parts
    )
    for part in parts:
        if part.types is not None:
            merged.types = part.types if merged.types is None else _common(merged.types, part.types)
        if part.enum is not None:
            known = merged.enum or {}
            shared = {
                key: value if value[1] else part.enum[key] for key, value in known.items() if key in part.enum
            }
            merged.enum = shared or merged.enum or part.enum
        for key, value in part.notes.items():
            if key not in merged.notes:
                merged.notes[key] = value
            elif key == "other_rules":
                merged.notes[key] = tuple(dict.fromkeys(merged.notes[key] + value))
            elif key in TIGHTEST:
                merged.notes[key] = TIGHTEST[key]([merged.notes[key], value])
        merged.examples = (merged.examples + part.examples)[:MOST_EXAMPLES]
        merged.alternatives = max(merged.alternatives, part.alternatives)
        merged.unresolved = merged.unresolved or part.unresolved
        merged.is_one_way = merged.is_one_way or part.is_one_way
    merged.likely = merged.types or _union([part.likely for part in parts])
    return merged


def any_of(shapes: Iterable[MergedSchema]) -> MergedSchema:
    parts = [shape for shape in dict.fromkeys(shapes) if shape is not NOTHING]
    if len(parts) < 2:
        return next(iter(parts), NOTHING)
    values = [part for part in parts if part.likely != NULL.likely] or parts
    merged = MergedSchema(
        children=_children(values, "any"), notes=_shared_notes(values), parts=values, is_union=True
    )
    if all(part.types is not None for part in parts):
        merged.types = _union([part.likely for part in parts])
    if all(part.likely for part in parts):
        merged.likely = _union([part.likely for part in parts])
    enums = [part.enum for part in values if part.enum]
    listed = enums[0] if len(enums) == 1 else {key: value for enum in enums for key, value in enum.items()}
    examples = [example for part in values for example in part.examples]
    if len(enums) == len(values):
        merged.enum = listed
    else:
        examples += [value for value, _ in islice(listed.values(), MOST_EXAMPLES)]
    merged.examples = tuple(examples[:MOST_EXAMPLES])
    holders = [part.required for part in values if part.children or may_be(part, "object")]
    merged.required = holders[0].intersection(*holders[1:]) if len(holders) > 1 else _union(holders)
    merged.alternatives = sum(
        {id(part.children): part.alternatives for part in values if part.children}.values()
    )
    merged.unresolved = next((part.unresolved for part in values if part.unresolved), "")
    return merged


def inside(shape: MergedSchema, definition: Subschema) -> MergedSchema:
    """Notes on each child that it is reached through `definition`."""
    if all(definition in child.within for child in shape.children.values()):
        return shape
    wider = {within: within | {definition} for within in {child.within for child in shape.children.values()}}
    children = {step: replace(child, within=wider[child.within]) for step, child in shape.children.items()}
    return replace(shape, children=children)


def loosened(shape: MergedSchema) -> MergedSchema:
    """What holds only sometimes adds fields and words, and restricts nothing."""
    return MergedSchema(
        notes={key: shape.notes[key] for key in _WORDING if key in shape.notes},
        children={step: replace(child, firm=False) for step, child in shape.children.items()},
        alternatives=shape.alternatives,
    )


def holder_type(step: Step) -> JsonType:
    return "object" if isinstance(step, str) or step is Wildcard.VALUES else "array"


def _children(parts: Sequence[MergedSchema], merge: Literal["all", "any"]) -> dict[Step, Child]:
    tables = list({id(part.children): part.children for part in parts if part.children}.values())
    # How many branches must declare a step for it to hold always.
    quorum = {
        kind: sum(may_be(part, kind) for part in parts) if merge == "any" else 1
        for kind in ("object", "array")
    }
    if max(quorum.values()) <= 1:
        if len(tables) == 1:
            return tables[0]
        joined = {step: child for table in tables for step, child in table.items()}
        if len(joined) == sum(map(len, tables)):  # as when a type adds fields to its base
            return joined
    grouped: dict[Step, list[Child]] = defaultdict(list)
    for part in parts:
        for step, child in part.children.items():
            grouped[step].append(child)
    children = {}
    for step, group in grouped.items():
        firm = sum(child.firm for child in group) >= max(quorum[holder_type(step)], 1)
        distinct = list(dict.fromkeys(group))
        first, *others = distinct
        if others:
            children[step] = Child(distinct, frozenset(), merge, firm)
        else:
            children[step] = first if first.firm == firm else replace(first, firm=firm)
    return children


def _shared_notes(parts: Sequence[MergedSchema]) -> dict[str, Any]:
    """A constraint holds if every branch has it. The words of a single `const` are not the field's."""
    if len(parts) == 1:
        return parts[0].notes
    notes = {}
    for key in {key: None for part in parts for key in part.notes}:
        stated = [part.notes[key] for part in parts if key in part.notes]
        agree = len(set(stated)) == 1
        unanimous = all(key in part.notes or _is_exempt(part, key) for part in parts)
        if key in WIDEST and unanimous:
            notes[key] = WIDEST[key](stated)
        elif agree and (unanimous or key in ("definition", "concept")):
            notes[key] = stated[0]
    described = [part for part in parts if part.notes.get("description") and len(part.enum or ()) != 1]
    if described:
        notes["description"] = described[0].notes["description"]
    plain = [part for part in described if not part.children]
    texts = [
        text
        for part in plain
        for text in (part.notes["description"], *part.notes.get("other_descriptions", ()))
    ]
    if others := [text for text in dict.fromkeys(texts) if text != notes["description"]]:
        notes["other_descriptions"] = tuple(others)
    return notes


def _is_exempt(branch: MergedSchema, key: str) -> bool:
    """In `one tag, or a list of at most three`, the first branch takes nothing from the limit."""
    if key in LIST_LIMITS:
        return not may_be(branch, "array")
    return key == "multiple_of" and not may_be(branch, "number") and not may_be(branch, "integer")


def may_be(shape: MergedSchema, kind: str) -> bool:
    return not shape.likely or kind in shape.likely


def _common(types: Types, others: Types) -> Types:
    def widened(names: Types) -> Types:
        return names | {"integer"} if "number" in names else names

    return widened(types) & widened(others) or types


def _union(sets: Sequence[frozenset[Any]]) -> frozenset[Any]:
    filled = list(filter(None, sets))
    return filled[0] if len(filled) == 1 else frozenset().union(*filled)
