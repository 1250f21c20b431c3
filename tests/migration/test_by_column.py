"""A table that is migrated by column gives what it gives record by record."""

import json
from datetime import datetime
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ari_cli import ApplyOptions, apply_mapping
from ari_cli.migration.run.migrator import Migrator
from ari_cli.records import byte_source
from ari_cli.values.date_conversion import date_converter
from ari_cli.values.date_rules import Dates
from ari_cli.values.date_shuffles import date_shuffle
from tests.migration.harness import Migration, nullable, row
from tests.support import object_schema, rows_of

PATTERNS = st.sampled_from(["%d/%m/%Y", "%Y%m%d", "%m-%d-%Y %H:%M", "%d.%m.%Y %H:%M:%S", "%Y-%m-%dT%H:%M:%S"])


@given(
    PATTERNS,
    PATTERNS | st.sampled_from(["date", "date-time"]),
    st.lists(st.datetimes(datetime(1000, 1, 1)), min_size=1, max_size=3),
    st.sampled_from([("", ""), ("1", "9"), ("0", "6"), ("2", "24"), ("0", "")]),
)
def test_a_shuffle_of_digits_is_the_conversion(read, write, clocks, slip):
    dates = Dates(read=read, write=write, zone="UTC")
    texts = [f"{clock:{read}}".replace(*slip) for clock in clocks]
    shuffle = date_shuffle(dates)
    if shuffle and (shuffled := shuffle(texts)) is not None:
        assert shuffled == list(map(date_converter(dates), texts))
    else:
        assert shuffle is None or slip != ("", "")


SOURCE = object_schema(name=nullable("string"), day="string", price="number", note="string", flag="boolean")
TARGET = object_schema(
    buyer=object_schema(name="string", since={"type": "string", "format": "date"}),
    cents={"type": "integer", "minimum": 0},
    flag="boolean",
    version="integer",
    label="string",
)
ROWS = [
    row("$.name", "$.buyer.name", omit_null=True),
    row("$.day", "$.buyer.since", date={"read": "%d/%m/%Y", "write": "date"}),
    row("$.price", "$.cents", scale=100),
    row("$.flag", "$.flag", default=False),
    {"source": "$.note"},
    {
        "target": "$.label",
        "from": {"name": "$.name", "price": "$.price"},
        "compute": "name and f'{name}: {price}'",
    },
    {"target": "$.version", "constant": 2},
]
CELLS = st.tuples(
    st.sampled_from(["Ann", "Bo", "Cy", "", "NULL", "=1", " a", '""', '"NULL"', '"A\nB"', "a,b"]),
    st.sampled_from(["31/01/2024", "29/02/2024", "1/2/2024", "", "30/02/2024"]),
    st.sampled_from(["1.5", "20", "19.90", "0.25", "", "-1", "0.001", "n/a"]),
    st.sampled_from(["x", ""]),
    st.sampled_from(["true", "f", ""]),
)


def migrated(migration, output):
    files = migration.folder / output, migration.folder / "rejects.jsonl"
    with patch.object(byte_source, "BATCH_BYTES", 50):
        options = ApplyOptions(**migration.schemas)
        summary = apply_mapping(
            migration.mapping, migration.folder / "a.csv", files[0], rejects=files[1], options=options
        )
    return summary, [file.read_text() for file in files]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(CELLS, min_size=6, max_size=12), st.sampled_from(["out.jsonl", "out.csv"]))
def test_both_ways_write_reject_and_count_alike(tmp_path, rows, output):
    migration = Migration(tmp_path, SOURCE, TARGET, ROWS)
    sound = [("Ann", "31/01/2024", "1.5", "x", "true")] * 8
    lines = [tuple(SOURCE["properties"]), *sound, *rows, *sound]
    (tmp_path / "a.csv").write_text("".join(",".join(cells) + "\n" for cells in lines))
    by_record = Migrator._run_by_record
    with patch.object(Migrator, "_run_by_record", autospec=True, side_effect=by_record) as slow:
        swept = migrated(migration, output)
        slow_batches = slow.call_count
        with patch.object(Migrator, "_run_by_column", return_value=None):
            assert migrated(migration, output) == swept
    assert slow.call_count > 2 * slow_batches, "some batches must have gone by column"


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet", "avro"])
def test_a_rejected_record_does_not_send_the_others_one_by_one(tmp_path, suffix):
    records = [{"day": "31/01/2024", "price": number, "note": "x"} for number in range(300)]
    records[7]["day"], records[150]["price"], records[299]["price"] = "30/02/2024", -1, 0.001
    migration, file = Migration(tmp_path, SOURCE, TARGET, ROWS), tmp_path / f"a.{suffix}"
    same = [row(f"$.{name}", f"$.{name}") for name in SOURCE["properties"]]
    apply_mapping(same, records, file, options=ApplyOptions(source=SOURCE, target=SOURCE))
    with patch.object(Migrator, "_run_by_record", side_effect=AssertionError):
        summary = apply_mapping(
            migration.mapping,
            file,
            tmp_path / "out.jsonl",
            rejects=tmp_path / "rejects.jsonl",
            options=ApplyOptions(**migration.schemas),
        )
    written, rejects = (rows_of((tmp_path / name).read_text()) for name in ("out.jsonl", "rejects.jsonl"))
    assert [each["cents"] for each in written] == [
        100 * number for number in range(299) if number not in (7, 150)
    ]
    first_line = 2 if suffix in ("csv", "xlsx") else 1
    assert [(each["line"] - first_line, each["path"]) for each in rejects] == [
        (7, "$.day"),
        (150, "$.cents"),
        (299, "$.price"),
    ]
    assert summary.dropped["$.note"] == 297


VALUES = {
    "name": st.sampled_from(["Ann", None, ""]),
    "day": st.sampled_from(["31/01/2024", "1/2/2024"]),
    "price": st.sampled_from([1.5, 20, "3"]),
    "note": st.sampled_from(["x", {"a": 1}, None]),
    "flag": st.booleans(),
}


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.fixed_dictionaries({}, optional=VALUES), min_size=1, max_size=3))
def test_json_records_go_by_column_too(tmp_path, records):
    migration, lines = Migration(tmp_path, SOURCE, TARGET, ROWS), list(map(json.dumps, records))
    swept = migration.apply(lines), migration.summary, (tmp_path / "out.jsonl").read_text()
    with patch.object(Migrator, "_run_by_column", return_value=None):
        assert (migration.apply(lines), migration.summary, (tmp_path / "out.jsonl").read_text()) == swept
