import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ari_cli.records import byte_source
from ari_cli.records.formats.json_stream import JsonStream
from ari_cli.records.record_files import open_records, read_records
from ari_cli.support.errors import AriError
from tests.schema.reading import write

ROWS = [{"id": "1", "name": "Zoë", "zip": "01234"}, {"id": "2", "name": "李", "zip": ""}]
TABLE = "id,name,zip\n1,Zoë,01234\n2,李,\n"


def read(tmp_path, name, content, **options):
    return list(read_records(write(tmp_path / name, content), **options))


@pytest.mark.parametrize("suffix", [".csv", ""])
@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace("\n", "\n\n,,\n"),
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", "|"),
        TABLE.replace(",", ", "),
        TABLE.replace("\n", ",,\n"),
        "sep=;\n" + TABLE.replace(",", ";"),
        "Customers\n\n" + TABLE,
        "Customers,,\n,,\n" + TABLE,
        "Customers, all regions\n" + TABLE.replace(",", ";"),
        "Exported,2025-01-31\n" + TABLE,
        TABLE + "id,name,zip",
    ],
)
def test_a_table_as_people_save_it(tmp_path, text, suffix):
    assert [raw.value for raw in read(tmp_path, f"a{suffix}", text)] == ROWS


@pytest.mark.parametrize("suffix", [".json", ".jsonl", ""])
@pytest.mark.parametrize(
    "text",
    [
        "\n".join(map(json.dumps, ROWS)),
        "\ufeff\r\n" + "\r\n\r\n".join(map(json.dumps, ROWS)),
        "\r".join(map(json.dumps, ROWS)),
        json.dumps(ROWS, indent=2),
        "[\n" + ",\n".join(map(json.dumps, ROWS)) + "\n]",
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
    ],
)
def test_json_as_people_save_it(tmp_path, text, suffix):
    assert [raw.value for raw in read(tmp_path, f"a{suffix}", text)] == ROWS


@pytest.mark.parametrize("wrap", ["{}\n", "[{}]"])
def test_numbers_stay_exact(tmp_path, wrap):
    [raw] = read(tmp_path, "a.json", wrap.format('{"a":19.90,"b":123456789012345678901234567,"c":1e400}'))
    assert [str(value) for value in raw.value.values()] == ["19.90", "123456789012345678901234567", "1E+400"]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (b'{"a":', "not JSON"),
        (b'{"a":NaN}', "not JSON"),
        (b'{"a":"\xe9"}', "not UTF-8"),
        (b'{"a":1,"b":{"c":":","c":2}}', "'c' appears twice"),
        (rb'{"a":1,"a":"\u003A"}', "'a' appears twice"),
        (b'{"a":' + b"[" * 100_000 + b"1", "too deep"),
    ],
    ids=range(6),
)
def test_a_bad_line_spoils_only_itself(tmp_path, line, problem):
    bad, good = read(tmp_path, "records", line + b'\n\n{"a":"\\u003a"}\n')
    assert (bad.line, problem in bad.problem) == (1, True)
    assert (good.line, good.value, good.problem) == (3, {"a": ":"}, None)


def test_rows_know_their_lines_and_their_problems(tmp_path):
    rows = read(tmp_path, "a.csv", b'a,b,c\n"x\r\ny",1,u\nz,2\n\xe9,3,v\nw,4,t\nTotal,10,\n')
    assert [(raw.line, raw.value) for raw in rows if not raw.problem] == [
        (2, {"a": "x\r\ny", "b": "1", "c": "u"}),
        (6, {"a": "w", "b": "4", "c": "t"}),
    ]
    problems = [(raw.line, raw.problem[:15]) for raw in rows if raw.problem]
    assert problems == [(4, "2 cells under 3"), (5, "not UTF-8 text;"), (7, "a row of totals")]


def test_one_column_may_hold_separators_and_its_own_name(tmp_path):
    values = [raw.value["note"] for raw in read(tmp_path, "a.csv", "note\nx\na;b\nnote\n")]
    assert values == ["x", "a;b", "note"]


def test_a_column_without_a_name_keeps_its_cells(tmp_path):
    assert read(tmp_path, "a.csv", ",a,b\n0,x,y\n")[0].value == {"(column 1)": "0", "a": "x", "b": "y"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "a,a\n1,2\n", "line 1: 2 columns are named 'a'"),
        ("a.csv", "1,ann@example.com\n2,bo@example.com\n", "line 1: .*add a header row"),
        ("a.csv", '"a,b\n1,x\n2,y\n', "line 1: a quote is out of place"),
        ("a.csv", "a,b;c\nx,y;z\n", "pass --delimiter"),
        ("a.csv", TABLE.encode("utf-16"), "not UTF-8"),
        ("a.json", '[\n{"a":1}\n{"a":2}]', "line 3: .*a comma is missing"),
        ("a.json", '[\n{"a":1},\n{"a":2}', "line 3: .*not closed"),
    ],
)
def test_a_fault_that_hides_records_stops_the_reading(tmp_path, name, content, cause):
    with pytest.raises(AriError, match=cause):
        read(tmp_path, name, content)


def test_an_unclosed_quote_spoils_only_its_row(tmp_path):
    bad, good = read(tmp_path, "a.csv", 'a,b\n1,"x\n2,y\n')
    assert (bad.line, bad.text, "quote" in bad.problem) == (2, '1,"x', True)
    assert (good.line, good.value) == (3, {"a": "2", "b": "y"})


def test_a_delimiter_settles_the_doubt(tmp_path):
    assert read(tmp_path, "a.csv", "a,b;c\nx,y;z\n", delimiter=";")[0].value == {"a,b": "x,y", "c": "z"}


def test_chunks_hold_whole_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(byte_source, "BATCH_BYTES", 1000)
    file = write(tmp_path / "a.jsonl", "".join(f'{{"line":{line}}}\n' for line in range(1, 40_001)))
    with open_records(file) as opened:
        chunks = list(opened.contents.batches)
    assert len(chunks) > 100
    found = [(raw.line, raw.value["line"]) for chunk in chunks for raw in chunk.records()]
    assert found == [(line, line) for line in range(1, 40_001)]


SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=6
)


@given(st.lists(VALUES, max_size=4), st.integers(1, 9), st.sampled_from([None, 1]))
def test_an_array_reads_alike_wherever_its_pieces_end(values, size, indent):
    text = json.dumps(values, indent=indent)
    pieces = (text[start : start + size] for start in range(0, len(text), size))
    assert [raw.value for raw in JsonStream(pieces, "a").records()] == json.loads(text, parse_float=Decimal)
