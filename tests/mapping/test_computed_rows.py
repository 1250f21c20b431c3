"""Computed rows through reruns and changes of their schemas."""

import pytest

import ari_cli
from tests.mapping.project import Project, choice, pair
from tests.support import object_schema, write_jsonl

LINES = {"type": "array", "items": object_schema(sku="string", cost="number")}
SOURCE = {
    "id": "string",
    "unit_price": {"type": "number", "description": "In dollars"},
    "currency": choice("usd", "jpy"),
    "lines": LINES,
}
TARGET = {"id": "string", "currency": "string", "grand_total": {"type": "number"}}
TOTAL = {
    "target": "$.grand_total",
    "from": {"price": "$.unit_price", "currency": "$.currency", "lines": "$.lines"},
    "compute": "price + sum(x['cost'] for x in lines) if currency == 'usd' else 0",
}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, SOURCE, TARGET).decide(TOTAL)


def total_in(project):
    (row,) = (row for row in project.rows if row["kind"] == "computed")
    return row


def test_its_inputs_are_used_its_target_is_filled_and_a_rerun_changes_nothing(project):
    assert project.pairs == {"$.id": "$.id", "$.currency": "$.currency"}
    assert [row for row in project.rows if row["kind"] == "unmatched"] == []
    assert total_in(project).items() >= TOTAL.items()
    assert project.findings() == []
    lines = project.map().lines
    assert project.map().lines == lines


def test_the_stages_carry_it_like_map(project, ari):
    features = ari("featurize", "s.json", "t.json", "--keep", "m.jsonl").stdout
    staged = ari("solve", stdin=ari("score", stdin=features).stdout).stdout
    assert staged.splitlines()[1:] == project.map().lines


@pytest.mark.parametrize(
    ("source", "target", "finding"),
    [
        ({"unit_price": {"type": "string", "description": "In dollars"}}, {}, "type-mismatch"),
        ({"unit_price": {"type": "number", "description": "In cents"}}, {}, "meaning-mismatch"),
        ({"currency": choice("usd", "jpy", "krw")}, {}, "enum-mismatch"),
        (
            {"lines": {"type": "array", "items": object_schema(sku="string", net="number")}},
            {},
            "type-mismatch",
        ),
        (
            {"lines": {"type": "array", "items": object_schema(sku="string", cost="string")}},
            {},
            "type-mismatch",
        ),
        ({}, {"grand_total": "integer"}, "type-mismatch"),
        ({}, {"grand_total": {"type": "number", "maximum": 10}}, "limit-mismatch"),
        ({"currency": choice("usd")}, {"grand_total": {"type": ["number", "null"]}}, None),
        ({"lines": {"type": "array", "items": object_schema(sku="integer", cost="number")}}, {}, None),
    ],
)
def test_drift_in_any_of_its_fields_is_found_and_reopens_it(project, source, target, finding):
    project.write(SOURCE | source, TARGET | target)
    assert project.findings() == ([(finding, "$.grand_total")] if finding else [])
    row = total_in(project.map().map())
    assert [change["id"] for change in row.get("stale", [])] == ([finding] if finding else [])
    assert row.items() >= (TOTAL | {"status": "needs-review" if finding else "accepted"}).items()


def renamed(fields, old, new):
    return {new if name == old else name: field for name, field in fields.items()}


def test_it_follows_a_renamed_input_and_target(project):
    project.write(renamed(SOURCE, "unit_price", "unitPrice"), renamed(TARGET, "grand_total", "grandTotal"))
    row = total_in(project.map())
    assert (row["target"], row["from"]["price"], row["status"]) == (
        "$.grandTotal",
        "$.unitPrice",
        "needs-review",
    )


@pytest.mark.parametrize("gone", ["unit_price", "grand_total"])
def test_it_outlives_a_field_that_is_gone(project, gone, ari):
    project.write(
        *({name: field for name, field in side.items() if name != gone} for side in (SOURCE, TARGET))
    )
    assert project.findings() == [("field-gone", "$.grand_total")]
    assert total_in(project.map().map()).items() >= (TOTAL | {"status": "needs-review"}).items()
    assert "mend or delete" in project.warnings[-1]
    ari("review", "m.jsonl", "--match", "id=id")
    assert total_in(project).items() >= TOTAL.items()


def test_a_row_added_by_hand_outranks_the_accepted_rows_that_it_makes_void(tmp_path):
    project = Project(tmp_path, SOURCE, TARGET).decide(pair(None, "grand_total"), pair("unit_price", None))
    with project.file.open("a") as file:
        file.write(write_jsonl(tmp_path / "row.jsonl", [TOTAL]).read_text())
    assert project.findings() == []
    project.map().write(target=TARGET | {"grand_total": "integer"})
    assert project.map().row("$.grand_total", "target")["compute"] == TOTAL["compute"]


def test_nothing_is_proposed_inside_a_computed_object(tmp_path):
    box = {"target": "$.box", "from": {"sku": "$.sku"}, "compute": "{'sku': upper(sku)}"}
    project = Project(tmp_path, {"sku": "string"}, {"box": object_schema(sku="string")}).decide(box)
    assert [row["kind"] for row in project.rows] == ["computed"]


def test_evaluate_and_the_tables_count_a_pair_for_each_input(project):
    gold = [pair("unit_price", "grand_total"), pair("lines", "grand_total"), pair("id", "id")]
    result = ari_cli.evaluate(project.file, write_jsonl(project.folder / "gold.jsonl", gold))
    assert (result.metrics.right, result.metrics.missed) == (3, 0)
    assert ari_cli.evaluate(project.file, project.file).metrics.right == 5
    assert ari_cli.export_mapping(project.file, "csv").count('"$.grand_total","computed"') == 3
    assert ari_cli.export_mapping(project.file, "sssom").count("skos:relatedMatch") == 3


def test_a_faulty_expression_names_the_line_and_the_place(ari, project):
    write_jsonl(project.file, [pair("id", "id"), TOTAL | {"compute": "price + currency.upper()"}])
    message = ari("check", "m.jsonl", "--source", "s.json", "--target", "t.json", status=2).stderr
    assert "m.jsonl, line 2: compute, character 9 (`currency.upper()`)" in message


@pytest.mark.parametrize(
    ("lines", "findings"),
    [
        (LINES, [("cannot-apply", "$.grand_total")]),
        ({"type": "array", "items": {"type": "object"}}, []),
        ({"type": "array", "items": {"additionalProperties": object_schema(a="number")}}, []),
    ],
)
def test_a_quoted_key_must_be_one_that_an_input_can_have(tmp_path, lines, findings):
    row = TOTAL | {"compute": "sum(x['costs'] for x in lines)"}
    assert Project(tmp_path, SOURCE | {"lines": lines}, TARGET).decide(row).findings() == findings


def test_a_renamed_field_inside_an_input_reopens_it_though_another_row_follows_the_rename(tmp_path):
    project = Project(tmp_path, SOURCE, TARGET | {"lines": LINES}).decide(TOTAL)
    assert project.pairs["$.lines[*].cost"] == "$.lines[*].cost"
    project.write(SOURCE | {"lines": {"type": "array", "items": object_schema(sku="string", costs="number")}})
    assert "$.lines[*].costs" in project.map().pairs
    assert total_in(project.map())["status"] == "needs-review"
