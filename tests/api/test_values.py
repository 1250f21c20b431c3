"""Schemas as dicts, records as any iterable, and a mapping as a function."""

import json
import pickle
from datetime import date
from decimal import Decimal

import numpy as np
import pytest

import ari_cli
from tests.migration.harness import objects
from tests.support import object_schema, rows_of

SOURCE = object_schema(customer_name="string", price="number", day="string")
TARGET = object_schema(customerName="string", price="number", day="string")
ROWS = [
    {"source": "$.customer_name", "target": "$.customerName"},
    {"source": "$.day", "target": "$.day"},
    {"target": "$.price", "from": {"price": "$.price"}, "compute": "price * 3"},
]
OPTIONS = ari_cli.ApplyOptions(source=SOURCE, target=TARGET)


@pytest.fixture
def migrate():
    return ari_cli.compile_mapping(ROWS, options=OPTIONS)


def test_a_mapping_of_dicts_needs_no_file():
    mapping = ari_cli.map_schemas(SOURCE, TARGET, source_samples=iter([{"customer_name": "Ann"}]))
    assert (mapping.header.source_schema, mapping.header.source_samples) == (None, None)
    assert ari_cli.check(mapping) == ari_cli.check(mapping, source=SOURCE, target=TARGET)
    migrate = ari_cli.compile_mapping(mapping, options=ari_cli.PlanOptions(trust="all"))
    assert migrate({"customer_name": "Ann"}) == {"customerName": "Ann"}


def test_records_stand_for_their_schema():
    records = ({"customer_name": name} for name in ("Ann", "Bo"))
    assert [(row.source, row.target) for row in ari_cli.map_schemas(records, TARGET).matches] == [
        ("$.customer_name", "$.customerName")
    ]


def test_any_iterable_is_applied(tmp_path):
    records = iter([{"price": 0.1}, {"price": float("nan")}, {"day": object()}, '{"price": 2}'])
    summary = ari_cli.apply_mapping(
        ROWS, records, tmp_path / "a.jsonl", rejects=tmp_path / "x.jsonl", options=OPTIONS
    )
    assert rows_of((tmp_path / "a.jsonl").read_text()) == [{"price": 0.3}, {"price": 6}]
    assert [reject["line"] for reject in rows_of((tmp_path / "x.jsonl").read_text())] == [2, 3]
    assert (summary.read, summary.written) == (4, 2)


def test_a_compiled_mapping_is_exact_and_survives_pickling(migrate):
    migrate({"price": 1})
    copy = pickle.loads(pickle.dumps(migrate))
    assert copy({"price": np.float64(0.1), "day": date(2024, 3, 5)}) == {
        "price": Decimal("0.3"),
        "day": "2024-03-05",
    }
    assert json.loads(copy.to_json(b'{"price": 19.90}'), parse_float=str) == {"price": "59.70"}


def test_a_rejection_names_its_place_and_survives_pickling(migrate):
    with pytest.raises(ari_cli.RecordRejected) as caught:
        migrate({"price": 1, "other": 2})
    assert pickle.loads(pickle.dumps(caught.value)).reject.path == "$.other"
    rejects = []
    assert list(migrate.stream([{"other": 1}, {"price": 1}], rejects.append)) == [{"price": 3}]
    assert [reject.line for reject in rejects] == [1]


def test_a_result_shares_nothing_with_the_next():
    rows = [ROWS[1], {"target": "$.tags", "constant": []}]
    options = ari_cli.PlanOptions(SOURCE, object_schema(day="string", tags="array"))
    migrate = ari_cli.compile_mapping(rows, options=options)
    migrate({"day": "a"})["tags"].append(1)
    assert migrate({"day": "a"})["tags"] == []


def test_lists_go_out_with_each_and_in_with_group_by():
    order, line = (
        object_schema(id="string", lines=objects(sku="string")),
        object_schema(id="string", sku="string"),
    )
    options = ari_cli.PlanOptions(trust="all")
    split = ari_cli.compile_mapping(ari_cli.map_schemas(order, line, each="$.lines"), options=options)
    join = ari_cli.compile_mapping(ari_cli.map_schemas(line, order, group_by="$.id"), options=options)
    record = {"id": "A", "lines": [{"sku": "x"}, {"sku": "y"}]}
    assert split(record) == [{"id": "A", "sku": "x"}, {"id": "A", "sku": "y"}]
    assert join(split(record)) == record
    with pytest.raises(ari_cli.RecordRejected, match="2 groups"):
        join([{"id": "A"}, {"id": "B"}])


def test_a_bag_on_a_real_scheduler(migrate):
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    import dask.bag

    records = dask.bag.from_sequence([{"price": number} for number in range(20)], npartitions=4)
    with (
        distributed.LocalCluster(
            n_workers=1, host="127.0.0.1", dashboard_address=None, processes=True
        ) as cluster,
        distributed.Client(cluster),
    ):
        assert records.map(migrate).compute() == [{"price": 3 * number} for number in range(20)]
        with pytest.raises(ari_cli.RecordRejected):
            dask.bag.from_sequence([{"other": 1}]).map(migrate).compute()
