import json
import os
import re
import signal
import subprocess
import sys

import pytest

import ari_cli
from ari_cli import pipeline
from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.features import write_features
from ari_cli.artifacts.mapping import MappingHeader
from tests.mapping.project import GOLD, HINTS, ORDERS, Project, pair
from tests.support import FIXTURES, rows_of, write_jsonl

COMMAND = [sys.executable, "-m", "ari_cli"]
RECORDS = FIXTURES / "orders" / "records.jsonl"


@pytest.fixture(scope="module")
def features(tmp_path_factory):
    file = tmp_path_factory.mktemp("features") / "features.jsonl"
    write_features(
        pipeline.featurize(Inputs(source_schema=str(ORDERS[0]), target_schema=str(ORDERS[1]))), file
    )
    return file.read_text("utf-8")


@pytest.mark.parametrize("guided", [False, True])
def test_the_stages_in_a_row_give_the_bytes_of_map(ari, tmp_path, guided):
    kept = [
        pair("order_number", "orderNumber", convert={"cast": "string", "default": None}),
        pair("tax_amt", "totals.taxAmount", convert={"scale": "0.010"}),
        pair(None, "costCenter", constant=None),
        pair("currency", "totals.currencyCode", status="confident"),
        {"kind": "rejected", "pair": ["$.comment", "$.customerNote"]},
    ]
    first = ["--hints", HINTS, "--memory", GOLD, "--keep", write_jsonl(tmp_path / "old.jsonl", kept)] * guided
    first += ["--source-samples", RECORDS] * guided
    second, third = ["--top-k", "3"] * guided, ["--cardinality", "one-to-many"] * guided
    scores = ari("score", *second, stdin=ari("featurize", *ORDERS, *first).stdout).stdout
    ari("solve", *third, "-o", "out/staged.jsonl", stdin=scores)
    ari("map", *ORDERS, *first, *second, *third, "-o", "out/direct.jsonl")
    text = (tmp_path / "out/direct.jsonl").read_text("utf-8")
    assert text == (tmp_path / "out/staged.jsonl").read_text("utf-8")
    assert '"/' not in text
    assert ('"scale":"0.010"' in text and '"constant":null' in text) == guided


def test_gold_labels_the_pairs_that_it_judges(ari, tmp_path):
    rows = [pair("comment", "customerNote"), {"kind": "rejected", "pair": ["$.customer", "$.buyer"]}]
    gold = write_jsonl(tmp_path / "gold.jsonl", rows)
    header, *rest = rows_of(
        ari("featurize", *ORDERS, "--gold", gold, "--judged", "sources", "--family", "shop").stdout
    )
    pairs = {(row["source"], row["target"]): row for row in rest if row["kind"] == "pair"}
    assert header["family"] == "shop"
    assert [key for key, row in pairs.items() if row.get("label") == 1] == [("$.comment", "$.customerNote")]
    assert [key for key, row in pairs.items() if row.get("rejected")] == [("$.customer", "$.buyer")]
    labelled = {key[0] for key, row in pairs.items() if "label" in row and not row.get("rejected")}
    assert labelled == {"$.comment"}


def test_gold_changes_neither_the_candidates_nor_the_mapping(ari, tmp_path):
    every_target = [field.path for field in ari_cli.read_schema(ORDERS[1]).fields]
    gold = write_jsonl(tmp_path / "gold.jsonl", [{"source": "$.total", "target": t} for t in every_target])
    labelled = ari("featurize", *ORDERS, "--gold", gold).stdout
    assert 0 < sum(row.get("label") == 1 for row in rows_of(labelled)) < len(every_target)
    assert ari("solve", stdin=ari("score", stdin=labelled).stdout).stdout == ari("map", *ORDERS).stdout


@pytest.mark.parametrize(("given", "written"), [("e.jsonl", "../e.jsonl"), ("hub:a/b", "hub:a/b")])
def test_a_header_names_its_encoder_from_its_own_folder(tmp_path, monkeypatch, given, written):
    monkeypatch.chdir(tmp_path)
    header = MappingHeader(artifact="mapping", version=1, encoder=given)
    ari_cli.write_mapping(ari_cli.Mapping(header, ()), "sub/m.jsonl")
    assert rows_of((tmp_path / "sub/m.jsonl").read_text())[0]["encoder"] == written
    assert ari_cli.read_mapping("sub/m.jsonl").header.encoder == given


@pytest.mark.parametrize(
    ("cells", "status"), [(("25/12/1984", "03/04/1990"), "confident"), (("03/04/1990",), "needs-review")]
)
def test_samples_tell_a_date_format_in_every_stage_and_stay_out_of_the_files(ari, tmp_path, cells, status):
    (tmp_path / "s.csv").write_text("\n".join(["city,birth_date", *(f"Ely,{cell}" for cell in cells)]))
    Project(tmp_path, None, {"city": "string", "birth_date": {"type": "string", "format": "date"}})
    features, mapping = (ari(command, "s.csv", "t.json").stdout for command in ("featurize", "map"))
    assert ari("solve", stdin=ari("score", stdin=features).stdout).stdout == mapping
    assert "04/1990" not in features + mapping
    row = rows_of(mapping)[2]
    assert row["status"] == status
    assert row["convert"]["date"]["read"] == ("%d/%m/%Y" if status == "confident" else "%m/%d/%Y")


