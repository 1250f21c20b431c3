"""Small helpers that many tests share."""

import json
from pathlib import Path

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "fixtures"
VOCABULARY = ROOT / "ari_cli/training/crosswalks/vocabulary"


def rows_of(text):
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def write_json(file, value):
    file.write_text(json.dumps(value), "utf-8")
    return file


def write_jsonl(file, rows):
    file.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return file


def object_schema(**properties):
    """A property given as text is a type name."""
    declared = {
        name: {"type": value} if isinstance(value, str) else value for name, value in properties.items()
    }
    return {"type": "object", "properties": declared}
