import io
import json
from datetime import UTC, date, datetime, time
from decimal import Decimal
from uuid import UUID

import fastavro
import pytest

from ari_cli.schema.reader import read_schema
from ari_cli.support.errors import AriError
from tests.records.typed_files import read, read_back, write
from tests.support import object_schema, write_json

ID = "123e4567-e89b-12d3-a456-426614174000"


def record(name="Row", /, **types):
    return {
        "type": "record",
        "name": name,
        "fields": [{"name": key, "type": kind} for key, kind in types.items()],
    }


def logical(base, name, **more):
    return {"type": base, "logicalType": name, **more}


def avro_file(file, schema, records, **options):
    with file.open("wb") as stream:
        fastavro.writer(stream, schema, records, **options)
    return file


def by_fastavro(file):
    reader = fastavro.reader(io.BytesIO(file.read_bytes()))
    return json.loads(reader.metadata["avro.schema"]), list(reader)


MONEY = logical("fixed", "decimal", size=8, precision=12, scale=2) | {"name": "Money"}
# A type, a value as fastavro has it, and that value in a record.
VALUES = [
    ("float", 1.100000023841858, Decimal("1.1")),
    ("double", 19.99, Decimal("19.99")),
    ("bytes", b"\xff\0", "/wA="),
    ({"type": "fixed", "name": "Two", "size": 2}, b"ab", "YWI="),
    ({"type": "enum", "name": "State", "symbols": ["NEW", "PAID"]}, "PAID", "PAID"),
    (
        logical("bytes", "decimal", precision=50, scale=2),
        Decimal(f"-{'9' * 48}.28"),
        Decimal(f"-{'9' * 48}.28"),
    ),
    (MONEY, Decimal("-1.28"), Decimal("-1.28")),
    (logical("string", "uuid"), UUID(ID), ID),
    (logical("int", "date"), date(1, 1, 1), "0001-01-01"),
    (logical("int", "time-millis"), time(9, 30, 0, 500_000), "09:30:00.500"),
    (
        logical("long", "timestamp-millis"),
        datetime(1969, 12, 31, 23, 59, 59, 1000, UTC),
        "1969-12-31T23:59:59.001Z",
    ),
    (logical("long", "local-timestamp-micros"), datetime(2024, 3, 31, 2, 30), "2024-03-31T02:30:00"),
    (logical("string", "timestamp-millis"), "misplaced", "misplaced"),
    (["null", logical("int", "date"), "long"], 2**40, 2**40),
    (["double", "long"], 2**53 + 1, 2**53 + 1),
    (["bytes", "string"], "abcd", "abcd"),
    ([record("Card", last4="string"), record("Bank", iban="string")], {"iban": "x"}, {"iban": "x"}),
    ({"type": "map", "values": {"type": "array", "items": "double"}}, {"a": [0.1]}, {"a": [Decimal("0.1")]}),
]


def test_each_type_is_read_and_written_as_another_library_has_it(tmp_path):
    types, stored, values = (
        {f"v{at}": each for at, each in enumerate(column)} for column in zip(*VALUES, strict=True)
    )
    schema = record(**types) | {"namespace": "shop", "doc": "All types"}
    assert read(avro_file(tmp_path / "theirs.avro", schema, [stored])) == [values]
    assert write([values], tmp_path / "ours.avro", write_json(tmp_path / "row.avsc", schema)) == []
    assert by_fastavro(tmp_path / "ours.avro") == (schema, [stored])


def test_types_that_python_lacks_keep_every_digit(tmp_path):
    types = {"at": logical("long", "timestamp-nanos"), "sum": logical("bytes", "big-decimal")}
    schema, file = write_json(tmp_path / "row.avsc", record(**types)), tmp_path / "out.avro"
    write([{"at": "1970-01-01T01:00:00.000000001+01:00", "sum": Decimal("2.50")}], file, schema)
    assert read(file) == [{"at": "1970-01-01T00:00:00.000000001Z", "sum": Decimal("2.50")}]
    theirs = avro_file(tmp_path / "theirs.avro", record(**types), [{"at": 1, "sum": b"\x04\x00\xfa\x04"}])
    assert read(theirs) == read(file)


