"""Elements and complex types as JSON Schema. docs/xml.md shows the records that it describes."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from ari_cli.records.formats.xml.names import (
    MARKUP_KEY,
    NIL_KEY,
    TEXT_KEY,
    TYPE_KEY,
    XML,
    free_key,
    local_name,
    split_tag,
)
from ari_cli.schema.languages.translating import one_of_keys
from ari_cli.schema.languages.xsd.annotations import words_of
from ari_cli.schema.languages.xsd.content import WILDCARD, Particle, content_of
from ari_cli.schema.languages.xsd.keys import key_notes
from ari_cli.schema.languages.xsd.simple_types import Schema, built_in_name, constant, simple_schema
from ari_cli.support.references import reference_to

_WILDCARD_WORDS = "Further elements and attributes, which the schema leaves open."


class Translator:
    def __init__(self, model: Any, prefixes: dict[str, str]) -> None:
        self.definitions: dict[str, Schema] = {}
        self._key_notes = key_notes(model)
        self._prefixes = prefixes | {XML: "xml"}
        self._references: dict[tuple[int, bool], Schema] = {}
        self._pending: list[tuple[Schema, Callable[[], Schema]]] = []
        self._subtypes: dict[int, list[Any]] = defaultdict(list)
        for kind in model.maps.types.values():
            if kind.is_complex() and not built_in_name(kind) and not kind.abstract:
                for base in _bases(kind):
                    self._subtypes[id(base)].append(kind)

    def record(self, component: Any, *, is_element: bool) -> Schema:
        """A record is an object, even where its element holds only text."""
        kind = component.type if is_element else component
        schema = self._element(component) if is_element else self._type(kind, component.local_name)
        if not _is_object(kind) and built_in_name(kind) != "anyType":
            text = schema | {"xml": schema.get("xml", {}) | {"nodeType": "text"}}
            schema = {"type": "object", "properties": {"value": text}, "required": ["value"]}
        for definition, make in self._pending:  # which grows
            definition |= make()
        return self._placed(schema, component.name) if is_element else schema

    def _define(self, name: str, key: tuple[int, bool], make: Callable[[], Schema]) -> Schema:
        if key not in self._references:
            number, unique = 1, name
            while unique in self.definitions:
                number += 1
                unique = f"{name}_{number}"
            self.definitions[unique] = {}
            self._references[key] = reference_to(unique)
            self._pending.append((self.definitions[unique], make))
        return dict(self._references[key])

    def _type(self, kind: Any, element_name: str, *, may_vary: bool = False) -> Schema:
        if built_in_name(kind) == "anyType":
            return {}
        name = kind.local_name or element_name
        if not _is_object(kind):
            if kind.name is None or built_in_name(kind):
                return _scalar(kind)
            return self._define(name, (id(kind), False), lambda: _scalar(kind))
        if may_vary and self._subtypes.get(id(kind)):
            return self._define(name, (id(kind), True), lambda: self._varying(kind))
        return self._define(name, (id(kind), False), lambda: self._object(kind))

    def _varying(self, kind: Any) -> Schema:
        """With `xsi:type`, an element may be of any type that derives from its own."""
        subtypes = self._subtypes[id(kind)]
        kinds = subtypes if kind.abstract else [kind, *subtypes]
        namesakes = Counter(one.local_name for one in kinds)
        named = {one.local_name if namesakes[one.local_name] == 1 else one.name: one for one in kinds}
        branches = [
            {
                "if": {"properties": {TYPE_KEY: {"const": name}}, "required": [TYPE_KEY]},
                "then": self._type(one, name),
            }
            for name, one in named.items()
        ]
        tag = {"type": "string", "enum": list(named), "xml": {"x-role": "type"}}
        schema = self._type(kind, "") | {"properties": {TYPE_KEY: tag}, "allOf": branches}
        return schema | {"xml": {"x-subtypes": True}} | ({"required": [TYPE_KEY]} if kind.abstract else {})

    def _element(self, element: Any) -> Schema:
        declared = element if element.ref is None else element.ref
        kind = element.type
        # Where a substitution group names the subtypes, documents use that.
        is_head = declared.is_global() and next(declared.iter_substitutes(), None) is not None
        is_member = declared.is_global() and declared.substitution_group is not None
        schema = self._type(kind, element.local_name, may_vary=not (is_head or is_member))
        words = words_of(declared.elem) | words_of(element.elem)
        if not _is_object(kind):
            schema |= _constants(element, kind)
        elif kind.has_simple_content() and (key := _text_key(kind)):
            # `value` says nothing, so it is described as its element is.
            value = words | {"title": element.local_name} | _constants(element, kind)
            schema["properties"] = {key: value}
        if declared.nillable and schema:
            schema = _nillable(schema, kind)
        return words | schema

    def _object(self, kind: Any) -> Schema:
        content = content_of(kind)
        schema = self._elements(content)
        elements = schema["properties"]
        properties, required = self._attributes(kind, taken=set(elements))
        if kind.has_simple_content() or kind.mixed:
            key = _text_key(kind)
            text: Schema = _scalar(kind) if kind.has_simple_content() else {"type": "string"}
            text = {word: value for word, value in text.items() if word not in ("title", "description")}
            properties = {key: text | {"xml": text.get("xml", {}) | {"nodeType": "text"}}} | properties
            if kind.has_simple_content():
                required.append(key)
        if kind.mixed and elements:
            key = free_key(["markup", MARKUP_KEY], {*properties, *elements})
            properties[key] = {"type": "string", "xml": {"x-role": "markup"}}
        has_wildcard = any(leaf.tag == WILDCARD for leaf in content.leaves())
        if None in kind.attributes and not has_wildcard:
            elements[free_key(["any", "#any"], {*properties, *elements})] = _wildcard()
        schema["properties"] = properties | elements
        for name, member in schema["properties"].items():
            if note := self._key_notes.get((id(kind), name.removeprefix("@"))):
                member["description"] = f"{member.get('description', '')} {note}".lstrip()
        schema["required"] = required + schema["required"]
        if len(schema["properties"]) == 1 and (has_wildcard or None in kind.attributes):
            schema = {"type": "object", "xml": {}}  # such as Maven's <properties>: only what it is given
        if kind.name:
            schema["xml"]["x-type"] = kind.name
        return words_of(kind.elem) | {keyword: value for keyword, value in schema.items() if value}

    def _attributes(self, kind: Any, taken: set[str]) -> tuple[Schema, list[str]]:
        properties: Schema = {}
        required = []
        for attribute in _attributes_of(kind):
            name = attribute.local_name
            key = free_key([name, f"@{name}", f"@{attribute.name}"], {*taken, *properties})
            declared = attribute if attribute.ref is None else attribute.ref
            schema = words_of(declared.elem) | words_of(attribute.elem) | self._type(attribute.type, name)
            properties[key] = self._placed(schema | _constants(attribute, attribute.type), attribute.name)
            properties[key]["xml"]["attribute"] = True
            if attribute.use == "required":
                required.append(key)
        return properties, required

    def _elements(self, content: Particle) -> Schema:
        leaves: dict[str, Particle] = {}
        for leaf in content.leaves():
            leaves.setdefault(leaf.tag, leaf)
        keys, occurrences = self._keys(leaves), content.occurrences()
        properties = {keys[tag]: self._property(leaf, *occurrences[tag]) for tag, leaf in leaves.items()}
        required = [keys[tag] for tag in leaves if occurrences[tag][0] and tag != WILDCARD]
        schema: Schema = {"type": "object", "properties": properties, "required": required, "xml": {}}
        if content.has_plain_order():
            choices = (choice for choice in content.plain_choices() if WILDCARD not in choice[0])
            schema["allOf"] = [
                one_of_keys([keys[tag] for tag in tags], is_optional=optional) for tags, optional in choices
            ]
        else:
            schema["xml"]["x-content"] = content.as_json(keys)
        return schema

    def _keys(self, leaves: dict[str, Particle]) -> dict[str, str]:
        keys: dict[str, str] = {}
        taken: set[str] = set()
        for tag, leaf in sorted(leaves.items(), key=lambda entry: entry[1].declaration is None):
            if leaf.kind == "group":
                names = [local_name(inner.tag) for inner in leaf.parts[0].leaves()]
                options = ["_".join(names[:2]), tag]
            elif tag == WILDCARD:
                options = ["any", "#any"]
            else:
                namespace, name = split_tag(tag)
                options = [
                    name,
                    f"{self._prefixes.get(namespace, '')}:{name}".removeprefix(":"),
                    f"{{{namespace}}}{name}",
                ]
            keys[tag] = free_key(options, taken)
            taken.add(keys[tag])
        return keys

    def _property(self, leaf: Particle, least: int, most: float) -> Schema:
        if leaf.tag == WILDCARD:
            return _wildcard()
        schema = self._elements(leaf.parts[0]) if leaf.kind == "group" else self._element(leaf.declaration)
        if most > 1:
            words = {
                keyword: schema.pop(keyword) for keyword in ("title", "description") if keyword in schema
            }
            items = {keyword: value for keyword, value in schema.items() if value not in ([], {})}
            schema = words | {"type": "array", "items": items}
            schema |= {"minItems": least} if least else {}
            schema |= {"maxItems": most} if most < math.inf else {}
        return (
            schema | {"xml": {"x-role": "group"}} if leaf.kind == "group" else self._placed(schema, leaf.tag)
        )

    def _placed(self, schema: Schema, tag: str) -> Schema:
        namespace, name = split_tag(tag)
        place = {"name": name, "namespace": namespace}
        if prefix := self._prefixes.get(namespace):
            place["prefix"] = prefix
        return schema | {"xml": place | schema.get("xml", {})}


def _bases(kind: Any) -> list[Any]:
    """A faulty type may derive from itself."""
    bases: list[Any] = []
    base = kind.base_type
    while base is not None and base.is_complex() and not built_in_name(base) and base not in (kind, *bases):
        bases.append(base)
        base = base.base_type
    return bases


def _attributes_of(kind: Any) -> list[Any]:
    return [
        attribute for name, attribute in kind.attributes.items() if name and attribute.use != "prohibited"
    ]


def _is_object(kind: Any) -> bool:
    """Text without attributes is a plain value. A subtype stays an object if its base is one."""
    if kind.is_simple() or built_in_name(kind):
        return False
    return not kind.has_simple_content() or any(len(one.attributes) for one in [kind, *_bases(kind)])


def _scalar(kind: Any) -> Schema:
    return simple_schema(kind) if kind.is_simple() else simple_schema(kind.content) | words_of(kind.elem)


def _text_key(kind: Any) -> str:
    names = {attribute.local_name for attribute in _attributes_of(kind)}
    return free_key(["value", TEXT_KEY], names | {local_name(leaf.tag) for leaf in content_of(kind).leaves()})


def _constants(declaration: Any, kind: Any) -> Schema:
    stated = {"const": declaration.fixed, "default": declaration.fixed or declaration.default}
    if built_in_name(kind) == "anyType" or stated["default"] is None:
        return {}
    values = {word: constant(text, _scalar(kind)) for word, text in stated.items() if text is not None}
    return {word: value for word, value in values.items() if value is not None}


def _nillable(schema: Schema, kind: Any) -> Schema:
    if not _is_object(kind):
        schema = _scalar(kind) | {word: value for word, value in schema.items() if word != "$ref"}
        if "enum" in schema:
            schema["enum"] = [*schema["enum"], None]
        if "x-enumDescriptions" in schema:
            schema["x-enumDescriptions"] = [*schema["x-enumDescriptions"], ""]
        if "anyOf" in schema:
            schema["anyOf"] = [*schema["anyOf"], {"type": "null"}]
        return schema | {"type": [schema["type"], "null"]}
    if not len(kind.attributes):
        return schema | {"nullable": True}
    # An element that is nil may still have attributes, and then lacks what its type requires.
    nil = {NIL_KEY: {"type": "boolean", "xml": {"x-role": "nil"}}}
    return {"type": ["object", "null"], "properties": nil, "if": {"required": [NIL_KEY]}, "else": schema}


def _wildcard() -> Schema:
    return {"description": _WILDCARD_WORDS, "type": "object", "xml": {"x-role": "wildcard"}}
