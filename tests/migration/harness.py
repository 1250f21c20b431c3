"""Write a migration's files, and run it with `apply` and with the exported programs."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import jq
import jsonata
import pytest

from ari_cli.api.applying import ApplyOptions, apply_mapping
from ari_cli.api.exporting import export_mapping
from tests.support import object_schema, write_json, write_jsonl

REJECTED = "rejected"
_FAILURES_THAT_JQ_LISTS = 20


def exact(text):
    return json.loads(text, parse_float=Decimal)


def exact_rows(text):
    return [exact(line) for line in text.split("\n") if line]


def comparable(value):
    """Unlike `==`, it tells true from 1."""
    if isinstance(value, dict):
        return {key: comparable(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(comparable, value))
    return (value,) if isinstance(value, bool) else value


def text(**keywords):
    return {"type": "string", **keywords}


def _schema(declared):
    return {"type": declared} if isinstance(declared, str) else declared


def list_of(item):
    return {"type": "array", "items": _schema(item)}


def objects(**properties):
    return list_of(object_schema(**properties))


def map_of(value):
    return {"type": "object", "additionalProperties": _schema(value)}


def nullable(declared):
    return _schema(declared) | {"type": [_schema(declared)["type"], "null"]}


def row(source, target, **convert):
    return {"source": source, "target": target} | ({"convert": convert} if convert else {})


def computed(target, expression, **inputs):
    return {"target": target, "from": inputs, "compute": expression}


@dataclass
class Migration:
    folder: Path
    source: dict
    target: dict
    rows: list

    def __post_init__(self):
        self.mapping = write_jsonl(self.folder / "mapping.jsonl", self.rows)
        self.schemas = {
            side: write_json(self.folder / f"{side}.json", getattr(self, side))
            for side in ("source", "target")
        }
        self.arguments = [
            self.mapping,
            "--source",
            self.schemas["source"],
            "--target",
            self.schemas["target"],
        ]

    def apply(self, lines, **options):
        """For each line, the result or REJECTED. Keeps the `summary` and the `rejects`."""
        records, output, rejects = (self.folder / name for name in ("in.jsonl", "out.jsonl", "rejects.jsonl"))
        records.write_text("".join(line + "\n" for line in lines), "utf-8")
        options = ApplyOptions(**self.schemas, format="jsonl", **options)
        self.summary = apply_mapping(self.mapping, records, output, rejects=rejects, options=options)
        self.rejects = {reject["line"]: reject for reject in exact_rows(rejects.read_text("utf-8"))}
        written = exact_rows(output.read_text("utf-8"))
        assert len(written) + len(self.rejects) == len(lines) == self.summary.read
        return [REJECTED if line in self.rejects else written.pop(0) for line in range(1, len(lines) + 1)]

    def export(self, to):
        return export_mapping(self.mapping, to, options=ApplyOptions(**self.schemas))


def run_jq(migration, lines):
    """The documented command, with whichever jq is on the PATH, in a zone with daylight saving."""
    if not shutil.which("jq"):
        pytest.skip("jq is not installed")
    program, records = migration.folder / "program.jq", migration.folder / "records.jsonl"
    program.write_text(migration.export("jq"), "utf-8")
    records.write_text("".join(line + "\n" for line in lines), "utf-8")
    return subprocess.run(
        ["jq", "-c", "-f", program, records],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"TZ": "America/New_York"},
        timeout=60,
    )


def _jq_command(migration, lines):
    results = []
    for start in range(0, len(lines), _FAILURES_THAT_JQ_LISTS):
        batch = lines[start : start + _FAILURES_THAT_JQ_LISTS]
        done = run_jq(migration, batch)
        written = exact_rows(done.stdout)
        failed = {int(number) for number in re.findall(r"^  record (\d+): ", done.stderr, re.MULTILINE)}
        if len(batch) == 1 and done.returncode:
            failed = {1}
        assert done.returncode == (5 if failed else 0), done.stderr
        assert len(written) + len(failed) == len(batch), done.stderr
        results += [REJECTED if number in failed else written.pop(0) for number in range(1, len(batch) + 1)]
    return results


def _jq_library(migration, lines):
    program = jq.compile(migration.export("jq") + " | tojson")
    results = []
    for line in lines:
        try:
            results += map(exact, program.input_text(line).all())
        except ValueError:
            results.append(REJECTED)
    return results


def _jsonata(migration, lines):
    expression = jsonata.Jsonata(migration.export("jsonata"))
    results = []
    for line in lines:
        try:
            results.append(exact(json.dumps(expression.evaluate(json.loads(line)))))
        except jsonata.JException:
            results.append(REJECTED)
    return results


ENGINES = {"jq command": _jq_command, "jq library": _jq_library, "JSONata": _jsonata}
