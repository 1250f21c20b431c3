"""Bringing a record into the form that its schema describes, where the schema lists other spellings.

`x-other-keys` of an object gives the declared key for each other one. `x-enum-numbers` of an enum gives the
value for each number. Protobuf's JSON allows both.
"""

from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from ari_cli.values.scalars import Rejection

Respell = Callable[[Any], Any]
_KEYWORDS = ("x-other-keys", "x-enum-numbers")


def has_other_spellings(standalone: dict[str, Any]) -> bool:
    definitions = standalone.get("$defs", {}).values()
    return any(type(each) is dict and keyword in each for each in definitions for keyword in _KEYWORDS)


def respeller(standalone: dict[str, Any]) -> Respell:
    """It gives a new record, or raises Rejection where two keys stand for one field."""
    definitions = standalone.get("$defs", {})

    def resolved(schema: Any) -> dict[str, Any]:
        for _ in definitions:  # references may run in a circle
            if type(schema) is not dict or "$ref" not in schema:
                break
            name = unquote(schema["$ref"].rpartition("/")[2]).replace("~1", "/").replace("~0", "~")
            schema = definitions.get(name)
        return schema if type(schema) is dict else {}

    def respelled(value: Any, written: Any) -> Any:
        if type(value) not in (dict, list, int) or not (schema := resolved(written)):
            return value
        if type(value) is int:
            return schema.get("x-enum-numbers", {}).get(str(value), value)
        if type(value) is list:
            return [respelled(item, schema.get("items")) for item in value]
        other_keys, properties = schema.get("x-other-keys", {}), schema.get("properties", {})
        record = {}
        for given, inner in value.items():
            key = other_keys.get(given, given)
            if key in record:
                raise Rejection(f"the field {key} is given twice, under both of its names; keep one")
            record[key] = respelled(inner, properties.get(key) or schema.get("additionalProperties"))
        return record

    return lambda record: respelled(record, standalone)
