"""From a schema argument to its fields."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ari_cli.errors import AriError
from ari_cli.files import FileName, read_text
from ari_cli.schema.fields import Field, JsonType
from ari_cli.schema.paths import ROOT, child_path


@dataclass(frozen=True)
class Schema:
    fields: tuple[Field, ...]
    name: str = ""
    root_types: tuple[JsonType, ...] = ()
    warnings: tuple[str, ...] = ()
    inferred: bool = False
    files: tuple[Path, ...] = ()
    _document: dict[str, Any] = field(default_factory=dict, repr=False)

    def standalone(self) -> dict[str, Any]:
        return self._document


def read_schema(
    argument: FileName,
    *,
    ref_dirs: Sequence[FileName] = (),
    samples: FileName | None = None,
    max_fields: int | None = None,
    delimiter: str | None = None,
) -> Schema:
    try:
        return schema_from_document(json.loads(read_text(argument)), files=(Path(argument),))
    except ValueError as error:
        raise AriError(f"{argument}: not JSON ({error})") from None


def read_roots(file: FileName) -> Iterator[Schema]:
    yield read_schema(file)


def schema_from_document(document: dict[str, Any], *, files: tuple[Path, ...] = ()) -> Schema:
    def resolve(node: Any) -> dict[str, Any]:
        if not isinstance(node, dict):
            return {}
        if "$ref" not in node:
            return node
        target = document
        for step in node["$ref"].split("/")[1:]:
            target = target.get(step, {})
        return target | node

    def types(node: dict[str, Any]) -> Any:
        declared = node.get("type", ())
        return (declared,) if isinstance(declared, str) else tuple(declared)

    def items(node: dict[str, Any], prefix: str) -> tuple[dict[str, Any], str]:
        while isinstance(node.get("items"), dict):
            node, prefix = resolve(node["items"]), prefix + "[*]"
        return node, prefix

    def walk(node: dict[str, Any], parent: str) -> Iterator[Field]:
        node, prefix = items(node, parent)
        for name, declared in node.get("properties", {}).items():
            child, path = resolve(declared), child_path(prefix, name)
            value = items(child, "")[0]
            yield Field(
                path=path,
                parent=parent,
                name=name,
                types=types(child),
                item_types=() if value is child else types(value),
                required=name in node.get("required", ()),
                format=value.get("format"),
                title=child.get("title", ""),
                description=child.get("description", ""),
                definition=child.get("$ref", "").rpartition("/")[2],
                enum=tuple(value.get("enum", ())),
                examples=tuple(value.get("examples", ())),
            )
            if path.count(".") < 12:
                yield from walk(child, path)

    root = resolve(document)
    return Schema(tuple(walk(root, ROOT)), root.get("title", ""), types(root), (), False, files, document)
