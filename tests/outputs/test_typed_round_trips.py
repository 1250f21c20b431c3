"""What Avro, Parquet and xlsx have in common: records come back as they went in."""

import base64
import gzip
from decimal import Decimal

import fastavro
import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ari_cli.support.errors import AriError
from tests.records.typed_files import copy, read, read_back, write
from tests.support import object_schema, write_json

TYPED = [".avro", ".parquet"]
LINE = object_schema(sku="string", qty="integer") | {"required": ["sku"]}
SCHEMA = object_schema(
    id="integer",
    text="string",
    ratio="number",
    price={"type": "number", "multipleOf": 0.01},
    paid="boolean",
    day={"type": "string", "format": "date"},
    at={"type": "string", "format": "date-time"},
    photo={"type": "string", "format": "byte"},
    buyer=object_schema(**{"first name": "string"}) | {"required": ["first name"]},
    lines={"type": "array", "items": LINE},
    grid={"type": "array", "items": {"type": "array", "items": {"type": ["integer", "null"]}}},
    labels={"type": "object", "additionalProperties": {"type": "string"}},
    extra={"type": "object"},
) | {"required": ["id"]}
TEXTS = st.text(st.characters(codec="utf-8"), max_size=8) | st.sampled_from(
    ["=1+1", "NULL", " a ", "007", "_x000D_", "a\r\nb", "4.00638E+12", "1.234", "<r>&</r>", "Total"]
)
LONGS = st.integers(-(2**63), 2**63 - 1)
RECORDS = st.fixed_dictionaries(
    {"id": LONGS},
    optional={
        "text": TEXTS,
        "ratio": st.floats(-1e60, 1e60).map(lambda number: Decimal(repr(number))),
        "price": st.integers(-(10**20), 10**20).map(lambda cents: Decimal(f"{cents}e-2")),
        "paid": st.booleans(),
        "day": st.dates().map(str),
        "at": st.datetimes().map(lambda moment: moment.isoformat() + "+05:30"),
        "photo": st.binary(min_size=1, max_size=5).map(lambda content: base64.b64encode(content).decode()),
        "buyer": st.fixed_dictionaries({"first name": TEXTS}),
        "lines": st.lists(st.fixed_dictionaries({"sku": TEXTS}, optional={"qty": LONGS}), max_size=2),
        "grid": st.lists(st.lists(st.none() | LONGS, max_size=2), max_size=2),
        "labels": st.dictionaries(TEXTS, TEXTS, max_size=2),
        "extra": st.dictionaries(TEXTS, st.none() | st.integers() | st.lists(TEXTS, max_size=1), max_size=2),
    },
)


def ids_by_another_library(file):
    if file.suffix == ".parquet":
        return [row["id"] for row in pq.read_table(file).to_pylist()]
    if file.suffix == ".avro":
        with file.open("rb") as stream:
            return [record["id"] for record in fastavro.reader(stream)]
    return [int(row[0]) for row in openpyxl.load_workbook(file).active.iter_rows(2, values_only=True)]


@pytest.mark.parametrize("suffix", [*TYPED, ".xlsx"])
@settings(max_examples=15)
@given(records=st.lists(RECORDS, max_size=12))
def test_records_come_back_unchanged(tmp_path_factory, suffix, records):
    folder = tmp_path_factory.mktemp("trip")
    schema, file = write_json(folder / "schema.json", SCHEMA), folder / f"out{suffix}"
    assert write(records, file, schema) == []
    assert ids_by_another_library(file) == [record["id"] for record in records]
    assert read_back(file, schema) == records


