from decimal import Decimal

import pytest

from ari_cli.api.applying import ApplyOptions, apply_mapping
from ari_cli.schema.reader import read_schema
from ari_cli.values.scalars import decode_exactly
from tests.schema.reading import by_path, write
from tests.support import object_schema, write_jsonl

PERSON = object_schema(
    first_name="string",
    height="number",
    home=object_schema(zip="string"),
    tags={"type": "array", "items": {"type": "string"}},
)
TABLE = 'First Name,HEIGHT,Home.Zip,tags\nAnn,1.70,01234,"[""a"",""b""]"\nBo,,,\n'
RECORDS = [
    {"first_name": "Ann", "height": Decimal("1.70"), "home": {"zip": "01234"}, "tags": ["a", "b"]},
    {"first_name": "Bo"},
]


def sampled(tmp_path, document, table):
    return read_schema(write(tmp_path / "s.json", document), samples=write(tmp_path / "a.csv", table))


def test_a_respelled_column_gives_its_values_to_its_field(tmp_path):
    fields = by_path(sampled(tmp_path, PERSON, TABLE))
    assert {path: field.samples for path, field in fields.items() if field.samples} == {
        "$.first_name": ("Ann", "Bo"),
        "$.height": ("1.70",),
        "$.home.zip": ("01234",),
        "$.tags": ("a", "b"),
    }


def test_sampled_records_are_those_that_apply_sees(tmp_path):
    schema = sampled(tmp_path, PERSON, TABLE)
    rows = [{"source": f"$.{name}", "target": f"$.{name}"} for name in PERSON["properties"]]
    options = ApplyOptions(source=tmp_path / "s.json", target=tmp_path / "s.json")
    output = tmp_path / "out.jsonl"
    apply_mapping(write_jsonl(tmp_path / "m.jsonl", rows), tmp_path / "a.csv", output, options=options)
    assert schema.sampled_records() == list(map(decode_exactly, output.read_text().splitlines())) == RECORDS


def test_the_rows_of_a_table_are_the_items_of_a_root_list(tmp_path):
    schema = sampled(tmp_path, {"type": "array", "items": PERSON}, TABLE)
    assert schema.sampled_records() == RECORDS
    assert by_path(schema)["$[*].first_name"].samples == ("Ann", "Bo")


@pytest.mark.parametrize("table", ["First Name,n\nAnn,1\n", "FIRST_NAME,n\nAnn,1\n"])
def test_a_column_that_fits_two_fields_serves_neither(tmp_path, table):
    schema = sampled(tmp_path, object_schema(first_name="string", firstName="string", n="integer"), table)
    assert [field.path for field in schema.fields if field.samples] == ["$.n"]


def test_a_header_alone_is_no_record(tmp_path):
    schema = read_schema(write(tmp_path / "a.csv", "id,name\n"))
    assert (list(by_path(schema)), schema.sampled_records()) == (["$.id", "$.name"], [])


def test_an_empty_cell_makes_no_optional_object_appear(tmp_path):
    buyer = object_schema(name="string", age="integer") | {"required": ["name"]}
    schema = sampled(
        tmp_path, object_schema(id="string", buyer=buyer), "id,buyer.name,buyer.age\na,,\nb,,3\n"
    )
    assert schema.sampled_records() == [{"id": "a"}, {"id": "b", "buyer": {"age": 3, "name": ""}}]
