"""A model and features that ari 0.1.0 wrote, as columns come and go."""

import re
from dataclasses import replace

import numpy as np
import pytest

from ari_cli import pipeline
from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.features import read_features
from ari_cli.artifacts.model import read_model
from ari_cli.review.reasons import weigh
from tests.support import FIXTURES, rows_of, write_jsonl

STORED = FIXTURES / "stored-model"
MODEL, FEATURES = STORED / "model.jsonl", STORED / "features.jsonl"
SCHEMAS = STORED / "source.schema.json", STORED / "target.schema.json"
GOLD = {(row["source"], row["target"]) for row in rows_of((STORED / "gold.jsonl").read_text())}
# The last is also one that the pairwise model reads, and the first one that the shortlist does.
GONE = "lexical.same_path", "lexical.name_ratio", "embedding.whole_cosine"


def rewritten(file, change):
    """The stored features, with `change` applied to each pair's values by name."""
    header, *rows = rows_of(FEATURES.read_text())
    for row in rows:
        if row["kind"] == "pair":
            values = change(dict(zip(header["columns"], row["values"], strict=True)))
            row["values"] = list(values.values())
    return write_jsonl(file, [header | {"columns": list(values), "feature_set": "other"}, *rows])


def without_some(values):
    return {name: value for name, value in values.items() if name not in GONE}


def scores_of(text):
    """The unary and the pairwise scores, in the order of their rows."""
    return [row["score"] for row in rows_of(text) if "score" in row]


def matches_of(text):
    return {
        (row["source"], row["target"]) for row in rows_of(text) if row.get("source") and row.get("target")
    }


def test_it_scores_as_it_did_whatever_is_added_and_in_any_order(ari, tmp_path):
    then = scores_of((STORED / "scores.jsonl").read_text())
    changed = rewritten(
        tmp_path / "f.jsonl", lambda values: {"lexical.new": 1, **dict(sorted(values.items()))}
    )
    for features in FEATURES, changed:
        assert scores_of(ari("score", features, "--model", MODEL).stdout) == pytest.approx(then, abs=2e-4)


def test_it_maps_schemas(ari):
    assert matches_of(ari("map", *SCHEMAS, "--model", MODEL).stdout) == GOLD


@pytest.mark.parametrize("model", [("--model", MODEL), ()], ids=["stored", "bundled"])
def test_a_column_that_is_gone_is_missing_evidence(ari, tmp_path, model):
    gone = rewritten(tmp_path / "gone.jsonl", without_some)
    null = rewritten(tmp_path / "null.jsonl", lambda values: values | dict.fromkeys(GONE))
    scores = ari("score", gone, *model).stdout
    assert scores_of(scores) == pytest.approx(scores_of(ari("score", null, *model).stdout), abs=2e-4)
    assert scores_of(scores) != scores_of(ari("score", FEATURES, *model).stdout)
    assert matches_of(ari("solve", stdin=scores).stdout) == GOLD


def test_a_column_that_is_gone_is_explained_as_such():
    features = pipeline.featurize(Inputs(source_schema=str(SCHEMAS[0]), target_schema=str(SCHEMAS[1])))
    model = read_model(MODEL)
    first = model.passes[0]
    older = first.model_copy(update={"columns": ("lexical.retired", *first.columns[1:])})
    pair = "$.email", "$.emailAddress"
    runs = []
    pipeline.score(features, replace(model, passes=(older,)), watch=runs.append)
    reasons = weigh(runs, [pair])[pair]
    assert "does not measure" in next(reason.text for reason in reasons if reason.topic == "other")


def test_potentials_read_the_columns_and_relations_that_they_name():
    features, model = read_features(FEATURES), read_model(MODEL)
    row = model.potentials
    for key in "columns", "relations":
        changed = row.model_copy(update={key: ("retired",) * len(getattr(row, key))})
        scores = pipeline.score(features, replace(model, potentials=changed))
        assert np.isfinite(scores.pairwise).all()
        assert scores.pairwise.tolist() != pipeline.score(features, model).pairwise.tolist()


def test_another_encoder_is_still_refused(ari, tmp_path):
    header, *rows = rows_of(FEATURES.read_text())
    other = write_jsonl(tmp_path / "f.jsonl", [header | {"encoder": "other"}, *rows])
    assert "encoder other" in ari("score", other, "--model", MODEL, status=2).stderr
    assert "encoder other" in ari("train", "--gold", FEATURES, "--gold", other, "-o", "m", status=2).stderr


def test_features_with_different_columns_train_together(ari, tmp_path):
    newer = rewritten(tmp_path / "f.jsonl", lambda values: without_some(values) | {"lexical.new": 1})
    ari("train", "--gold", newer, "--gold", FEATURES, "--unary", "linear", "-o", "model.jsonl")
    assert {*GONE, "lexical.new"} <= set(read_model(tmp_path / "model.jsonl").passes[0].columns)
    assert matches_of(ari("map", *SCHEMAS, "--model", "model.jsonl").stdout) == GOLD


def test_trees_fitted_on_a_features_file_keep_the_declared_directions(ari, tmp_path):
    ari("train", "--base", MODEL, "--feedback", FEATURES, "-o", "model.jsonl")
    added = read_model(tmp_path / "model.jsonl").passes[-2]
    constraints = re.search(r"monotone_constraints=(.*)", added.text)[1].split()
    directions = dict(zip(added.columns, constraints, strict=True))
    assert directions["lexical.same_name"] == directions["context.belief"] == "1"
    assert directions["structural.depth_gap"] == directions["context.rank"] == "-1"
    assert directions["lexical.legibility_low"] == "0"


def test_a_column_that_keeps_its_name_keeps_its_meaning():
    """If this fails, give the changed column a new name: stored models expect the old values."""
    then = read_features(FEATURES)
    now = pipeline.featurize(Inputs(source_schema=str(SCHEMAS[0]), target_schema=str(SCHEMAS[1])))
    assert now.candidates.tolist() == then.candidates.tolist()
    kept = [name for name in then.header.columns if now.has(name)]
    changed = [
        name
        for name in kept
        if not np.allclose(now.column(name), then.column(name), atol=0.02, equal_nan=True)
    ]
    assert kept
    assert changed == []
