"""From the nodes of the graph to their merged shapes."""

from dataclasses import replace
from typing import Any

from ari_cli.schema.languages.json_schema.documents import Place
from ari_cli.schema.languages.json_schema.graph import Subschema
from ari_cli.schema.languages.json_schema.limits import limits_of
from ari_cli.schema.languages.json_schema.merged import (
    ANYTHING,
    MOST_EXAMPLES,
    NOTHING,
    NULL,
    Child,
    MergedSchema,
    all_of,
    any_of,
    holder_type,
    inside,
    loosened,
)
from ari_cli.schema.languages.json_schema.other_rules import other_rules
from ari_cli.schema.paths import Step, Wildcard
from ari_cli.support.errors import AriError
from ari_cli.values.scalars import json_type, to_text

_TEXT_NOTES = ("title", "description", "format", "pattern")
_UNIONS = ("anyOf", "oneOf")
_MAP_KEYWORDS = ("additionalProperties", "unevaluatedProperties")
_ENUM_TITLES = (
    "enumNames",
    "x-enumNames",
    "x-enum-varnames",
    "meta:enum",
    "x-enumDescriptions",
    "x-enum-descriptions",
    "enumDescriptions",
)
_NAMELESS_KEYS = frozenset({"items", "schema", "payload", "allOf", "anyOf", "oneOf", "additionalProperties"})
_MAX_CHAIN = 100
_MAX_REMERGES = 100_000


class Merger:
    def __init__(self) -> None:
        self._shapes: dict[Subschema | Child, MergedSchema] = {}
        self._open: dict[Subschema, int] = {}  # the chain of nodes being merged, with their depths
        self._shallowest_reentry = _MAX_CHAIN
        self._remerges = 0

    def below(self, child: Child) -> MergedSchema:
        if isinstance(child.declared, Subschema):
            return self.shape(child.declared)
        if child not in self._shapes:
            firm = [self.below(part) for part in child.declared if part.firm]
            soft = [self.below(part) for part in child.declared if not part.firm]
            if child.merge == "any" or not firm:
                self._shapes[child] = any_of(map(self.below, child.declared))
            else:
                self._shapes[child] = all_of([*firm, *map(loosened, soft)])
        return self._shapes[child]

    def shape(self, node: Subschema) -> MergedSchema:
        if node in self._shapes:
            return self._shapes[node]
        if node in self._open:
            self._shallowest_reentry = min(self._shallowest_reentry, self._open[node])
            return ANYTHING
        if node.fault:
            raise AriError(node.fault)
        depth, outer_reentry = len(self._open), self._shallowest_reentry
        if depth >= _MAX_CHAIN or self._remerges > _MAX_REMERGES:
            self._remerges = 0
            raise AriError(
                f"{node.place}: references, allOf and unions chain or loop over more than {_MAX_CHAIN} "
                "schemas without reaching a field; refer to the definitions directly"
            )
        self._open[node], self._shallowest_reentry = depth, _MAX_CHAIN
        try:
            shape = self._merge(node)
            shape = inside(shape, node) if node.is_definition else shape
        finally:
            del self._open[node]
        if self._shallowest_reentry >= depth:
            self._shapes[node] = shape
        else:  # it lacks what the open node above it holds, so it is right only here
            self._remerges += 1
        self._shallowest_reentry = min(outer_reentry, self._shallowest_reentry)
        return shape

    def _merge(self, node: Subschema, *, with_unions: bool = True) -> MergedSchema:
        if isinstance(node.place.value, bool):
            return ANYTHING if node.place.value else NOTHING
        if "not" in node.parts and node.parts["not"].place.value in (True, {}):
            return NOTHING
        own, parts = _own_shape(node), []
        for keyword, part in node.parts.items():
            if keyword == "$ref":
                parts.append(self.shape(part))
            elif keyword == "allOf":
                parts += [self._inherited(base, node) for base in part]
            elif keyword in _UNIONS and with_unions:
                parts.append(any_of(map(self.shape, part)))
            elif keyword == "if":
                outcomes = [node.parts.get("then"), node.parts.get("else")]
                parts.append(any_of(self.shape(outcome) if outcome else ANYTHING for outcome in outcomes))
            elif keyword == "dependentSchemas":
                parts += [loosened(self.shape(dependent)) for dependent in part.values()]
            elif keyword == "properties" and parts:  # fields keep the order in which they are written
                parts.append(MergedSchema(children=own.children))
                own = replace(own, children={})
        if node.subtypes:  # a record may be of any of them, or of none
            either = any_of([ANYTHING, *map(self.shape, node.subtypes.values())])
            added = MergedSchema(children=either.children, alternatives=either.alternatives, parts=[either])
            parts.append(inside(added, node.parts["$ref"]))  # where the parent recurs, they recur with it
        shape = all_of([own, *parts]) if parts else own
        return any_of([shape, NULL]) if node.is_nullable else shape

    def _inherited(self, part: Subschema, subtype: Subschema) -> MergedSchema:
        """OpenAPI's base types list their subtypes in a union. One subtype has none of the others' fields."""
        base = part.parts.get("$ref", part)
        branches = (branch for keyword in _UNIONS for branch in base.parts.get(keyword, ()))
        if any(branch.parts.get("$ref") is subtype for branch in branches) and not base.fault:
            return inside(self._merge(base, with_unions=False), base)
        return self.shape(part)


