"""The subtypes that a `discriminator` brings in where their parent is used."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ari_cli.schema.languages.json_schema.documents import Document, Place
from ari_cli.schema.languages.json_schema.references import Resolver, Unresolved
from ari_cli.schema.languages.json_schema.roots import definitions
from ari_cli.schema.recognition import DEFINITION_POINTERS
from ari_cli.support.errors import Warn

_ALL_OF_STEPS = re.compile(r"(/allOf/\d+)+$")
_OWN_TAGS = ("x-discriminator-value", "x-ms-discriminator-value")


class Family(NamedTuple):
    tag_property: str
    subtypes: dict[str, Place]  # by the value of that property


def is_inheritance(reference: Place) -> bool:
    """Whether this `$ref` makes a named schema a subtype, which has none of its siblings' fields."""
    owner = _ALL_OF_STEPS.sub("", reference.pointer)
    is_named = owner.rpartition("/")[0] in ("", *DEFINITION_POINTERS) and owner != "/items"
    return is_named and (owner != reference.pointer or "properties" in reference.value)


class Families:
    def __init__(self, main: Document, resolver: Resolver, warn: Warn) -> None:
        self._main, self._resolver, self._warn = main, resolver, warn
        self._definitions: dict[Document, dict[str, Place]] = {}
        self._descendants: dict[Document, dict[int, dict[str, Place]]] = {}
        # Each int is the identity of a schema's value, since one schema is reached by many places.
        self._families: dict[int, Family | None] = {}
        self._mappings: dict[int, dict[str, Place]] = {}
        self._lineages: dict[int, dict[int, Place]] = {}

    def headed_by(self, parent: Place) -> Family | None:
        """None unless `parent` has a discriminator, its own or inherited, and some subtype."""
        if id(parent.value) not in self._families:
            self._families[id(parent.value)] = self._family(parent)
        return self._families[id(parent.value)]

    def behind_aliases(self, place: Place) -> Place:
        """`Pet: {$ref: pet.yaml}` only names another schema."""
        seen = set()
        while _is_alias(place.value) and id(place.value) not in seen:
            seen.add(id(place.value))
            place = self._target(place) or place
        return place

    def _family(self, parent: Place) -> Family | None:
        if not isinstance(parent.value, dict) or _is_alias(parent.value):
            return None
        if parent.value.keys().isdisjoint(("discriminator", "allOf", "$ref")):
            return None
        holders = [place for place in self._lineage(parent).values() if _tag_property(place.value)]
        if not holders or _lists_subtypes(holders[0].value):
            return None
        subtypes = dict(self._named_subtypes(parent.document).get(id(parent.value), {}))
        mapped = self._mapped(holders[0])
        # A subtype may repeat its parent's mapping, and then the other entries are its siblings.
        is_top = len(holders) == 1 and holders[0].value is parent.value
        is_top = is_top and all(place.value is not parent.value for place in mapped.values())
        subtypes |= {tag: place for tag, place in mapped.items() if is_top or self._descends(place, parent)}
        return Family(_tag_property(holders[0].value), subtypes) if subtypes else None

    def _named(self, document: Document) -> dict[str, Place]:
        """A parent in a file of its own has its subtypes in the main document."""
        if document not in self._definitions:
            places = definitions(self._main) + definitions(document)
            self._definitions[document] = {place.keys[-1]: place for place in places}
        return self._definitions[document]

    def _named_subtypes(self, document: Document) -> dict[int, dict[str, Place]]:
        """For each schema, the named ones that descend from it, by their tags."""
        if document not in self._descendants:
            descendants = self._descendants[document] = defaultdict(dict)
            for name, place in self._named(document).items():
                subtype = self.behind_aliases(place)
                for ancestor in self._lineage(subtype).keys() - {id(subtype.value)}:
                    descendants[ancestor][_own_tag(subtype.value) or name] = subtype
        return self._descendants[document]

    def _mapped(self, holder: Place) -> dict[str, Place]:
        if id(holder.value) not in self._mappings:
            self._mappings[id(holder.value)] = dict(self._read_mapping(holder))
        return self._mappings[id(holder.value)]

    def _read_mapping(self, holder: Place) -> Iterator[tuple[str, Place]]:
        """A mapping's values are the names of schemas, or references."""
        named = self._named(holder.document)
        discriminator = holder.value["discriminator"]
        mapping = discriminator.get("mapping") if isinstance(discriminator, dict) else None
        if not isinstance(mapping, dict):
            return
        for tag, reference in mapping.items():
            try:
                place = named.get(str(reference)) or self._resolver.resolve(str(reference), holder)
            except Unresolved as error:
                self._warn(f"{holder.below('discriminator')}: {error} (until then, that subtype is left out)")
            else:
                yield tag, self.behind_aliases(place)

    def _descends(self, subtype: Place, parent: Place) -> bool:
        return subtype.value is not parent.value and id(parent.value) in self._lineage(subtype)

    def _lineage(self, start: Place) -> dict[int, Place]:
        """A schema and all that it takes in by `$ref` and `allOf`, the nearest first."""
        if id(start.value) not in self._lineages:
            found: dict[int, Place] = {}
            pending = [start]
            for place in pending:  # which grows
                if isinstance(place.value, dict) and id(place.value) not in found:
                    found[id(place.value)] = place
                    pending += self._bases(place)
            self._lineages[id(start.value)] = found
        return self._lineages[id(start.value)]

    def _bases(self, place: Place) -> Iterator[Place]:
        if target := self._target(place):
            yield target
        if isinstance(parts := place.value.get("allOf"), list):
            yield from map(place.below("allOf").below, range(len(parts)))

    def _target(self, place: Place) -> Place | None:
        if isinstance(reference := place.value.get("$ref"), str):
            with suppress(Unresolved):  # the graph reports it, if the root leads there
                return self._resolver.resolve(reference, place)
        return None


def _is_alias(schema: Any) -> bool:
    return isinstance(schema, dict) and "$ref" in schema and not schema.keys() & {"properties", "allOf"}


def _own_tag(schema: dict[str, Any]) -> str:
    return next((str(schema[key]) for key in _OWN_TAGS if key in schema), "")


def _tag_property(schema: dict[str, Any]) -> str:
    """Swagger 2 gives the name alone."""
    discriminator = schema.get("discriminator")
    name = discriminator.get("propertyName") if isinstance(discriminator, dict) else discriminator
    return name if isinstance(name, str) else ""


def _lists_subtypes(schema: dict[str, Any]) -> bool:
    """Then the union says it all, and the discriminator is only a hint."""
    unions = (schema[keyword] for keyword in ("oneOf", "anyOf") if isinstance(schema.get(keyword), list))
    return any(isinstance(branch, dict) and "$ref" in branch for union in unions for branch in union)
