"""From an element to its JSON value. What the schema does not declare is kept, under keys of its own."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ari_cli.records.formats.xml.contents import has_text, is_nil, markup, own_texts, resolved
from ari_cli.records.formats.xml.groups import runs_of
from ari_cli.records.formats.xml.names import (
    DIRECTIONS,
    JSON_TYPE,
    MARKUP_KEY,
    NIL_KEY,
    SPACE,
    TEXT_KEY,
    TYPE_KEY,
    XSD,
    XSI_TYPE,
    Element,
    join_tag,
    local_name,
    split_tag,
    unescaped,
)
from ari_cli.records.formats.xml.shapes import Member, Shape, Shapes
from ari_cli.records.formats.xml.texts import marked_value, value_of

Object = dict[str, Any]
_NOTHING = object()
_TEXT_NAMES = ("value", "text", "content")  # where a JSON Schema does not say which property is the text


class Decoder:
    def __init__(self, shapes: Shapes) -> None:
        self._anything = shapes.anything
        self._is_xsd, self._is_json = shapes.origin == "xsd", shapes.origin == "json"
        self._root = shapes.root

    def record(self, element: Element) -> Any:
        shape = self._root
        if shape.is_list and element.get(JSON_TYPE) != "array":
            shape = shape.items
        value = self._value(element, shape)
        return "" if value is _NOTHING else value

    def children(self, parent: Element, shape: Shape, only: Iterable[Element] | None = None) -> Object:
        made: Object = {}
        others: Object = {}
        self._add_children(parent, parent if only is None else only, shape, made, others)
        return _with_others(made, others, shape) if others else made

    def _value(self, element: Element, shape: Shape) -> Any:
        attributes, marked = element.items(), None
        if attributes:
            marked = element.get(JSON_TYPE)
            attributes = [(name, text) for name, text in attributes if name not in DIRECTIONS]
            if not attributes and is_nil(element):
                return None
        if marked == "array" or (shape.is_list and not marked):
            if not attributes and not has_text(element):
                return [self._item(child, shape.items) for child in element]
            shape = self._anything
        if attributes or len(element) or marked == "object" or (shape.is_object and not marked):
            return self._object(element, shape, attributes)
        if marked:
            return marked_value(element.text or "", marked)
        return self._text(element.text or "", shape, element)

    def _item(self, element: Element, shape: Shape) -> Any:
        value = self._value(element, shape)
        return "" if value is _NOTHING else value

    def _text(self, text: str, shape: Shape, element: Element) -> Any:
        if not text and self._is_xsd and shape.default is not None and not shape.hints.get("attribute"):
            default = shape.default
            return marked_value(repr(default), "number") if type(default) is float else default
        value = value_of(text, shape, is_xsd=self._is_xsd)
        if value == "" and (not shape.admits_text or shape.whitespace == "trim"):
            return None if "null" in shape.types else _NOTHING  # as an empty cell of a table is
        return resolved(value, element) if "x-qname" in shape.hints and ":" in value else value

    def _object(self, element: Element, shape: Shape, attributes: list[tuple[str, str]]) -> Object:
        made: Object = {}
        if stated_type := element.get(XSI_TYPE):
            shape = self._subtype(resolved(stated_type.strip(), element), shape, made)
        others: Object = {}
        if attributes:
            self._add_attributes(element, shape, attributes, made, others)
        if attributes and is_nil(element):
            made[NIL_KEY] = True
        elif not len(element):
            self._add_text(element.text or "", element, shape, made)
        elif not has_text(element):
            self._add_children(element, element, shape, made, others)
        elif "markup" in shape.by_role or not shape.members:
            made[shape.by_role["markup"].key if shape.members else MARKUP_KEY] = markup(element)
            if any(member.key in shape.required for member in shape.elements.values()):
                made |= self.children(element, shape)  # they are data, as in a form letter
        else:
            self._add_text("".join(own_texts(element)).strip(SPACE), element, shape, made)
            self._add_children(element, element, shape, made, others)
        return _with_others(made, others, shape) if others else made

    def _subtype(self, tag: str, shape: Shape, made: Object) -> Shape:
        by_name = {subtype.hints["x-type"]: key for key, subtype in shape.subtypes.items()}
        if (key := by_name.get(tag, local_name(tag))) in shape.subtypes:
            made[TYPE_KEY] = key
            return shape.subtypes[key]
        if local_name(tag) != local_name(shape.hints.get("x-type", "")) and split_tag(tag)[0] != XSD:
            made[TYPE_KEY] = tag
        return shape

    def _add_attributes(
        self, element: Element, shape: Shape, attributes: list[tuple[str, str]], made: Object, others: Object
    ) -> None:
        for name, text in attributes:
            member = shape.attributes.get(name)
            if member is None and not self._is_xsd and element.get(local_name(name)) is None:
                member = shape.attributes.get(local_name(name))
            is_taken = member and member.role == "element" and element.find("{*}" + member.name) is not None
            if member is None or is_taken or member.key in made:
                others[f"@{name}"] = text
            elif (value := self._text(text, member.shape, element)) is not _NOTHING:
                made[member.key] = value

    def _add_text(self, text: str, element: Element, shape: Shape, made: Object) -> None:
        member = shape.by_role.get("text")
        if not text.strip(SPACE) and not (member and member.key in shape.required):
            return
        if member is None and self._is_json and not len(element):
            free = (key for key in _TEXT_NAMES if key in shape.members and key not in made)
            member = shape.members.get(next(free, ""))
        if member is None:
            made[TEXT_KEY] = text
        elif (value := self._text(text, member.shape, element)) is not _NOTHING:
            made[member.key] = value

    def _add_children(
        self, parent: Element, children: Iterable[Element], shape: Shape, made: Object, others: Object
    ) -> None:
        declared = shape.elements
        repeated: dict[str, list[Any]] = {}  # what occurs again, though its schema has no list for it
        grouped: dict[Member, list[Element]] = defaultdict(list)
        strangers: dict[str, Member | None] = {}
        for child in children:
            tag = child.tag
            if (member := declared.get(tag)) is None:
                if tag not in strangers:
                    strangers[tag] = self._namesake(tag, parent, shape)
                member = strangers[tag]
            if member is None:
                key = _undeclared_key(tag, parent.tag, shape)
                _add(others, key, self._item(child, shape.undeclared), repeated)
                continue
            if member.role == "group":
                grouped[member].append(child)
                continue
            key, each = member.key, member.each
            if each.is_plain_text and (text := child.text) and not len(child) and not child.keys():
                value = text
            elif member.repeats and self._is_json and self._takes_whole_list(child, member, made):
                continue
            elif each.is_scalar and child.keys() and not len(child):
                value = self._scalar_with_attributes(child, member, others, repeated)
            else:
                value = self._value(child, each)
            if member.repeats:
                if type(made.get(key)) is not list:
                    made[key] = []
                made[key].append("" if value is _NOTHING else value)
            elif key in made:
                _add(made, key, "" if value is _NOTHING else value, repeated)
            elif value is not _NOTHING:
                made[key] = value
        for group, elements in grouped.items():
            made[group.key] = [
                self.children(parent, group.shape.items, run) for run in runs_of(elements, group.shape.items)
            ]

    def _namesake(self, tag: str, parent: Element, shape: Shape) -> Member | None:
        """Versions of one standard differ in their namespace, and a JSON Schema names none."""
        namespace, name = split_tag(tag)
        member = shape.elements.get(name)
        if member is None or namespace == (parents_namespace := split_tag(parent.tag)[0]):
            return member
        own_tag = join_tag(parents_namespace if member.namespace is None else member.namespace, name)
        return None if "wildcard" in shape.by_role or parent.find(own_tag) is not None else member

    def _takes_whole_list(self, child: Element, member: Member, made: Object) -> bool:
        """A JSON Schema does not say whether the items of a list have an element around them."""
        marked = child.get(JSON_TYPE)
        if marked == "null" and member.key not in made:
            made[member.key] = None
        elif marked == "array" or _wraps_items(child, member.each):
            items = [self._item(inner, member.each) for inner in child]
            made[member.key] = made.get(member.key) or []
            made[member.key] += items
        else:
            return False
        return True

    def _scalar_with_attributes(
        self, child: Element, member: Member, others: Object, repeated: dict[str, list[Any]]
    ) -> Any:
        """Undeclared attributes go beside the value, so that they can be dropped without it."""
        for name, text in child.items():
            if name not in DIRECTIONS:
                _add(others, f"{member.key}/@{name}", text, repeated)
        if is_nil(child):
            return None
        if marked := child.get(JSON_TYPE):
            return marked_value(child.text or "", marked)
        return self._text(child.text or "", member.each, child)


def _undeclared_key(tag: str, parent_tag: str, shape: Shape) -> str:
    namespace, name = split_tag(tag)
    if namespace == split_tag(parent_tag)[0] and unescaped(name) not in shape.members:
        return unescaped(name)
    return f"{{{namespace}}}{name}"


def _add(holder: Object, key: str, value: Any, repeated: dict[str, list[Any]]) -> None:
    if key not in holder:
        holder[key] = value
        return
    if key not in repeated:
        repeated[key] = holder[key] = [holder[key]]
    repeated[key].append(value)


def _with_others(made: Object, others: Object, shape: Shape) -> Object:
    wildcard = shape.by_role.get("wildcard")
    return made | ({wildcard.key: others} if wildcard else others)


def _wraps_items(element: Element, items: Shape) -> bool:
    if len(element) and not items.is_scalar:
        first = element[0]
        is_declared = first.tag in items.elements or local_name(first.tag) in items.elements
        if is_declared or not items.members or not (len(first) or first.keys()):
            return False
    return not element.keys() and not has_text(element) and len({child.tag for child in element}) < 2
