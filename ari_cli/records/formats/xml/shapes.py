"""What a standalone JSON Schema says about the XML of a value. The reader and the writer share it.

The keyword `xml` is OpenAPI's. docs/xml.md lists the keys that ari adds to it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from ari_cli.records.formats.xml.names import ITEM, TEXT_KEY, TYPE_KEY, escaped, is_name, join_tag
from ari_cli.support.references import referenced

Node = dict[str, Any]
Origin = Literal["xsd", "sample", "json"]
_NOT_SCALAR = frozenset({"object", "array"})
_ROLES = {"attribute": "attribute", "text": "text", "cdata": "text"}  # by OpenAPI's nodeType


@dataclass(frozen=True, eq=False)
class Member:
    """A property, and where its value stands in the element."""

    key: str
    role: str  # element, attribute, text, markup, wildcard, group, type or nil
    name: str
    namespace: str | None  # None: not stated, so that of its parent
    prefix: str
    shape: "Shape"
    repeats: bool = False  # a list, with one element for each item

    @cached_property
    def each(self) -> "Shape":
        """The shape of one element."""
        return self.shape.items if self.repeats else self.shape

    def single(self) -> "Member":
        return replace(self, shape=self.each, repeats=False)


class Shapes:
    """Those of one document, made on demand since schemas are recursive."""

    def __init__(self, document: Node) -> None:
        self._document = document
        self._known: dict[tuple[int, ...], Shape] = {}
        self.anything = self.of([])
        self.root = self.of([document])
        self.origin: Origin = self.root.hints.get("x-origin", "json")

    def of(self, schemas: list[Any]) -> "Shape":
        key = tuple(map(id, schemas))
        if key not in self._known:
            self._known[key] = Shape(self, [schema for schema in schemas if type(schema) is dict])
        return self._known[key]

    def applying(self, schemas: list[Node]) -> Iterator[Node]:
        """Those that may apply to the same value, the nearest first."""
        seen, pending = set(), schemas[::-1]
        while pending:
            node = pending.pop()
            if type(node) is not dict or id(node) in seen:
                continue
            seen.add(id(node))
            yield node
            further = [referenced(self._document, node["$ref"])] if "$ref" in node else []
            if not _hints(node).get("x-subtypes"):
                further += [part for key in ("allOf", "anyOf", "oneOf") for part in node.get(key, ())]
                further += [node.get("else"), node.get("then")]
            pending += reversed(further)


class Shape:
    def __init__(self, shapes: Shapes, schemas: list[Node]) -> None:
        self._shapes = shapes
        self._nodes = list(shapes.applying(schemas))
        self.hints: Node = {}
        for node in reversed(self._nodes):
            self.hints |= _hints(node)
        self.types = frozenset(name for node in self._nodes for name in _types(node))  # none: any
        own = self.types - {"null"}
        self.is_words = bool(self.hints.get("x-words"))  # a list inside one text, as xs:list is
        self.is_list = own == {"array"} and not self.is_words
        self.is_object = own == {"object"}
        self.is_scalar = self.is_words or (bool(own) and own.isdisjoint(_NOT_SCALAR))
        self.admits_text = not self.types or "string" in self.types
        self.whitespace: str | None = self.hints.get("x-whitespace")
        self.is_plain_text = self.is_scalar and self.admits_text and not self.whitespace
        self.default = next((node["default"] for node in self._nodes if "default" in node), None)

    def _below(self, keyword: str) -> list[Any]:
        return [node[keyword] for node in self._nodes if keyword in node]

    @cached_property
    def items(self) -> "Shape":
        return self._shapes.of([] if self._below("prefixItems") else self._below("items"))

    @property
    def is_bounded(self) -> bool:
        return bool(self._below("maxItems"))

    @cached_property
    def item_name(self) -> str:
        return _stated_name(self.items) or ITEM

    @cached_property
    def undeclared(self) -> "Shape":
        patterned = [schema for table in self._below("patternProperties") for schema in table.values()]
        return self._shapes.of(patterned + self._below("additionalProperties"))

    @cached_property
    def required(self) -> frozenset[str]:
        declaring = (node for node in self._nodes if "properties" in node)
        return frozenset(key for node in declaring for key in node.get("required", ()))

    @cached_property
    def members(self) -> dict[str, Member]:
        declarations = defaultdict(list)
        for table in self._below("properties"):
            for key, schema in table.items():
                declarations[key].append(schema)
        members = [_member(key, self._shapes.of(schemas)) for key, schemas in declarations.items()]
        # In OpenAPI, two properties may take one name from the definition that they share.
        uses = Counter((member.role, member.namespace, member.name) for member in members)
        return {
            member.key: member
            if uses[member.role, member.namespace, member.name] == 1
            else replace(member, name=escaped(member.key))
            for member in members
        }

    @cached_property
    def by_role(self) -> dict[str, Member]:
        """For the roles that only one member has."""
        return {member.role: member for member in self.members.values()}

    @cached_property
    def elements(self) -> dict[str, Member]:
        """By tag and, failing that, by local name. A group stands for the elements in it."""
        grouped = {
            tag: group
            for group in self.members.values()
            if group.role == "group"
            for tag in group.shape.items.elements
        }
        return grouped | self._by_tag("element")

    @cached_property
    def attributes(self) -> dict[str, Member]:
        """Other people's XML may have an attribute where a JSON Schema does not say what it has."""
        loose = self._by_tag("element") if self._shapes.origin == "json" else {}
        scalars = {tag: member for tag, member in loose.items() if not member.repeats}
        return scalars | self._by_tag("attribute")

    def _by_tag(self, role: str) -> dict[str, Member]:
        members = [member for member in self.members.values() if member.role == role]
        tags = {member.key: member for member in members} if self._shapes.origin == "json" else {}
        tags |= {member.name: member for member in reversed(members)}
        return tags | {join_tag(member.namespace, member.name): member for member in members}

    @cached_property
    def subtypes(self) -> dict[str, "Shape"]:
        """By the value of `xsi:type`."""
        branches = (
            branch for node in self._nodes if _hints(node).get("x-subtypes") for branch in node["allOf"]
        )
        return {
            branch["if"]["properties"][TYPE_KEY]["const"]: self._shapes.of([branch["then"]])
            for branch in branches
        }


