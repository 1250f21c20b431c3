import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml

from tests.mapping.project import GOLD, ORDERS, Project, choice, pair
from tests.support import ROOT, object_schema, rows_of, write_jsonl

DATE = {"type": "string", "format": "date"}
SOURCE = {
    "name": "string",
    "n": "integer",
    "state": choice("a", "b"),
    "size": choice("S"),
    "day": DATE,
    "x": "string",
}
TARGET = {
    "name": "string",
    "n": "string",
    "state": choice("on", "off"),
    "size": choice("S", "M"),
    "day": DATE,
}
DECISIONS = [
    pair("name", "name"),
    pair("n", "n", convert={"cast": "string"}),
    pair("state", "state", convert={"lookup": {"a": "on", "b": "off"}}),
    pair("size", "size"),
    pair("day", "day"),
    pair("x", None),
]
NULLABLE = {"type": ["string", "null"]}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, SOURCE, TARGET).decide(*DECISIONS)


def changed(schema, changes):
    return {name: value for name, value in (schema | changes).items() if value is not None}


@pytest.mark.parametrize(
    ("source", "target", "findings"),
    [
        ({}, {}, []),
        ({"name": {"type": "string", "description": "New words.", "title": "Name"}}, {}, []),
        ({"x": None}, {"optional": "string"}, []),
        ({"x": "integer", "state": choice("b")}, {"name": NULLABLE}, []),
        ({"name": NULLABLE, "size": choice("M", "S")}, {"name": NULLABLE}, []),
        ({"n": "string"}, {"day": "string", "state": choice("off", "on", "new")}, []),
        ({"name": None}, {}, [("field-gone", "$.name")]),
        ({}, {"name": None}, [("field-gone", "$.name")]),
        ({"name": "integer"}, {}, [("type-mismatch", "$.name")]),
        ({"name": NULLABLE}, {}, [("type-mismatch", "$.name")]),
        ({"name": {}}, {}, [("type-mismatch", "$.name")]),
        ({}, {"name": "object"}, [("type-mismatch", "$.name")]),
        ({}, {"n": "boolean"}, [("type-mismatch", "$.n")]),
        ({}, {"day": DATE | {"format": "date-time"}}, [("type-mismatch", "$.day")]),
        ({"state": choice("a", "b", "c")}, {}, [("enum-mismatch", "$.state")]),
        ({}, {"state": choice("on")}, [("enum-mismatch", "$.state")]),
        ({"size": choice("S", "XL")}, {}, [("enum-mismatch", "$.size")]),
        ({"size": "string"}, {}, [("enum-mismatch", "$.size")]),
        ({}, {"name": choice("Ann")}, [("enum-mismatch", "$.name")]),
        ({"new": "string"}, {}, [("source-undecided", "$.new")]),
    ],
)
def test_what_a_change_to_the_schemas_finds(project, source, target, findings):
    project.write(changed(SOURCE, source), changed(TARGET, target))
    assert project.findings() == findings


def test_only_a_required_target_that_would_stop_apply_is_flagged(tmp_path):
    target = {
        "address": object_schema(city="string", geohash="string") | {"required": ["geohash"]},
        "warranty": object_schema(months="integer") | {"required": ["months"]},
    }
    project = Project(tmp_path, {"city": "string"}, target)
    row = project.map({"pin": [pair("city", "address.city")]}).row("$.address.geohash", "target")
    assert row["status"] == "needs-review"
    assert "--constant '$.address.geohash=VALUE'" in row["note"]
    assert "--leave-out '$.address', which gives up $.city -> $.address.city" in row["note"]
    assert project.row("$.warranty.months", "target")["status"] == "confident"


def test_a_required_target_needs_a_match_or_a_constant(project):
    project.write(target=object_schema(**TARGET, zone="string") | {"required": ["zone"]})
    assert project.findings() == [("required-unfilled", "$.zone")]
    project.map().edit(
        lambda row: row | {"constant": "EU", "status": "accepted"} if row.get("target") == "$.zone" else row
    )
    assert project.findings() == []


def test_rows_that_cannot_be_carried_out_or_are_not_accepted(project):
    project.edit_row("$.name", status="confident").edit_row("$.x", status="needs-review")
    project.edit_row("$.n", convert={"split": {"separator": ","}})
    assert project.findings() == [("unreviewed", "$.name"), ("cannot-apply", "$.n"), ("unreviewed", "$.x")]


