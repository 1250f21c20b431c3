"""Rows about one element of a list, through reruns and changes of their schemas."""

import pytest

import ari_cli
from tests.mapping.project import Project, choice, pair
from tests.support import object_schema, write_jsonl

SOURCE = {"id": "string", "mobile": "string", "work": "string", "email": "string"}
ROWS = [
    pair("work", "phones[?@.type=='work'].number"),
    pair("mobile", "phones[?@.type=='mobile'].number"),
    pair("email", "email_list[0]"),
]


def target(phones="phones", emails="email_list", key="type", kinds=("mobile", "work")):
    phone = object_schema(**{key: choice(*kinds), "number": "string"})
    return {
        "id": "string",
        phones: {"type": "array", "items": phone},
        emails: {"type": "array", "items": {"type": "string"}},
    }


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, SOURCE, target()).decide(*ROWS)


def test_a_rerun_and_a_review_keep_the_paths_and_the_order_of_the_elements(project, ari):
    assert project.findings() == []
    ari("review", "m.jsonl", "--match", "work=phones[?@.type=='work'].number")
    assert project.map().pairs == {"$.id": "$.id"} | {row["source"]: row["target"] for row in ROWS}
    assert [source for source in project.pairs if source in ("$.work", "$.mobile")] == ["$.work", "$.mobile"]


@pytest.mark.parametrize(
    ("changed", "source", "path"),
    [
        (target(phones="phoneList"), "$.work", "$.phoneList[?@.type=='work'].number"),
        (target(key="phone_type"), "$.work", "$.phones[?@.phone_type=='work'].number"),
        (target(emails="emailList"), "$.email", "$.emailList[0]"),
    ],
)
def test_a_rename_keeps_the_filter_or_the_position(project, changed, source, path):
    project.write(target=changed)
    assert source in {subject for _, subject in project.findings()}
    assert project.map().row(source).items() >= {"target": path, "status": "needs-review"}.items()


def test_a_kind_that_is_gone_is_found(project):
    project.write(target=target(kinds=("cell", "work")))
    assert project.findings() == [("enum-mismatch", "$.mobile")]
    assert [project.map().row(source)["status"] for source in ("$.mobile", "$.work")] == [
        "needs-review",
        "accepted",
    ]


def test_evaluate_counts_a_filter_as_any_element(project):
    gold = write_jsonl(project.folder / "gold.jsonl", [pair("work", "phones[*].number"), ROWS[1]])
    assert ari_cli.evaluate(project.file, gold).metrics.recall == 1


def test_explain_lists_the_rows_of_every_element(project, ari):
    said = ari("explain", "m.jsonl", "phones[*].number", "--format", "text").stdout
    assert "It matches $.work (as $.phones[?@.type=='work'].number) and $.mobile" in said
