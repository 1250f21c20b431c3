"""One record as an element, which `records/formats/xml/decoding.py` reads back as the same record."""

from collections import Counter
from decimal import Decimal
from typing import Any, NamedTuple

from ari_cli.outputs.writer import rejection_below
from ari_cli.outputs.xml.order import arranged
from ari_cli.outputs.xml.text import Prefixes, as_attribute, as_markup, as_text, parsed_markup
from ari_cli.records.formats.xml.decoding import Decoder
from ari_cli.records.formats.xml.names import (
    ARI,
    MARKUP_KEY,
    NIL_KEY,
    SPACE,
    TEXT_KEY,
    TYPE_KEY,
    XSI,
    escaped,
    is_name,
    split_tag,
)
from ari_cli.records.formats.xml.shapes import Member, Shape, Shapes
from ari_cli.records.formats.xml.texts import value_of
from ari_cli.schema.paths import ROOT, child_path
from ari_cli.values.scalars import Rejection, differ, json_type, shown, to_text

INDENT = "  "


class Scope(NamedTuple):
    """Where an element stands."""

    namespace: str  # of its parent
    default: str  # what a name without a prefix means there
    margin: str  # a new line, and the indentation


class Content:
    """Of one element, as it is written."""

    __slots__ = ("attributes", "children", "text")

    def __init__(self) -> None:
        self.attributes = self.text = ""
        self.children: list[str] = []


