import pytest

from tests.mapping.project import Project
from tests.review.customers import RIGHT, accepted_in, mapped, row_of, rows_in
from tests.support import object_schema

ADDRESS = [source for source in RIGHT if source.startswith("$.address")]


def test_no_target_covers_all_below_and_names_the_decisions_that_it_takes_back(ari, tmp_path):
    file = mapped(tmp_path, "$.address.city")
    done = ari("review", file, "--no-target", "address")
    assert {(source, None) for source in ADDRESS} <= accepted_in(file)
    assert not [row for row in rows_in(file) if row["kind"] == "match" and row["source"] in ADDRESS]
    assert "$.address.zip -> $.postalAddress.postalCode" in done.stderr and "city" not in done.stderr


def test_what_the_same_call_says_of_a_field_below_stands(ari, tmp_path):
    file = mapped(tmp_path)
    zip_code = "address.zip=postalAddress.postalCode"
    ari("review", file, "--no-target", "address", "--match", zip_code, "--accept", "address.city")
    assert [row_of(file, source)["target"] for source in ADDRESS] == [
        None,
        None,
        "$.postalAddress.cityName",
        "$.postalAddress.postalCode",
    ]


@pytest.mark.parametrize("option", ["--no-target", "--no-source"])
def test_no_element_of_a_list_without_counterpart_is_matched(ari, tmp_path, option):
    phone = object_schema(type={"enum": ["mobile", "home"]}, number="string")
    schemas = [
        {"phones": {"type": "array", "items": phone}},
        {"mobile_phone": "string", "home_phone": "string"},
    ]
    shared = {"email": "string"}
    project = Project(tmp_path, *(shared | each for each in schemas[:: 1 if option == "--no-target" else -1]))
    assert "?" in str(project.map().pairs)
    ari("review", project.file, option, "phones", "--accept-group", "$")
    assert project.pairs == project.map().pairs == {"$.email": "$.email"}
    ari("review", project.file, "--accept-group", "$")
    record = '{"email":"a","phones":[{"type":"home","number":"1"}]}'
    assert ari(
        "apply", project.file, stdin=record if option == "--no-target" else '{"email":"a"}'
    ).stdout == ('{"email":"a"}\n')
