import pytest

from ari_cli import AriError
from ari_cli.guidance.patterns import covered_by
from ari_cli.schema.tree import FieldTree
from tests.mapping.project import Project, pair
from tests.support import object_schema

PATHS = (
    "$.meta",
    "$.meta.id",
    "$.metal",
    "$.lines",
    "$.lines[*].meta",
    "$.lines[*].tax_id",
    "$['Unit Price?']",
)
FIELDS = {"email": "string", "home": object_schema(city="string", country="string")}


@pytest.mark.parametrize(
    ("pattern", "covered"),
    [
        ("$.meta", ["$.meta", "$.meta.id"]),
        ("meta*", ["$.meta", "$.meta.id", "$.metal"]),
        ("$..meta", ["$.meta", "$.meta.id", "$.lines[*].meta"]),
        ("$..*id", ["$.meta.id", "$.lines[*].tax_id"]),
        ("$.meta.*", ["$.meta.id"]),
        ("$.lines[*].tax_*", ["$.lines[*].tax_id"]),
        ("lines.tax_*", ["$.lines[*].tax_id"]),
        ("$..['Unit *?']", ["$['Unit Price?']"]),
        ("$.met?", []),
    ],
)
def test_a_pattern_covers_the_fields_that_fit_and_all_below_them(pattern, covered):
    assert covered_by(pattern, FieldTree.of_paths(PATHS), "hints") == covered


def test_a_filter_is_no_pattern():
    with pytest.raises(AriError, match="is no pattern from"):
        covered_by("$.lines[?@.a==1]", FieldTree.of_paths(PATHS), "hints")


@pytest.mark.parametrize("side", ["source", "target"])
def test_ignored_fields_are_decided_for_as_long_as_the_hints_say_so(tmp_path, side):
    project = Project(tmp_path, FIELDS, FIELDS)
    mapped = project.map({"ignore": {side: "ho*"}, "pin": [pair("home.city", "home.city")]})
    (row,) = (row for row in mapped.rows if row.get(side) == "$.home.country")
    assert (row["kind"], row["status"], row["by"]) == ("unmatched", "accepted", "hints")
    assert mapped.pairs["$.home.city"] == "$.home.city"
    assert project.map({"ignore": ["email"]}).pairs == {
        path: path for path in ("$.home", "$.home.city", "$.home.country")
    }


def test_no_element_of_an_ignored_list_is_matched(tmp_path):
    phone = object_schema(type={"enum": ["mobile", "home"]}, number="string")
    listed = {"phones": {"type": "array", "items": phone}}
    project = Project(tmp_path, listed, {"mobile_phone": "string", "home_phone": "string"})
    assert any("?" in source for source in project.map().pairs)
    mapped = project.map({"ignore": "phones"})
    assert not mapped.pairs
    assert [row["source"] for row in mapped.rows if row.get("by")] == [
        "$.phones",
        "$.phones[*].type",
        "$.phones[*].number",
    ]


def test_the_same_row_copies_no_ignored_field(ari, tmp_path):
    project = Project(tmp_path, FIELDS, FIELDS).map({"ignore": "$..country"}, same="always")
    ari("review", project.file, "--accept-group", "$")
    record = '{"email":"a","home":{"city":"Ely","country":"GB"}}'
    assert ari("apply", project.file, stdin=record).stdout == '{"email":"a","home":{"city":"Ely"}}\n'
