"""A same row through reruns and changes of its schemas."""

import pytest

import ari_cli
from tests.mapping.project import Project, choice, pair
from tests.support import object_schema, write_jsonl

PART = {"$ref": "#/$defs/part"}


def schema(**of_part):
    part = object_schema(**{"name": "string", "kind": choice("a", "b"), "size": "integer"} | of_part)
    return object_schema(id="string", main=PART, spare=PART) | {"$defs": {"part": part}}


@pytest.fixture
def project(tmp_path):
    narrower = schema(name={"type": "string", "maxLength": 50})
    return Project(tmp_path, schema(), narrower).decide({"kind": "same"})


def test_a_difference_that_was_there_is_no_finding_and_a_rerun_keeps_the_row_first(project):
    assert project.findings() == []
    assert project.map().rows[0].items() >= {"kind": "same", "status": "accepted"}.items()


def test_a_new_harmful_difference_is_found_once_for_its_definition(project):
    project.write(target=schema(name={"type": "string", "maxLength": 50}, kind=choice("a")))
    (finding,) = ari_cli.check(project.file)
    assert (finding.id, "$.main.kind" in finding.message) == ("enum-mismatch", True)
    assert "needs-review" in {row["status"] for row in project.map().map().rows}


def test_a_new_source_that_the_target_lacks_is_undecided(project):
    project.write(source=schema(colour="string"))
    assert project.findings() == [("source-undecided", "$.main.colour")]


def test_evaluate_takes_the_same_place_as_predicted(tmp_path):
    rows = write_jsonl(tmp_path / "m.jsonl", [{"kind": "same"}, pair("b", None)])
    gold = write_jsonl(tmp_path / "gold.jsonl", [pair("a", "a"), pair("b", "b"), pair("c", "d")])
    assert [error.pair[0] for error in ari_cli.evaluate(rows, gold).errors] == ["$.b", "$.c"]


def test_another_row_does_not_make_a_known_difference_new(project, ari):
    ari("review", "m.jsonl", "--no-target", "main", "--leave-out", "main")
    assert project.findings() == []
    assert len(project.rows) == 3


def test_explain_shows_what_it_copies_as_the_match(project, ari):
    said = ari("explain", "m.jsonl", "main.size", "--format", "text").stdout
    assert "The same row copies it to $.main.size" in said and "Match: $.main.size" in said


def test_explain_answers_for_a_field_inside_a_recursion(tmp_path, ari):
    children = {"type": "array", "items": {"$ref": "#"}}
    project = Project(
        tmp_path, {"author": "string", "parts": children}, {"writer": "string", "parts": children}
    )
    project.decide(pair("author", "writer"), pair("parts", "parts"))
    assert "It matches $.writer" in ari("explain", "m.jsonl", "parts[*].parts[*].author").stdout