def definition_name(place: Place) -> str:
    names = [key for key in place.keys if key not in _NAMELESS_KEYS and not key.isdigit()]
    return names[-1] if names else ""


def _own_shape(node: Subschema) -> MergedSchema:
    keywords, written = node.keywords, node.place.value
    shape = MergedSchema(children=_children(node), unresolved=node.unresolved, notes=_notes(node), node=node)
    shape.is_one_way = node.is_one_way
    shape.required = frozenset(keywords.get("required", ()))
    if "prefixItems" in node.parts:
        shape.required |= set(range(min(int(keywords.get("minItems", 0)), len(node.parts["prefixItems"]))))
    examples = written.get("examples")
    examples = examples[:MOST_EXAMPLES] if isinstance(examples, list) else []
    shape.examples = (
        *examples,
        *(written[key] for key in ("example", "x-example", "default") if key in written),
    )
    values = [keywords["const"]] if "const" in keywords else keywords.get("enum")
    if values:
        titles = _enum_titles(node, values)
        shape.enum = {repr(value): (value, title) for value, title in zip(values, titles, strict=True)}
    if "type" in keywords or values:
        shape.types = shape.likely = frozenset(keywords.get("type") or map(json_type, values or ()))
    else:
        shape.likely = frozenset(map(holder_type, shape.children))
    return shape


def _notes(node: Subschema) -> dict[str, Any]:
    notes = {keyword: node.keywords[keyword] for keyword in _TEXT_NOTES if node.keywords.get(keyword)}
    notes |= limits_of(node.keywords)
    if rules := other_rules(node.place.value):
        notes["other_rules"] = rules
    if isinstance(unit := node.place.value.get("x-unit") or node.place.value.get("unit"), str):
        notes["unit_text"] = unit
    if isinstance(concept := node.place.value.get("x-concept"), str):
        notes["concept"] = concept
    if node.place.value.get("x-null-is-absent") is True:
        notes["null_is_absent"] = True
    if node.place.value.get("x-offset-optional") is True:
        notes["is_offset_optional"] = True
    if target := node.parts.get("$ref"):
        document = target.place.document
        is_other_file = document.path and document is not node.place.document
        file_name = document.path.name.partition(".")[0] if is_other_file else ""
        if name := definition_name(target.place) or file_name or target.keywords.get("title"):
            notes["definition"] = name
    return notes


def _enum_titles(node: Subschema, values: list[Any]) -> list[str]:
    """Titles come as a list in step with the values, or as a table by value."""
    for key in _ENUM_TITLES:
        titles = node.place.value.get(key)
        if isinstance(titles, list) and len(titles) == len(values):
            return ["" if title is None else str(title) for title in titles]
        if isinstance(titles, dict):
            found = [titles.get(to_text(value)) for value in values]
            return [title if isinstance(title, str) else "" for title in found]
    if len(values) == 1:
        return [node.keywords.get("title") or node.keywords.get("description", "")]
    return [""] * len(values)


def _children(node: Subschema) -> dict[Step, Child]:
    if not (parts := node.parts):
        return {}
    owners = frozenset({node})
    declared = [*parts.get("properties", {}).items(), *enumerate(parts.get("prefixItems", ()))]
    children = {step: Child(part, owners) for step, part in declared}
    values = [*parts.get("patternProperties", {}).values(), *map(parts.get, _MAP_KEYWORDS)]
    items = [parts.get("items") or parts.get("unevaluatedItems")]
    for wildcard, candidates in (Wildcard.ITEMS, items), (Wildcard.VALUES, values):
        if found := [
            Child(part, owners) for part in candidates if part and isinstance(part.place.value, dict)
        ]:
            children[wildcard] = Child(found, owners, "any") if len(found) > 1 else found[0]
    return children
