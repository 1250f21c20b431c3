"""From expanded entries to the fields that the rest of ari sees."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

from ari_cli.schema.fields import RECURSIVE, Field
from ari_cli.schema.languages.json_schema.expansion import UNRESOLVED, Entry, Expander
from ari_cli.schema.languages.json_schema.limits import LIST_LIMITS, number_facts
from ari_cli.schema.languages.json_schema.merged import MOST_EXAMPLES, MergedSchema, Types
from ari_cli.schema.languages.json_schema.numbers import with_floats
from ari_cli.schema.languages.json_schema.other_rules import OF_WHOLE_OBJECTS
from ari_cli.schema.languages.json_schema.repeats import find_repeats
from ari_cli.schema.paths import ROOT, Wildcard
from ari_cli.schema.sampled_values import ValueSorter
from ari_cli.schema.tree import FieldTree
from ari_cli.values.scalars import JsonType


def describe(root: Entry, expander: Expander) -> FieldTree:
    entries = list(root.descendants())
    # An example of an object is also an example of each field in it.
    examples = ValueSorter(((entry.path, _parent(entry)) for entry in entries), MOST_EXAMPLES)
    for entry in reversed([root, *entries]):
        for depth, shape in enumerate(expander.nested_items(entry.member.shape)):
            for example in shape.examples:
                examples.add(with_floats(example), entry.path, depth)
    # Unvalidated copies, so that the fields of one definition share its long enum.
    blank = Field(path=ROOT)
    enums: dict[int, dict[str, Any]] = {}
    repeats = find_repeats(root, expander.merger)
    fields = []
    for entry in entries:
        nested = expander.nested_items(entry.member.shape)
        if id(enum := nested[-1].enum) not in enums:
            enums[id(enum)] = _enum_facts(list((enum or {}).values()))
        facts = _noted_facts(nested)
        facts |= {
            "path": entry.path,
            "parent": _parent(entry),
            "name": entry.member.name,
            "types": type_names(nested[0]),
            "item_types": type_names(nested[1]) if len(nested) > 1 else (),
            "required": entry.member.required,
            "in_branch": entry.member.in_branch,
            "examples": examples.at(entry.path),
            "unexpanded": entry.unexpanded,
            "repeats": repeats.get(entry, ()),
        }
        if len(nested) > 2:
            facts["innermost_types"] = type_names(nested[-1])
        if entry.children and "other_rules" in facts:
            facts["other_rules"] = tuple(
                rule for rule in facts["other_rules"] if rule[0] not in OF_WHOLE_OBJECTS
            )
        if not (entry.children or entry.unexpanded):
            facts["map_values"] = _map_values(nested[-1], expander)
        fields.append(blank.model_copy(update=facts | enums[id(enum)]))
    return FieldTree(fields)


def _map_values(shape: MergedSchema, expander: Expander) -> Field | None:
    child = shape.children.get(Wildcard.VALUES)
    if child is None:
        return None
    nested = expander.nested_items(expander.merger.below(child))
    facts = _noted_facts(nested) | _enum_facts(list((nested[-1].enum or {}).values()))
    facts["types"] = type_names(nested[0])
    facts["item_types"] = type_names(nested[1]) if len(nested) > 1 else ()
    return Field(path=ROOT).model_copy(update=facts) if any(facts.values()) else None


def _noted_facts(nested: list[MergedSchema]) -> dict[str, Any]:
    """What is noted of a list's items serves the list, except how many items they hold in turn."""
    own, *items = nested
    notes = {
        key: note for item in reversed(items) for key, note in item.notes.items() if key not in LIST_LIMITS
    }
    notes |= own.notes
    return notes | number_facts(notes)


def type_names(shape: MergedSchema) -> tuple[JsonType, ...]:
    """In a fixed order, with null last."""
    return _in_order(shape.likely)


@cache
def _in_order(types: Types) -> tuple[JsonType, ...]:
    names = types - {"integer"} if "number" in types else types
    return tuple(sorted(names, key=lambda name: (name == "null", name)))


def cut_warnings(fields: FieldTree, name: str) -> Iterator[str]:
    """Recursion and unresolved references are left out: the first is no news, the second has its own."""
    cut = [field for field in fields if field.unexpanded not in (None, RECURSIVE, UNRESOLVED)]
    for reason, count in Counter(field.unexpanded for field in cut).items():
        first = next(field.path for field in cut if field.unexpanded == reason)
        yield (
            f"{name}: {first}{f' and {count - 1:,} more' if count > 1 else ''} left unexpanded ({reason}); "
            "such a field matches and migrates whole. To look inside, start lower down with FILE#/pointer"
        )


def _parent(entry: Entry) -> str:
    return entry.parent.path if entry.parent else ROOT


def _enum_facts(titled: list[tuple[Any, str]]) -> dict[str, Any]:
    titles = tuple(title for _, title in titled)
    has_titles = any(titles) and len(titles) > 1  # a lone const's title is the field's own
    return {
        "enum": tuple(with_floats(value) for value, _ in titled),
        "enum_titles": titles if has_titles else (),
    }
