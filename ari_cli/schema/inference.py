"""A schema from sample records. It holds names, types and formats, and never a value."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ari_cli.schema.column_spellings import ColumnNumbers, filled_cells
from ari_cli.schema.languages.json_schema.dialects import DRAFT_2020
from ari_cli.schema.languages.json_schema.expansion import MAX_DEPTH
from ari_cli.schema.samples import Sample, values_by_name
from ari_cli.support.errors import AriError
from ari_cli.values.cells import ROUNDED, container_in
from ari_cli.values.scalars import json_type
from ari_cli.values.spellings import PERCENT, SpelledNumber, Spelling, spelled_number
from ari_cli.values.text_kinds import FORMATS, kind_of

_IDENTIFIER = re.compile(
    r"(?:\+|[A-Z]{1,5}-)?\d{3,}|[a-z]{2,8}_(?=\w*\d)(?=\w*[A-Z])[A-Za-z\d]{12,}|[\da-f]{16,}"
)
_CODE = re.compile(r"[+0-9][0-9A-Z-]*")
_PHONE = re.compile(r"\+[\d\s]{7,}")
_PLAIN_CURRENCIES = ("$", "€", "£", "USD", "EUR", "GBP", "CHF")  # R$ is no dollar, and kr is many crowns
_FEWEST_MAP_KEYS = 20


def infer_schema(sample: Sample) -> dict[str, Any]:
    if sample.schema is not None:
        return sample.schema
    if sample.columns is not None:
        return {"$schema": DRAFT_2020} | _table_schema(sample)
    if not any(isinstance(record, dict | list) and record for record in sample.records):
        raise AriError(f"{sample.name}: its records have no fields; give one JSON object for each record")
    return {"$schema": DRAFT_2020} | _schema_of(sample.records, 0)


def inference_warnings(sample: Sample) -> Iterator[str]:
    """Columns that are read as text, though they are probably meant as numbers."""
    yield from sample.warnings
    cells = values_by_name(sample.records) if sample.numbers else {}
    for column, found in sample.numbers.items():
        filled = filled_cells(cells[column], sample.nulls)
        others = [cell for cell in filled if not _as_quantity(cell)]
        if found.is_ambiguous and filled and not others:
            yield f"{sample.name}: the numbers of {column!r} do not tell their decimal mark; pass --decimal"
        elif 0 < 3 * len(others) <= len(filled) and not any(map(_CODE.fullmatch, others)):
            yield (
                f"{sample.name}: {column!r} is read as plain text, since {len(others):,} of its "
                f"{len(filled):,} sampled cells are not numbers; --null names a cell that means no value"
            )


def _schema_of(values: list[Any], depth: int) -> dict[str, Any]:
    by_type: dict[str, list[Any]] = defaultdict(list)
    for value in values:
        by_type[json_type(value)].append(value)
    if by_type.keys() <= {"null"} or depth > MAX_DEPTH:  # nothing shows what it may hold
        return {}
    names = sorted(by_type.keys() - ({"integer"} if "number" in by_type else set()))
    schema: dict[str, Any] = {"type": names if len(names) > 1 else names[0]}
    schema |= _format({kind_of(text) for text in set(by_type["string"])})
    if items := _schema_of([item for array in by_type["array"] for item in array], depth + 1):
        schema["items"] = items
    objects = by_type["object"]
    members = values_by_name(objects)
    if _keys_are_data(members, len(objects)):
        inner = [value for found in members.values() for value in found]
        schema["additionalProperties"] = _schema_of(inner, depth + 1)
    elif members:
        schema["properties"] = {name: _schema_of(found, depth + 1) for name, found in members.items()}
        schema |= _required([name for name, found in members.items() if len(found) == len(objects)])
    return schema


def _table_schema(sample: Sample) -> dict[str, Any]:
    columns = values_by_name(sample.records) or {column: [] for column in sample.columns or () if column}
    properties, required = {}, []
    for name, cells in columns.items():
        filled = filled_cells(cells, sample.nulls)
        properties[name] = _column_schema(list(dict.fromkeys(filled)), sample.numbers.get(name))
        if filled and len(filled) == len(sample.records):
            required.append(name)
    return {"type": "object", "properties": properties} | _required(required)


def _column_schema(cells: list[str], numbers: ColumnNumbers | None) -> dict[str, Any]:
    unit = _unit(numbers.spelling) if numbers and numbers.is_mostly_numbers else {}
    if numbers and numbers.is_mostly_numbers and (number_type := _number_type(cells, numbers.spelling)):
        return {"type": number_type} | unit
    containers = [container_in(cell, prefers_list=True) for cell in cells]
    if containers and all(type(found) is list for found in containers):
        items = [item for found in containers for item in found or () if item is not None]
        if not any(isinstance(item, list | dict) for item in items):
            return {"type": "array", "items": _schema_of(items, 1) or {"type": "string"}}
    if containers and None not in containers:  # a target may want its parts, or its text
        inside = _schema_of([found for found in containers if found], 1)
        types = inside.get("type", [])
        return inside | {"type": [*([types] if type(types) is str else types), "string"], "format": "json"}
    kinds = set(map(kind_of, cells))
    return {"type": "boolean"} if kinds == {"boolean"} else {"type": "string"} | _format(kinds) | unit


def _unit(spelling: Spelling) -> dict[str, str]:
    """Also of a column that one bad cell leaves as text, or its euros would be taken for cents."""
    if spelling.symbol is None:
        return {}
    if spelling.symbol == PERCENT:
        return {"x-unit": "percent"}
    return {"x-unit": spelling.symbol if spelling.symbol in _PLAIN_CURRENCIES else "major currency units"}


def _number_type(cells: list[str], spelling: Spelling) -> str | None:
    # Among long ids, those that a spreadsheet has rounded do not make the column one of fractions.
    whole_cells = [cell for cell in cells if not ROUNDED.fullmatch(cell)]
    numbers = [_as_quantity(cell) for cell in whole_cells or cells]
    values = [number and number.values.get(spelling.decimal or ".") for number in numbers]
    if None in numbers:
        return None
    is_whole = all(type(value) is int for value in values) and spelling.symbol is None
    return "integer" if is_whole else "number"


def _as_quantity(cell: str) -> SpelledNumber | None:
    return None if _PHONE.fullmatch(cell) or kind_of(cell) == "ipv4" else spelled_number(cell)


def _keys_are_data(members: dict[str, list[Any]], objects: int) -> bool:
    """A map keyed by addresses, dates or ids. As field names, its keys would put users' data in a mapping."""
    if not members:
        return False
    recur = 2 * sum(len(found) > 1 for found in members.values()) > len(members)
    kinds = [kind_of(name) for name in members]
    if 2 * sum(kind in FORMATS - {"uri"} for kind in kinds) > len(kinds):
        return True
    if recur and all(len(found) == objects for found in members.values()):
        return False
    if all(map(_IDENTIFIER.fullmatch, members)):
        return True
    alike = len({json_type(found[0]) for found in members.values()} - {"null"}) == 1
    is_scattered = all(2 * len(found) <= objects for found in members.values())
    return alike and not recur and is_scattered and min(objects * 4, len(members)) >= _FEWEST_MAP_KEYS


def _format(kinds: set[str]) -> dict[str, str]:
    return {"format": next(iter(kinds))} if len(kinds) == 1 and kinds <= FORMATS else {}


def _required(names: list[str]) -> dict[str, list[str]]:
    return {"required": names} if names else {}
