"""The dialects of JSON Schema: telling them apart, checking keywords, and upgrading to 2020-12."""

import math
import re
from collections.abc import Iterator
from typing import Any, get_args

from ari_cli.values.scalars import JsonType

DRAFT_4 = "http://json-schema.org/draft-04/schema#"
DRAFT_6 = "http://json-schema.org/draft-06/schema#"
DRAFT_7 = "http://json-schema.org/draft-07/schema#"
DRAFT_2019 = "https://json-schema.org/draft/2019-09/schema"
DRAFT_2020 = "https://json-schema.org/draft/2020-12/schema"
IGNORE_REF_SIBLINGS = (DRAFT_4, DRAFT_6, DRAFT_7)
JSON_TYPES: tuple[JsonType, ...] = get_args(JsonType)

ONE_SCHEMA = frozenset(
    {"items", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "propertyNames"}
    | {"unevaluatedProperties", "if", "then", "else", "not"}
)
SCHEMA_LISTS = frozenset({"allOf", "anyOf", "oneOf", "prefixItems"})
SCHEMA_MAPS = frozenset({"properties", "patternProperties", "dependentSchemas"})
ASSERTIONS = frozenset(
    {"type", "enum", "const", "required", "dependentRequired", "format", "pattern", "multipleOf"}
    | {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "uniqueItems"}
    | {"minItems", "maxItems", "minContains", "maxContains", "minProperties", "maxProperties"}
)
CHECKED = ASSERTIONS | {"title", "description"}
API_KEYS = ("openapi", "swagger", "asyncapi")

_MARKS = {
    "draft-03": DRAFT_4,
    "draft-04": DRAFT_4,
    "draft-06": DRAFT_6,
    "draft-07": DRAFT_7,
    "2019-09": DRAFT_2019,
    "2020-12": DRAFT_2020,
}
_CLASS_BEFORE_DASH = re.compile(r"(\\[wds])-(?=[^\[\]]+\])")


def dialect_of(content: Any) -> str | None:
    """None for no or a custom $schema; then the spellings of every draft are right."""
    if not isinstance(content, dict):
        return None
    if "asyncapi" in content:
        return DRAFT_7
    if "swagger" in content or "openapi" in content:
        return DRAFT_4 if str(content.get("openapi", "3.0")).startswith("3.0") else DRAFT_2020
    return next((dialect for mark, dialect in _MARKS.items() if mark in str(content.get("$schema"))), None)


def is_valid(keywords: dict[str, Any], dialect: str) -> bool:
    import jsonschema_rs

    try:
        return jsonschema_rs.meta.is_valid(keywords | {"$schema": dialect})
    except ValueError:  # a value that JSON cannot hold
        return False


def breaches(schema: dict[str, Any], dialect: str | None) -> Iterator[tuple[str, str]]:
    """Each keyword, subschemas aside, that the metaschema refuses, and why."""
    keywords = {key: value for key, value in schema.items() if key in CHECKED and key != "pattern"}
    # jsonschema takes long to import and to run, so it only words what the fast validator has found.
    if is_valid(keywords, dialect or DRAFT_2020) or (dialect is None and is_valid(keywords, DRAFT_4)):
        return
    import jsonschema
    import referencing

    kind = jsonschema.validators.validator_for({"$schema": dialect or DRAFT_2020})
    for error in kind(kind.META_SCHEMA, registry=referencing.Registry()).iter_errors(keywords):
        cause = jsonschema.exceptions.best_match([error]).message
        yield str(error.path[0]) if error.path else "", cause if len(cause) < 200 else f"...{cause[-150:]}"


def upgraded(schema: dict[str, Any]) -> dict[str, Any]:
    """The keywords of one schema as 2020-12 spells them, with slips of evident meaning put right."""
    keywords = dict(schema)
    if isinstance(keywords.get("items"), list):
        keywords["prefixItems"] = keywords.pop("items")
        if "additionalItems" in keywords:
            keywords["items"] = keywords["additionalItems"]
    keywords.pop("additionalItems", None)
    moved: dict[str, dict[str, Any]] = {}
    if isinstance(dependencies := keywords.pop("dependencies", None), dict):
        for name, dependent in dependencies.items():
            keyword = "dependentRequired" if isinstance(dependent, list) else "dependentSchemas"
            moved.setdefault(keyword, {})[name] = dependent
    for keyword, dependents in moved.items():
        known = keywords.get(keyword)
        keywords[keyword] = dependents | known if isinstance(known, dict) else dependents
    for bound, exclusive in ("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum"):
        if isinstance(keywords.get(exclusive), bool):
            is_excluded = keywords.pop(exclusive)
            if is_excluded and bound in keywords:
                keywords[exclusive] = keywords.pop(bound)
    if "divisibleBy" in keywords:  # draft 3
        keywords.setdefault("multipleOf", keywords.pop("divisibleBy"))
    if "type" in keywords:
        keywords["type"] = _type_names(keywords["type"])
    if required := _required(keywords):
        keywords["required"] = required
    if isinstance(pattern := keywords.get("pattern"), str):  # browsers read the dash of [\w-.] as itself
        keywords["pattern"] = _CLASS_BEFORE_DASH.sub(r"\1\\-", pattern) if not is_regex(pattern) else pattern
    return keywords


def usable(keywords: dict[str, Any]) -> dict[str, Any]:
    """Those of the checked keywords that are valid in 2020-12."""
    checked = {
        key: value
        for key, value in keywords.items()
        if key in CHECKED and (type(value) is not float or math.isfinite(value))
    }
    if is_valid(checked, DRAFT_2020):
        return checked
    return {key: value for key, value in checked.items() if is_valid({key: value}, DRAFT_2020)}


def is_regex(pattern: Any) -> bool:
    return is_valid({"pattern": pattern}, DRAFT_7)  # later metaschemas do not assert formats


def _type_names(declared: Any) -> list[str]:
    """YAML reads an unquoted null as no value. With one unknown name, any type may be meant."""
    names = declared if isinstance(declared, list) else [declared]
    names = ["null" if name is None and len(names) > 1 else str(name).lower() for name in names]
    return list(dict.fromkeys(names))


def _required(keywords: dict[str, Any]) -> list[str]:
    """Draft 3 says `required: true` on the property itself. YAML reads the name 404 as a number."""
    listed, properties = keywords.get("required"), keywords.get("properties")
    names = [str(name) for name in listed if type(name) in (str, int)] if isinstance(listed, list) else []
    if isinstance(properties, dict):
        names += [
            name for name, part in properties.items() if type(part) is dict and part.get("required") is True
        ]
    return list(dict.fromkeys(names))
