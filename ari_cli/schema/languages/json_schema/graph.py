"""Schemas of any dialect, from any number of files, as one graph in the words of 2020-12."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ari_cli.schema.languages.json_schema.dialects import (
    CHECKED,
    ONE_SCHEMA,
    SCHEMA_LISTS,
    SCHEMA_MAPS,
    breaches,
    is_regex,
    upgraded,
    usable,
)
from ari_cli.schema.languages.json_schema.documents import Document, Place
from ari_cli.schema.languages.json_schema.references import Resolver, Unresolved
from ari_cli.schema.languages.json_schema.subtypes import Families, is_inheritance
from ari_cli.support.files import FileName

_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
_MAX_SCOPES = 200

DynamicScope = tuple[tuple[Document, str], ...]  # the entered resources that have dynamic anchors


@dataclass(eq=False, slots=True)
class Subschema:
    """One schema as it is written: a node of the graph."""

    place: Place
    keywords: dict[str, Any] = field(default_factory=dict)  # valid ones only, subschemas aside
    parts: dict[str, Any] = field(default_factory=dict)  # by keyword: a Subschema, or a list or dict of them
    unresolved: str = ""  # why its reference leads nowhere
    fault: str = ""  # a breach that hides fields
    is_definition: bool = False  # the root, or the target of a reference
    is_one_way: bool = False  # readOnly in a request, or writeOnly in a response
    # Where a parent with a discriminator is used, one more node refers to it and adds these two.
    tag_property: str = ""
    subtypes: dict[str, "Subschema"] = field(default_factory=dict)  # by the value of that property

    def with_bases(self) -> list["Subschema"]:
        """Itself and all that it takes in by `$ref` and `allOf`, the nearest first."""
        found, seen = [self], {self}
        for node in found:  # which grows
            for base in node.parts.get("$ref"), *node.parts.get("allOf", ()):
                if base and base not in seen:
                    found.append(base)
                    seen.add(base)
        return found

    @property
    def is_nullable(self) -> bool:
        written = self.place.value
        return type(written) is dict and (
            written.get("nullable") is True or written.get("x-nullable") is True
        )


class SubschemaGraph:
    def __init__(
        self, document: Document, ref_dirs: Sequence[FileName], one_way_marks: Sequence[str]
    ) -> None:
        self.resolver = Resolver(document, ref_dirs)
        self.warnings: list[str] = []
        self.has_one_way = False
        self._one_way_marks = one_way_marks
        self._families = Families(document, self.resolver, self.warnings.append)
        self._parents: dict[Subschema, Subschema] = {}  # each with its subtypes
        self._nodes: dict[tuple[int, str, DynamicScope], Subschema] = {}
        self._scopes: set[DynamicScope] = set()
        self._pending: deque[tuple[Subschema, DynamicScope]] = deque()

    def reach(self, place: Place) -> Subschema:
        """The node at `place`, with all that it leads to."""
        root = self._with_subtypes(place, ())
        referring = []
        while self._pending:
            node, scope = self._pending.popleft()
            self._fill(node, scope)
            if "$ref" in node.parts:
                referring.append(node)
        self._cut_loops(referring)
        return root

    def _definition(self, place: Place, scope: DynamicScope) -> Subschema:
        node = self._node(place, scope)
        node.is_definition = True
        return node

    def _with_subtypes(self, place: Place, scope: DynamicScope) -> Subschema:
        bare = self._definition(place, scope)
        if not (family := self._families.headed_by(place)):
            return bare
        if bare not in self._parents:
            parent = Subschema(place._replace(value={}), parts={"$ref": bare}, is_definition=True)
            self._parents[bare] = parent
            parent.tag_property = family.tag_property
            for tag, subtype in family.subtypes.items():
                parent.subtypes[tag] = self._with_subtypes(subtype, scope)
        return self._parents[bare]

    def _without_subtypes(self, place: Place, scope: DynamicScope) -> Subschema:
        named = self._families.behind_aliases(place)
        return self._definition(named if self._families.headed_by(named) else place, scope)

    def _node(self, place: Place, scope: DynamicScope) -> Subschema:
        if anchors := place.document.dynamic_anchors.get(place.base):
            bound = {name for document, base in scope for name in document.dynamic_anchors[base]}
            wider = (*scope, (place.document, place.base))
            if anchors.keys() - bound and (wider in self._scopes or len(self._scopes) < _MAX_SCOPES):
                scope = wider
                self._scopes.add(scope)
        key = id(place.value), place.base, scope
        if (node := self._nodes.get(key)) is None:
            node = self._nodes[key] = Subschema(place)
            if isinstance(place.value, dict):
                self._pending.append((node, scope))
        return node

    def _fill(self, node: Subschema, scope: DynamicScope) -> None:
        place = node.place
        for keyword, cause in breaches(place.value, place.document.dialect):
            self._warn(place, keyword, f"not valid in its dialect ({cause})")
        keywords = upgraded(place.value)
        node.keywords = usable(keywords)
        for mark in self._one_way_marks:
            if keywords.get(mark) is True:
                node.is_one_way = True
                self.has_one_way = True
        if "pattern" in keywords and not is_regex(keywords["pattern"]):
            node.keywords.pop("pattern", None)
            self._warn(place, "pattern", "not a regular expression, so values are not checked against it")
        for keyword, value in keywords.items():
            if keyword in _REFERENCES:
                self._refer(node, keyword, scope)
            elif keyword in ONE_SCHEMA or keyword in SCHEMA_LISTS or keyword in SCHEMA_MAPS:
                held = _place_of(place, keyword, value)
                if parts := self._parts(node, keyword, held, scope):
                    node.parts[keyword] = parts

    def _parts(self, node: Subschema, keyword: str, held: Place, scope: DynamicScope) -> Any:
        if keyword in ONE_SCHEMA:
            return self._part(node, held, scope)
        if keyword in SCHEMA_LISTS and isinstance(held.value, list):
            parts = (self._part(node, held.below(index), scope) for index in range(len(held.value)))
            return [part or Subschema(held._replace(value=True)) for part in parts]
        if keyword in SCHEMA_MAPS and isinstance(held.value, dict):
            if keyword == "properties" and isinstance(held.value.get("$ref"), str):
                node.fault = f"{held}: $ref cannot stand for the properties; move it up one level"
                return None
            named = {str(name): self._part(node, held.below(name), scope) for name in held.value}
            # What is no schema is still a field's name, unless it is a keyword one level too deep.
            return {
                name: part or Subschema(held._replace(value=True))
                for name, part in named.items()
                if part or name not in CHECKED or held.value[name] is None
            }
        expected = "a list of schemas" if keyword in SCHEMA_LISTS else "an object of schemas"
        self._misfit(node, held, expected, hides_fields=True)
        return None

    def _part(self, node: Subschema, held: Place, scope: DynamicScope) -> Subschema | None:
        if isinstance(held.value, dict | bool):
            return self._node(held, scope)
        hides = isinstance(held.value, list) and any(isinstance(item, dict) for item in held.value)
        self._misfit(node, held, "a schema", hides)
        return None

    def _misfit(self, node: Subschema, held: Place, expected: str, hides_fields: bool) -> None:
        if hides_fields and held.value:
            node.fault = f"{held}: must be {expected}, so the fields in it cannot be read; correct it"
        else:
            self.warnings.append(f"{held}: must be {expected}, and is ignored")

    def _refer(self, node: Subschema, keyword: str, scope: DynamicScope) -> None:
        reference = node.place.value[keyword]
        if not isinstance(reference, str):
            node.fault = (
                f"{node.place}: {keyword} must be text; in YAML, put quotes round one that starts with #"
            )
            return
        try:
            target = self.resolver.resolve(reference, node.place)
        except Unresolved as error:
            self._leave_unresolved(node, str(error))
            return
        anchor = reference.partition("#")[2]
        if keyword != "$ref" and anchor in target.document.dynamic_anchors.get(target.base, ()):
            outermost_first = (document.dynamic_anchors[base].get(anchor) for document, base in scope)
            target = next(filter(None, outermost_first), target)
        if is_inheritance(node.place):
            node.parts["$ref"] = self._without_subtypes(target, scope)
        else:
            node.parts["$ref"] = self._with_subtypes(target, scope)

    def _cut_loops(self, referring: list[Subschema]) -> None:
        first_reached_from: dict[Subschema, Subschema] = {}
        for start in referring:
            node = start
            while node not in first_reached_from and "$ref" in node.parts:
                first_reached_from[node], node = start, node.parts["$ref"]
            if first_reached_from.get(node) is start and node.parts.pop("$ref", None):
                why = f"circular reference: #{node.place.pointer} never reaches a schema; break the loop"
                self._leave_unresolved(node, why)

    def _leave_unresolved(self, node: Subschema, why: str) -> None:
        node.unresolved = f"{node.place}: {why}"
        self.warnings.append(f"{node.unresolved} (until then, any value is taken there)")

    def _warn(self, place: Place, keyword: str, message: str) -> None:
        self.warnings.append(f"{place.document.name}#{place.pointer}/{keyword}: {message}")


def _place_of(schema: Place, keyword: str, value: Any) -> Place:
    """Where an upgraded keyword's value was written."""
    if schema.value.get(keyword) is value:
        return schema.below(keyword)
    written = {"prefixItems": "items", "items": "additionalItems"}.get(keyword, "dependencies")
    return schema.below(written)._replace(value=value)
