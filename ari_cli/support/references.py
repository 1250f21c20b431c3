"""The `$ref`s of a standalone schema, which all point into that same document."""

from typing import Any
from urllib.parse import quote, unquote


def reference_to(name: str, section: str = "$defs") -> dict[str, Any]:
    return {"$ref": f"#/{section}/" + quote(name.replace("~", "~0").replace("/", "~1"))}


def referenced(document: dict[str, Any], reference: str) -> Any:
    node: Any = document
    for step in unquote(reference).split("/")[1:]:
        node = node[step.replace("~1", "/").replace("~0", "~")]
    return node


def resolved(document: dict[str, Any], schema: Any) -> dict[str, Any]:
    """Follows references up to a schema that declares properties or refers to no other."""
    followed = set()  # they may run in a circle
    while type(schema) is dict and "$ref" in schema and "properties" not in schema:
        if schema["$ref"] in followed:
            break
        followed.add(schema["$ref"])
        schema = referenced(document, schema["$ref"])
    return schema if type(schema) is dict else {}
