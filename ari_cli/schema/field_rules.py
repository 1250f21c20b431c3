"""What one field allows, as far as its own keywords tell. `apply` validates against the whole schema."""

from collections.abc import Callable
from typing import Any

from ari_cli.schema.fields import Field
from ari_cli.schema.validation import INTEGER_RANGES, record_validator
from ari_cli.values.scalars import exact


def broken_keyword(field: Field) -> Callable[[Any], str | None]:
    """A function from a value to the first keyword of JSON Schema that it breaks, if any."""
    try:
        validator = record_validator(_schema(field))
    except ValueError:  # a pattern that the validator cannot compile
        validator = record_validator(_schema(field.model_copy(update={"pattern": None})))

    def first_broken(value: Any) -> str | None:
        return None if validator.is_valid(value) else str(next(validator.iter_errors(value)).schema_path[-1])

    return first_broken


def _schema(field: Field) -> dict[str, Any]:
    """In a list, at any depth, the rules for plain values hold for its items."""
    plain = {
        "format": None if field.is_offset_optional else field.format,
        "pattern": field.pattern,
        "minLength": field.min_length,
        "maxLength": field.max_length,
        "multipleOf": field.multiple_of,
        "exclusiveMinimum" if field.excludes_minimum else "minimum": field.minimum,
        "exclusiveMaximum" if field.excludes_maximum else "maximum": field.maximum,
        "enum": [*field.enum, None] if field.enum else None,  # the types say whether null is allowed
    }
    if allowed := INTEGER_RANGES.get(field.format or ""):
        plain["allOf"] = [{"minimum": allowed[0], "maximum": allowed[-1]}]
    values = {"if": {"type": "array"}, "then": {"items": {"$ref": "#/$defs/values"}}, "else": _stated(plain)}
    whole = {
        "type": list(field.types) or None,
        "minItems": field.min_items,
        "maxItems": field.max_items,
        "uniqueItems": field.unique_items,
        "items": {"type": list(field.item_types)} if field.item_types else None,
    }
    return _stated(whole) | {"$ref": "#/$defs/values", "$defs": {"values": values}}


def _stated(keywords: dict[str, Any]) -> dict[str, Any]:
    return {keyword: exact(value) for keyword, value in keywords.items() if value is not None}