@pytest.mark.parametrize(
    ("kind", "value", "cause"),
    [
        ("float", Decimal("16777217"), "it would become 16777216.0"),
        ("int", 2**31, "maximum"),
        (MONEY, Decimal("1.005"), "multiple"),
        (logical("long", "timestamp-millis"), "2024-01-01T00:00:00.0001Z", "more than 3 decimal places"),
        (logical("long", "timestamp-millis"), "2016-12-31T23:59:60Z", "second must be"),
        (logical("long", "timestamp-nanos"), "9999-01-01T00:00:00Z", "1677 to 2262"),
        ({"type": "fixed", "name": "Two", "size": 2}, "YQ==", "does not have 2 bytes"),
        (["int", "float"], Decimal("0.123456789"), "fits no type of its union"),
    ],
)
def test_nothing_is_rounded_on_the_way_out(tmp_path, kind, value, cause):
    schema = write_json(tmp_path / "row.avsc", record(v=kind))
    (reject,) = write([{"v": value}], tmp_path / "out.avro", schema)
    assert reject["path"] == "$.v"
    assert cause in reject["reason"]
    assert by_fastavro(tmp_path / "out.avro")[1] == []


def test_an_absent_value_takes_its_default(tmp_path):
    schema = record(day=logical("int", "date"), key="bytes", note=["string", "null"], other=["null", "int"])
    for field, default in zip(schema["fields"], [1, "\xff", "none"], strict=False):
        field["default"] = default
    file = tmp_path / "out.avro"
    assert write([{"other": 1}, {"note": None}], file, write_json(tmp_path / "row.avsc", schema)) == []
    filled = {"day": "1970-01-02", "key": "/w=="}
    assert read(file) == [filled | {"note": "none", "other": 1}, filled | {"note": None, "other": None}]


def test_a_data_file_is_a_target_with_its_very_schema(tmp_path):
    schema = record("Node", id="long", next=["null", "Node"])
    target = avro_file(tmp_path / "last-month.avro", schema, [])
    records = [{"id": 1, "next": {"id": 2, "next": {"id": 3, "next": None}}}]
    assert write(records, tmp_path / "out.avro", target) == []
    assert by_fastavro(tmp_path / "out.avro") == (schema, records)


def test_a_name_that_avro_forbids_is_respelled_and_comes_back(tmp_path):
    members = {"first name": "string", "first_name": "string", "1er prénom": "string", "名": "string"}
    schema, file = write_json(tmp_path / "schema.json", object_schema(**members)), tmp_path / "out.avro"
    records = [{name: name for name in members}]
    write(records, file, schema)
    assert list(by_fastavro(file)[1][0]) == ["first_name_2", "first_name", "_1er_prenom", "_"]
    assert read_back(file, schema) == records


@pytest.mark.parametrize("codec", ["null", "deflate", "snappy", "zstandard", "bzip2", "xz"])
def test_a_value_that_json_lacks_costs_its_own_record(tmp_path, codec):
    rows = [{"v": number} for number in (1.5, float("nan"), 2.5)]
    file = avro_file(tmp_path / "a.avro", record(v="double"), rows, codec=codec)
    first, problem, last = read(file)
    assert (first, last) == ({"v": Decimal("1.5")}, {"v": Decimal("2.5")})
    assert problem == "v: NaN is no JSON number; --null=NaN reads it as null"
    assert read(file, nulls=("NaN",))[1] == {"v": None}


def test_a_bad_byte_costs_its_own_record(tmp_path):
    file = avro_file(tmp_path / "a.avro", record(v="string"), [{"v": "one"}, {"v": "two"}])
    file.write_bytes(file.read_bytes().replace(b"one", b"\xe9ne"))
    assert read(file) == [r"v: b'\xe9ne' is not UTF-8 text", {"v": "two"}]


