"""Schemas and mappings for the tests of the pipeline."""

import json

import ari_cli
from tests.support import FIXTURES, object_schema, rows_of, write_json, write_jsonl

ORDERS = FIXTURES / "orders" / "source.schema.json", FIXTURES / "orders" / "target.schema.json"
GOLD = FIXTURES / "orders" / "gold.jsonl"
HINTS = FIXTURES / "hints" / "orders.yaml"


class Project:
    """Two schemas and their mapping in one folder, mapped in this process for speed."""

    def __init__(self, folder, source, target):
        self.folder, self.file, self.warnings = folder, folder / "m.jsonl", []
        self.source, self.target = folder / "s.json", folder / "t.json"
        self.write(source, target)

    def write(self, source=None, target=None):
        for file, schema in (self.source, source), (self.target, target):
            if schema is not None:
                write_json(file, schema if "properties" in schema else object_schema(**schema))

    def map(self, hints=None, **options):
        if hints is not None:
            options["hints"] = write_json(self.folder / "hints.json", hints)
        ari_cli.map_schemas(self.source, self.target, self.file, warn=self.warnings.append, **options)
        return self

    def decide(self, *rows):
        """Start from these rows, map, and accept everything."""
        write_jsonl(self.file, rows)
        return self.map().edit(lambda row: row | {"status": "accepted"} if "status" in row else row)

    def edit(self, change):
        rows = map(change, rows_of(self.file.read_text("utf-8")))
        self.file.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows), "utf-8")
        return self

    def edit_row(self, path, **changes):
        return self.edit(lambda row: row | changes if row.get("source") == path else row)

    @property
    def lines(self):
        return self.file.read_text("utf-8").splitlines()[1:]

    @property
    def rows(self):
        return list(map(json.loads, self.lines))

    @property
    def pairs(self):
        return {row["source"]: row["target"] for row in self.rows if row["kind"] == "match"}

    def row(self, path, side="source"):
        (found,) = (row for row in self.rows if row.get(side) == path)
        return found

    def findings(self):
        return [(found.id, found.source or found.target) for found in ari_cli.check(self.file)]


def pair(source, target, **rest):
    return {"source": source and f"$.{source}", "target": target and f"$.{target}", **rest}


def choice(*values):
    return {"type": "string", "enum": list(values)}
