"""The schema of an XML file that has none. Every value is text, and the whole sample decides the lists."""

from collections import Counter
from typing import Any

from ari_cli.records.formats.xml.contents import has_text, is_nil, resolved
from ari_cli.records.formats.xml.names import (
    DIRECTIONS,
    JSON_TYPE,
    MARKUP_KEY,
    NIL_KEY,
    SPACE,
    TEXT_KEY,
    TYPE_KEY,
    XML,
    XSD,
    XSI_NIL,
    XSI_TYPE,
    Element,
    free_key,
    is_list_of,
    local_name,
    split_tag,
    unescaped,
)
from ari_cli.values.text_kinds import FORMATS, kind_of

Schema = dict[str, Any]
_DEEPEST = 40  # below it, values are read whole


class Texts:
    """What the texts at one place have in common."""

    def __init__(self) -> None:
        self.kinds: set[str] = set()
        self.filled = 0

    def add(self, text: str | None) -> None:
        if word := (text or "").strip(SPACE):
            self.filled += 1
            if "text" not in self.kinds:
                self.kinds.add(kind_of(word))

    def schema(self) -> Schema:
        schema: Schema = {"type": "string", "xml": {}}
        if len(self.kinds) == 1 and self.kinds <= FORMATS:
            schema["format"] = next(iter(self.kinds))
        if self.kinds and "text" not in self.kinds:  # spaces around a number or a date are layout
            schema["xml"] = {"x-whitespace": "trim"}
        return schema


class Tally:
    """All that the elements at one place have held."""

    def __init__(self, first: Element) -> None:
        self.tag, self.prefix = first.tag, first.prefix
        self.count = self.parents = self.nils = 0
        self.repeats = self.is_mixed = self.has_type = self.has_nil_with_attributes = False
        self.marks: set[str] = set()  # the JSON types that the elements name
        self.texts = Texts()
        self.attributes: dict[str, Texts] = {}
        self.prefixes: dict[str, str] = {XML: "xml"}
        self.children: dict[str, Tally] = {}

    def add(self, element: Element, depth: int = 0) -> None:
        self.count += 1
        own = [(name, text) for name, text in element.items() if name not in DIRECTIONS]
        for name, text in own:
            if name not in self.attributes:
                self.attributes[name] = Texts()
                self.prefixes |= {uri: prefix for prefix, uri in element.nsmap.items() if prefix}
            self.attributes[name].add(text)
        if stated_type := element.get(XSI_TYPE):
            self.has_type |= split_tag(resolved(stated_type, element))[0] != XSD
        if mark := element.get(JSON_TYPE) or ("array" if depth > _DEEPEST else None):
            self.marks.add(mark)
        if element.get(XSI_NIL) and is_nil(element):
            self.nils += 1
            self.has_nil_with_attributes |= bool(own)
        elif not len(element):
            self.texts.add(element.text)
        elif has_text(element):
            self.is_mixed = True
        elif mark != "array":
            self._add_children(element, depth)

    def _add_children(self, element: Element, depth: int) -> None:
        counts: Counter[str] = Counter()
        for child in element:
            if (tag := child.tag) not in self.children:
                self._insert(child, after=next(reversed(counts), None))
            self.children[tag].add(child, depth + 1)
            counts[tag] += 1
        for tag, count in counts.items():
            self.children[tag].parents += 1
            self.children[tag].repeats |= count > 1

    def _insert(self, child: Element, after: str | None) -> None:
        """Where it stands among its siblings, since XML is written in that order."""
        if after == next(reversed(self.children), None) or len(self.children) > 1000:
            self.children[child.tag] = Tally(child)
            return
        known = list(self.children.items())
        position = 0 if after is None else list(self.children).index(after) + 1
        self.children = dict([*known[:position], (child.tag, Tally(child)), *known[position:]])

    @property
    def _is_object(self) -> bool:
        return bool(self.attributes or self.children or self.is_mixed)

    def schema(self) -> Schema:
        if self.marks - {"string", "object"} or (self.marks == {"object"} and not self._is_object):
            return {"xml": {}}
        schema = self.object_schema() if self._is_object else self.texts.schema()
        return schema | {"type": [schema["type"], "null"]} if self.nils else schema

    def object_schema(self) -> Schema:
        properties: dict[str, Schema] = {}
        required = []
        filled = self.count - self.nils
        element_keys = self._element_keys()
        for tag, texts in self.attributes.items():
            namespace, name = split_tag(tag)
            prefix = self.prefixes.get(namespace)
            key = free_key([unescaped(name), f"@{name}", f"@{tag}"], properties, element_keys)
            properties[key] = _placed(texts.schema(), name, namespace or None, prefix)
            properties[key]["xml"]["attribute"] = True
            if texts.filled == self.count:
                required.append(key)
        if self.has_type:
            properties[TYPE_KEY] = {"type": "string", "xml": {"x-role": "type"}}
        if self.has_nil_with_attributes:
            properties[NIL_KEY] = {"type": "boolean", "xml": {"x-role": "nil"}}
        if self.texts.filled:
            key = free_key(["value", TEXT_KEY], properties, element_keys)
            properties[key] = {"title": local_name(self.tag)} | self.texts.schema()
            properties[key]["xml"]["nodeType"] = "text"
        if self.is_mixed:
            key = free_key(["markup", MARKUP_KEY], properties, element_keys)
            properties[key] = {"type": "string", "xml": {"x-role": "markup"}}
        for key, child in element_keys.items():
            properties[key] = self._child_schema(child)
            is_never_empty = child.children or child.texts.filled == child.count
            if child.parents == filled and is_never_empty:
                required.append(key)
        schema = {"type": "object", "properties": properties, "xml": {}}
        return schema | {"required": required} if required else schema

    def _element_keys(self) -> dict[str, "Tally"]:
        namesakes = Counter(map(local_name, self.children))
        keys: dict[str, Tally] = {}
        for tag, child in self.children.items():
            name = local_name(tag)
            is_plain = namesakes[name] == 1 or not child.prefix
            keys[free_key([unescaped(name) if is_plain else f"{child.prefix}:{name}", tag], keys)] = child
        return keys

    def _child_schema(self, child: "Tally") -> Schema:
        namespace, name = split_tag(child.tag)
        schema = child.schema()
        is_listed = len(self.children) == 1 and is_list_of(local_name(self.tag), name)
        if (child.repeats or is_listed) and not child.marks & {"array", "null"}:
            schema = {"type": "array", "items": schema, "xml": {}}
        return _placed(schema, name, namespace, child.prefix)


def inferred_schema(tally: Tally, path: list[str]) -> Schema:
    """`path` has the tags down to the record's own."""
    namespace, name = split_tag(tally.tag)
    schema = _placed(tally.object_schema(), name, namespace, tally.prefix)
    schema["xml"] |= {"x-origin": "sample", "x-path": list(map(local_name, path)), "x-within": path[:-1]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": name,
        "x-inferred": True,
    } | schema


def _placed(schema: Schema, name: str, namespace: str | None, prefix: str | None) -> Schema:
    place = {"name": name, "namespace": namespace, "prefix": prefix}
    return schema | {"xml": {key: text for key, text in place.items() if text is not None} | schema["xml"]}
