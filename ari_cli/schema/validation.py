"""The validator of records, which also knows the formats that OpenAPI adds."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import jsonschema_rs

INTEGER_RANGES = {"int32": range(-(2**31), 2**31), "int64": range(-(2**63), 2**63)}
_INTEGER = re.compile(r"-?[0-9]{1,40}")
_BASE64 = re.compile(r"[A-Za-z0-9+/]*={0,2}")


def _is_integer_in(allowed: range, text: str) -> bool:
    """APIs write a long integer as text, so that JavaScript does not round it."""
    return bool(_INTEGER.fullmatch(text)) and int(text) in allowed


def _is_base64(text: str) -> bool:
    return len(text) % 4 == 0 and bool(_BASE64.fullmatch(text))


def record_validator(standalone: dict[str, Any]) -> "jsonschema_rs.Validator":
    """`standalone` is what `Schema.standalone` returns."""
    import jsonschema_rs

    formats: dict[str, Callable[[str], bool]] = {"byte": _is_base64}
    formats |= {name: partial(_is_integer_in, allowed) for name, allowed in INTEGER_RANGES.items()}
    document = _without_lax_formats(standalone)
    return jsonschema_rs.validator_for(document, formats=formats, validate_formats=True, offline=True)


def _without_lax_formats(value: Any) -> Any:
    """JSON Schema's times need an offset, and its dates have none. Where it is optional, a pattern checks."""
    if type(value) is list:
        return list(map(_without_lax_formats, value))
    if type(value) is not dict:
        return value
    left_out = "format" if value.get("x-offset-optional") is True else None
    return {key: _without_lax_formats(inner) for key, inner in value.items() if key != left_out}
