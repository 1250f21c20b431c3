"""Bringing a record into the form that its schema describes, where the schema lists other spellings.

`x-other-keys` of an object gives the declared key for each other one. `x-enum-numbers` of an enum gives the
value for each number. Protobuf's JSON allows both, and also a long integer as a number, and null for absent.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ari_cli.schema.languages.json_schema.graph import Subschema
from ari_cli.schema.samples import Sample
from ari_cli.support.references import resolved
from ari_cli.values.scalars import Rejection

Respell = Callable[[Any], Any]
_LONG_INTEGERS = ("int64", "uint64")


def has_other_spellings(root: Subschema | None) -> bool:
    """The root says so with its `x-other-keys`, which may be empty."""
    written = (node.place.value for node in root.with_bases()) if root else ()
    return any(type(schema) is dict and "x-other-keys" in schema for schema in written)


def respelled_sample(sample: Sample, standalone: dict[str, Any]) -> Sample:
    if sample.is_table:  # its columns find their fields in any case
        return sample
    respell, records = respeller(standalone), []
    for record in sample.records:
        with suppress(Rejection, RecursionError):
            records.append(respell(record))
    return replace(sample, records=records)


def respeller(standalone: dict[str, Any]) -> Respell:
    """It gives a new record, or raises Rejection where two keys stand for one field."""

    def respelled(value: Any, written: Any) -> Any:
        if type(value) not in (dict, list, int) or not (schema := resolved(standalone, written)):
            return value
        if type(value) is int and schema.get("format") in _LONG_INTEGERS:
            return str(value)
        if type(value) is int:
            return schema.get("x-enum-numbers", {}).get(str(value), value)
        if type(value) is list:
            return [respelled(item, schema.get("items")) for item in value]
        other_keys, properties = schema.get("x-other-keys", {}), schema.get("properties", {})
        record = {}
        for given, inner in value.items():
            key = other_keys.get(given, given)
            if (
                inner is None
                and key in properties
                and not _admits_null(resolved(standalone, properties[key]))
            ):
                continue
            if key in record:
                raise Rejection(f"the field {key} is given twice, under both of its names; keep one")
            record[key] = respelled(inner, properties.get(key) or schema.get("additionalProperties"))
        return record

    return lambda record: respelled(record, standalone)


def _admits_null(schema: dict[str, Any]) -> bool:
    return "null" in schema.get("type", ["null"])
