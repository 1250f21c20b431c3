import json
from random import Random

import pytest

from ari_cli import read_schema
from ari_cli.schema.reader import schema_from_document
from ari_cli.training.data.outline import corresponding, outline_of
from ari_cli.training.data.synth import synthetic_pair
from tests.support import FIXTURES, object_schema, rows_of, write_json, write_jsonl

SOURCE, TARGET, GOLD = (
    FIXTURES / "orders" / name for name in ("source.schema.json", "target.schema.json", "gold.jsonl")
)


def f1(ari, *options):
    ari("map", SOURCE, TARGET, *options, "-o", "mapping.jsonl")
    return rows_of(ari("evaluate", "mapping.jsonl", GOLD).stdout)[0]["f1"]


def test_synthetic_pairs_alone_train_a_useful_model(ari, tmp_path):
    for folder in "pairs", "again":
        ari("synth", SOURCE, TARGET, "--out-dir", folder, "--pairs", 6)
    texts = [
        [file.read_text() for file in sorted((tmp_path / top).rglob("*.json*"))] for top in ("pairs", "again")
    ]
    assert texts[0] == texts[1]
    assert "mean of 2" in ari("train", "--pre", "pairs", "-o", "model.jsonl").stderr
    assert f1(ari, "--model", "model.jsonl") > 0.6


@pytest.mark.parametrize("seed", range(40))
def test_a_synthetic_gold_is_one_to_one_and_names_fields_that_exist(seed):
    schema = read_schema(SOURCE)
    trees = synthetic_pair(outline_of(schema.fields, schema.name), Random(seed))
    for tree, paths in zip(trees, zip(*corresponding(*trees), strict=True), strict=True):
        assert len(set(paths)) == len(paths)
        assert set(paths) <= {field.path for field in schema_from_document(tree.document()).fields}


def test_feedback_adapts_the_bundled_model(ari, tmp_path):
    def pair_scores(*options):
        rows = rows_of(ari("score", "features.jsonl", *options).stdout)
        return {(row["source"], row["target"]): row["score"] for row in rows if row["kind"] == "candidate"}

    assert f1(ari) > 0.8
    header, *rows = rows_of((tmp_path / "mapping.jsonl").read_text())
    matches = [(row["source"], row["target"]) for row in rows if row["kind"] == "match"]
    refused = [pair for pair in matches if "[*]" in pair[0]]
    decisions = [{"kind": "rejected", "pair": pair} for pair in refused]
    decisions += [{"source": source, "target": target} for source, target in matches if "[*]" not in source]
    write_jsonl(tmp_path / "reviewed.jsonl", [header, *decisions])
    assert "No validation" in ari("train", "--feedback", "reviewed.jsonl", "-o", "model.jsonl").stderr
    ari("featurize", SOURCE, TARGET, "-o", "features.jsonl")
    before, after = pair_scores(), pair_scores("--model", "model.jsonl")
    assert sum(after[pair] - before[pair] for pair in refused) < -0.2 * len(refused) < 0


def test_an_adapted_encoder_learns_a_users_jargon_and_needs_its_own_model(ari, tmp_path):
    meanings = {
        "zorbl": "freight weight",
        "quimp": "customer email",
        "vexil": "delivery date",
        "drong": "tax rate",
    }
    write_json(
        tmp_path / "jargon.json", object_schema(**{k: {"description": v} for k, v in meanings.items()})
    )
    ari("train-encoder", "jargon.json", "--steps", 200, "-o", "encoder.jsonl")
    write_json(tmp_path / "bare.json", object_schema(**dict.fromkeys(meanings, "string")))
    write_json(tmp_path / "plain.json", object_schema(**dict.fromkeys(meanings.values(), "string")))

    def likeness(*options):
        header, *rows = rows_of(ari("featurize", "bare.json", "plain.json", *options).stdout)
        column = header["columns"].index("embedding.label_cosine")
        pairs = [
            row for row in rows if row["kind"] == "pair" and meanings[row["source"][2:]] in row["target"]
        ]
        return sum(row["values"][column] for row in pairs) / len(meanings)

    assert likeness("--encoder", "encoder.jsonl") > likeness() + 0.15
    assert "--encoder" in ari("map", SOURCE, TARGET, "--encoder", "encoder.jsonl", status=2).stderr
    ari("featurize", SOURCE, TARGET, "--encoder", "encoder.jsonl", "--gold", GOLD, "-o", "features.jsonl")
    ari("train", "--gold", "features.jsonl", "-o", "model.jsonl")
    assert f1(ari, "--encoder", "encoder.jsonl", "--model", "model.jsonl") > 0.8
    matches = [row for row in rows_of((tmp_path / "mapping.jsonl").read_text()) if row["kind"] == "match"]
    assert {row["status"] for row in matches} == {"needs-review"}  # one pair is too little to calibrate on


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "nothing to train on"),
        (("--gold", "missing.jsonl"), "missing.jsonl: cannot be read"),
        (("--gold", "."), "holds no FAMILY/CASE"),
        (("--gold", GOLD), "names no schemas"),
        (("--gold", "unlabelled.jsonl"), "holds no labels"),
        (("--gold", "unlabelled.jsonl", "--contrastive", 0, "--hard-negative", 0), "ranking alone"),
        (("--gold", "unlabelled.jsonl", "--alpha", "inf"), "alpha is inf"),
        (("--gold", "unlabelled.jsonl", "--alpha", "nan"), "--alpha"),
    ],
)
def test_bad_training_input_is_named(ari, tmp_path, arguments, cause):
    if "holds no labels" in cause:
        ari("featurize", SOURCE, TARGET, "-o", "unlabelled.jsonl")
    assert cause in ari("train", *arguments, "-o", "model.jsonl", status=2).stderr
    assert not (tmp_path / "model.jsonl").exists()


def test_a_damaged_model_never_reaches_lightgbm(ari, tmp_path):
    from ari_cli.scoring.model_choice import BUNDLED_MODEL

    rows = rows_of(BUNDLED_MODEL.read_text())
    next(row for row in rows if row["kind"] == "trees")["text"] = "tree\nnonsense"
    (tmp_path / "model.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert "damaged" in ari("map", SOURCE, TARGET, "--model", "model.jsonl", status=2).stderr


def test_a_missing_openmp_library_gets_advice(ari, tmp_path):
    (tmp_path / "lightgbm.py").write_text("raise OSError('libgomp.so.1: cannot open shared object file')")
    ari("map", SOURCE, TARGET, "-o", "mapping.jsonl")  # which has no need of it
    assert "apt install libgomp1" in ari("export", "mapping.jsonl", "--to", "html", status=2).stderr
