"""A schema from sample records. It holds names, types and formats, and never a value."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ari_cli.schema.languages.json_schema.dialects import DRAFT_2020
from ari_cli.schema.languages.json_schema.expansion import MAX_DEPTH
from ari_cli.schema.samples import Sample, values_by_name
from ari_cli.support.errors import AriError
from ari_cli.values.scalars import json_type
from ari_cli.values.text_kinds import FORMATS, kind_of

_IDENTIFIER = re.compile(
    r"(?:\+|[A-Z]{1,5}-)?\d{3,}|[a-z]{2,8}_(?=\w*\d)(?=\w*[A-Z])[A-Za-z\d]{12,}|[\da-f]{16,}"
)
_LOCAL_DATE = re.compile(
    r"(\d\d?([./-])\d\d?\2\d{4}|\d\d?/\d\d?/\d\d|\d{4}([./])\d\d?\3\d\d?"
    r"|\d\d?[ -][A-Za-z]{3,9}[ -]\d{4}|[A-Za-z]{3,9} \d\d?, \d{4})( \d\d?:.*)?"
)
_CODE = re.compile(r"[+0-9][0-9A-Z-]*")
_LOCAL_NUMBER = re.compile(r"-?\d[\d.\s']*,\d+|-?\d{1,3}(,\d{3})+\.\d+")
_FEWEST_MAP_KEYS = 20


def infer_schema(sample: Sample) -> dict[str, Any]:
    if sample.schema is not None:
        return sample.schema
    if sample.columns is not None:
        blank_row = {column: "" for column in sample.columns if column}
        return {"$schema": DRAFT_2020} | _table_schema(sample.records or [blank_row])
    if not any(isinstance(record, dict | list) and record for record in sample.records):
        raise AriError(f"{sample.name}: its records have no fields; give one JSON object for each record")
    return {"$schema": DRAFT_2020} | _schema_of(sample.records, 0)


def inference_warnings(sample: Sample) -> Iterator[str]:
    """What is read as text, though it is probably meant as numbers or dates."""
    yield from sample.warnings
    if sample.schema is not None:
        return
    objects = [record for record in sample.records if isinstance(record, dict)]
    for name, values in values_by_name(objects).items():
        texts = [value for value in values if value and isinstance(value, str)]
        numbers = {text for text in set(texts) if kind_of(text) in ("integer", "number")}
        others = [text for text in texts if text not in numbers]
        if not others:
            continue
        if all(map(_LOCAL_DATE.fullmatch, texts)):
            why = "its dates are not spelled as in 2025-01-31"
        elif sample.is_table and all(map(_LOCAL_NUMBER.fullmatch, others)):
            why = "its numbers are not spelled as in 1234.5"
        elif sample.is_table and 3 * len(others) <= len(texts) and not any(map(_CODE.fullmatch, others)):
            why = f"{len(others):,} of its {len(texts):,} sampled cells are not numbers"
        else:
            continue
        yield f"{sample.name}: {name!r} is read as plain text, since {why}"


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


def _table_schema(rows: list[dict[str, str]]) -> dict[str, Any]:
    columns = values_by_name(rows)
    properties = {name: _column_schema(cells) for name, cells in columns.items()}
    filled = [name for name, cells in columns.items() if len(cells) == len(rows) and all(cells)]
    return {"type": "object", "properties": properties} | _required(filled)


def _column_schema(cells: list[str]) -> dict[str, Any]:
    kinds = {kind_of(cell) for cell in set(cells) if cell}
    if kinds in ({"integer"}, {"boolean"}):
        return {"type": kinds.pop()}
    if kinds and kinds <= {"integer", "number"}:
        return {"type": "number"}
    return {"type": "string"} | _format(kinds)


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
