"""A folder of small schemas, as a user would keep them."""

import json

from tests.support import object_schema, rows_of, write_json, write_jsonl

PLAIN = {"source": "people.json", "target": "clients.json"}
# Every kind of input that must reach a worker.
GUIDED = PLAIN | {
    "source_samples": "people.jsonl",
    "hints": "hints.yaml",
    "memory": ["remembered"],
    "keep": "kept.jsonl",
    "top_k": 3,
    "cardinality": "one-to-many",
}


def write_project(folder):
    (folder / "remembered").mkdir(parents=True)
    write_json(folder / "place.json", object_schema(city="string", zip="string"))
    people = object_schema(name="string", email="string", tel="string", f1="string", f2="string")
    people["properties"]["home"] = {"$ref": "place.json"}
    write_json(folder / "people.json", people)
    names = "fullName", "emailAddress", "phone", "town", "postalCode", "tier", "region"
    write_json(folder / "clients.json", object_schema(**dict.fromkeys(names, "string")))
    write_jsonl(folder / "people.jsonl", [{"name": "Ada", "f2": "ada@example.org"}])
    (folder / "hints.yaml").write_text("pin:\n- {source: $.f1, target: $.tier}\n")
    write_jsonl(folder / "remembered" / "old.jsonl", [{"source": "$.f2", "target": "$.region"}])
    write_jsonl(folder / "kept.jsonl", [{"source": "$.tel", "target": None}])
    return folder


def write_manifest(folder, pairs):
    return write_jsonl(folder / "pairs.jsonl", [{"id": name} | row for name, row in pairs.items()])


def statuses(done):
    return {row["id"]: row["status"] for row in rows_of(done.stdout)}


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def append_row(file, row):
    file.write_text(file.read_text("utf-8") + json.dumps(row) + "\n", "utf-8")
