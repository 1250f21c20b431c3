"""A simple type with its facets, as JSON Schema."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from elementpath.regex import RegexError, translate_pattern

from ari_cli.records.formats.xml.names import SPACE, XSD, split_tag
from ari_cli.records.formats.xml.texts import number_of
from ari_cli.schema.languages.json_schema.dialects import is_regex
from ari_cli.schema.languages.json_schema.numbers import parse_real
from ari_cli.schema.languages.xsd.annotations import words_of

Schema = dict[str, Any]
_DAY = r"-?\d{4,}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"
_TIME = r"(([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?|24:00:00(\.0+)?)"
_OFFSET = r"(Z|[+-]\d\d:\d\d)?"
_MOST_DIGITS = 100


def _dated(pattern: str, json_format: str | None = None) -> Schema:
    schema: Schema = {"type": "string", "pattern": f"^{pattern}{_OFFSET}$"}
    return schema | {"format": json_format, "x-offset-optional": True} if json_format else schema


# The nearest of these among a type's ancestors decides. Any other is text.
_BUILT_IN: dict[str, Schema] = {
    "boolean": {"type": "boolean"},
    "int": {"type": "integer", "format": "int32"},
    "long": {"type": "integer", "format": "int64"},
    "short": {"type": "integer"},
    "integer": {"type": "integer"},
    "decimal": {"type": "number"},
    "float": {"type": "number"},
    "double": {"type": "number"},
    "date": _dated(_DAY, "date"),
    "dateTime": _dated(f"{_DAY}T{_TIME}", "date-time"),
    "dateTimeStamp": {"type": "string", "format": "date-time"},
    "time": _dated(_TIME, "time"),
    "gYear": _dated(r"-?\d{4,}"),
    "gYearMonth": _dated(r"-?\d{4,}-\d\d"),
    "duration": {"type": "string", "pattern": r"^-?P[\dYMDTHS.]+$"},
    "base64Binary": {"type": "string", "format": "byte", "xml": {"x-whitespace": "remove"}},
    "hexBinary": {"type": "string", "pattern": "^([0-9A-Fa-f]{2})*$"},
    "QName": {"type": "string", "xml": {"x-qname": True}},
    "ID": {"type": "string", "xml": {"x-identity": "ID"}},
    "IDREF": {"type": "string", "xml": {"x-identity": "IDREF"}},
}
_BOUNDS = {
    "minInclusive": "minimum",
    "maxInclusive": "maximum",
    "minExclusive": "exclusiveMinimum",
    "maxExclusive": "exclusiveMaximum",
}
_LENGTH_IS_NOT_OF_TEXT = ("base64Binary", "hexBinary", "QName")
_WORD_CLASSES = {r"\w": r"[^\p{P}\p{Z}\p{C}]", r"\W": r"[\p{P}\p{Z}\p{C}]"}  # XSD's are not ASCII


def ancestry(kind: Any) -> Iterator[Any]:
    """The type, its base and so on. A complex type with simple content stands for that content."""
    seen = set()
    while kind is not None and id(kind) not in seen:  # a faulty type may derive from itself
        seen.add(id(kind))
        yield kind
        kind = kind.base_type
        if kind is not None and kind.is_complex():
            kind = kind.content if kind.has_simple_content() else None


def built_in_name(kind: Any) -> str | None:
    namespace, name = split_tag(kind.name or "")
    return name if namespace == XSD else None


def simple_schema(kind: Any) -> Schema:
    steps = list(ancestry(kind))
    own = [step for step in steps if not built_in_name(step)]
    if (item_type := _list_item_type(steps)) is not None:
        schema = {"type": "array", "items": simple_schema(item_type), "xml": {"x-words": True}}
        schema |= _lengths(steps, "minItems", "maxItems")
    elif members := next((step.member_types for step in steps if hasattr(step, "member_types")), None):
        schema = _union(members)
        schema |= _enumeration(own, schema)
    else:
        schema = _atomic(steps, own)
    return next(filter(None, (words_of(step.elem) for step in own)), {}) | schema


def _list_item_type(steps: list[Any]) -> Any:
    return next((step.item_type for step in steps if getattr(step, "item_type", None) is not None), None)


def _union(members: list[Any]) -> Schema:
    """Text, unless all are numbers or all are truth values."""
    schemas = [simple_schema(member) for member in members]
    branches = [{key: value for key, value in schema.items() if key != "xml"} for schema in schemas]
    types = {schema["type"] for schema in schemas}
    if types == {"integer", "number"}:
        return {"type": "number", "anyOf": branches}
    if len(types) == 1 and types != {"array"}:
        is_collapsed = all("xml" in schema for schema in schemas)
        return {"type": types.pop(), "anyOf": branches} | _hint(is_collapsed, "collapse")
    return {"type": "string"}


def _hint(applies: bool, whitespace: str) -> Schema:
    return {"xml": {"x-whitespace": whitespace}} if applies else {}


def _atomic(steps: list[Any], own: list[Any]) -> Schema:
    built_in = next((name for step in steps if (name := built_in_name(step)) in _BUILT_IN), None)
    schema: Schema = dict(_BUILT_IN[built_in]) if built_in else {"type": "string"}
    patterns = [pattern for step in own if (pattern := _pattern(step))]
    if schema["type"] == "integer" and patterns:  # such as \d{5}: a code, whose zeros must stay
        schema = {"type": "string"}
    if schema["type"] == "string":
        whitespace = next((step.white_space for step in steps if step.white_space), "preserve")
        if whitespace != "preserve":
            schema["xml"] = {"x-whitespace": whitespace} | schema.get("xml", {})
        if built_in not in _LENGTH_IS_NOT_OF_TEXT:
            schema |= _lengths(steps, "minLength", "maxLength")
        patterns += [schema["pattern"]] if "pattern" in schema else []
        if patterns:
            schema["pattern"] = patterns[0]
        if patterns[1:]:
            schema["allOf"] = [{"pattern": pattern} for pattern in patterns[1:]]
    elif schema["type"] != "boolean":
        schema |= _limits(own if "format" in schema else steps, schema["type"])
    return schema if built_in == "QName" else schema | _enumeration(own, schema)


def _facet(steps: list[Any], name: str) -> Any:
    facets = (step.facets.get(f"{{{XSD}}}{name}") for step in steps)
    return next((facet for facet in facets if facet is not None), None)


def _number(steps: list[Any], name: str) -> Any:
    facet = _facet(steps, name)
    return None if facet is None else constant(facet.elem.get("value", ""), {"type": "number"})


def _lengths(steps: list[Any], least: str, most: str) -> Schema:
    exact = _number(steps, "length")
    limits = {least: _number(steps, "minLength"), most: _number(steps, "maxLength")}
    if exact is not None:
        limits = {least: exact, most: exact}
    return {keyword: limit for keyword, limit in limits.items() if limit is not None}


def _limits(steps: list[Any], json_type: str) -> Schema:
    limits = {keyword: _number(steps, name) for name, keyword in _BOUNDS.items()}
    digits, fraction = _number(steps, "totalDigits"), _number(steps, "fractionDigits")
    if digits and digits < _MOST_DIGITS and limits["maximum"] is None and limits["exclusiveMaximum"] is None:
        limits["exclusiveMaximum"] = 10 ** int(digits)
    if fraction is not None and fraction < _MOST_DIGITS and json_type == "number":
        limits["multipleOf"] = parse_real(f"1e-{fraction}") if fraction else 1
    return {keyword: limit for keyword, limit in limits.items() if limit is not None}


def _enumeration(own: list[Any], schema: Schema) -> Schema:
    listed = _facet(own, "enumeration")
    titles = {}
    for entry in listed or ():
        if (value := constant(entry.get("value", ""), schema)) is not None:
            words = words_of(entry)
            titles[value] = words.get("title") or words.get("description", "")
    if not titles:
        return {}
    return {"enum": list(titles)} | (
        {"x-enumDescriptions": list(titles.values())} if any(titles.values()) else {}
    )


def constant(text: str, schema: Schema) -> Any:
    """A value that the schema spells out. None where JSON has none for it, as for INF."""
    word = text.strip(SPACE)
    if schema.get("type") in ("integer", "number"):
        number = number_of(word, is_xsd=True)
        return parse_real(str(number)) if isinstance(number, Decimal) else number
    if schema.get("type") == "boolean":
        return word in ("true", "1")
    hints = schema.get("xml", {})
    if schema.get("type", "string") != "string" or "x-qname" in hints:
        return None
    return " ".join(text.split()) if hints.get("x-whitespace") == "collapse" else text


def _pattern(step: Any) -> str | None:
    """Those of one step are alternatives. One that has no translation is checked only when XML is written."""
    listed = step.facets.get(f"{{{XSD}}}pattern")
    if listed is None:
        return None
    written = "|".join(entry.get("value", "") for entry in listed)
    try:
        pattern = translate_pattern(
            written, 0, "1.1", back_references=False, lazy_quantifiers=False, anchors=False
        )
    except RegexError:
        return None
    pattern = re.sub(r"\\.", lambda found: _WORD_CLASSES.get(found[0], found[0]), pattern)
    pattern = pattern.removesuffix(r"(?!\n\Z)")
    return pattern if not re.search("[\ud800-\udfff]", pattern) and is_regex(pattern) else None
