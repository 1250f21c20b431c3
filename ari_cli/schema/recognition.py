"""Telling a schema from data."""

from typing import Any

from ari_cli.schema.languages.json_schema.dialects import (
    API_KEYS,
    CHECKED,
    JSON_TYPES,
    ONE_SCHEMA,
    SCHEMA_LISTS,
    SCHEMA_MAPS,
)

DEFINITION_POINTERS = ("/$defs", "/definitions", "/components/schemas", "/components/messages")
_DEEPEST_LOOK = 8
_HOLDERS = SCHEMA_LISTS | SCHEMA_MAPS | {"$defs", "definitions"}
_TELLING = _HOLDERS | CHECKED - {"type", "format", "title", "description"}
_KEYWORDS = CHECKED | ONE_SCHEMA | _HOLDERS | {"default", "example", "examples", "nullable"}


def declares_itself(content: Any) -> bool:
    if not isinstance(content, dict):
        return False
    return "json-schema.org" in str(content.get("$schema")) or any(key in content for key in API_KEYS)


def is_schema(value: Any, depth: int = 0) -> bool:
    """Records have keys such as `type`, `items` and `properties` too, so the values must fit."""
    if not isinstance(value, dict) or not value or depth > _DEEPEST_LOOK:
        return False
    if declares_itself(value) or isinstance(value.get("$ref"), str):
        return True
    has_only_keywords = all(key in _KEYWORDS or str(key).startswith(("$", "x-")) for key in value)
    if _has_type(value):
        return has_only_keywords or depth > 0 or _has_type(value, ("object", "array"))
    # A title or a format alone says little, except in the place of a subschema.
    if has_only_keywords and (depth > 0 or not _TELLING.isdisjoint(value)):
        return True
    parts = [value.get("items"), value.get("additionalProperties")]
    for key in _HOLDERS:
        held = value.get(key)
        if isinstance(held, dict):
            parts += held.values()
        elif isinstance(held, list):
            parts += held
    return any(is_schema(part, depth + 1) for part in parts)


def _has_type(value: Any, among: tuple[str, ...] = JSON_TYPES) -> bool:
    declared = value.get("type") if isinstance(value, dict) else None
    return any(name in among for name in (declared if isinstance(declared, list) else [declared]))


def holds_schemas(content: Any) -> bool:
    """A schema, an API description, or a bare table of definitions."""
    if not isinstance(content, dict):
        return False
    components = content.get("components")
    if is_schema(content) or (isinstance(components, dict) and isinstance(components.get("schemas"), dict)):
        return True
    entries = [value for key, value in content.items() if not str(key).startswith("$")]
    return 2 * sum(is_schema(entry) or _has_type(entry) for entry in entries) > len(entries)
