"""CSV, TSV and JSON as outputs, plain and compressed."""

import csv
import gzip
import json
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ari_cli import ApplyOptions, AriError, apply_mapping
from ari_cli.values.scalars import json_text
from tests.migration.harness import comparable, exact_rows, list_of, map_of, objects
from tests.support import object_schema, write_json, write_jsonl

SCHEMA = object_schema(
    name="string",
    count="integer",
    price="number",
    paid="boolean",
    home=object_schema(city="string", place=object_schema(zip="string")),
    tags=list_of("string"),
    lines=objects(sku="string"),
    labels=map_of("string"),
)
TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=6) | st.sampled_from(
    [
        "NULL",
        "\\N",
        " ",
        "name",
        "Total",
        "007",
        "4.00638E+12",
        "0000-00-00",
        '"',
        "a\nb",
        "a\r",
        "[1]",
        "=1+1",
    ]
)
RECORDS = st.fixed_dictionaries(
    {},
    optional={
        "name": TEXTS,
        "count": st.integers(),
        "price": st.decimals(-(10**20), 10**20, places=2),
        "paid": st.booleans(),
        "home": st.fixed_dictionaries(
            {"city": TEXTS}, optional={"place": st.fixed_dictionaries({"zip": TEXTS})}
        ),
        "tags": st.lists(TEXTS, max_size=2),
        "lines": st.lists(st.fixed_dictionaries({"sku": TEXTS}), max_size=2),
        "labels": st.dictionaries(TEXTS, TEXTS, max_size=2),
    },
).filter(bool)


def copy(folder, source, output, schema=SCHEMA, **options):
    """Each field to itself."""
    file = write_json(folder / "s.json", schema)
    rows = [{"source": f"$['{name}']", "target": f"$['{name}']"} for name in schema["properties"]]
    return apply_mapping(
        write_jsonl(folder / "m.jsonl", rows),
        folder / source,
        folder / output,
        rejects=folder / "rejects.jsonl",
        options=ApplyOptions(source=file, target=file, **options),
    )


def written(folder, records, output, **options):
    (folder / "in.jsonl").write_text("".join(json_text(record) + "\n" for record in records), "utf-8")
    return copy(folder, "in.jsonl", output, **options)


@pytest.mark.parametrize(
    "name", ["a.csv", "a.tsv", "a.json", "a.csv.gz", "a.jsonl.bz2", "a.json.xz", "a.tsv.zst"]
)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(records=st.lists(RECORDS, max_size=5))
def test_records_come_back_unchanged(tmp_path, name, records):
    assert written(tmp_path, records, name, formulas="keep").rejected == 0
    assert copy(tmp_path, name, "back.jsonl").rejected == 0
    assert comparable(exact_rows((tmp_path / "back.jsonl").read_text("utf-8"))) == comparable(records)


def test_another_library_reads_what_is_written(tmp_path):
    record = {
        "name": 'a,"b"\nc',
        "price": Decimal("19.90"),
        "paid": True,
        "home": {"city": ""},
        "tags": ["x"],
    }
    written(tmp_path, [record], "a.csv.gz")
    first = (tmp_path / "a.csv.gz").read_bytes()
    with gzip.open(tmp_path / "a.csv.gz", "rt", newline="") as stream:
        assert list(csv.reader(stream)) == [
            ["name", "count", "price", "paid", "home.city", "home.place.zip", "tags", "lines", "labels"],
            ['a,"b"\nc', "", "19.90", "true", "", "", '["x"]', "", ""],
        ]
    written(tmp_path, [record], "b.csv.gz")
    assert (tmp_path / "b.csv.gz").read_bytes() == first
    for records in [], [record]:
        written(tmp_path, records, "a.json")
        assert json.loads((tmp_path / "a.json").read_text(), parse_float=Decimal) == records


FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@SUM(A1)", "\t=1", " =1", "-cmd|x"]
HARMLESS = ["+49 30 1234-56", "+1 (555) 010-9999", "-12.5", "-1,000", "-", "a=b"]


@pytest.mark.parametrize(
    ("formulas", "expected"),
    [("reject", []), ("keep", FORMULAS), ("escape", [f"'{text}" for text in FORMULAS])],
)
def test_text_that_a_spreadsheet_would_run(tmp_path, formulas, expected):
    summary = written(tmp_path, [{"name": text} for text in FORMULAS + HARMLESS], "a.csv", formulas=formulas)
    with (tmp_path / "a.csv").open(newline="") as stream:
        assert [row["name"] for row in csv.DictReader(stream)] == expected + HARMLESS
    assert summary.read == len(FORMULAS + HARMLESS)


def test_a_column_name_is_no_formula(tmp_path):
    with pytest.raises(AriError, match=r"column name .* --formulas"):
        written(tmp_path, [], "a.csv", schema=object_schema(**{"=1+1": "string"}))


@pytest.mark.parametrize(
    ("record", "path"), [({"home": {"street": "x"}}, "$.home.street"), ({"name": "a\0"}, "$.name"), ({}, "$")]
)
def test_a_value_that_a_table_cannot_hold_rejects_its_record(tmp_path, record, path):
    assert written(tmp_path, [record], "a.csv").first_reject.path == path


def test_a_format_that_is_not_written_is_named(tmp_path):
    with pytest.raises(AriError, match=r"writes no \.xls files"):
        written(tmp_path, [], "a.xls")
    assert not (tmp_path / "a.xls").exists()


def test_a_database_gets_its_own_spelling_of_flags_and_lists(tmp_path):
    schema = object_schema(
        paid={"type": "boolean", "x-cell": "digit"}, tags={"type": "array", "x-cell": "postgres-array"}
    )
    records = [{"paid": True, "tags": ['a"b', None, "NULL"]}]
    written(tmp_path, records, "a.csv", schema=schema)
    assert (tmp_path / "a.csv").read_text() == 'paid,tags\n1,"{""a\\""b"",NULL,""NULL""}"\n'
    copy(tmp_path, "a.csv", "back.jsonl", schema=schema)
    assert exact_rows((tmp_path / "back.jsonl").read_text()) == records


@pytest.mark.parametrize("name", ["orders", "order items", "Aufträge"])
def test_a_table_of_any_name_gets_the_cells_that_its_database_loads(tmp_path, name):
    target = tmp_path / "t.sql"
    target.write_text(f"CREATE TABLE `{name}` (id int AUTO_INCREMENT, paid tinyint(1));", "utf-8")
    apply_mapping(
        write_jsonl(tmp_path / "m.jsonl", [{"source": "$.paid", "target": "$.paid"}]),
        write_jsonl(tmp_path / "r.jsonl", [{"paid": True}]),
        tmp_path / "out.csv",
        options=ApplyOptions(source=write_json(tmp_path / "s.json", SCHEMA), target=target),
    )
    assert (tmp_path / "out.csv").read_text("utf-8") == "paid\n1\n"


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx"])
def test_a_last_record_named_total_comes_back(tmp_path, output):
    schema = object_schema(name="string", count="integer")
    records = [{"name": "Esso", "count": 1}, {"name": "Total", "count": 3}]
    write_jsonl(tmp_path / "in.jsonl", records)
    copy(tmp_path, "in.jsonl", output, schema)
    copy(tmp_path, output, "back.jsonl", schema)
    assert exact_rows((tmp_path / "back.jsonl").read_text()) == records
