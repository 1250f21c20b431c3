"""JSON Schemas of the files that ari reads: python -m ari_cli.artifacts.json_schemas FOLDER"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from ari_cli.artifacts import advice, answers, features, mapping, mapping_rows, model, scores, word_table
from ari_cli.artifacts.hints import Hints
from ari_cli.artifacts.jsonl import End, Row
from ari_cli.support.files import open_output

_ROWS: dict[str, list[type[Row]]] = {
    "features": [features.FeaturesHeader, *features.ROW_KINDS.values(), End],
    "encoder": [word_table.EncoderHeader, word_table.Tokens, End],
    "model": [model.ModelHeader, *model.ROW_KINDS.values(), End],
    "advice": [advice.AdviceHeader, *advice.ROW_KINDS.values()],
    "answers": [answers.AnswersHeader, answers.Answer],
    "scores": [scores.ScoresHeader, *scores.ROW_KINDS.values(), End],
    "mapping": [mapping.MappingHeader, *mapping_rows.ROW_KINDS.values()],
}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schemas() -> Iterator[tuple[str, dict[str, Any]]]:
    """An artifact's schema describes any one of its rows."""
    dialect = {"$schema": _Generator.schema_dialect}
    for name, rows in _ROWS.items():
        references, definitions = models_json_schema(
            [(row, "validation") for row in rows], schema_generator=_Generator
        )
        if name == "mapping":
            _allow_shapes_in_words(definitions["$defs"])
        title = {"title": f"A row of an ari {name} file", "required": ["kind"]}
        yield name, dialect | title | {"anyOf": list(references.values())} | definitions
    yield "hints", dialect | Hints.model_json_schema(schema_generator=_Generator)


def _allow_shapes_in_words(definitions: dict[str, Any]) -> None:
    definitions["Shape"] = {"anyOf": [{"type": "string"}, definitions["Shape"]]}
    match = definitions["Match"]["properties"]
    match["shape"] = match["source_shape"]


if __name__ == "__main__":
    for name, schema in json_schemas():
        with open_output(Path(sys.argv[1], f"{name}.schema.json")) as stream:
            stream.write(json.dumps(schema, indent=1).encode() + b"\n")