def _hints(node: Node) -> Node:
    hints = node.get("xml")
    return hints if type(hints) is dict else {}


def _types(node: Node) -> list[str]:
    if "type" in node:
        return [node["type"]] if type(node["type"]) is str else list(node["type"])
    return ["object"] if "properties" in node else ["array"] if "items" in node else []


def _stated_name(shape: Shape) -> str | None:
    """People write a prefix into the name."""
    name = shape.hints.get("name")
    if type(name) is not str or not name:
        return None
    return local if is_name(local := name.rpartition(":")[2]) else escaped(name)


def _member(key: str, shape: Shape) -> Member:
    hints, bare_key = shape.hints, key
    role = str(hints.get("x-role") or _ROLES.get(str(hints.get("nodeType")), "element"))
    if hints.get("attribute") is True:
        role = "attribute"
    elif not hints and shape.is_scalar and "null" not in shape.types:  # as converters to JSON name them
        if key == TEXT_KEY:
            role = "text"
        elif key.startswith("@") and is_name(key[1:]) and key != "@xmlns":
            role, bare_key = "attribute", key[1:]
    is_wrapped = hints.get("wrapped") is True or hints.get("nodeType") == "element"
    repeats = shape.is_list and role == "element" and not is_wrapped
    name = (repeats and _stated_name(shape.items)) or _stated_name(shape) or escaped(bare_key)
    if repeats and "namespace" not in hints:
        hints = shape.items.hints
    namespace, prefix = hints.get("namespace"), hints.get("prefix")
    if type(namespace) is not str:
        namespace = "" if role == "attribute" else None
    return Member(key, role, name, namespace, prefix if type(prefix) is str else "", shape, repeats)


def record_member(shapes: Shapes, fallback: str) -> Member:
    """The element of one record. Where the schema describes an array, that of one item."""
    shape = shapes.root.items if shapes.root.is_list else shapes.root
    return replace(_member(fallback, shape), role="element", repeats=False)
