"""The graph as one self-contained 2020-12 document, for validating and writing records offline."""

import math
from collections.abc import Iterable
from decimal import Decimal
from typing import Any
from urllib.parse import quote

from ari_cli.schema.languages.json_schema.dialects import ASSERTIONS, DRAFT_2020, IGNORE_REF_SIBLINGS
from ari_cli.schema.languages.json_schema.graph import Subschema
from ari_cli.schema.languages.json_schema.merging import definition_name
from ari_cli.schema.validation import INTEGER_RANGES
from ari_cli.support.errors import AriError

_SAME_VALUE = ("allOf", "anyOf", "oneOf", "then", "else", "dependentSchemas")
_TESTS = ("if", "not")
# With those that start with x-, these describe a value to the matcher or to a writer.
_ANNOTATIONS = frozenset(
    {"title", "description", "default", "example", "examples", "deprecated", "unit", "xml", "readOnly"}
    | {"enumNames", "enumDescriptions", "meta:enum", "contentEncoding", "contentMediaType"}
)
_MOST_DEFINITIONS = 20_000  # past this, a definition is no longer written once for each set of peers

# The other subschemas that apply to the same value, since one may require what another calls readOnly.
# None where `required` holds as written.
Peers = frozenset[Subschema] | None


def standalone_document(root: Subschema, *, has_one_way: bool) -> dict[str, Any]:
    return _Renderer().document(root, frozenset() if has_one_way else None)


class _Renderer:
    def __init__(self) -> None:
        self._targets: list[tuple[Subschema, Peers]] = []
        self._pointers: dict[tuple[Subschema, Peers], str] = {}
        self._definitions: dict[str, Any] = {}
        self._slots: list[tuple[dict[str, Any], str]] = []  # where each target is written

    def document(self, root: Subschema, peers: Peers) -> dict[str, Any]:
        start = self._reference(root, peers)
        for (target, its_peers), (table, name) in zip(self._targets, self._slots, strict=True):  # they grow
            table[name] = self._schema(target, its_peers)
        return {"$schema": DRAFT_2020, **start, "$defs": self._definitions}

    def _reference(self, target: Subschema, peers: Peers) -> dict[str, Any]:
        if peers:
            peers = peers - _with_bases([target]) if len(self._targets) < _MOST_DEFINITIONS else frozenset()
        if (target, peers) not in self._pointers:
            self._pointers[target, peers] = self._reserve(definition_name(target.place))
            self._targets.append((target, peers))
        return {"$ref": self._pointers[target, peers]}

    def _reserve(self, name: str) -> str:
        """A definition keeps its name, which is evidence. A namesake goes one level down, under a number."""
        number = str(len(self._targets))
        table, pointer, name = self._definitions, "#/$defs", name or number
        if name in table:
            table, pointer = {}, f"#/$defs/{number}/$defs"
            self._definitions[number] = {"$defs": table}
        table[name] = True
        self._slots.append((table, name))
        return f"{pointer}/{quote(name.replace('~', '~0').replace('/', '~1'), safe='')}"

    def _schema(self, node: Subschema, peers: Peers) -> Any:
        if node.fault:
            raise AriError(node.fault)
        if isinstance(node.place.value, bool):
            return node.place.value
        if peers is not None:
            peers = frozenset(peer for peer in peers | _with_bases([node]) if _declares_members(peer))
        schema = self._reference(node.parts["$ref"], peers) if "$ref" in node.parts else {}
        schema |= _annotations(node.place.value)
        if "$ref" not in node.place.value or node.place.document.dialect not in IGNORE_REF_SIBLINGS:
            schema |= {key: value for key, value in node.keywords.items() if key in ASSERTIONS}
            schema |= {key: self._part(key, part, peers) for key, part in node.parts.items() if key != "$ref"}
            _give_benefit_of_doubt(node, schema)
            _bound_integer_format(schema)
            if peers:
                _waive_one_way(node, schema, peers)
        for tag, subtype in node.subtypes.items():
            is_tagged = {"properties": {node.tag_property: {"const": tag}}, "required": [node.tag_property]}
            _also(schema, {"if": {"type": "object"} | is_tagged, "then": self._reference(subtype, peers)})
        return _or_null(schema) if node.is_nullable else schema

    def _part(self, keyword: str, part: Any, peers: Peers) -> Any:
        if isinstance(part, list):
            return [self._schema(node, _peers_below(peers, keyword)) for node in part]
        if isinstance(part, dict):
            return {
                name: self._schema(node, _peers_below(peers, keyword, name)) for name, node in part.items()
            }
        return self._schema(part, _peers_below(peers, keyword))


