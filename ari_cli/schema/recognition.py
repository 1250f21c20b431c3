"""Telling a schema from data."""

from typing import Any

from ari_cli.schema.dialects import API_KEYS, CHECKED, JSON_TYPES, ONE_SCHEMA, SCHEMA_LISTS, SCHEMA_MAPS

DEFINITION_POINTERS = ("/$defs", "/definitions", "/components/schemas", "/components/messages")
_KEYWORDS = CHECKED | ONE_SCHEMA | SCHEMA_LISTS | SCHEMA_MAPS | {"default", "example", "examples", "nullable"}


def declares_itself(content: Any) -> bool:
    if not isinstance(content, dict):
        return False
    return "json-schema.org" in str(content.get("$schema")) or any(key in content for key in API_KEYS)


def is_schema(value: Any, depth: int = 8) -> bool:
    """Records have keys such as `type`, `items` and `properties` too, so the values must fit."""
    if not isinstance(value, dict) or not depth:
        return False
    if declares_itself(value) or isinstance(value.get("$ref"), str):
        return True
    has_only_keywords = all(key in _KEYWORDS or str(key).startswith(("$", "x-")) for key in value)
    types = value.get("type")
    types = types if isinstance(types, list) else [types]
    if any(name in JSON_TYPES for name in types):
        return has_only_keywords or depth < 8 or "object" in types or "array" in types
    if has_only_keywords and isinstance(value.get("enum"), list):
        return True
    parts = [value.get("items"), value.get("additionalProperties")]
    for key in SCHEMA_LISTS | SCHEMA_MAPS | {"$defs", "definitions"}:
        held = value.get(key)
        members = list(held.values()) if isinstance(held, dict) else held if isinstance(held, list) else []
        if has_only_keywords and members and all(isinstance(member, dict | bool) for member in members):
            return True
        parts += members
    return any(is_schema(part, depth - 1) for part in parts)


def holds_schemas(content: Any) -> bool:
    """A schema, an API description, or a bare table of definitions."""
    if not isinstance(content, dict):
        return False
    components = content.get("components")
    if is_schema(content) or (isinstance(components, dict) and isinstance(components.get("schemas"), dict)):
        return True
    entries = [value for key, value in content.items() if not str(key).startswith("$")]
    return 2 * sum(is_schema(entry, 7) for entry in entries) > len(entries)
