import json

import pytest
from google.protobuf import descriptor_pool, json_format, message_factory

from ari_cli.schema.languages.protobuf.compiler import compiled
from ari_cli.schema.languages.protocol import SchemaFile
from ari_cli.schema.other_spellings import respeller
from ari_cli.schema.reader import read_schema, schema_from_document
from ari_cli.support.errors import AriError
from ari_cli.values.scalars import Rejection
from tests.schema.reading import by_path, paths, validator, write
from tests.support import ROOT

MESSAGES = ROOT / "fixtures" / "messages"
ORDER = MESSAGES / "shop" / "v1" / "order.proto"
CANONICAL, RESPELLED = map(json.loads, (MESSAGES / "orders.jsonl").read_text("utf-8").splitlines())


@pytest.fixture(scope="module")
def order():
    return read_schema(ORDER)


def test_fields_have_their_json_names_comments_and_enums(order):
    fields = by_path(order)
    assert " ".join(path[2:] for path in fields) == (
        "orderId status total total.currencyCode total.cents lines lines[*].SKU lines[*].unitCount labels"
        " placedAt giftNote extra cardToken iban"
    )
    assert fields["$.orderId"].description == "Our number for it."
    assert fields["$.total.currencyCode"].description == "ISO 4217"
    assert fields["$.status"].enum_titles == ("unspecified", "paid", "on hold")
    assert (order.name, order.warnings) == ("Order", ())
    assert [file.name for file in order.files] == ["order.proto", "money.proto"]


def test_the_translation_reads_back(order):
    assert list(schema_from_document(order.standalone()).fields) == list(order.fields)


def test_a_record_is_respelled_as_protobuf_itself_does_it(order):
    pool = descriptor_pool.DescriptorPool()
    for file in compiled(SchemaFile(ORDER.read_bytes(), "order.proto", ".proto", ORDER)).files:
        pool.Add(file)
    message = message_factory.GetMessageClass(pool.FindMessageTypeByName("shop.v1.Order"))
    respell, is_valid = respeller(order.standalone()), validator(order)
    for record in CANONICAL, RESPELLED | {"gift_note": "", "iban": None}:
        expected = json_format.MessageToDict(json_format.ParseDict(record, message()))
        assert respell(record) == expected
        assert is_valid(expected)
    with pytest.raises(Rejection, match="orderId is given twice"):
        respell({"orderId": "1", "order_id": "2"})


@pytest.mark.parametrize(
    "record",
    [{"iban": "a", "cardToken": "b"}, {"orderId": "1.5"}, {"status": "PAID"}, {"lines": [{"unitCount": -1}]}],
)
def test_what_a_parser_refuses_is_not_valid(order, record):
    assert not validator(order)(record)


def test_records_in_either_spelling_are_migrated(ari, tmp_path):
    write(
        tmp_path / "t.sql",
        "create table t (order_id bigint, status text check (status in ('paid', 'on hold')))",
    )
    ari("map", ORDER, "t.sql", "-o", "m.jsonl")
    done = ari("apply", "m.jsonl", MESSAGES / "orders.jsonl", "--trust", "all")
    assert done.stdout.splitlines() == [
        '{"order_id":9007199254740993,"status":"paid"}',
        '{"order_id":9007199254740995,"status":"on hold"}',
    ]


def test_a_null_leaves_a_field_of_the_message_unset(ari, tmp_path):
    write(tmp_path / "t.sql", "create table t (id bigint, iban text)")
    write(
        tmp_path / "m.jsonl",
        '{"source":"$.id","target":"$.orderId"}\n{"source":"$.iban","target":"$.iban"}\n',
    )
    done = ari("apply", "m.jsonl", "--source", "t.sql", "--target", ORDER, stdin='{"id":1,"iban":null}')
    assert done.stdout == '{"orderId":"1"}\n'


def test_samples_in_either_spelling_are_evidence():
    fields = by_path(read_schema(ORDER, samples=MESSAGES / "orders.jsonl"))
    assert fields["$.total.currencyCode"].samples == ("EUR", "USD")


@pytest.mark.parametrize(
    "text",
    [
        'syntax = "proto2"; message A { required int32 id = 1; optional bool on = 2 [default = true];'
        " extensions 9 to 10; } extend other.B { optional A a = 9; }",
        'edition = "2023"; message A { int32 id = 1 [features.field_presence = LEGACY_REQUIRED];'
        " bool on = 2 [(x).y = {a: 1, b: 2}, default = true]; }",
    ],
)
def test_required_fields_and_defaults(tmp_path, text):
    schema = read_schema(write(tmp_path / "a.proto", text))
    assert [(field.required, field.examples) for field in schema.fields] == [(True, ()), (False, (True,))]


def test_a_message_is_chosen_as_people_type_it(tmp_path):
    text = "syntax = 'proto3'; package p; message A { message B { int32 inner = 1; } int32 a = 1; }"
    file = write(tmp_path / "a.proto", text + "message B { int32 outer = 1; }")
    assert [paths(read_schema(f"{file}#{name}")) for name in ("b", "p.A.B")] == [["$.outer"], ["$.inner"]]
    with pytest.raises(AriError, match="has no message C; choose a message"):
        read_schema(f"{file}#C")


def test_an_import_is_read_only_from_the_folders_that_belong(tmp_path):
    text = "syntax = 'proto3';\nimport 'lib/b.proto';\nmessage A { lib.B b = 1; }"
    imported = "syntax = 'proto3'; package lib; message B { int32 id = 1; }"
    file = write(tmp_path / "project" / "a.proto", text)
    (file.parent / ".git").mkdir()
    write(tmp_path / "lib" / "b.proto", imported)
    with pytest.raises(
        AriError, match=r'a.proto, line 3: "lib.B" is not defined; .*--ref-dir .* lib/b.proto'
    ):
        read_schema(file)
    assert paths(read_schema(file, ref_dirs=[tmp_path])) == ["$.b", "$.b.id"]
    write(file.parent / "b.proto", imported)
    assert paths(read_schema(file)) == ["$.b", "$.b.id"]


def test_a_syntax_error_names_its_line(tmp_path):
    file = write(
        tmp_path / "a.proto", "syntax = 'proto3';\noption (a) = {\n b: 1\n};\nmessage A { int32 a; }"
    )
    with pytest.raises(AriError, match=r"a.proto, line 5: Missing field number; correct it"):
        read_schema(file)
