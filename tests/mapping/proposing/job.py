"""Two schemas in a folder, to map and to migrate records between."""

import json

import ari_cli
from tests.support import object_schema, rows_of, write_json, write_jsonl

TEXT = {"type": "string"}


def record(required=(), **properties):
    return object_schema(id="string", **properties) | {"required": list(required)}


def list_of(**properties):
    return {"type": "array", "items": object_schema(**properties)}


def one_of(*values):
    return {"type": "string", "enum": list(values)}


def formatted(name):
    return {"type": "string", "format": name}


class Job:
    def __init__(self, folder, source, target):
        self.folder, self.file = folder, folder / "m.jsonl"
        self.schemas = write_json(folder / "s.json", source), write_json(folder / "t.json", target)

    def map(self, samples=None, hints=None, **options):
        if samples:
            options["source_samples"] = write_jsonl(self.folder / "samples.jsonl", samples)
        if hints:
            options["hints"] = write_json(self.folder / "hints.yaml", hints)
        ari_cli.map_schemas(*self.schemas, self.file, **options)
        return self

    @property
    def rows(self):
        return rows_of(self.file.read_text("utf-8"))[1:]

    @property
    def pairs(self):
        """Without that of the two ids."""
        matches = (row for row in self.rows if row["kind"] == "match" and row["source"] != "$.id")
        return {(row["source"], row["target"]) for row in matches}

    @property
    def doubted(self):
        return [row for row in self.rows if row.get("status") == "needs-review"]

    def accept(self, **keys):
        """The rows with these keys, as a person does in an editor."""
        rows = rows_of(self.file.read_text("utf-8"))
        assert any(keys.items() <= row.items() for row in rows)
        write_jsonl(
            self.file, [row | {"status": "accepted"} if keys.items() <= row.items() else row for row in rows]
        )
        return self

    def add(self, row):
        with self.file.open("a", encoding="utf-8") as stream:
            stream.write(json.dumps(row) + "\n")
        return self

    def migrate(self, *records, trust="all"):
        given, out = write_jsonl(self.folder / "records.jsonl", records), self.folder / "out.jsonl"
        ari_cli.apply_mapping(self.file, given, out, options=ari_cli.ApplyOptions(trust=trust))
        return rows_of(out.read_text("utf-8"))
