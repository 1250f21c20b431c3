"""No output replaces an input, and only a mapping replaces a mapping."""

import json
import shutil
import sys

import pytest

import ari_cli
from ari_cli import AriError
from ari_cli.artifacts.folders import holds_mapping
from ari_cli.cli.app import COMMANDS, build_app
from ari_cli.language.encoder import BUNDLED_ENCODER
from ari_cli.scoring.model_choice import BUNDLED_MODEL
from tests.batch.project import contents
from tests.support import object_schema, write_json, write_jsonl

GUIDANCE = "--hints hints.yaml --source-samples samples.jsonl --memory memory.jsonl --encoder encoder.jsonl"
ORIGINS = "s.json t.json place.json hints.yaml samples.jsonl memory.jsonl encoder.jsonl"
MAPPINGS = "other.jsonl bare.jsonl"
# Each way to name an output, and the files that it must leave alone beside the ORIGINS.
RUNS = {
    f"map s.json t.json {GUIDANCE} --model model.jsonl -o": "model.jsonl",
    f"featurize s.json t.json {GUIDANCE} -o": MAPPINGS,
    "score features.jsonl --model model.jsonl -o": f"{MAPPINGS} features.jsonl model.jsonl",
    "solve scores.jsonl -o": "scores.jsonl model.jsonl",
    "apply m.jsonl r.jsonl -o": f"{MAPPINGS} m.jsonl r.jsonl model.jsonl",
    "apply m.jsonl r.jsonl --rejects": f"{MAPPINGS} m.jsonl r.jsonl model.jsonl",
    "export m.jsonl --to csv -o": f"{MAPPINGS} m.jsonl model.jsonl",
    "export m.jsonl --to jq -o": f"{MAPPINGS} m.jsonl model.jsonl",
    "check m.jsonl -o": f"{MAPPINGS} m.jsonl model.jsonl",
    "explain m.jsonl name -o": f"{MAPPINGS} m.jsonl model.jsonl",
    "evaluate m.jsonl bare.jsonl -o": f"{MAPPINGS} m.jsonl model.jsonl",
    "review m.jsonl --accept-confident -o": f"{MAPPINGS} model.jsonl",
    "train --feedback m.jsonl --base model.jsonl --encoder encoder.jsonl -o": f"{MAPPINGS} model.jsonl",
    "train-encoder features.jsonl --steps 1 -o": f"{MAPPINGS} features.jsonl",
    "batch pairs.jsonl --out-dir out --encoder encoder.jsonl -o": f"{MAPPINGS} pairs.jsonl",
}
WITHOUT_ORIGINS = {
    "advise s.json t.json --hints hints.yaml --questions": f"{MAPPINGS} s.json t.json place.json hints.yaml",
    "fields s.json -o": f"{MAPPINGS} s.json place.json",
    "infer r.jsonl -o": f"{MAPPINGS} r.jsonl",
}


def run(command):
    """The real command line, in this process, since there are some two hundred of them."""
    arguments = command.split()
    return build_app(arguments[0])(arguments, standalone_mode=False)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    write_json(folder / "place.json", object_schema(city="string"))
    write_json(folder / "s.json", object_schema(name="string", home={"$ref": "place.json"}))
    write_json(folder / "t.json", object_schema(name="string", home=object_schema(city="string")))
    (folder / "hints.yaml").write_text("synonyms: [[city, town]]\n")
    for name in "r.jsonl", "samples.jsonl":
        write_jsonl(folder / name, [{"name": "Ada"}])
    for name in "memory.jsonl", "bare.jsonl":
        write_jsonl(folder / name, [{"source": "$.name", "target": "$.name"}])
    row = {"id": "a", "source": "s.json", "target": "t.json", "hints": "hints.yaml"}
    write_jsonl(folder / "pairs.jsonl", [row | {"source_samples": "samples.jsonl", "memory": "memory.jsonl"}])
    shutil.copy(BUNDLED_MODEL, folder / "model.jsonl")
    shutil.copy(BUNDLED_ENCODER, folder / "encoder.jsonl")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        run(f"featurize s.json t.json {GUIDANCE} -o features.jsonl")
        run("score features.jsonl --model model.jsonl -o scores.jsonl")
        run("solve scores.jsonl -o m.jsonl")
        run("review m.jsonl --accept-group $")
    shutil.copy(folder / "m.jsonl", folder / "other.jsonl")
    return folder


@pytest.fixture
def project(original, tmp_path, monkeypatch):
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("logging.disable", lambda: None)
    return tmp_path


def test_every_command_is_tried():
    tried = {command.split()[0] for command in RUNS | WITHOUT_ORIGINS} | {"synth"}
    assert tried == {name for names in COMMANDS.values() for name in names}


@pytest.mark.parametrize("command", RUNS | WITHOUT_ORIGINS)
def test_nothing_precious_is_replaced(project, command):
    for name in (WITHOUT_ORIGINS.get(command) or f"{ORIGINS} {RUNS[command]}").split():
        before = (project / name).read_bytes()
        with pytest.raises(AriError, match=f"^{name}: is (also an input|a mapping)"):
            run(f"{command} {name}")
        assert (project / name).read_bytes() == before


