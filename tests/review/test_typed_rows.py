"""Conversions and expressions that a reviewer types."""

import json

import pytest

import ari_cli
from tests.mapping.project import Project, pair
from tests.review.terminal import ENTER, ESCAPE, Terminal
from tests.support import object_schema, rows_of, write_jsonl

LINES = {"type": "array", "items": object_schema(sku="string", price="number", qty="integer")}
ROWS = {"type": "array", "items": object_schema(sku="string", total="number")}
RECORDS = [
    {"name": "ada", "weight": 2, "lines": [{"sku": "a", "price": 1.5, "qty": 2}]},
    {"name": "bob", "weight": 3, "lines": [{"sku": "b", "price": 1}]},
]
LEFT = "\x1b[D"


@pytest.fixture
def project(tmp_path):
    write_jsonl(tmp_path / "r.jsonl", RECORDS)
    source, target = {"name": "string", "weight": "number"}, {"name": "string", "weight": "number"}
    project = Project(tmp_path, source | {"lines": LINES}, target | {"lines": ROWS})
    return project.decide(pair(None, "lines[*].total"), pair("lines[*].sku", "lines[*].sku"))


def test_options_set_rows_and_show_their_results(project, ari):
    (project.folder / "names.csv").write_text("short,long\nada,Ada Byron\n")
    done = ari(
        *("review", "m.jsonl", "--samples", "r.jsonl", "--convert", 'weight={"scale":1000}'),
        *("--compute", "lines[*].total=price * n", "--input", "n=lines[*].qty"),
        *("--compute", "name=get(names, name, name)", "--table", "names=names.csv"),
    )
    for line in (
        "2 -> 2000",
        "price = 1.5, n = 2 -> 3.0",
        "1 of 2 samples would be rejected",
        '"Ada Byron"',
    ):
        assert line in done.stderr
    assert not any(row["kind"] == "rejected" for row in project.rows)
    applied = ari("apply", "m.jsonl", stdin=json.dumps(RECORDS[0]))
    assert rows_of(applied.stdout) == [
        {"name": "Ada Byron", "weight": 2000, "lines": [{"sku": "a", "total": 3}]}
    ]
    explained = json.loads(ari("explain", "m.jsonl", "lines[*].total").stdout)
    assert explained["summary"].startswith("It is computed as price * n, with price = $.lines[*].price")
    assert '"formula":"price * n"' in ari_cli.export_mapping(project.file, "html")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--compute", "name=name.upper()"], "--compute name: compute, character 1"),
        (["--compute", "weight=Weight + weigth"], "no source field is called weigth; did you mean weight?"),
        (["--convert", 'weight={"scales":2}'], "--convert weight: scales"),
    ],
)
def test_a_slip_saves_nothing(project, ari, options, message):
    before = project.file.read_bytes()
    assert message in ari("review", "m.jsonl", *options, status=2).stderr
    assert project.file.read_bytes() == before


def test_the_screen_tries_a_text_while_it_is_typed(project):
    project.edit_row("$.name", status="needs-review")
    with Terminal(project.folder, "review", "m.jsonl", "--samples", "r.jsonl") as terminal:
        terminal.see("Source  $.name")
        terminal.press('c{"lookup":{"ada":"q"}', "not JSON")
        terminal.press(ENTER + "}", '"ada" -> "q"', "1 of 2 samples would be rejected", "0 answered")
        terminal.press(ESCAPE, "> 1  $.name")
        terminal.press("e)" + LEFT * 5 + "upper(", 'name = "ada" -> "ADA"')
        terminal.press(ENTER, "Every row is decided")
        assert terminal.finish() == 0
    assert project.row("$.name", "target").items() >= {"compute": "upper(name)", "status": "accepted"}.items()


def test_the_screen_asks_about_the_same_row_and_a_reopened_computed_row(tmp_path):
    project = Project(tmp_path, {"id": "string", "n": "integer"}, {"id": "string", "twice": "number"})
    project.decide({"kind": "same"}, {"target": "$.twice", "from": {"n": "$.n"}, "compute": "n * 2"})
    project.write(source={"id": "string", "n": "number"})
    project.map().edit(lambda row: row | {"status": "confident"} if row["kind"] == "same" else row)
    with Terminal(tmp_path, "review", "m.jsonl") as terminal:
        terminal.see("Copy every field")
        terminal.press(ENTER, "> 1  n * 2, with n = $.n", "was integer and is now number")
        terminal.press(ENTER, "Every row is decided")
        assert terminal.finish() == 0
    assert project.findings() == []
