"""Avro's schemas: their named types, the stored types that they stand for, and their JSON Schema."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from ari_cli.records.formats.avro_defaults import default_value
from ari_cli.records.stored.describing import json_schema_of
from ari_cli.records.stored.types import (
    INSTANTS,
    LOCAL_TIMESTAMPS,
    ListOf,
    MapOf,
    Member,
    Record,
    Scalar,
    StoredType,
    Union,
)
from ari_cli.support.errors import AriError

AVRO_KEY = "x-avro"  # at the root of a translation: the Avro schema itself, for the writer
NAME_KEY = "x-name"  # on a field: its name in records, where that is no Avro name
RECORDS = ("record", "error")
_NAMED = (*RECORDS, "enum", "fixed")
PRIMITIVES = {"int": "int32", "long": "int64"} | {
    name: name for name in ("null", "boolean", "float", "double", "bytes", "string")
}
# The primitive that each logical type annotates. On any other it is ignored, as the specification says.
LOGICAL_TYPES = {
    **dict.fromkeys(("date", "time-millis"), "int"),
    **dict.fromkeys(("time-micros", "time-nanos", *INSTANTS, *LOCAL_TIMESTAMPS), "long"),
    **dict.fromkeys(("uuid", "json"), "string"),
    "big-decimal": "bytes",
}
_MOST_DIGITS = 1000


class Definition(NamedTuple):
    name: str  # in full
    written: dict[str, Any]

    @property
    def namespace(self) -> str:
        return self.name.rpartition(".")[0]

    def standing_alone(self) -> dict[str, Any]:
        """With the namespace that it had from the types around it."""
        is_named_in_full = _definition(self.written, "").name == self.name
        return self.written if is_named_in_full else self.written | {"namespace": self.namespace}


def full_name(name: str, namespace: str) -> str:
    return name.removeprefix(".") if "." in name or not namespace else f"{namespace}.{name}"


def definitions_in(written: Any, namespace: str = "") -> Iterator[Definition]:
    """It takes any JSON, since it also searches files that nobody named."""
    if isinstance(written, list):
        for branch in written:
            yield from definitions_in(branch, namespace)
    elif isinstance(written, dict):
        if written.get("type") in _NAMED and isinstance(written.get("name"), str):
            yield (definition := _definition(written, namespace))
            namespace = definition.namespace
        for key in "type", "fields", "items", "values":
            yield from definitions_in(written.get(key), namespace)


def _definition(written: dict[str, Any], namespace: str) -> Definition:
    return Definition(full_name(written["name"], str(written.get("namespace", namespace) or "")), written)


class AvroSchema:
    """`find` is asked for a named type that the schema uses and does not define."""

    def __init__(
        self, written: Any, name: str, find: Callable[[str], Definition | None] = lambda name: None
    ) -> None:
        self._name, self._find = name, find
        self._defined: set[str] = set()
        self._types: dict[str, StoredType] = {}
        self._place = "the top"
        with self._reporting():
            self._definitions = {each.name: each for each in reversed(list(definitions_in(written)))}
            self.whole = self._whole(written, "")  # each named type is defined where it is first used
            self.type = self._type(self.whole, "")

    def json_schema(self) -> dict[str, Any]:
        with self._reporting():
            return json_schema_of(self.type) | {AVRO_KEY: self.whole}

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except RecursionError:
            raise AriError(f"{self._name}: its types nest too deep; start from an inner record") from None
        except KeyError as error:
            raise self._error(f"{error} is missing; add it") from None
        except (TypeError, AttributeError, ValueError):
            raise self._error("this is no Avro schema; correct it") from None

    def _error(self, cause: str) -> AriError:
        return AriError(f"{self._name}, at {self._place}: {cause}")

    def _named(self, name: str, namespace: str) -> Definition:
        for find in self._definitions.get, self._find:
            if definition := find(full_name(name, namespace)) or find(name):
                return definition
        raise self._error(
            f"the type {name} is not defined; correct it, or name the folder of its .avsc file with --ref-dir"
        )

    def _whole(self, written: Any, namespace: str) -> Any:
        if isinstance(written, list):
            return [self._whole(branch, namespace) for branch in written]
        if isinstance(written, str):
            if written in PRIMITIVES:
                return written
            return self._defined_once(self._named(written, namespace), namespace, written)
        kind = written["type"]
        if kind in _NAMED:
            definition = _definition(written, namespace)
            return self._defined_once(definition, namespace, definition.name)
        if kind in ("array", "map"):
            key = "items" if kind == "array" else "values"
            return written | {key: self._whole(written[key], namespace)}
        return written if isinstance(kind, str) and kind in PRIMITIVES else self._whole(kind, namespace)

    def _defined_once(self, definition: Definition, namespace: str, reference: str) -> Any:
        if definition.name in self._defined:
            return reference
        self._defined.add(definition.name)
        self._definitions[definition.name] = definition
        self._place, written = definition.name, dict(definition.written)
        if _definition(written, namespace).name != definition.name:
            written["namespace"] = definition.namespace
        if written["type"] in RECORDS:
            written["fields"] = [self._whole_field(field, definition) for field in written["fields"]]
        return written

    def _whole_field(self, field: dict[str, Any], record: Definition) -> dict[str, Any]:
        self._place = record.name
        self._place += f".{field['name']}"
        return field | {"type": self._whole(field["type"], record.namespace)}

    def _type(self, written: Any, namespace: str) -> StoredType:
        if isinstance(written, list):
            branches = tuple(self._type(branch, namespace) for branch in written)
            if not branches or any(isinstance(branch, Union) for branch in branches):
                raise self._error("a union is empty, or holds another; list the types once")
            return Union(branches)
        if isinstance(written, str):
            if written in PRIMITIVES:
                return Scalar(PRIMITIVES[written])
            return self._types[self._named(written, namespace).name]
        if written["type"] == "array":
            return ListOf(self._type(written["items"], namespace))
        if written["type"] == "map":
            return MapOf(self._type(written["values"], namespace))
        if written["type"] in _NAMED:
            return self._named_type(_definition(written, namespace))
        return _scalar(written)

    def _named_type(self, definition: Definition) -> StoredType:
        name, written = definition
        self._place, description = name, str(written.get("doc") or "")
        if written["type"] == "fixed":
            self._types[name] = replace(_scalar(written), description=description)
        elif written["type"] == "enum":
            symbols = tuple(map(str, written["symbols"]))
            self._types[name] = Scalar("enum", symbols=symbols, name=name, description=description)
        else:
            record = self._types[name] = Record(name, description)
            record.members = [self._member(field, definition.namespace) for field in written["fields"]]
            if len({member.name for member in record.members}) < len(record.members):
                raise AriError(f"{self._name}, at {name}: two fields have one name; rename one")
        return self._types[name]

    def _member(self, field: dict[str, Any], namespace: str) -> Member:
        stored = self._type(field["type"], namespace)
        name, aliases = str(field.get(NAME_KEY, field["name"])), tuple(map(str, field.get("aliases") or ()))
        member = Member(name, stored, str(field.get("doc") or ""), aliases)
        return (
            replace(member, default=default_value(stored, field["default"])) if "default" in field else member
        )


def _scalar(written: dict[str, Any]) -> Scalar:
    base, logical = written["type"], written.get("logicalType")
    size = int(written["size"]) if base == "fixed" else 0
    if logical == "decimal" and base in ("bytes", "fixed"):
        precision, scale = int(written.get("precision", 0)), int(written.get("scale", 0))
        if 0 <= scale <= precision <= _MOST_DIGITS and precision:
            return Scalar("decimal", size, precision, scale)
    if LOGICAL_TYPES.get(str(logical)) == base or (logical, size) == ("uuid", 16):
        return Scalar(str(logical), size)
    return Scalar("bytes", size) if base == "fixed" else Scalar(PRIMITIVES[base])