def test_what_a_schema_says_of_a_field_is_evidence(tmp_path):
    state = {"type": "enum", "name": "State", "doc": "Where it stands", "symbols": ["NEW", "PAID"]}
    schema = record("Order", total=MONEY, state=["null", state], buyer=record("shop.Party", name="string"))
    schema["fields"][0] |= {"doc": "In euros", "aliases": ["amount", "sum"]}
    file = tmp_path / "order.avsc"
    file.write_text('/* A licence, with // and " in it */\n' + json.dumps(schema) + " // the end")
    read = read_schema(file)
    total, state, buyer, name = read.fields
    assert read.name == "Order"
    assert (total.description, total.title, total.multiple_of, total.maximum) == (
        "In euros",
        "amount, sum",
        0.01,
        1e10,
    )
    assert (state.enum, state.description, state.required) == (("NEW", "PAID"), "Where it stands", False)
    assert (buyer.definition, name.path, name.required) == ("Party", "$.buyer.name", True)


def test_named_types_come_from_the_files_around(tmp_path, ari):
    for folder in "common", "orders":
        (tmp_path / folder).mkdir()
    address = write_json(tmp_path / "common/Address.avsc", record("geo.Address", city="string"))
    (tmp_path / "common/broken.avsc").write_text("{")
    party = write_json(tmp_path / "orders/types.avsc", [record("shop.Party", home="geo.Address")])
    order = write_json(
        tmp_path / "orders/order.avsc", record("shop.Order", buyer="Party", seller="shop.Party")
    )
    schema = read_schema(order)
    assert schema.fields[-1].path == "$.seller.home.city"
    assert set(schema.files) == {order, party, address}
    records = [{side: {"home": {"city": side}} for side in ("buyer", "seller")}]
    write(records, tmp_path / "out.avro", order)
    assert by_fastavro(tmp_path / "out.avro")[1] == records
    ari("infer", order, "-o", "order.json")
    assert read_schema(tmp_path / "order.json").fields == schema.fields


def test_two_files_that_disagree_on_a_type_need_a_choice(tmp_path):
    for version in "v1", "v2":
        (tmp_path / version).mkdir()
        write_json(tmp_path / version / "Party.avsc", record("Party", **{version: "int"}))
    order = write_json(tmp_path / "order.avsc", record(buyer="Party"))
    with pytest.raises(AriError, match="define Party differently"):
        read_schema(order)
    assert read_schema(order, ref_dirs=[tmp_path / "v2"]).fields[-1].path == "$.buyer.v2"


def test_a_list_of_records_needs_a_name_unless_one_uses_the_others(tmp_path):
    line, order = (
        record("shop.Line", sku="string"),
        record("shop.Order", lines={"type": "array", "items": "Line"}),
    )
    assert read_schema(write_json(tmp_path / "one.avsc", [line, order])).name == "Order"
    file = write_json(tmp_path / "two.avsc", [line, order, record("shop.Refund", sum="int")])
    with pytest.raises(AriError, match=r"several records; choose one, as in .*#shop\."):
        read_schema(file)
    assert [read_schema(f"{file}#{name}").name for name in ("line", "shop.Refund")] == ["Line", "Refund"]


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (record(a="Strng"), "at Row.a: the type Strng is not defined"),
        (record(a={"type": "array"}), "at Row.a: 'items' is missing"),
        (record(a=3), "at Row.a: this is no Avro schema"),
        (record(a=[]), "a union is empty"),
        ({"type": "record", "name": "Row", "fields": 3}, "this is no Avro schema"),
        ([{"type": "record", "name": "Row", "fields": 3}], "this is no Avro schema"),
        ({"fields": []}, "is no Avro schema"),
        (
            {"type": "enum", "name": "State", "symbols": ["A"]},
            "declares no fields; give the schema of a record",
        ),
    ],
)
def test_a_faulty_schema_is_named_with_the_place(tmp_path, schema, message):
    with pytest.raises(AriError, match=message):
        read_schema(write_json(tmp_path / "row.avsc", schema))
