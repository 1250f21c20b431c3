"""The schemas that fastavro is given. They encode like a file's own, but leave all meaning to ari.

fastavro's logical types round nanoseconds and use the machine's zone, and it guesses the branch of a union.
"""

import io
from typing import Any

import fastavro

from ari_cli.records.formats.avro_schemas import LOGICAL_TYPES, PRIMITIVES
from ari_cli.records.stored.types import NULL, ListOf, MapOf, Record, Scalar, StoredType, Union, without_null

MAGIC = b"Obj\x01"
HEADER = fastavro.parse_schema(
    {
        "type": "record",
        "name": "Header",  # what follows the magic
        "fields": [
            {"name": "meta", "type": {"type": "map", "values": "bytes"}},
            {"name": "sync", "type": {"type": "fixed", "name": "Sync", "size": 16}},
        ],
    }
)
BIG_DECIMAL = fastavro.parse_schema(
    {
        "type": "record",
        "name": "BigDecimal",
        "fields": [{"name": "unscaled", "type": "bytes"}, {"name": "scale", "type": "int"}],
    }
)
_BASES = {kind: base for base, kind in PRIMITIVES.items()} | LOGICAL_TYPES | {"decimal": "bytes"}


def encoded(schema: Any, value: Any) -> bytes:
    buffer = io.BytesIO()
    fastavro.schemaless_writer(buffer, schema, value)
    return buffer.getvalue()


def file_header(schema: bytes, codec: bytes, marker: bytes) -> bytes:
    return MAGIC + encoded(HEADER, {"meta": {"avro.schema": schema, "avro.codec": codec}, "sync": marker})


def branch_key(position: int) -> str:
    """In a union of several types other than null, a value is an object with this one key."""
    return f"branch{position}"


def has_keyed_branches(union: Union) -> bool:
    return isinstance(without_null(union), Union)


class BareSchema:
    """With `text_as_bytes`, a bad byte in a text does not stop the decoder."""

    def __init__(self, root: StoredType, *, text_as_bytes: bool) -> None:
        self._text = "bytes" if text_as_bytes else "string"
        self._names: dict[Any, str] = {}
        self.written = self._schema(root)

    def _schema(self, stored: StoredType) -> Any:
        match stored:
            case ListOf(items):
                return {"type": "array", "items": self._schema(items)}
            case MapOf(values):
                return {"type": "map", "values": self._schema(values)}
            case Union(branches) if has_keyed_branches(stored):
                return [self._keyed(branch, position) for position, branch in enumerate(branches)]
            case Union(branches):
                return [self._schema(branch) for branch in branches]
        if stored in self._names:
            return self._names[stored]
        if isinstance(stored, Scalar):
            return self._scalar(stored)
        return self._record(stored)

    def _keyed(self, branch: StoredType, position: int) -> Any:
        """A record of one field is encoded just as that field is."""
        if branch == NULL:
            return "null"
        named = self._named("record", object())
        return named | {"fields": [{"name": branch_key(position), "type": self._schema(branch)}]}

    def _record(self, record: Record) -> Any:
        named = self._named("record", record)
        return named | {
            "fields": [{"name": each.name, "type": self._schema(each.type)} for each in record.members]
        }

    def _scalar(self, scalar: Scalar) -> Any:
        if scalar.size:
            return self._named("fixed", scalar) | {"size": scalar.size}
        if scalar.kind == "enum":
            return "int"  # the position of its symbol
        return self._text if _BASES[scalar.kind] == "string" else _BASES[scalar.kind]

    def _named(self, kind: str, key: Any) -> dict[str, Any]:
        self._names[key] = f"Type{len(self._names)}"
        return {"type": kind, "name": self._names[key]}
