"""A schema as a question shows it: one line a field."""

import hashlib
from collections.abc import Iterable, Mapping
from copy import copy
from typing import Self

from ari_cli.advice.shown_values import as_json
from ari_cli.schema.fields import Field, type_in_words, value_types
from ari_cli.schema.tree import FieldTree
from ari_cli.values.scalars import SCALAR_TYPES

_LONGEST_DESCRIPTION, _LONGEST_CODES, _LONGEST_TITLE = 200, 400, 40
_LONG_PARENT = 30  # characters; such a path is written once, above its fields


class Listing:
    """`values` are the records' values by path, for a user who allows them to be sent."""

    def __init__(self, fields: FieldTree, values: Mapping[str, str]) -> None:
        self.fields, self._values = fields, values
        self._remarks: Mapping[str, str] = {}
        self._facts = [_facts(field) for field in fields]

    def digest(self, position: int) -> str:
        """It changes with all that the schema tells the adviser about the field."""
        return hashlib.sha256(self._facts[position].encode()).hexdigest()[:8]

    def is_leaf(self, position: int) -> bool:
        return not self.fields.child_counts[position]

    def with_remarks(self, remarks: Mapping[str, str]) -> Self:
        """Each stands on a line below the field with that path."""
        remarked = copy(self)
        remarked._remarks = remarks
        return remarked

    def text(self, positions: Iterable[int]) -> str:
        lines, heading = [], None
        for position in sorted(positions):
            if line := self._line(position):
                parent = self.fields[position].parent
                if len(parent) > _LONG_PARENT and parent != heading:
                    lines.append(f"Under {parent}\n")
                lines.append(line)
                heading = parent
        return "".join(lines)

    def _line(self, position: int) -> str:
        field = self.fields[position]
        values, remark = self._values.get(field.path), self._remarks.get(field.path)
        may_be_plain = not value_types(field).isdisjoint(SCALAR_TYPES)
        if not (self.is_leaf(position) or may_be_plain or field.description or field.title or remark):
            return ""  # the paths of its fields say as much
        path = field.path
        if len(field.parent) > _LONG_PARENT:
            path = f"  {path.removeprefix(field.parent)}"
        line = f"{path} {self._facts[position]}" + (f" = {values}\n" if values else "\n")
        return f"{line}    ! {remark}\n" if remark else line


def _facts(field: Field) -> str:
    facts = [type_in_words(field)] if field.types else []
    if field.required:
        facts.append("required")
    if field.unit_text:
        facts.append(f"in {_quoted(field.unit_text, _LONGEST_TITLE)}")
    title = "" if field.title == field.name else field.title
    if said := ". ".join(dict.fromkeys(filter(None, (title, field.description)))):
        facts.append(_quoted(said, _LONGEST_DESCRIPTION))
    if field.enum:
        facts.append(f"one of {_codes(field)}")
    elif field.examples:
        facts.append(f"such as {', '.join(as_json(value, _LONGEST_TITLE) for value in field.examples[:3])}")
    return " ".join(facts)


def _codes(field: Field) -> str:
    shown: list[str] = []
    for number, code in enumerate(field.enum):
        if sum(map(len, shown)) > _LONGEST_CODES:
            return f"{', '.join(shown)} and {len(field.enum) - number} more"
        title = field.enum_titles[number] if field.enum_titles else ""
        meaning = f" ({_quoted(title, _LONGEST_TITLE)})" if title else ""
        shown.append(as_json(code, 2 * _LONGEST_TITLE) + meaning)
    return ", ".join(shown)


def _quoted(text: str, longest: int) -> str:
    """On one line and in quotes, so that a schema's text cannot pass for a part of the question."""
    words = " ".join(text.split())
    return as_json(words if len(words) <= longest else f"{words[:longest]}…", longest + 1)
