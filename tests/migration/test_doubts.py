"""Rows that are the right pair, and still not confident: for their structure, or for their samples."""

import pytest

from tests.mapping.project import Project, pair
from tests.support import object_schema, rows_of, write_jsonl

PAIRS = {"type": "array", "items": object_schema(key="string", value="string")}
MAP = {"type": "object", "additionalProperties": {"type": "string"}}


def test_a_list_of_pairs_is_no_object(tmp_path):
    source, target = PAIRS, object_schema(key="string", value="string")
    project = Project(tmp_path, {"id": "string", "labels": source}, {"id": "string", "labels": target}).map()
    assert "$.labels" in project.pairs
    assert [
        row["source"] for row in project.rows if row["status"] == "confident" and row["kind"] == "match"
    ] == ["$.id"]


def test_min_beside_max_is_no_minute(tmp_path):
    project = Project(tmp_path, {"delay_min": "integer", "delay_max": "integer"}, {"delay_ms": "integer"})
    row = project.map(hints={"forbid": [pair("delay_max", "delay_ms")]}).row("$.delay_min")
    assert (row["target"], row["status"], row.get("convert")) == ("$.delay_ms", "needs-review", None)


def test_a_container_speaks_for_its_fields(tmp_path):
    box, channels = object_schema(width="number"), object_schema(sms="boolean")
    source = {"box": box | {"description": "Dimensions in inches"}, "opt_outs": channels}
    target = {"box": box | {"description": "Dimensions in centimeters"}, "opt_ins": channels}
    project = Project(tmp_path, source, target).map()
    width, sms = project.row("$.box.width"), project.row("$.opt_outs.sms")
    assert (width["status"], float(width["convert"]["scale"])) == ("needs-review", 2.54)
    assert (sms["status"], sms["convert"]) == ("needs-review", {"invert": True})


@pytest.mark.parametrize(("source", "target"), [("disabled", "enabled"), ("is_private", "is_public")])
def test_opposite_flags_find_each_other(tmp_path, source, target):
    project = Project(
        tmp_path, {"id": "string", source: "boolean"}, {"id": "string", target: "boolean"}
    ).map()
    assert project.row(f"$.{source}")["convert"] == {"invert": True}


@pytest.mark.parametrize(("unit", "status"), [("seconds", "confident"), ("minutes", "needs-review")])
def test_the_values_of_two_maps_must_mean_the_same(tmp_path, unit, status):
    source, target = (
        {"waits": MAP | {"additionalProperties": {"type": "integer", "description": f"In {each}"}}}
        for each in ("seconds", unit)
    )
    assert Project(tmp_path, source, target).map().row("$.waits")["status"] == status


def test_a_unit_in_a_keyword_of_its_own(tmp_path):
    source, target = {"type": "number", "unit": "m"}, {"type": "number", "x-unit": "cm"}
    project = Project(tmp_path, {"length": source}, {"length": target}).map()
    assert project.row("$.length")["convert"] == {"scale": "100"}


def tree(label):
    node = object_schema(**{label: "string"}, children={"type": "array", "items": {"$ref": "#/$defs/Node"}})
    return object_schema(id="string", root={"$ref": "#/$defs/Node"}) | {"$defs": {"Node": node}}


@pytest.mark.parametrize("label", ["first_name", "firstName"])
def test_a_recursive_field_is_confident_where_the_rows_hold_inside(tmp_path, label):
    project = Project(tmp_path, tree("first_name"), tree(label)).map()
    assert project.row("$.root.children")["status"] == "confident"


def test_a_field_that_is_recursive_on_one_side_needs_review(tmp_path):
    flat = object_schema(
        firstName="string", children={"type": "array", "items": object_schema(firstName="string")}
    )
    project = Project(tmp_path, tree("first_name"), object_schema(id="string", root=flat)).map()
    assert project.row("$.root.children")["status"] == "needs-review"


def sampled(folder, source, target, records, target_records=None):
    project = Project(folder, source, target)
    options = {"source_samples": write_jsonl(folder / "r.jsonl", records)}
    if target_records:
        options["target_samples"] = write_jsonl(folder / "tr.jsonl", target_records)
    return project.map(**options)


PERCENT, FRACTION = ({"type": "number", "description": f"As a {unit}"} for unit in ("percentage", "fraction"))
ANY_TEXT = {"type": ["string", "null"]}


def described(description):
    return {"type": "string", "description": description}


