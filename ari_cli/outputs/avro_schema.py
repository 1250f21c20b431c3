"""The Avro schema of a type that was derived from a JSON Schema."""

import re
import unicodedata
from typing import Any

from ari_cli.records.formats.avro_schemas import LOGICAL_TYPES, NAME_KEY, PRIMITIVES
from ari_cli.records.stored.types import (
    INTEGER_RANGES,
    ListOf,
    MapOf,
    Record,
    Scalar,
    StoredType,
    Union,
    is_nullable,
)

_AVRO_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def avro_schema_of(record: Record, name: str) -> Any:
    return _schema(
        record, name or "Record", set(PRIMITIVES) | {"record", "error", "enum", "fixed", "array", "map"}
    )


def _schema(stored: StoredType, name: str, taken: set[str]) -> Any:
    """`name` is for a record, and `taken` holds the names of types."""
    match stored:
        case Union(branches):
            return [_schema(branch, name, taken) for branch in branches]
        case ListOf(items):
            return {"type": "array", "items": _schema(items, name, taken)}
        case MapOf(values):
            return {"type": "map", "values": _schema(values, name, taken)}
        case Scalar():
            return _scalar(stored)
    schema = {"type": "record", "name": _free_name(name[:1].upper() + name[1:], taken)}
    return schema | _documented(stored.description) | {"fields": _fields(stored, taken)}


def _fields(record: Record, type_names: set[str]) -> list[dict[str, Any]]:
    valid = {member.name for member in record.members if _AVRO_NAME.fullmatch(member.name)}
    fields, taken = [], set(valid)
    for member in record.members:
        field: dict[str, Any] = {"name": member.name}
        if member.name not in valid:
            field = {"name": _free_name(member.name, taken), NAME_KEY: member.name}
        field |= {"type": _schema(member.type, member.name, type_names)} | _documented(member.description)
        fields.append(field | ({"default": None} if is_nullable(member.type) else {}))
    return fields


def _documented(description: str) -> dict[str, str]:
    return {"doc": description} if description else {}


def _free_name(wanted: str, taken: set[str]) -> str:
    """Adds it to `taken`."""
    unaccented = unicodedata.normalize("NFKD", wanted).encode("ascii", "ignore").decode()
    stem = re.sub(r"\W+", "_", unaccented)
    name = stem = stem if _AVRO_NAME.fullmatch(stem) else f"_{stem}"
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    taken.add(name)
    return name


def _scalar(scalar: Scalar) -> Any:
    if scalar.kind == "uint64":
        scalar = Scalar("decimal", precision=20)
    if scalar.kind == "decimal":
        return {
            "type": "bytes",
            "logicalType": "decimal",
            "precision": scalar.precision,
            "scale": scalar.scale,
        }
    if scalar.kind in INTEGER_RANGES:
        return "int" if INTEGER_RANGES[scalar.kind][-1] in INTEGER_RANGES["int32"] else "long"
    if scalar.kind in LOGICAL_TYPES:
        return {"type": LOGICAL_TYPES[scalar.kind], "logicalType": scalar.kind}
    return scalar.kind