def test_reader_warnings_go_to_standard_error(ari, tmp_path):
    Project(tmp_path, {"city": "string", "other": {"$ref": "absent.json"}}, {"city": "string"})
    done = ari("map", "-", "t.json", stdin=(tmp_path / "s.json").read_text())
    assert "warning" in done.stderr
    assert "absent.json" in done.stderr
    assert rows_of(done.stdout)[1]["target"] == "$.city"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["map", "absent.json", "t.json"], "absent.json: cannot be read"),
        (["map", "s.json", "empty"], "empty: is empty"),
        (["map", "s.json", "cut"], "cut, line 1"),
        (["featurize", "s.json", "t.json", "--family", "\udcff"], "not UTF-8 text"),
        (["map", "-", "-"], "only one input"),
        (["map", "s.json", "t.json", "--hints", "empty"], "empty: is empty"),
        (["map", "s.json", "t.json", "--keep", "absent"], "absent: cannot be read"),
        (["map", "s.json", "t.json", "--memory", "s.json"], "not a mapping row"),
        (["map", "s.json", "t.json", "--model", "gold"], "expected a model file"),
        (
            ["featurize", "s.json", "t.json", "--gold", "gold"],
            "gold, line 1: the source schema has no field $.cty",
        ),
    ],
)
def test_bad_input_gets_one_message_and_leaves_the_output_alone(ari, tmp_path, arguments, message):
    Project(tmp_path, {"city": "string"}, {"city": "string"})
    write_jsonl(tmp_path / "gold", [pair("cty", "city")])
    for name, text in {"empty": "", "cut": '{"type": "obj', "out": "earlier"}.items():
        (tmp_path / name).write_text(text)
    before = sorted(tmp_path.iterdir())
    (line,) = ari(*arguments, "-o", "out", status=2).stderr.splitlines()
    assert message in line
    assert (tmp_path / "out").read_text() == "earlier"
    assert sorted(tmp_path.iterdir()) == before


def test_no_input_is_written_over(ari, tmp_path):
    Project(tmp_path, {"city": "string"}, {"city": "string"})
    for command in "map", "featurize":
        assert "is also an input" in ari(command, "s.json", "t.json", "-o", "t.json", status=2).stderr


def with_header(text, **changes):
    header, rest = text.split("\n", 1)
    return f"{json.dumps(json.loads(header) | changes)}\n{rest}"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "is empty"),
        (lambda text: text[: text.rindex('{"kind":"end"')], "is cut off"),
        (lambda text: text[: len(text) // 2], "not JSON"),
        (lambda text: with_header(text, artifact="scores"), "found a scores file"),
        (lambda text: with_header(text, version=2), "upgrade ari"),
        (
            lambda text: re.sub(r'"(lexical|structural|ontology|embedding|value)\.', r'"x\1.', text),
            "no column",
        ),
        (lambda text: with_header(text, encoder="other"), "encoder other"),
    ],
)
def test_score_refuses_features_that_it_cannot_trust(ari, features, damage, message):
    done = ari("score", stdin=damage(features), status=2)
    assert message in done.stderr
    assert not done.stdout


def test_a_closed_pipe_ends_the_run_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "map", *ORDERS], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_leaves_no_output(tmp_path):
    os.mkfifo(waiting := tmp_path / "hints.yaml")
    process = subprocess.Popen(
        [*COMMAND, "map", *ORDERS, "--hints", waiting, "-o", tmp_path / "m.jsonl"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with waiting.open("w"):  # returns once ari is reading it
        process.send_signal(signal.SIGINT)
    assert (process.communicate()[1].strip(), process.returncode) == (b"ari: interrupted", 130)
    assert list(tmp_path.iterdir()) == [waiting]


def test_the_python_api_does_what_the_commands_do(ari, tmp_path):
    mapping = ari_cli.map_schemas(*ORDERS, tmp_path / "api.jsonl", keep=GOLD)
    ari("map", *ORDERS, "--keep", GOLD, "-o", "command.jsonl")
    assert (tmp_path / "api.jsonl").read_bytes() == (tmp_path / "command.jsonl").read_bytes()
    assert ari_cli.evaluate(mapping, GOLD).metrics.recall == 1
    assert all(getattr(ari_cli, name) for name in ari_cli.__all__)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "ari_cli", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports
    assert not [name for name in ("numpy", "scipy", "lightgbm", "pulp") if name in imports]
