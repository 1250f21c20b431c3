"""A message as the JSON Schema of its canonical JSON."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from google.protobuf.descriptor_pb2 import FeatureSet, FieldDescriptorProto

from ari_cli.schema.languages.json_schema.dialects import DRAFT_2020
from ari_cli.schema.languages.json_schema.numbers import parse_real
from ari_cli.schema.languages.protobuf.declarations import Declaration
from ari_cli.schema.languages.translating import one_of_keys
from ari_cli.support.references import reference_to

Keywords = dict[str, Any]
_INT32 = {"type": "integer", "minimum": -(2**31), "maximum": 2**31 - 1}
_UINT32 = {"type": "integer", "minimum": 0, "maximum": 2**32 - 1}
_INT64 = {"type": "string", "format": "int64"}
_UINT64 = {"type": "string", "format": "uint64", "pattern": "^[0-9]{1,20}$"}
_SCALARS: dict[str, Keywords] = {
    **dict.fromkeys(("int32", "sint32", "sfixed32"), _INT32),
    **dict.fromkeys(("uint32", "fixed32"), _UINT32),
    **dict.fromkeys(("int64", "sint64", "sfixed64"), _INT64),
    **dict.fromkeys(("uint64", "fixed64"), _UINT64),
    "double": {"type": "number"},
    "float": {"type": "number"},
    "bool": {"type": "boolean"},
    "string": {"type": "string"},
    "bytes": {"type": "string", "format": "byte"},
}
_WRAPPED = ("Double", "Float", "Int64", "UInt64", "Int32", "UInt32", "Bool", "String", "Bytes")
_WELL_KNOWN: dict[str, Keywords] = {
    **{f"{name}Value": _SCALARS[name.lower()] | {"nullable": True} for name in _WRAPPED},
    "Timestamp": {"type": "string", "format": "date-time"},
    "Duration": {"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]{1,9})?s$"},
    "FieldMask": {"type": "string"},
    "Any": {"type": "object"},
    "Struct": {"type": "object"},
    "Empty": {"type": "object", "maxProperties": 0},
    "ListValue": {"type": "array"},
    "NullValue": {"type": "null"},
    "Value": {},
}
_KEY_PATTERNS = {"bool": "^(true|false)$", "string": ""}  # any other key is an integer
_NULL_IS_ABSENT = {"x-null-is-absent": True}
_INTEGER = "^-?[0-9]+$"


class Translator:
    def __init__(self, declared: dict[str, Declaration]) -> None:
        self._declared = declared
        self._namesakes = Counter(each.descriptor.name for each in declared.values())
        self._wanted: list[str] = []
        self._seen: set[str] = set()

    def short_name(self, full_name: str) -> str:
        name: str = self._declared[full_name].descriptor.name
        return name if self._namesakes[name] == 1 else full_name.removeprefix(".")

    def document(self, roots: Sequence[str]) -> Keywords:
        """The roots and all that they use, as definitions."""
        for root in roots:
            self._reference(root)
        definitions = {}
        for name in self._wanted:  # which grows
            declared = self._declared[name]
            schema = self._message(declared) if declared.is_message else _enum(declared)
            definitions[self.short_name(name)] = _described(schema, declared.comment)
        return {"$schema": DRAFT_2020, "$defs": definitions}

    def _reference(self, name: str) -> Keywords:
        if name not in self._seen:
            self._seen.add(name)
            self._wanted.append(name)
        return reference_to(self.short_name(name))

    def _message(self, message: Declaration) -> Keywords:
        properties, required, oneofs = {}, [], defaultdict(list)
        for field, comment in zip(message.descriptor.field, message.member_comments, strict=True):
            properties[field.json_name] = _described(self._field(field), comment) | _NULL_IS_ABSENT
            is_required = field.options.features.field_presence == FeatureSet.LEGACY_REQUIRED
            if is_required or field.label == field.LABEL_REQUIRED:
                required.append(field.json_name)
            if field.HasField("oneof_index"):
                oneofs[field.oneof_index].append(field.json_name)
        other_keys = {
            field.name: field.json_name for field in message.descriptor.field if field.name not in properties
        }
        schema = {
            "type": "object",
            "properties": properties,
            "required": required,
            "allOf": [one_of_keys(names, is_optional=True) for names in oneofs.values() if len(names) > 1],
        }
        always = {"additionalProperties": False, "x-other-keys": other_keys}
        return {key: value for key, value in schema.items() if value} | always

    def _field(self, field: FieldDescriptorProto) -> Keywords:
        declared = self._declared.get(field.type_name)
        if declared and declared.is_map_entry:
            key, value = declared.descriptor.field
            pattern = _KEY_PATTERNS.get(_type_name(key), _INTEGER)
            keys = {"propertyNames": {"pattern": pattern}} if pattern else {}
            return {"type": "object", "additionalProperties": self._value(value)} | keys
        if field.label == field.LABEL_REPEATED:
            return {"type": "array", "items": self._value(field)}
        return self._value(field) | _default(field)

    def _value(self, field: FieldDescriptorProto) -> Keywords:
        if not field.type_name:
            return dict(_SCALARS[_type_name(field)])
        well_known = _WELL_KNOWN.get(field.type_name.removeprefix(".google.protobuf."))
        return self._reference(field.type_name) if well_known is None else dict(well_known)


def _type_name(field: FieldDescriptorProto) -> str:
    return str(FieldDescriptorProto.Type.Name(field.type)).removeprefix("TYPE_").lower()


def _described(schema: Keywords, comment: str) -> Keywords:
    return {"description": comment} | schema if comment else schema


def _default(field: FieldDescriptorProto) -> Keywords:
    written: str = field.default_value
    if (
        not field.HasField("default_value")
        or field.type == field.TYPE_BYTES
        or written in ("inf", "-inf", "nan")
    ):
        return {}
    is_text = field.type == field.TYPE_ENUM or _SCALARS[_type_name(field)]["type"] == "string"
    return {"default": written if is_text else json.loads(written, parse_float=parse_real)}


def _enum(declared: Declaration) -> Keywords:
    values = declared.descriptor.value
    # By convention, each value of OrderStatus starts with ORDER_STATUS_. The rest is what it means.
    prefix = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", declared.descriptor.name).upper() + "_"
    titles = [
        value.name.removeprefix(prefix).replace("_", " ").lower()
        if value.name.startswith(prefix)
        else comment
        for value, comment in zip(values, declared.member_comments, strict=True)
    ]
    schema = {
        "type": "string",
        "enum": [value.name for value in values],
        "x-enum-numbers": {str(value.number): value.name for value in reversed(values)},
        "x-enumNames": titles,
        "x-enumDescriptions": declared.member_comments,
    }
    return {key: value for key, value in schema.items() if any(value)}
