import json

import pytest

from ari_cli.records.raw import SAMPLED_RECORDS
from ari_cli.schema.reader import read_schema
from tests.schema.reading import by_path, paths, validator, write
from tests.support import object_schema, write_jsonl

RECORDS = [
    {"id": 1, "email": "quokka@example.com", "lines": [{"sku": "ZEBU-77", "price": 1}], "note": None},
    {
        "id": 2,
        "email": "wombat@example.com",
        "lines": [{"price": 8675.309}],
        "note": None,
        "on": "2031-07-19",
    },
]


def test_infer_prints_the_schema(ari, tmp_path):
    printed = json.loads(ari("infer", write_jsonl(tmp_path / "a.jsonl", RECORDS)).stdout)
    line = object_schema(sku="string", price="number") | {"required": ["price"]}
    assert printed["required"] == ["id", "email", "lines", "note"]
    assert printed["properties"] == {
        "id": {"type": "integer"},
        "email": {"type": "string", "format": "email"},
        "lines": {"type": "array", "items": line},
        "note": {},
        "on": {"type": "string", "format": "date"},
    }


@pytest.mark.parametrize(
    ("cells", "type", "format"),
    [
        (["01234", "20500"], "string", None),
        (["+4930123", "+4930124"], "string", None),
        (["12E4", "7"], "string", None),
        (["0", "-7", ""], "integer", None),
        (["0.50", "7", "1.5E+3"], "number", None),
        (["TRUE", "false"], "boolean", None),
        (["2024-02-29", ""], "string", "date"),
        (["2023-02-29"], "string", None),
        (["2024-02-29T12:00:00Z"], "string", "date-time"),
        (["2024-02-29T12:00:00"], "string", None),
        (["https://example.com/a?b=c"], "string", "uri"),
        (["123e4567-e89b-12d3-a456-426614174000"], "string", "uuid"),
    ],
)
def test_the_type_of_a_column(tmp_path, cells, type, format):
    schema = read_schema(write(tmp_path / "a.csv", "key,it\n" + "".join(f"k,{cell}\n" for cell in cells)))
    field = by_path(schema)["$.it"]
    assert (field.types, field.format, field.required, schema.warnings) == ((type,), format, all(cells), ())
    assert type != "string" or validator(schema)({"key": "k", "it": cells[0]})


@pytest.mark.parametrize(
    ("cells", "type", "cause"),
    [
        (["1,50", "2"], "number", None),
        (["31.01.2025"], "string", None),
        (["1", "2", "n/a"], "string", "1 of its 3"),
        (["1.250", "2.000"], "number", "pass --decimal"),
    ],
)
def test_a_column_that_may_be_misread_gets_a_warning(tmp_path, cells, type, cause):
    schema = read_schema(write(tmp_path / "a.csv", "key;it\n" + "".join(f"k;{cell}\n" for cell in cells)))
    assert by_path(schema)["$.it"].types == (type,)
    assert [cause in warning for warning in schema.warnings] == ([True] if cause else [])


def test_a_header_alone_is_a_template(tmp_path):
    assert paths(read_schema(write(tmp_path / "a.csv", "id,Full name\n"))) == ["$.id", "$['Full name']"]


@pytest.mark.parametrize(
    ("content", "inferred"),
    [
        ({"type": "Feature", "properties": {"name": "Oslo"}, "geometry": None}, True),
        ({"id": 1, "properties": {"email": {"value": "x"}}}, True),
        ({"title": "Order", "items": [{"sku": "A"}]}, True),
        ([{"type": "object", "properties": {"a": 1}}], True),
        ({"version": 1, "properties": {"name": {"description": "A name."}}}, False),
        ({"properties": {"name": {}}}, False),
    ],
)
def test_records_are_told_from_schemas(tmp_path, content, inferred):
    assert read_schema(write(tmp_path / "a.json", content)).inferred is inferred


@pytest.mark.parametrize("key", ["user{}@example.com", "2025-01-{:02}", "9000{}", "name_{:c}"])
def test_keys_that_are_data_make_a_map(tmp_path, key):
    keys = [key.format(number + 0x4E00 * ("c}" in key)) for number in range(1, 29)]
    file = write_jsonl(tmp_path / "a.jsonl", [{"by": {key: {"count": 1}}} for key in keys])
    assert paths(read_schema(file)) == ["$.by", "$.by.*.count"]


def test_the_sample_is_bounded(tmp_path):
    file = write(tmp_path / "a.json", "[" + '{"a":1},' * SAMPLED_RECORDS + '{"late":1}, broken')
    assert paths(read_schema(file)) == ["$.a"]


def test_samples_reach_their_fields(tmp_path):
    document = object_schema(
        tags={"items": {"type": "string"}},
        stock={"properties": {"all": {}}, "additionalProperties": object_schema(count="integer")},
        pair={"prefixItems": [{}, {}]},
    )
    record = {"tags": ["a", "b"], "stock": {"all": 9, "x": {"count": 4}}, "pair": [5, 6], "other": 7}
    schema = read_schema(write(tmp_path / "a.json", document), samples=write(tmp_path / "b.json", record))
    assert {field.path: field.samples for field in schema.fields if field.samples} == {
        "$.tags": ("a", "b"),
        "$.stock.all": (9,),
        "$.stock.*.count": (4,),
        "$.pair[0]": (5,),
        "$.pair[1]": (6,),
    }


def test_columns_reach_nested_fields_in_any_case(tmp_path):
    file = write(tmp_path / "a.json", object_schema(buyer=object_schema(name="string")))
    schema = read_schema(file, samples=write(tmp_path / "a.csv", "Buyer.Name,x\nAnn,1\n"))
    assert by_path(schema)["$.buyer.name"].samples == ("Ann",)
    assert (
        "has no value for any field"
        in read_schema(file, samples=write(tmp_path / "b.csv", "x\n1\n")).warnings[0]
    )


@pytest.mark.parametrize("command", ["featurize", "map"])
@pytest.mark.parametrize(
    "arguments",
    [
        ["a.jsonl", "a.jsonl"],
        ["a.json", "a.json", "--source-samples", "a.jsonl", "--target-samples", "a.jsonl"],
    ],
)
def test_no_sample_value_is_written(ari, tmp_path, command, arguments):
    write_jsonl(tmp_path / "a.jsonl", RECORDS)
    write(
        tmp_path / "a.json",
        object_schema(email="string", on="string", lines={"items": object_schema(sku={})}),
    )
    done = ari(command, *arguments)
    assert "$.lines[*].sku" in done.stdout
    for value in "quokka", "wombat", "zebu", "8675.309", "2031-07":
        assert value not in (done.stdout + done.stderr).lower()
