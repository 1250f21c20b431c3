"""A target's inferred schema, made no stricter than a few examples justify."""

from typing import Any

from ari_cli.schema.samples import values_by_name

_FEW = 100  # what holds for so many values fails for three in a hundred at most
_LEAST_ID = 10**6  # whole numbers so large are ids or moments, and no prices
_SHORTEST_CODE = 4  # digits


def loosened(schema: dict[str, Any], values: list[Any], *, is_table: bool) -> dict[str, Any]:
    """From the values of its place. The next one may be absent, null, a fraction, or of another format."""
    schema = dict(schema)
    objects = [value for value in values if type(value) is dict]
    members = values_by_name(objects)
    inner = {
        "items": [item for value in values if type(value) is list for item in value],
        "additionalProperties": [value for found in members.values() for value in found],
    }
    for key in inner.keys() & schema.keys():
        schema[key] = loosened(schema[key], inner[key], is_table=is_table)
    if "properties" in schema:
        schema["properties"] = {
            name: loosened(member, members[name], is_table=is_table)
            for name, member in schema["properties"].items()
        }
    if len(values) >= _FEW or "type" not in schema:
        return schema
    schema.pop("required", None)
    if schema.get("format") != "json":
        schema.pop("format", None)
    types = {schema["type"]} if type(schema["type"]) is str else set(schema["type"])
    wholes = [value for value in values if type(value) is int]
    if "integer" in types and any(abs(value) < _LEAST_ID for value in wholes):
        types = (types - {"integer"}) | {"number"}
    widths = {len(str(value)) for value in wholes}
    if is_table and len(wholes) == len(values) and len(widths) == 1 and min(widths) >= _SHORTEST_CODE:
        types.add("string")  # as postcodes, of which the next may start with a zero
    return schema | {"type": sorted(types | {"null"})}
