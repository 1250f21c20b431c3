"""A file gives the same records however it is cut, and whether its rows are read one by one or at a sweep."""

import csv
import io
import json
from decimal import Decimal
from unittest.mock import patch

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ari_cli.records import byte_source
from ari_cli.records.protocol import records_of
from ari_cli.records.record_files import RecordFile
from ari_cli.schema.cells import CellReader, Need
from ari_cli.schema.fields import Field
from ari_cli.values.cells import ExactCell
from ari_cli.values.scalars import Rejection
from ari_cli.values.spellings import Spelling
from tests.support import object_schema, write_json, write_jsonl

ODD_CELLS = [
    "1",
    "-2",
    "1.50",
    "2.000",
    "1,5",
    "007",
    "",
    " 3",
    "NULL",
    "x",
    "4E+12",
    "-",
    "1e3",
    "NULL\t",
    "1\n2",
]
CELLS = st.text('ab,\t"\n é', max_size=5)


def batches(text, name, size):
    with patch.object(byte_source, "BATCH_BYTES", size):
        return list(RecordFile(io.BytesIO(text.encode()), name).contents.batches)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=12), st.integers(1, 40), st.sampled_from(["\n", "\r\n"]))
@example([("\ta\n", "\t")], 1, "\n")
@example([("\t\n\t\n\t", "")], 40, "\n")
def test_a_well_formed_table_reads_alike_wherever_it_is_cut(rows, size, line_end):
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows([("name", "note"), *((f"n{a}", b) for a, b in rows)])
    found = batches(text.getvalue(), "a.csv", size)
    assert [raw.value for raw in records_of(found)] == [{"name": f"n{a}", "note": b} for a, b in rows]
    for batch in found:
        if columns := batch.columns:
            assert list(zip(*columns, strict=True)) == [tuple(raw.value.values()) for raw in batch.records()]
            assert list(map(batch.record_at, range(len(columns[0])))) == batch.listed


@given(
    st.lists(st.sampled_from(['"x', '"5" nails', '5" nails', "plain", '"a,b"']), max_size=12),
    st.integers(1, 60),
)
def test_a_stray_quote_costs_one_row(cells, size):
    text = "id,note,city\n" + "".join(f"{number},{cell},Oslo\n" for number, cell in enumerate(cells))
    read = list(records_of(batches(text, "a.csv", size)))
    assert [raw.line for raw in read] == list(range(2, 2 + len(cells)))
    assert [bool(raw.problem) for raw in read] == [cell in ('"x', '"5" nails') for cell in cells]


def test_two_stray_quotes_swallow_no_rows():
    text = 'id,note,city\n1,"open,Oslo\n2,plain,Rome\n3,pipe 12",Bern\n'
    assert [raw.value and raw.value["note"] for raw in records_of(batches(text, "a.csv", 999))] == [
        None,
        "plain",
        'pipe 12"',
    ]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            ['"open', "plain", 'pipe 12"', '"Hi"', '"5" nails'],
            ['"open', "plain", 'pipe 12"', '"Hi"', '"5" nails'],
        ),
        (['"a ""b"""', '"two\nlines"', "plain"], ['a "b"', "two\nlines", "plain"]),
        (["plain"] * 70 + ['"open', 'pipe 12"', '"a\tb"'], ["plain"] * 70 + ['"open', 'pipe 12"', "a\tb"]),
    ],
)
def test_a_tsv_has_only_the_quoting_that_it_shows(cells, expected):
    text = "id\tnote\n" + "".join(f"{number}\t{cell}\n" for number, cell in enumerate(cells))
    assert [raw.value["note"] for raw in records_of(batches(text, "a.tsv", 9999))] == expected


NESTED = st.recursive(
    st.integers() | st.text(',{"id'),
    lambda inner: st.lists(inner, max_size=3) | st.fixed_dictionaries({"id": inner}),
    max_leaves=5,
)


@given(st.lists(NESTED, max_size=15), st.integers(12, 80), st.sampled_from([None, 1]))
def test_an_array_reads_alike_wherever_it_is_cut(values, size, indent):
    records = [{"id": value} for value in values]
    text = json.dumps(records, indent=indent)
    cut, whole = (list(records_of(batches(text, "a.json", each))) for each in (size, 99999))
    assert cut == whole
    assert [raw.value for raw in cut] == records


@given(
    st.lists(
        st.sampled_from(ODD_CELLS) | st.sampled_from(ODD_CELLS).map(ExactCell),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from(["text", "date", "date-time", "integer", "number", "boolean"]),
    st.sampled_from([None, ".", ","]),
)
def test_a_column_at_a_sweep_is_its_cells_one_by_one(cells, kind, mark):
    reader = CellReader(Field(path="$.a"), Need(kind), Spelling(decimal=mark), (), is_inferred=True)
    try:
        expected = [reader.read(cell) for cell in cells]
    except Rejection:
        with pytest.raises(Rejection):
            reader.read_all(cells)
    else:
        assert list(map(repr, reader.read_all(cells))) == list(map(repr, expected))


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_workers_write_what_one_process_does(ari, tmp_path, name):
    records = [
        {"id": number, "note": "two\nlines" if number % 9999 == 0 else "x" * 40} for number in range(40_000)
    ]
    records[30_000]["id"] = "none"
    with (tmp_path / "a.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([("id", "note"), *(record.values() for record in records)])
    (tmp_path / "a.json").write_text("[" + ",\n".join(map(json.dumps, records)) + "]")
    schema = write_json(tmp_path / "s.json", object_schema(id="integer", note="string"))
    mapping = write_jsonl(
        tmp_path / "m.jsonl", [{"source": path, "target": path} for path in ("$.id", "$.note")]
    )
    arguments = mapping, name, "--source", schema, "--target", schema, "--rejects", "x.jsonl"
    done = ari("apply", *arguments, "--jobs", 2, status=1)
    del records[30_000]
    assert [json.loads(line, parse_float=Decimal) for line in done.stdout.splitlines()] == records
    assert json.loads((tmp_path / "x.jsonl").read_text())["line"] == (30_006 if name == "a.csv" else 30_001)
