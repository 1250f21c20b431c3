import json
from decimal import Decimal

import pytest

from ari_cli.schema.reader import read_schema
from ari_cli.support.errors import AriError
from tests.schema.reading import by_path, paths, validator, write
from tests.support import ROOT

FILE = ROOT / "fixtures" / "tables" / "bigquery_schema.json"
FIELDS = json.loads(FILE.read_text("utf-8"))
PATHS = ["$.id", "$.total", "$.code", "$.paid_at", "$.lines", "$.lines[*].sku", "$.lines[*].sizes"]
RESOURCE = {"kind": "bigquery#table", "type": "TABLE", "tableReference": {"tableId": "orders"}}


@pytest.mark.parametrize(
    "content",
    [
        FIELDS,
        [FIELDS[0] | {"owner": "Ann"}, *FIELDS[1:]],
        {"fields": FIELDS},
        RESOURCE | {"schema": {"fields": FIELDS}},
    ],
)
def test_each_form_gives_the_columns(tmp_path, content):
    schema = read_schema(f"{write(tmp_path / 'orders.json', content)}#shop.orders")
    assert (paths(schema), schema.name) == (PATHS, "orders")
    assert by_path(schema)["$.id"].description == "Our number for the order"
    assert [field.path for field in schema.fields if field.required] == ["$.id", "$.lines[*].sku"]


def test_it_takes_what_can_be_loaded():
    is_valid = validator(read_schema(FILE))
    assert is_valid(
        {"id": 1, "total": Decimal("0.07"), "paid_at": None, "lines": [{"sku": "a", "sizes": [1]}]}
    )
    for wrong in {"total": Decimal("0.001")}, {"code": "four"}, {"lines": [None]}, {"other": 1}:
        assert not is_valid({"id": 1} | wrong)


def test_infer_prints_the_translation(ari, tmp_path):
    piped = ari("infer", "-", stdin=json.dumps(FIELDS)).stdout
    for printed in piped, ari("infer", FILE).stdout:
        assert paths(read_schema(write(tmp_path / "printed.json", printed))) == PATHS


@pytest.mark.parametrize(
    "records",
    [
        [{"name": "Ann", "type": "admin"}],
        [{"name": "a", "type": "STRING", "owner": "Ann"}],
        [{"name": "a", "type": "date"}, {"name": "a", "type": "time"}],
    ],
)
def test_records_with_a_name_and_a_type_stay_records(tmp_path, records):
    assert paths(read_schema(write(tmp_path / "r.json", records)))[:2] == ["$.name", "$.type"]


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ({"name": "x", "type": "STRNG"}, "field x: STRNG is no type"),
        ({"name": "x", "type": "STRING", "mode": "OPTIONAL"}, "field x: OPTIONAL is no mode"),
        ({"name": "x", "type": "RECORD"}, "field x: a RECORD needs named fields"),
    ],
)
def test_a_slip_is_named(tmp_path, field, message):
    with pytest.raises(AriError, match=message):
        read_schema(write(tmp_path / "s.json", [*FIELDS, field]))


def test_an_avro_schema_with_the_suffix_json(tmp_path):
    avro = {"type": "record", "name": "Order", "fields": [{"name": "id", "type": "long"}]}
    assert paths(read_schema(write(tmp_path / "order.json", avro))) == ["$.id"]