@pytest.mark.parametrize(
    "command",
    [command for command in RUNS | WITHOUT_ORIGINS if not command.startswith(("review", "train"))]
    + [f"export m.jsonl --to {kind} -o" for kind in ("html", "sssom", "jsonata")],
)
def test_a_command_may_replace_its_own_earlier_output(project, command):
    (project / "result").write_text("earlier")
    for _ in range(2):
        assert not run(f"{command} result")
    assert (project / "result").read_text("utf-8") != "earlier"


def test_the_refusal_is_one_message_and_exit_2(ari, project):
    done = ari("apply", "m.jsonl", "r.jsonl", "-o", "other.jsonl", status=2)
    assert done.stderr == "ari: other.jsonl: is a mapping, and may hold decisions; write to another file\n"


def test_python_functions_ask_the_same_guard(project):
    mapping, before = ari_cli.read_mapping("m.jsonl"), contents(project)
    for refused in (
        lambda: ari_cli.write_mapping(mapping, project / "place.json"),
        lambda: ari_cli.apply_mapping(mapping, "r.jsonl", project / "m.jsonl"),
        lambda: ari_cli.export_mapping(mapping, "csv", project / "samples.jsonl"),
        lambda: ari_cli.map_schemas("s.json", "t.json", project / "place.json"),
    ):
        with pytest.raises(AriError, match="write to another file"):
            refused()
    assert contents(project) == before


def test_what_the_shell_opened_is_an_input_too(project, monkeypatch):
    for file, command in ("r.jsonl", "infer -o r.jsonl"), ("s.json", "map - t.json -o place.json"):
        with (project / file).open() as stream, pytest.raises(AriError, match="is also an input"):
            monkeypatch.setattr(sys, "stdin", stream)
            run(command)


def test_a_schema_given_in_place_of_the_headers_is_protected_with_its_references(project):
    write_json(project / "part.json", object_schema(city="string"))
    write_json(project / "new.json", {"$defs": {"A": object_schema(home={"$ref": "part.json"})}})
    for name in "new.json", "part.json", "s.json":
        with pytest.raises(AriError, match="is also an input"):
            run(f"export m.jsonl --to csv --source new.json#A -o {name}")


def test_a_mapping_may_be_written_into_the_folder_that_is_its_memory(project):
    for _ in range(2):
        run("map s.json t.json --memory . --keep other.jsonl -o other.jsonl")
    assert ari_cli.read_mapping("other.jsonl").header.memory == (".",)


def test_training_replaces_nothing_that_it_learns_from(project):
    for _ in range(2):
        run("synth s.json --pairs 1 --out-dir pairs")
    shutil.copy("s.json", "pairs/s/1/s.json")
    before = contents(project)
    for command in "synth pairs/s/1/s.json --out-dir pairs", "train --pre pairs -o pairs/s/1/case.json":
        with pytest.raises(AriError, match="is also an input"):
            run(command)
    assert contents(project) == before


def test_a_mapping_that_appears_during_a_run_is_not_replaced(project):
    def save_a_mapping(*step):
        shutil.copy("m.jsonl", "out.jsonl")

    with pytest.raises(AriError, match="is a mapping"):
        ari_cli.apply_mapping("m.jsonl", "r.jsonl", "out.jsonl", progress=save_a_mapping)
    assert holds_mapping("out.jsonl")


@pytest.mark.parametrize(
    "record",
    [
        {"source": "web", "target": "app"},
        {"source": "$5", "target": "$10"},
        {"id": 7, "source": "$.a", "target": "$.b"},
        {"error": {"source": "$.a", "target": "$.b"}},
        {"kind": "rejected-record", "record": {"source": "$.a", "target": "$.b"}},
        {"artifact": "mapping", "version": 1},
        {"text": "x" * 70_000, "source": "$.a"},
    ],
    ids=lambda record: str(record)[:40],
)
def test_records_are_no_mapping(tmp_path, record):
    count = 2 if "text" in record else 3000
    assert not holds_mapping(write_jsonl(tmp_path / "records.jsonl", [record] * count))
    (tmp_path / "records.json").write_text(json.dumps([record] * 2, indent=2))
    assert not holds_mapping(tmp_path / "records.json")


@pytest.mark.parametrize(
    "text",
    [
        '{"source":"$.a","target":"$.b"}',
        '{"source":"$.a","traget":"$.b","comment":"agreed"}',
        '{"source":"$.a","target":"$.b"},\n{"source":"$.c","target":"$.d",}',
        '{"source":"$.a","target":"$.b",}',
        '{"target":"$.a","constant":{"kind":"header","artifact":"jar"}}',
        '{"kind":"rejected","pair":["$.a","$.b"]}',
        '<<<<<<< HEAD\n{"source":"$.a","target":null}',
        '[\n  {\n    "source": "$.a",\n    "target": "$.b"\n  }\n]',
        '{\n  "kind": "header",\n  "artifact": "mapping"\n}',
    ],
)
def test_bare_or_damaged_rows_are_a_mapping(tmp_path, text):
    (tmp_path / "m.jsonl").write_text(text)
    assert holds_mapping(tmp_path / "m.jsonl")