@pytest.mark.parametrize(("suffix", "count"), [(".avro", 30_000), (".parquet", 30_000), (".xlsx", 3000)])
def test_the_bytes_depend_on_the_records_alone(tmp_path, suffix, count):
    schema = write_json(tmp_path / "schema.json", object_schema(id="integer", text="string"))
    records = [{"id": number, "text": f"{number:020}"} for number in range(count)]
    plain, packed, again = (tmp_path / name for name in (f"a{suffix}", f"b{suffix}.gz", f"c{suffix}"))
    write(records, plain, schema)
    write(records, packed, schema)
    copy(packed, again, schema, jobs=2)  # in batches of another size, some of them in workers
    assert plain.read_bytes() == gzip.decompress(packed.read_bytes()) == again.read_bytes()


@pytest.mark.parametrize("suffix", TYPED)
def test_a_value_that_cannot_be_held_rejects_its_record(tmp_path, suffix):
    schema, file = write_json(tmp_path / "schema.json", SCHEMA), tmp_path / f"out{suffix}"
    kept = {"id": Decimal("3.0"), "ratio": Decimal("19.99")}
    refused = {
        "$.id": {"id": 2**63},
        "$.ratio": {"id": 1, "ratio": Decimal("0.12345678901234567891")},
        "$.price": {"id": 1, "price": 10**36},
        "$.lines[1].qty": {"id": 1, "lines": [{"sku": "a"}, {"sku": "b", "qty": -(2**64)}]},
        "$.buyer.age": {"id": 1, "buyer": {"first name": "A", "age": 3}},
    }
    rejects = write([*refused.values(), kept], file, schema)
    assert [reject["path"] for reject in rejects] == list(refused)
    assert read_back(file, schema) == [kept]


@pytest.mark.parametrize("suffix", TYPED)
def test_null_is_absent_where_the_target_takes_no_null(tmp_path, suffix):
    nullable = {"type": ["string", "null"]}
    members = {"a": "string", "b": nullable, "c": object_schema(d="string")}
    schema = write_json(tmp_path / "schema.json", object_schema(**members) | {"required": ["b"]})
    file, back = tmp_path / f"out{suffix}", tmp_path / "back.jsonl"
    write([{"b": None}], file, schema)
    assert read(file) == [{"a": None, "b": None, "c": None}]
    assert read_back(file, schema) == [{"b": None}]
    assert copy(file, back, file, schema) == []  # by the file's own schema
    assert read(back) == [{"b": None}]


@pytest.mark.parametrize("suffix", TYPED)
def test_a_recursive_or_mixed_value_is_kept_as_json(tmp_path, suffix):
    node = object_schema(id={"type": ["integer", "string"]}, below={"type": "array", "items": {"$ref": "#"}})
    schema, file = write_json(tmp_path / "schema.json", node), tmp_path / f"out{suffix}"
    records = [{"id": "1", "below": [{"id": 1, "below": [{"id": 2, "below": []}]}]}]
    assert write(records, file, schema) == []
    assert read(file) == records


@pytest.mark.parametrize("suffix", [*TYPED, ".xlsx"])
def test_a_file_that_is_cut_short_is_named(tmp_path, suffix):
    schema, file = write_json(tmp_path / "schema.json", SCHEMA), tmp_path / f"out{suffix}"
    write([{"id": 1}], file, schema)
    whole = file.read_bytes()
    for length in 0, 10, len(whole) // 2, len(whole) - 20, len(whole) - 3:
        file.write_bytes(whole[:length])
        with pytest.raises(AriError, match=f"out{suffix}"):
            read(file)


def test_map_and_apply_take_the_nulls_of_a_file_as_absent(tmp_path, ari):
    home = object_schema(city="string", zip="string")
    schema = write_json(tmp_path / "schema.json", object_schema(id="integer", email="string", home=home))
    records = [{"id": 1}, {"id": 2, "email": "a@example.org", "home": {"city": "Oslo"}}]
    write(records, tmp_path / "in.parquet", schema)
    ari("map", "in.parquet", schema, "-o", "proposed.jsonl")
    ari("apply", "proposed.jsonl", "in.parquet", "--trust", "confident", "-o", "out.jsonl")
    assert read(tmp_path / "out.jsonl") == records
