import json
import subprocess
import sys

import pytest
import yaml
from jsonschema import Draft202012Validator

from ari_cli import pipeline, read_mapping, write_mapping
from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.features import write_features
from ari_cli.artifacts.scores import write_scores
from tests.mapping.project import GOLD, HINTS, ORDERS
from tests.support import ROOT, rows_of


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("artifacts")
    inputs = Inputs(source_schema=str(ORDERS[0]), target_schema=str(ORDERS[1]), hints=str(HINTS))
    write_features(features := pipeline.featurize(inputs, keep=read_mapping(GOLD)), folder / "features.jsonl")
    write_scores(scores := pipeline.score(features), folder / "scores.jsonl")
    write_mapping(pipeline.solve(scores), folder / "mapping.jsonl")
    files = [
        *folder.iterdir(),
        *(ROOT / "ari_cli" / "data" / f"{name}.jsonl" for name in ("model", "encoder")),
    ]
    rows = {
        file.stem: [*{row["kind"]: row for row in rows_of(file.read_text("utf-8"))}.values()]
        for file in files
    }
    return rows | {"hints": [yaml.safe_load(HINTS.read_text("utf-8"))]}


@pytest.mark.parametrize("fresh", [True, False], ids=["generated", "published"])
def test_the_schemas_admit_real_files_and_no_stray_key(examples, tmp_path, fresh):
    """When only the published ones fail: python -m ari_cli.artifacts.json_schemas docs/schemas"""
    folder = tmp_path if fresh else ROOT / "docs" / "schemas"
    if fresh:
        subprocess.run([sys.executable, "-m", "ari_cli.artifacts.json_schemas", folder], check=True)
    for name, rows in examples.items():
        validator = Draft202012Validator(json.loads((folder / f"{name}.schema.json").read_text("utf-8")))
        for row in rows:
            validator.validate(row)
        assert not validator.is_valid(rows[0] | {"stray": 1})
