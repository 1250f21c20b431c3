"""A schema as a tree that can be reshaped, whose nodes remember what they mean."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ari_cli.artifacts.common import PathPair
from ari_cli.schema.paths import ROOT, child_path
from ari_cli.schema.tree import FieldTree


@dataclass
class Outline:
    name: str
    meaning: str | None = None  # equal in two outlines where the fields correspond
    keywords: dict[str, Any] = field(default_factory=dict)  # JSON Schema's, for a value or an item
    is_list: bool = False
    children: list["Outline"] = field(default_factory=list)

    def walk(self) -> Iterator["Outline"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def named_children(self) -> dict[str, "Outline"]:
        """Of children with one name, the first."""
        named: dict[str, Outline] = {}
        for child in self.children:
            named.setdefault(child.name, child)
        return named

    def document(self) -> dict[str, Any]:
        notes = {key: text for key, text in self.keywords.items() if key in ("title", "description")}
        value = {key: stated for key, stated in self.keywords.items() if key not in notes}
        if self.children:
            properties = {name: child.document() for name, child in self.named_children().items()}
            value = {"type": "object", "properties": properties}
        return notes | ({"type": "array", "items": value} if self.is_list else value)

    def meanings(self, prefix: str = ROOT) -> dict[str, str]:
        """The path of each meaning below this node."""
        found = {}
        for name, child in self.named_children().items():
            path = child_path(prefix, name)
            if child.meaning is not None:
                found[child.meaning] = path
            found |= child.meanings(f"{path}[*]" if child.is_list else path)
        return found


def corresponding(source: Outline, target: Outline) -> list[PathPair]:
    targets = target.meanings()
    return [(path, targets[meaning]) for meaning, path in source.meanings().items() if meaning in targets]


def outline_of(fields: FieldTree, name: str) -> Outline:
    nodes = {ROOT: Outline(name, keywords={"title": name} if name else {})}
    for each in fields:
        is_list = "array" in each.types
        types = [kind for kind in (each.item_types if is_list else each.types) if kind != "null"]
        keywords = {
            "type": types[0] if len(types) == 1 else None,
            "format": each.format,
            "title": each.title,
            "description": each.description,
            "enum": list(each.enum),
            "examples": list(each.examples),
        }
        stated = {key: value for key, value in keywords.items() if value}
        nodes[each.path] = Outline(each.name, each.path, stated, is_list)
        nodes[each.parent].children.append(nodes[each.path])
    return nodes[ROOT]
