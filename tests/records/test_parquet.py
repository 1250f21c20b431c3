from datetime import datetime
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ari_cli.outputs import parquet
from ari_cli.records.formats.parquet_columns import ColumnLoader
from ari_cli.records.stored.counts_of_time import timestamp_count, timestamp_text
from ari_cli.records.stored.loading import ScalarLoader
from ari_cli.schema.reader import read_schema
from ari_cli.support.errors import AriError
from tests.records.typed_files import copy, read, write
from tests.support import object_schema, write_json

ID = "123e4567-e89b-12d3-a456-426614174000"
WIDE = Decimal(f"{'9' * 48}.10")
# A type, a value as pyarrow takes it, and that value in a record. These types are also written.
KEPT_TYPES = [
    (pa.int8(), -128, -128),
    (pa.uint64(), 2**64 - 1, 2**64 - 1),
    (pa.float32(), 1.1, Decimal("1.1")),
    (pa.float64(), 1e-7, Decimal("1e-7")),
    (pa.decimal128(10, 2), Decimal("19.90"), Decimal("19.90")),
    (pa.decimal128(30, 0), Decimal(10**29), 10**29),
    (pa.decimal256(50, 2), WIDE, WIDE),
    (pa.binary(), b"\xff\0", "/wA="),
    (pa.date32(), -1, "1969-12-31"),
    (pa.time32("ms"), 1000, "00:00:01"),
    (pa.time64("ns"), 1, "00:00:00.000000001"),
    (pa.timestamp("ns", "UTC"), -1, "1969-12-31T23:59:59.999999999Z"),
    (pa.timestamp("us"), 1_500_000, "1970-01-01T00:00:01.500"),
    (pa.json_(), '{"a":1.10}', {"a": Decimal("1.10")}),
    (pa.map_(pa.string(), pa.bool_()), [("a", None)], {"a": None}),
    (pa.list_(pa.struct({"a": pa.list_(pa.int32())})), [None, {"a": [1, None]}], [None, {"a": [1, None]}]),
]
OTHER_TYPES = [
    (pa.timestamp("s", "Asia/Tokyo"), 0, "1970-01-01T00:00:00Z"),
    (pa.date64(), 86_400_000, "1970-01-02"),
    (pa.duration("ms"), 5, 5),
    (pa.uuid(), UUID(ID).bytes, ID),
    (pa.dictionary(pa.int8(), pa.string()), "red", "red"),
    (pa.large_list(pa.large_string()), ["é"], ["é"]),
    (pa.list_(pa.int8(), 2), [1, 2], [1, 2]),
    (pa.map_(pa.int32(), pa.date32()), [(7, 0)], {"7": "1970-01-01"}),
    (pa.string_view(), "a", "a"),
    (pa.null(), None, None),
]


def parquet_file(file, columns, **options):
    pq.write_table(pa.table(columns), file, **options)
    return file


def file_of(file, types):
    columns = {f"v{at}": pa.array([stored, None, stored], kind) for at, (kind, stored, _) in enumerate(types)}
    return parquet_file(file, columns)


def test_each_type_is_read_exactly(tmp_path):
    types = KEPT_TYPES + OTHER_TYPES
    record = {f"v{at}": value for at, (_, _, value) in enumerate(types)}
    assert read(file_of(tmp_path / "a.parquet", types)) == [record, dict.fromkeys(record), record]


def test_a_file_as_the_target_gives_its_types(tmp_path):
    theirs, ours = file_of(tmp_path / "theirs.parquet", KEPT_TYPES), tmp_path / "ours.parquet"
    assert copy(theirs, ours, theirs) == []
    assert pq.read_table(ours).equals(pq.read_table(theirs))


def test_int96_keeps_both_its_range_and_its_nanoseconds(tmp_path):
    far = pa.array(
        [[datetime(9999, 12, 31, 1, 2, 3, 4)], None, [datetime(1, 1, 1)]], pa.list_(pa.timestamp("us"))
    )
    fine = pa.array([1, -1, None], pa.timestamp("ns"))
    file = parquet_file(
        tmp_path / "a.parquet", {"far": far, "fine": fine}, flavor="spark", store_schema=False
    )
    assert pq.ParquetFile(file).schema.column(1).physical_type == "INT96"
    assert read(file) == [
        {"far": ["9999-12-31T01:02:03.000004"], "fine": "1970-01-01T00:00:00.000000001"},
        {"far": None, "fine": "1969-12-31T23:59:59.999999999"},
        {"far": ["0001-01-01T00:00:00"], "fine": None},
    ]