class ElementWriter:
    """Make one for each record."""

    def __init__(self, shapes: Shapes) -> None:
        self._shapes, self._is_xsd = shapes, shapes.origin == "xsd"
        self._prefixes = Prefixes()
        self.identities: dict[str, list[str]] = {"ID": [], "IDREF": []}

    def record(self, member: Member, value: Any, scope: Scope) -> str:
        namespace = scope.namespace if member.namespace is None else member.namespace
        is_array = type(value) is list and not self._is_xsd
        shape = self._shapes.root if is_array else member.shape
        has_unqualified = any(child.namespace == "" for child in shape.elements.values())
        default = "" if has_unqualified else namespace
        name = (
            member.name
            if default == namespace
            else self._prefixes.name(namespace, member.name, member.prefix)
        )
        try:
            content = self._content(value, shape, Scope(namespace, default, scope.margin + INDENT))
        except Rejection as rejection:
            raise Rejection(rejection.reason, ROOT + rejection.path) from None
        if is_array:
            self._mark(content, "array")
        declarations = as_attribute("xmlns", default) if default != scope.default else ""
        content.attributes = declarations + self._prefixes.declarations() + content.attributes
        return scope.margin + _joined(name, content, scope.margin)

    def _element(self, member: Member, value: Any, shape: Shape, scope: Scope, mark: str = "") -> str:
        namespace, default, margin = scope
        if member.namespace is not None:
            namespace = member.namespace
        name = (
            member.name
            if namespace == default
            else self._prefixes.name(namespace, member.name, member.prefix)
        )
        leaves_default = default and not namespace
        if type(value) is str and value and shape.is_plain_text and not leaves_default:
            return f"{margin}<{name}>{as_text(value)}</{name}>"
        inner = Scope(namespace, "" if leaves_default else default, margin + INDENT)
        content = Content() if mark == "null" else self._content(value, shape, inner)
        if mark:
            self._mark(content, mark)
        if leaves_default:
            content.attributes = ' xmlns=""' + content.attributes
        return margin + _joined(name, content, margin)

    def _content(self, value: Any, shape: Shape, scope: Scope) -> Content:
        content = Content()
        if value is None:
            self._add_nil(content)
        elif type(value) is dict:
            self._add_object(content, value, shape, scope)
            if not (shape.is_object or self._is_xsd):
                self._mark(content, "object")
        elif type(value) is list and not shape.is_words:
            if self._is_xsd:
                raise Rejection("the XSD has no place for a list here")
            item = Member("", "element", shape.item_name, None, "", shape.items)
            content.children = self._each(item, value, shape.items, scope)
            if not shape.is_list:
                self._mark(content, "array")
        else:
            text, reads_back = self._scalar(value, shape, scope)
            content.text = as_text(text)
            if not reads_back:
                self._mark(content, json_type(value).replace("integer", "number"))
        return content

    def _mark(self, content: Content, kind: str) -> None:
        """Names the JSON type, where the schema would not lead a reader to it."""
        marker = as_attribute(self._prefixes.name(ARI, "type"), kind)
        if marker not in content.attributes:
            content.attributes += marker

    def _add_nil(self, content: Content) -> None:
        content.attributes += as_attribute(self._prefixes.name(XSI, "nil"), "true")

    def _scalar(self, value: Any, shape: Shape, scope: Scope) -> tuple[str, bool]:
        if type(value) is Decimal and "integer" in shape.types and "number" not in shape.types:
            value = int(value) if value == value.to_integral_value() else value
        if type(value) is list and shape.is_words:
            text = " ".join(self._scalar(word, shape.items, scope)[0] for word in value)
        elif (spelled := to_text(value)) is not None:
            text = spelled
        else:
            raise Rejection(f"{shown(value)} cannot be an attribute or a text in XML")
        read = value_of(text, shape, is_xsd=self._is_xsd)
        reads_back = not differ(read, value)
        if not self._is_xsd:
            is_empty_number = not text and shape.whitespace == "trim"
            return text, reads_back and not is_empty_number and not (shape.is_object or shape.is_list)
        if not reads_back and shape.types:
            raise Rejection(
                f"{shown(value)} would be read as {shown(read)}, since its type in the XSD folds spaces"
            )
        if identity := shape.hints.get("x-identity"):
            self.identities[identity].append(text)
        if "x-qname" in shape.hints and text.startswith("{"):
            text = self._qualified(text)
        return text, True

    def _qualified(self, tag: str) -> str:
        namespace, name = split_tag(tag)
        return self._prefixes.name(namespace, name)

    def _add_object(self, content: Content, value: dict[str, Any], shape: Shape, scope: Scope) -> None:
        if shape.subtypes:
            shape, value = self._subtype(content, value, shape)
        if (markup := shape.by_role.get("markup")) and markup.key in value:
            value = self._less_marked_up(value, str(value[markup.key]), shape)
        parts: dict[str, list[str]] = {}  # the children, by key
        members, key = shape.members, ""
        try:
            for key, member in members.items():
                if key in value:
                    parts[key] = self._add_member(content, member, value[key], shape, scope)
            if len(parts) < len(value):
                for key in [key for key in value if key not in members]:
                    parts[key] = self._add_undeclared(content, key, value[key], shape.undeclared, scope)
        except Rejection as rejection:
            raise rejection_below(key, rejection) from None
        if model := shape.hints.get("x-content"):
            waiting = {key: iter(children) for key, children in parts.items()}
            counts = Counter({key: len(children) for key, children in parts.items()})
            content.children += [next(waiting[key]) for key in arranged(model, counts)]
        else:
            content.children += [child for children in parts.values() for child in children]

    def _less_marked_up(self, value: dict[str, Any], markup: str, shape: Shape) -> dict[str, Any]:
        """The elements in the markup may be fields too, and are written once."""
        inside = Decoder(self._shapes).children(parsed_markup(markup), shape)
        for key in inside:
            if key in value and value[key] != inside[key]:
                raise Rejection("differs from the same element in the markup beside it", child_path("", key))
        return {key: inner for key, inner in value.items() if key not in inside}

    def _subtype(self, content: Content, value: dict[str, Any], shape: Shape) -> tuple[Shape, dict[str, Any]]:
        rest = {key: inner for key, inner in value.items() if key != TYPE_KEY}
        if TYPE_KEY not in value:
            if foreign := [key for key in rest if key not in shape.members]:
                raise Rejection(f'only a subtype has {foreign[0]!r}; give "{TYPE_KEY}" a row or a constant')
            return shape, rest
        subtype = shape.subtypes[value[TYPE_KEY]]
        name = self._qualified(subtype.hints["x-type"])
        content.attributes += as_attribute(self._prefixes.name(XSI, "type"), name)
        return subtype, rest

    def _add_member(
        self, content: Content, member: Member, value: Any, holder: Shape, scope: Scope
    ) -> list[str]:
        """Gives the child elements. Attributes and text go into `content`."""
        if member.role == "element":
            return self._elements(member, value, scope)
        if member.role == "group":
            return [self._group_item(item, member.shape.items, scope) for item in value]
        if member.role == "wildcard":
            inner = Content()
            self._add_object(inner, value, self._shapes.anything, scope)
            content.attributes += inner.attributes
            content.text += inner.text
            return inner.children
        if member.role == "markup":
            content.text += as_markup(str(value), scope.default)
        elif member.role == "nil":
            if value:
                self._add_nil(content)
        elif member.role == "type":
            content.attributes += as_attribute(self._prefixes.name(XSI, "type"), self._qualified(value))
        else:
            text, reads_back = self._scalar(value, member.shape, scope)
            is_lost = member.role == "text" and not text.strip(SPACE) and member.key not in holder.required
            if not reads_back or (is_lost and not self._is_xsd):
                raise Rejection(f"{shown(value)} would not be read back from XML's {member.role}")
            if member.role == "text":
                content.text += as_text(text)
            else:
                name = self._prefixes.name(member.namespace or "", member.name, member.prefix)
                content.attributes += as_attribute(name, text)
        return []

    def _group_item(self, item: dict[str, Any], shape: Shape, scope: Scope) -> str:
        content = Content()
        self._add_object(content, item, shape, scope)
        return "".join(content.children)

    def _elements(self, member: Member, value: Any, scope: Scope) -> list[str]:
        if self._is_xsd:
            # Where any value is allowed, a list is an element that repeats.
            is_many = type(value) is list and not member.shape.is_words
            if is_many:
                return self._each(member, value, member.each, scope)
        elif member.repeats and value is None:
            return [self._element(member, value, member.shape, scope, mark="null")]
        elif member.repeats and type(value) is list:
            if not value or any(type(item) is list for item in value):
                return [self._element(member, value, member.shape, scope, mark="array")]
            return self._each(member, value, member.each, scope, marks_doubtful=self._shapes.origin == "json")
        return [self._element(member, value, member.shape, scope)]

    def _each(
        self, member: Member, items: list[Any], shape: Shape, scope: Scope, *, marks_doubtful: bool = False
    ) -> list[str]:
        """`marks_doubtful` marks an item that a reader might take for an element around the items."""
        children: list[str] = []
        try:
            for item in items:
                mark = json_type(item) if marks_doubtful and _looks_like_a_wrapper(item, shape) else ""
                children.append(self._element(member, item, shape, scope, mark))
        except Rejection as rejection:
            raise rejection_below(len(children), rejection) from None
        return children

    def _add_undeclared(
        self, content: Content, key: str, value: Any, shape: Shape, scope: Scope
    ) -> list[str]:
        """In what an XSD leaves open, keys mean what they do when such content is read."""
        if not self._is_xsd:
            member = Member(key, "element", escaped(key), None, "", shape)
            return [self._element(member, value, shape, scope)]
        role = {TEXT_KEY: "text", MARKUP_KEY: "markup", TYPE_KEY: "type", NIL_KEY: "nil"}.get(key, "element")
        tag = key
        if key.startswith("@"):
            role, tag = "attribute", key[1:]
        namespace, name = split_tag(tag)
        if tag.startswith("{") and is_name(name):
            member = Member(key, role, name, namespace, "", shape)
        else:
            member = Member(key, role, tag if is_name(tag) else escaped(tag), None, "", shape)
        return self._add_member(content, member, value, shape, scope)


def _looks_like_a_wrapper(item: Any, shape: Shape) -> bool:
    if type(item) is str:
        return not item.strip(SPACE)
    if type(item) is not dict:
        return False
    return not item or (bool(shape.members) and shape.members.keys().isdisjoint(item))


def _joined(name: str, content: Content, margin: str) -> str:
    inside = content.text
    if content.children:
        inside += "".join(content.children) + margin
    return f"<{name}{content.attributes}>{inside}</{name}>" if inside else f"<{name}{content.attributes}/>"
