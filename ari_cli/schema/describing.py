"""From expanded entries to the fields that the rest of ari sees."""

from collections import Counter
from collections.abc import Iterator

from ari_cli.schema.expansion import RECURSIVE, Entry, Expander
from ari_cli.schema.fields import Field, JsonType
from ari_cli.schema.paths import ROOT
from ari_cli.schema.samples import ValueSorter
from ari_cli.schema.shapes import MOST_EXAMPLES, Shape


def describe(root: Entry, expander: Expander) -> tuple[Field, ...]:
    entries = list(root.descendants())
    # An example of an object is also an example of each field in it.
    examples = ValueSorter(((entry.path, _parent(entry)) for entry in entries), MOST_EXAMPLES)
    for entry in reversed([root, *entries]):
        for depth, shape in enumerate(expander.nested_items(entry.member.shape)):
            for example in shape.examples:
                examples.add(example, entry.path, depth)
    blanks: dict[Shape, Field] = {}
    fields = []
    for entry in entries:
        shape = entry.member.shape
        if shape not in blanks:
            blanks[shape] = _blank(expander.nested_items(shape))
        placed = {
            "path": entry.path,
            "parent": _parent(entry),
            "name": entry.member.name,
            "required": entry.member.required,
            "examples": examples.at(entry.path),
            "unexpanded": entry.unexpanded,
        }
        fields.append(blanks[shape].model_copy(update=placed))
    return tuple(fields)


def type_names(shape: Shape) -> tuple[JsonType, ...]:
    """In a fixed order, with null last."""
    names = shape.likely - {"integer"} if "number" in shape.likely else shape.likely
    return tuple(sorted(names, key=lambda name: (name == "null", name)))


def cut_warnings(fields: tuple[Field, ...], name: str) -> Iterator[str]:
    """Recursion and unresolved references are left out: the first is no news, the second has its own."""
    cut = [field for field in fields if field.unexpanded not in (None, RECURSIVE, "unresolved reference")]
    for reason, count in Counter(field.unexpanded for field in cut).items():
        first = next(field.path for field in cut if field.unexpanded == reason)
        yield (
            f"{name}: {first}{f' and {count - 1:,} more' if count > 1 else ''} left unexpanded ({reason}); "
            "such a field matches and migrates whole. To look inside, start lower down with FILE#/pointer"
        )


def _parent(entry: Entry) -> str:
    return entry.parent.path if entry.parent else ROOT


def _blank(nested: list[Shape]) -> Field:
    """All but the place: what the fields of one shape have in common."""
    shape, innermost = nested[0], nested[-1]
    notes = {key: value for inner in reversed(nested) for key, value in inner.notes.items()}
    enum = list((innermost.enum or {}).values())
    titles = [title for _, title in enum]
    return Field(
        path=ROOT,
        types=type_names(shape),
        item_types=type_names(nested[1]) if nested[1:] else (),
        enum=tuple(value for value, _ in enum),
        enum_titles=tuple(titles) if any(titles) and titles[1:] else (),
        **notes,
    )