@pytest.mark.parametrize(
    ("source", "target", "values", "target_values", "doubt"),
    [
        ("string", "integer", ["17", "4"], None, None),
        ("string", "integer", ["17", "n/a-secret"], None, "1 of 2 sample values would be rejected"),
        ("string", "integer", ["17", "12E3"], None, "powers of ten"),
        ("string", {"type": "string", "maxLength": 5}, ["a", "secret!"], None, '"maxLength"'),
        ("string", {"type": "string", "format": "email"}, ["secret"], None, '"format"'),
        ("string", {"type": "string", "enum": ["A", "B"]}, ["a", "secret"], None, '"enum"'),
        (ANY_TEXT, "string", ["secret", None], None, "takes no null"),
        ({"type": "array", "items": {"type": "string"}}, "string", [["secret", "b"]], None, "rejected"),
        ("number", "number", [1999, 2500], [19.99, 12.5], "differ widely"),
        (PERCENT, FRACTION, [0.1, 0.25], None, "look like fractions"),
        (PERCENT, FRACTION, [0.5, 25], None, None),
        (FRACTION, PERCENT, [10, 25], None, "look like percentages"),
        ("number", "number", [19, 250], [19.99, 12.5], None),
        ("string", "string", ["M", "F", "M", "M"], ["male", "female"], "spell their values"),
        ("string", "string", ["DE", "DE"], ["FR"], None),
        ("string", described("In ISO 8601"), ["03/25/1980", "12/01/1975"], None, "ISO 8601, which 2 of 2"),
        ("string", described("In ISO 8601"), ["2024-03-18 09:30"], None, "ISO 8601"),
        ("string", described("In ISO 8601"), ["2024-03-18", "2024-03-18T09:30:00.5+01:00"], None, None),
        ("string", described("An ISO 8601 duration"), ["PT1H30M", "P3D"], None, None),
        ("string", described("An ISO 8601 duration"), ["1:30"], None, "ISO 8601"),
        (
            "string",
            described("In E.164 format"),
            ["(617) 555-0100", "+16175550100"],
            None,
            "E.164, which 1 of 2",
        ),
        ("string", described("An IANA time zone"), ["Eastern Time"], None, "IANA"),
        ("string", described("An IANA time zone"), ["America/New_York", "UTC", "Etc/GMT+1"], None, None),
        ("string", described("ISO 3166-1 alpha-2"), ["+49"], None, "ISO 3166"),
        ("string", described("Two-letter state code"), ["New York"], None, "2 letters"),
        ("integer", described("5-digit ZIP code"), [2110, 10001], None, "5 digits, which 1 of 2"),
        ("string", described("An ISO 639 code, then an ISO 3166 code"), ["en US"], None, None),
    ],
)
def test_a_row_that_fails_on_its_samples_needs_review(tmp_path, source, target, values, target_values, doubt):
    records, target_records = (
        [{"amount": value} for value in side or ()] for side in (values, target_values)
    )
    project = sampled(tmp_path, {"amount": source}, {"amount": target}, records, target_records)
    row = project.row("$.amount")
    assert row["status"] == ("confident" if doubt is None else "needs-review")
    assert (doubt or "") in row.get("note", "") and "secret" not in project.file.read_text()


def test_samples_are_tried_inside_lists_and_by_every_way_to_a_mapping(tmp_path, ari):
    line = object_schema(sku="string", name="string")
    source, target = (
        {"lines": {"type": "array", "items": item}} for item in (line, line | {"required": ["sku"]})
    )
    project = sampled(tmp_path, source, target, [{"lines": [{"sku": "a"}, {"name": "b"}, {}]}])
    assert "2 of the samples lack it" in project.row("$.lines[*].sku")["note"]
    scores = ari(
        "score", stdin=ari("featurize", "s.json", "t.json", "--source-samples", "r.jsonl").stdout
    ).stdout
    assert rows_of(ari("solve", stdin=scores).stdout)[1:] == project.rows
    ari("review", "m.jsonl", "--no-target", "$.lines[*].name")
    assert project.row("$.lines[*].sku")["status"] == "needs-review"

    (tmp_path / "r.jsonl").unlink()
    untried = ari("solve", stdin=scores)
    assert "cannot be read again" in untried.stderr
    assert {row["status"] for row in rows_of(untried.stdout)[2:]} == {"needs-review"}


@pytest.mark.parametrize(
    ("source", "target", "convert", "value", "result"),
    [
        ("wait_seconds", "wait_ms", None, 2, 2000),
        ("wait_seconds", "wait_ms", {"scale": 1}, 2, 2),
        ("temp_c", "temp_f", None, 2, None),
        ("temp_c", "temp_f", {"scale": 1}, 2, 2),
        ("hidden", "visible", None, True, False),
        ("hidden", "visible", {"invert": False}, True, True),
    ],
)
def test_a_row_without_a_conversion_is_never_copied_against_its_schemas(
    tmp_path, ari, source, target, convert, value, result
):
    kind = "boolean" if value is True else "number"
    Project(tmp_path, {source: kind}, {target: kind})
    write_jsonl(tmp_path / "m.jsonl", [pair(source, target, convert=convert)])
    write_jsonl(tmp_path / "r.jsonl", [{source: value}])
    done = ari(
        "apply",
        "m.jsonl",
        "r.jsonl",
        "--source",
        "s.json",
        "--target",
        "t.json",
        status=2 if result is None else 0,
    )
    assert rows_of(done.stdout) == ([] if result is None else [{target: result}])


@pytest.mark.parametrize(
    ("card", "bank", "status"),
    [
        ("In cents", "In dollars", "needs-review"),
        ("1 = paid, 2 = open", "1 = open, 2 = paid", "needs-review"),
        ("The charge, in cents", "What was sent, in cents", "confident"),
    ],
)
def test_the_branches_of_a_union_must_agree_on_what_a_value_means(tmp_path, card, bank, status):
    def payment(description):
        return object_schema(amount={"type": "number", "description": description})

    source, target = {"payment": {"anyOf": [payment(card), payment(bank)]}}, {"payment": payment(card)}
    assert Project(tmp_path, source, target).map().row("$.payment.amount")["status"] == status


@pytest.mark.parametrize(("example", "status"), [("05/06/2024", "needs-review"), ("03/04/2024", "confident")])
def test_two_ambiguous_dates_need_not_have_one_format(tmp_path, example, status):
    source, target = ({"born": {"type": "string", "examples": [each]}} for each in ("03/04/2024", example))
    assert Project(tmp_path, source, target).map().row("$.born")["status"] == status


def test_a_moment_is_no_time_of_day(tmp_path):
    source, target = ({"opens": {"type": "string", "format": name}} for name in ("date-time", "time"))
    assert Project(tmp_path, source, target).map().row("$.opens")["status"] == "needs-review"
