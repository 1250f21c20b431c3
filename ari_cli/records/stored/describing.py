"""A stored type as a JSON Schema."""

from decimal import Decimal
from typing import Any

from ari_cli.records.stored.types import (
    INSTANTS,
    INTEGER_RANGES,
    LOCAL_TIMESTAMPS,
    NO_DEFAULT,
    PLACES_OF_SECONDS,
    TIMES,
    ListOf,
    MapOf,
    Member,
    Record,
    Scalar,
    StoredType,
    Union,
    is_nullable,
    without_null,
)
from ari_cli.support.references import reference_to

STORED_KEY = "x-stored"  # names the stored type, where the other keywords do not tell it
_CLOCK = r"\d{2}:\d{2}:\d{2}(\.\d+)?"
_SCHEMAS: dict[str, dict[str, Any]] = {
    "null": {"type": "null"},
    "boolean": {"type": "boolean"},
    "string": {"type": "string"},
    "json": {},
    "big-decimal": {"type": "number"},
    "bytes": {"type": "string", "format": "byte"},
    **{kind: {"type": "string", "format": kind} for kind in ("uuid", "date")},
    **{kind: {"type": "number", "format": kind} for kind in ("float", "double")},
    **{
        kind: {"type": "integer", "minimum": allowed[0], "maximum": allowed[-1], STORED_KEY: kind}
        for kind, allowed in INTEGER_RANGES.items()
    },
    **{kind: {"type": "integer", "format": kind} for kind in ("int32", "int64")},
    **{kind: {"type": "string", "format": "date-time"} for kind in INSTANTS},
    # The formats `time` and `date-time` demand an offset, which these lack.
    **{kind: {"type": "string", "pattern": f"^{_CLOCK}$"} for kind in TIMES},
    **{
        kind: {"type": "string", "pattern": rf"^\d{{4}}-\d{{2}}-\d{{2}}T{_CLOCK}$"}
        for kind in LOCAL_TIMESTAMPS
    },
}


def json_schema_of(root: StoredType) -> dict[str, Any]:
    describer = _Describer()
    document = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | describer.schema(root)
    return document | ({"$defs": describer.definitions} if describer.definitions else {})


class _Describer:
    def __init__(self) -> None:
        self.definitions: dict[str, Any] = {}
        self._keys: dict[Record | Scalar, str] = {}

    def schema(self, stored: StoredType) -> dict[str, Any]:
        match stored:
            case ListOf(items):
                return {"type": "array", "items": self.schema(items)}
            case MapOf(values):
                return {"type": "object", "additionalProperties": self.schema(values)}
            case Union():
                return self._union(stored)
        return self._reference(stored) if stored.name else self._in_full(stored)

    def _union(self, union: Union) -> dict[str, Any]:
        only = without_null(union)
        schema = None if isinstance(only, Union) else self.schema(only)
        if schema is None or "$ref" in schema:
            return {"anyOf": [self.schema(branch) for branch in union.branches]}
        if is_nullable(union) and schema.get("type", "null") != "null":
            return schema | {"type": [schema["type"], "null"]}
        return schema

    def _reference(self, named: Record | Scalar) -> dict[str, Any]:
        if named not in self._keys:
            key = named.name.rpartition(".")[2]
            if key in self.definitions:
                key = named.name if "." in named.name else f".{key}"
            self._keys[named] = key
            self.definitions[key] = {}  # takes the key, before a member could
            self.definitions[key] = self._in_full(named)
        return reference_to(self._keys[named])

    def _in_full(self, stored: Record | Scalar) -> dict[str, Any]:
        schema = {"description": stored.description} if stored.description else {}
        return schema | (self._record(stored) if isinstance(stored, Record) else _scalar(stored))

    def _record(self, record: Record) -> dict[str, Any]:
        properties = {member.name: self._member(member) for member in record.members}
        required = [
            member.name
            for member in record.members
            if member.default is NO_DEFAULT and not is_nullable(member.type)
        ]
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})

    def _member(self, member: Member) -> dict[str, Any]:
        schema = self.schema(member.type)
        if member.aliases:
            schema["title"] = ", ".join(member.aliases)
        if member.description:
            schema["description"] = member.description
        if member.default is not NO_DEFAULT and member.default is not None:
            schema["default"] = member.default
        if is_nullable(member.type):
            schema["x-null-is-absent"] = True
        return schema


def _scalar(scalar: Scalar) -> dict[str, Any]:
    if scalar.kind == "enum":
        return {"type": "string", "enum": list(scalar.symbols)}
    if scalar.kind == "decimal":
        return _decimal(scalar.precision, scalar.scale)
    schema = dict(_SCHEMAS[scalar.kind])
    if scalar.kind in PLACES_OF_SECONDS:
        schema[STORED_KEY] = scalar.kind
    if scalar.unit:
        schema["x-unit"] = scalar.unit
    return schema


def _decimal(precision: int, scale: int) -> dict[str, Any]:
    limit = 10 ** max(precision - scale, 0)
    schema = {"type": "number", "multipleOf": Decimal(f"1e-{scale}")} if scale > 0 else {"type": "integer"}
    return schema | {"exclusiveMinimum": -limit, "exclusiveMaximum": limit}