@given(st.integers(-(2**47) // 3, 2**47), st.sampled_from([1, 10, 1000, 10**6]), st.sampled_from([3, 6, 9]))
def test_a_column_of_timestamps_is_spelled_as_each_would_be(count, step, places):
    count -= count % step
    column = pa.array([count], pa.timestamp({3: "ms", 6: "us", 9: "ns"}[places], "UTC"))
    (text,) = ColumnLoader(ScalarLoader()).values(column, column)
    assert text == timestamp_text(count, places, is_instant=True)
    assert timestamp_count(text, places, is_instant=True) == count


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (pa.array([1.5, float("-inf")]), "v: -Infinity is no JSON number"),
        (pa.array([[1.5], [1.5, float("nan")]], pa.list_(pa.float32())), "v.1: NaN is no JSON number"),
        (pa.array([0, 2**60], pa.timestamp("us")), "outside the years 1 to 9999"),
        (pa.array([0, -(10**6)], pa.date32()), "outside the years 1 to 9999"),
        (pa.array([b"a", b"\xff"]).view(pa.string()), "not UTF-8"),
        (pa.array(["1", "{"], pa.json_()), "not JSON"),
        (pa.array([[], [("a", 1), ("a", 2)]], pa.map_(pa.string(), pa.int8())), "has a key twice"),
        (pa.array([[], [(1.0, float("nan"))] * 2], pa.map_(pa.float64(), pa.float64())), "has a key twice"),
    ],
)
def test_a_value_that_json_lacks_costs_its_own_record(tmp_path, column, cause):
    record, problem = read(parquet_file(tmp_path / "a.parquet", {"v": column}))
    assert list(record) == ["v"]
    assert cause in problem


def test_such_a_record_can_be_corrected_and_replayed(tmp_path):
    file = parquet_file(
        tmp_path / "a.parquet", {"id": [1, 2, 3], "v": [0.5, 0.5, float("nan")]}, row_group_size=2
    )
    (reject,) = copy(file, tmp_path / "out.jsonl", file)
    assert (reject["line"], reject["text"]) == (3, '{"id":3,"v":NaN}')
    corrected = write_json(
        tmp_path / "corrected.jsonl", reject | {"text": reject["text"].replace("NaN", "0")}
    )
    assert copy(corrected, tmp_path / "out.jsonl", file) == []
    assert read(tmp_path / "out.jsonl") == [{"id": 3, "v": 0}]


def test_the_schema_inside_has_descriptions_and_needs_no_rows(tmp_path):
    fields = [
        pa.field("id", pa.int64(), False, {"description": "The key"}),
        pa.field("wait", pa.duration("ms")),
    ]
    spark = {
        "org.apache.spark.sql.parquet.row.metadata": '{"fields":[{"name":"wait","metadata":{"comment":"x"}}]}'
    }
    pq.write_table(pa.schema(fields, spark).empty_table(), tmp_path / "a.parquet")
    key, wait = read_schema(tmp_path / "a.parquet").fields
    assert (key.description, key.required, key.format) == ("The key", True, "int64")
    assert (wait.description, wait.required, wait.unit_text) == ("x", False, "milliseconds")


def test_two_columns_of_one_name_are_refused(tmp_path):
    pq.write_table(pa.table([[1], [2]], names=["a", "a"]), tmp_path / "a.parquet")
    with pytest.raises(AriError, match="two columns are named 'a'"):
        read(tmp_path / "a.parquet")


def test_row_groups_are_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_GROUP_ROWS", 4)
    records, file = [{"id": number} for number in range(9)], tmp_path / "out.parquet"
    write(records, file, write_json(tmp_path / "schema.json", object_schema(id="integer")))
    assert pq.ParquetFile(file).num_row_groups == 3
    assert read(file) == records


def test_a_pipe_can_be_read(tmp_path, ari):
    file = parquet_file(tmp_path / "a.parquet", {"id": [7]})
    mapping = write_json(tmp_path / "mapping.jsonl", {"source": "$.id", "target": "$.id"})
    content = file.read_bytes().decode("utf-8", "surrogateescape")
    arguments = "--source", file, "--target", file, "--format", "parquet"
    assert ari("apply", mapping, *arguments, stdin=content, errors="surrogateescape").stdout == '{"id":7}\n'