def _annotations(written: dict[Any, Any]) -> dict[str, Any]:
    kept = (key for key in written if key in _ANNOTATIONS or str(key).startswith("x-"))
    return {key: written[key] for key in kept if _fits(key, written[key])}


def _fits(keyword: str, value: Any) -> bool:
    """The validator refuses a document that is not JSON, or that its metaschema does not allow."""
    if keyword in ("title", "description", "contentEncoding", "contentMediaType"):
        return type(value) is str
    if keyword in ("deprecated", "readOnly"):
        return type(value) is bool
    return _is_json(value) and (keyword != "examples" or type(value) is list)


def _is_json(value: Any) -> bool:
    if type(value) is dict:
        return all(type(key) is str and _is_json(inner) for key, inner in value.items())
    if type(value) is list:
        return all(map(_is_json, value))
    if type(value) is float:
        return math.isfinite(value)
    return value is None or type(value) in (str, int, bool, Decimal)


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    """Unlike anyOf, both forms keep the validator's own words for what is wrong with a value."""
    if "type" in schema and schema.keys().isdisjoint(("$ref", "const", *_SAME_VALUE, *_TESTS)):
        widened = {"type": list(dict.fromkeys([*schema["type"], "null"]))}
        if "enum" in schema and None not in schema["enum"]:
            widened["enum"] = [*schema["enum"], None]
        return schema | widened
    return _annotations(schema) | {"if": {"type": "null"}, "then": {"type": "null"}, "else": schema}


def _peers_below(peers: Peers, keyword: str, name: str = "") -> Peers:
    if peers is None or keyword in _TESTS:  # in a test, `required` asks whether a property is there
        return None
    if keyword in _SAME_VALUE:
        return peers
    if keyword == "properties":
        return _declarations(peers, name)
    if keyword in ("items", "additionalProperties"):
        return _with_bases(peer.parts[keyword] for peer in peers if keyword in peer.parts)
    return frozenset()


def _with_bases(nodes: Iterable[Subschema]) -> frozenset[Subschema]:
    return frozenset(base for node in nodes for base in node.with_bases())


def _declares_members(node: Subschema) -> bool:
    return not node.parts.keys().isdisjoint(("properties", "items", "additionalProperties"))


def _declarations(holders: Iterable[Subschema], name: str) -> frozenset[Subschema]:
    tables = (holder.parts.get("properties", {}) for holder in holders)
    return _with_bases(table[name] for table in tables if name in table)


def _is_waived(name: str, holders: Iterable[Subschema]) -> bool:
    return any(declaration.is_one_way for declaration in _declarations(holders, name))


def _waive_one_way(node: Subschema, schema: dict[str, Any], peers: frozenset[Subschema]) -> None:
    if "required" in schema:
        schema["required"] = [name for name in schema["required"] if not _is_waived(name, peers)]
    if "dependentRequired" in schema:
        schema["dependentRequired"] = {
            present: [name for name in names if not _is_waived(name, peers)]
            for present, names in schema["dependentRequired"].items()
        }
    if "oneOf" in schema:
        branches = _with_bases(node.parts["oneOf"])
        required = {name for branch in branches for name in branch.keywords.get("required", ())}
        if any(_is_waived(name, peers | branches) for name in required):
            _also(schema, {"anyOf": schema.pop("oneOf")})  # what told the branches apart may be gone


def _bound_integer_format(schema: dict[str, Any]) -> None:
    """A validator checks the formats of text only."""
    is_only_text = set(schema.get("type", ())) - {"null"} == {"string"}
    if not is_only_text and (allowed := INTEGER_RANGES.get(schema.get("format", ""))):
        # Under a condition, they do not read back as limits that the schema has stated.
        _also(schema, {"if": {"type": "number"}, "then": {"minimum": allowed[0], "maximum": allowed[-1]}})
        if "integer" not in schema.get("type", ()) or "number" in schema["type"]:
            _also(schema, {"multipleOf": 1})


def _also(schema: dict[str, Any], further: dict[str, Any]) -> None:
    schema.setdefault("allOf", []).append(further)


def _give_benefit_of_doubt(node: Subschema, schema: dict[str, Any]) -> None:
    """An unresolved reference admits everything, which must not make a value fail."""
    if any(map(_is_unknown, node.parts.get("oneOf", ()))):
        del schema["oneOf"]
    for keyword in _TESTS:
        if keyword in node.parts and _is_unknown(node.parts[keyword]):
            del schema[keyword]


def _is_unknown(node: Subschema) -> bool:
    while "$ref" in node.parts:
        node = node.parts["$ref"]
    return bool(node.unresolved)
