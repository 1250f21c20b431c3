"""Names and descriptions from the API models in the botocore and google-api-python-client packages."""

import gzip
import json
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from ari_cli.schema.fields import Field


def api_fields() -> Iterator[list[Field]]:
    """The described fields of each service, from its newest version."""
    aws = sorted(Path(str(files("botocore") / "data")).glob("*/*/service-2.json.gz"))
    for file in {file.parts[-3]: file for file in aws}.values():
        yield _described(json.loads(gzip.decompress(file.read_bytes()))["shapes"], "members", "documentation")
    google = sorted(Path(str(files("googleapiclient") / "discovery_cache/documents")).glob("*.*.json"))
    for file in {file.name.split(".")[0]: file for file in google}.values():
        yield _described(json.loads(file.read_bytes()).get("schemas", {}), "properties", "description")


def _described(
    shapes: dict[str, dict[str, dict[str, dict[str, str]]]], members: str, description: str
) -> list[Field]:
    return [
        Field(path=f"$.{owner}.{name}", parent=f"$.{owner}", name=name, description=member[description])
        for owner, shape in shapes.items()
        for name, member in shape.get(members, {}).items()
        if member.get(description)
    ]