def test_bare_rows_speak_for_containers_above_and_for_values_copied_whole(ari, tmp_path):
    part = object_schema(a="string", b="string")
    Project(tmp_path, {"whole": part, "part": part}, {"whole": part, "a": "string"})
    write_jsonl(tmp_path / "m.jsonl", [pair("whole", "whole"), pair("part.a", "a")])
    (finding,) = rows_of(ari("check", "m.jsonl", "--source", "s.json", "--target", "t.json", status=1).stdout)
    assert (finding["id"], finding["source"]) == ("source-undecided", "$.part.b")
    assert not ari("check", GOLD, "--source", ORDERS[0], "--target", ORDERS[1]).stdout


def test_a_failing_check_passes_after_mapping_again_and_one_decision(project):
    project.write({"fullName" if name == "name" else name: value for name, value in SOURCE.items()})
    assert project.findings() == [("field-gone", "$.name"), ("source-undecided", "$.fullName")]
    assert project.map().findings() == [("unreviewed", "$.fullName")]
    assert project.edit_row("$.fullName", status="accepted").findings() == []


def test_a_mapping_that_drops_everything_does_not_pass(tmp_path):
    project = Project(tmp_path, {"a": "string"}, {"b": "string"}).decide(pair("a", None))
    assert project.findings() == [("cannot-apply", None)]


def test_fail_on(ari, project):
    ari("check", "m.jsonl")
    project.write(SOURCE | {"new": "string"})
    ari("check", "m.jsonl", status=1)
    assert "source-undecided" in ari("check", "m.jsonl", "--fail-on", "error").stdout
    ari("check", "m.jsonl", "--fail-on", "never")
    ari("check", "m.jsonl", "--fail-on", "error,Source-Undecided", status=1)
    assert "field-gone" in ari("check", "m.jsonl", "--fail-on", "gone", status=2).stderr


def test_formats_keep_hostile_names_as_text(ari, project):
    project.write(changed(SOURCE, {"name": None, "<a>%0A\n::error::\x7f\uffff": "string"}))
    project.file.rename(project.folder / "a,b:c.jsonl")

    def report(style):
        return ari("check", "a,b:c.jsonl", "--format", style, "--fail-on", "error", status=1).stdout

    assert [(row["id"], row.get("line")) for row in rows_of(report("jsonl"))] == [
        ("field-gone", 2),
        ("source-undecided", None),
    ]
    assert report("text").startswith("a,b:c.jsonl:2: error [field-gone] $.name -> $.name: the source schema")
    first, second = report("github").splitlines()
    assert first.startswith("::error file=a%2Cb%3Ac.jsonl,line=2,title=field-gone::")
    assert second.startswith("::warning file=")
    assert "%250A" in second
    suites = ElementTree.fromstring(report("junit").encode())
    assert [suites.get(key) for key in ("tests", "failures", "skipped")] == ["2", "1", "1"]


def test_one_unreadable_mapping_hides_no_other(ari, project):
    project.write(SOURCE | {"new": "string"})
    done = ari("check", "missing.jsonl", GOLD, "m.jsonl", "--format", "junit", status=2)
    assert "missing.jsonl: cannot be read" in done.stderr
    assert "names no source schema" in done.stderr
    suites = ElementTree.fromstring(done.stdout.encode())
    assert [suites.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "2"]


def test_the_report_replaces_no_input(ari, project):
    for output in "m.jsonl", "s.json":
        assert "write to another file" in ari("check", "m.jsonl", "-o", output, status=2).stderr


def test_the_hook_finds_the_mappings_of_a_repository(ari, tmp_path):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    command = [*shlex.split(hook["entry"])[1:], *hook["args"]]
    assert "holds no mapping" in ari(*command, status=2).stderr
    (folder := tmp_path / "partners").mkdir()
    project = Project(folder, SOURCE, TARGET).decide(*DECISIONS)
    write_jsonl(tmp_path / "gold.jsonl", DECISIONS)
    ari(*command)
    Project(tmp_path, SOURCE, TARGET).decide(*DECISIONS)
    project.write(changed(SOURCE, {"name": None}))
    assert ari(*command, status=1).stdout.startswith("partners/m.jsonl:2: error [field-gone]")


def test_check_loads_no_model_and_no_numpy(project):
    command = [sys.executable, "-X", "importtime", "-m", "ari_cli", "check", project.file]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "ari_cli.checking.check" in imports
    assert "numpy" not in imports
