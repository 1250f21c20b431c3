"""The graph as one self-contained 2020-12 document, for validating records offline."""

from typing import Any

from ari_cli.schema.languages.json_schema.dialects import ASSERTIONS, DRAFT_2020, IGNORE_REF_SIBLINGS
from ari_cli.schema.languages.json_schema.graph import Subschema
from ari_cli.support.errors import AriError


def standalone_document(root: Subschema) -> dict[str, Any]:
    targets = [root]
    numbers = {root: 0}

    def reference(target: Subschema) -> str:
        if target not in numbers:
            numbers[target] = len(targets)
            targets.append(target)
        return f"#/$defs/{numbers[target]}"

    def rendered(part: Subschema | list[Subschema] | dict[str, Subschema]) -> Any:
        if isinstance(part, list):
            return [rendered(node) for node in part]
        if isinstance(part, dict):
            return {name: rendered(node) for name, node in part.items()}
        if part.fault:
            raise AriError(part.fault)
        if isinstance(part.place.value, bool):
            return part.place.value
        schema: dict[str, Any] = {"$ref": reference(part.parts["$ref"])} if "$ref" in part.parts else {}
        if "$ref" not in part.place.value or part.place.document.dialect not in IGNORE_REF_SIBLINGS:
            schema |= {key: value for key, value in part.keywords.items() if key in ASSERTIONS}
            schema |= {key: rendered(inner) for key, inner in part.parts.items() if key != "$ref"}
            _give_benefit_of_doubt(part, schema)
        # Unlike anyOf, this keeps the validator's own words for what is wrong with a value.
        return {"if": {"type": "null"}, "else": schema} if part.is_nullable else schema

    definitions = {str(number): rendered(target) for number, target in enumerate(targets)}  # as it grows
    return {"$schema": DRAFT_2020, "$ref": "#/$defs/0", "$defs": definitions}


def _give_benefit_of_doubt(node: Subschema, schema: dict[str, Any]) -> None:
    """An unresolved reference admits everything, which must not make a value fail."""
    if any(map(_is_unknown, node.parts.get("oneOf", ()))):
        del schema["oneOf"]
    for keyword in "not", "if":
        if keyword in node.parts and _is_unknown(node.parts[keyword]):
            del schema[keyword]


def _is_unknown(node: Subschema) -> bool:
    while "$ref" in node.parts:
        node = node.parts["$ref"]
    return bool(node.unresolved)
