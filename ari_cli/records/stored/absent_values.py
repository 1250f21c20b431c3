"""A typed file stores an absent value as null. The schema of its records tells which is meant."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from ari_cli.records.protocol import ReadOptions
from ari_cli.records.raw import RawRecord
from ari_cli.support.references import referenced
from ari_cli.values.absence import ABSENT
from ari_cli.values.table import Column

_Schema = Any  # a part of a standalone document: an object, true or false


def schema_of_absent_values(options: ReadOptions) -> dict[str, Any] | None:
    """What `with_absent_values` takes. None where every null stays."""
    if options.schema is None:
        return None
    root = _root(document := options.schema())
    return document if root.never_null or root.holders else None


def with_absent_values(records: Iterator[RawRecord], document: dict[str, Any] | None) -> Iterator[RawRecord]:
    """Without the nulls of optional fields that take no null."""
    return records if document is None else map(_root(document).cleared, records)


def columns_with_absent_values(
    columns: dict[str, Column], document: dict[str, Any] | None
) -> dict[str, Column] | None:
    """The same by column. None if the schema declares more than single values."""
    if document is None:
        return columns
    root = _root(document)
    if root.holders or root.map_values:
        return None
    return columns | {
        name: [ABSENT if value is None else value for value in columns[name]]
        for name in columns.keys() & root.never_null
    }


def _root(document: dict[str, Any]) -> "_Holder":
    root = _Document(document).holder([document])
    # A schema may describe all the records as one array.
    return root if root.members else root.elements or root


class _Document:
    def __init__(self, document: dict[str, Any]) -> None:
        self._content = document
        self._holders: dict[frozenset[int], _Holder] = {}

    def holder(self, schemas: Iterable[_Schema]) -> "_Holder":
        found: dict[int, _Schema] = {}
        pending = list(schemas)
        while pending:
            schema = pending.pop()
            if isinstance(schema, dict) and id(schema) not in found:
                found[id(schema)] = schema
                pending += self._bases(schema)
                pending += [*schema.get("anyOf", ()), *schema.get("oneOf", ())]
                pending += [schema.get("then"), schema.get("else")]
        return self._holders.setdefault(frozenset(found), _Holder(self, list(found.values())))

    def takes_null(self, schema: _Schema, entered: tuple[int, ...] = ()) -> bool:
        if not isinstance(schema, dict) or id(schema) in entered:
            return bool(schema)
        if "null" not in schema.get("type", "null"):
            return False
        if None not in schema.get("enum", [None]) or schema.get("const") is not None:
            return False
        entered = (*entered, id(schema))
        unions = [[base] for base in self._bases(schema)]
        unions += [schema[keyword] for keyword in ("anyOf", "oneOf") if keyword in schema]
        return all(any(self.takes_null(branch, entered) for branch in union) for union in unions)

    def _bases(self, schema: dict[str, Any]) -> list[_Schema]:
        bases = list(schema.get("allOf", ()))
        if "$ref" in schema:
            bases.append(referenced(self._content, schema["$ref"]))
        return bases


class _Holder:
    """All the schemas that may apply to one value. What lies below is found on demand, as they may recur."""

    def __init__(self, document: _Document, schemas: list[dict[str, Any]]) -> None:
        self._document, self._schemas = document, schemas

    def cleared(self, raw: RawRecord) -> RawRecord:
        self._clear(raw.value)
        return raw

    def _clear(self, value: Any) -> None:
        if type(value) is dict:
            for name in self.never_null:
                if value.get(name, True) is None:
                    del value[name]
            for name, holder in self.holders.items():
                holder._clear(value.get(name))
            if self.map_values:
                for name in value.keys() - self.members.keys():
                    self.map_values._clear(value[name])
        elif type(value) is list and self.elements:
            for element in value:
                self.elements._clear(element)

    @cached_property
    def members(self) -> dict[str, list[_Schema]]:
        declared: dict[str, list[_Schema]] = {}
        for schema in self._schemas:
            for name, member in schema.get("properties", {}).items():
                declared.setdefault(name, []).append(member)
        return declared

    @cached_property
    def never_null(self) -> list[str]:
        """The optional members that take no null. In a union, those that take none in some branch."""
        takes_null = self._document.takes_null
        required = {name for schema in self._schemas for name in schema.get("required", ())}
        is_plain = all(schema.keys().isdisjoint(("anyOf", "oneOf", "if")) for schema in self._schemas)
        optional = self.members.keys() - required if is_plain else self.members
        return [name for name in optional if not all(map(takes_null, self.members[name]))]

    @cached_property
    def holders(self) -> dict[str, "_Holder"]:
        below = {name: self._below(schemas) for name, schemas in self.members.items()}
        return {name: holder for name, holder in below.items() if holder}

    @cached_property
    def elements(self) -> "_Holder | None":
        return self._below(schema.get("items") for schema in self._schemas)

    @cached_property
    def map_values(self) -> "_Holder | None":
        patterned = [
            part for schema in self._schemas for part in schema.get("patternProperties", {}).values()
        ]
        return self._below([*patterned, *(schema.get("additionalProperties") for schema in self._schemas)])

    def _below(self, schemas: Iterable[_Schema]) -> "_Holder | None":
        holder = self._document.holder(schemas)
        keywords = {keyword for schema in holder._schemas for keyword in schema}
        holds_values = keywords & {"properties", "items", "additionalProperties", "patternProperties"}
        return holder if holds_values else None
