"""Tables as people and databases save them, through `map` and `apply`."""

import bz2
import gzip
import json
import lzma
from decimal import Decimal

import pytest

from ari_cli import ApplyOptions, AriError, apply_mapping, map_schemas
from tests.migration.harness import REJECTED, exact_rows, list_of, nullable, text
from tests.records.test_xlsx import workbook
from tests.support import object_schema, write_json, write_jsonl

ABSENT = "absent"
DATE, INSTANT = text(format="date"), text(format="date-time")


def table(cells, delimiter=";"):
    return f"key{delimiter}value\n" + "".join(f"k{n}{delimiter}{cell}\n" for n, cell in enumerate(cells))


class Job:
    """Maps one month's table to a target whose `value` is as given."""

    def __init__(self, folder, target, sample, **options):
        self.folder, self.mapping = folder, folder / "m.jsonl"
        (folder / "jan.csv").write_bytes(sample.encode(options.get("encoding", "utf-8")))
        schema = write_json(folder / "t.json", object_schema(key="string", value=target))
        self.mapped = map_schemas(folder / "jan.csv", schema, self.mapping, warn=lambda _: None, **options)

    def values(self, later=None, name="feb.csv", **options):
        file, output, rejects = (self.folder / each for each in (name, "out.jsonl", "rejects.jsonl"))
        if later is not None:
            file.write_bytes(later.encode() if isinstance(later, str) else later)
        summary = apply_mapping(
            self.mapping,
            self.folder / "jan.csv" if later is None else file,
            output,
            rejects=rejects,
            options=ApplyOptions(trust="all", **options),
            warn=lambda _: None,
        )
        self.rejects = exact_rows(rejects.read_text("utf-8"))
        written = {
            record["key"]: record.get("value", ABSENT) for record in exact_rows(output.read_text("utf-8"))
        }
        self.written = written
        return [written.get(f"k{number}", REJECTED) for number in range(summary.read)]


def numbers(*texts):
    return [each if each in (REJECTED, ABSENT, None) else Decimal(each) for each in texts]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234,50", "2.000", "-0,5", "7"], ["1234.5", "2000", "-0.5", "7"]),
        (["1,234.50", "2,000", ".5", "+7"], ["1234.5", "2000", "0.5", "7"]),
        (["1 234,50", "1\u00a0000", "12\u202f000,1"], ["1234.5", "1000", "12000.1"]),
        (["1'234.50", "1\u2019000"], ["1234.5", "1000"]),
        (["12,34,567.50", "1,000"], ["1234567.5", "1000"]),
        (["12,50 €", "-3 €", "€ 1.000", "(4,00 €)", "5"], ["12.5", "-3", "1000", "-4", "5"]),
        (["$1.50", "-$2", "$-3", "$ (4.00)", " $ -   "], ["1.5", "-2", "-3", "-4", "0"]),
        (["CHF 1.50", "CHF 2"], ["1.5", "2"]),
        (["50,00-", "\u22121,5"], ["-50", "-1.5"]),
        (["$1.50", "$2", "€3"], ["1.5", "2", REJECTED]),
        (["12,50", "0,75", "3.75", "1.250"], ["12.5", "0.75", REJECTED, "1250"]),
        (
            ["1,5", "1,2,3", "--4", "12.34.5", "007", "2,5", "3", "4", "5"],
            ["1.5", *[REJECTED] * 4, "2.5", "3", "4", "5"],
        ),
        (["1,5", "NULL", "\\N", "", "  "], ["1.5", *[ABSENT] * 4]),
        (["1.5E-05", "2.5"], ["0.000015", "2.5"]),
    ],
)
def test_numbers_are_read_by_the_spelling_of_their_column(tmp_path, cells, expected):
    assert Job(tmp_path, "number", table(cells)).values() == numbers(*expected)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (table(["1.250", "2.125"], ","), ["1.25", "2.125"]),
        (table(['"1,250"', "2"], ","), ["1250", "2"]),
        (table(['"1,25"', "2.000"], ","), ["1.25", "2000"]),
        (table(["2.000", "500"], ","), None),
        (table(["1.250", "2.125"], ";"), None),
        (table(["1,250", "2"], "\t"), None),
        (table(["1.5", "2,5"], ";"), None),
        ("key;value;price\nk0;2.000;1,5\n", ["2000"]),
        ("key;value;latitude\nk0;2.000;52.52\n", None),
        ("key\tvalue\tprice\nk0\t2.000\t1.5\n", ["2"]),
    ],
)
def test_where_a_column_does_not_tell_its_mark_the_file_may(tmp_path, content, expected):
    job = Job(tmp_path, "number", content)
    if expected:
        assert job.values() == numbers(*expected)
    else:
        with pytest.raises(AriError, match=r"column 'value'.*--decimal"):
            job.values()


def test_the_mapping_records_the_spelling_and_a_later_file_cannot_change_it(tmp_path):
    job = Job(tmp_path, "number", table(["12,50 €"]))
    header = json.loads(job.mapping.read_text("utf-8").splitlines()[0])
    assert header["spellings"] == {"$.value": {"decimal": ",", "symbol": "€"}}
    (tmp_path / "jan.csv").write_text(table(["1"]))
    assert job.values(table(["2.000", "$3"])) == [2000, REJECTED]
    with pytest.raises(AriError, match=r"had ',' when it was mapped.*--decimal \."):
        job.values(table(["2.5", "2.000"]))
    assert job.values(table(["2.5", "2.000"]), decimal=".") == numbers("2.5", "2")


def test_a_late_ambiguous_number_rejects_its_record(tmp_path):
    job = Job(tmp_path, "integer", table(["1"]))
    assert job.values(table(["5"] * 1500 + ["2.000", "6"]))[-2:] == [REJECTED, 6]
    assert "--decimal" in job.rejects[0]["reason"]


def test_the_header_remembers_the_options(tmp_path):
    job = Job(tmp_path, nullable("number"), table(["1", "ü"]), encoding="cp1252", decimal=",", nulls=["ü"])
    assert job.values(table(["2.000", "ü", "ö"]).encode("cp1252")) == [2000, None, REJECTED]
    corrected = (tmp_path / "rejects.jsonl").read_text("utf-8").replace("ö", "ü")
    job.values(corrected, "again.jsonl")
    assert job.written == {"k2": None}


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ({"type": "number", "description": "In percent"}, ["12.5", "7", "0", REJECTED]),
        ({"type": "number", "description": "A fraction from 0 to 1"}, ["0.125", "0.07", "0", REJECTED]),
    ],
)
def test_percentages_reach_the_unit_of_their_target(tmp_path, target, expected):
    cells = ["12,5%", "7 %", "0", "0,3"]
    assert Job(tmp_path, target, table(cells)).values() == numbers(*expected)
    (tmp_path / "m.jsonl").unlink()
    assert Job(tmp_path, target, table(["1"])).values(table(cells)) == numbers(*expected)


def test_one_bad_cell_does_not_cost_a_column_its_unit(tmp_path):
    job = Job(tmp_path, {"type": "integer", "description": "In cents"}, table(["20 €", "1,50 €", "-"]))
    assert job.values() == [2000, 150, REJECTED]
    assert "--null" in job.rejects[0]["reason"]


def test_a_percentage_that_nothing_explains_is_rejected(tmp_path):
    assert Job(tmp_path, "number", table(["1"])).values(table(["12%"])) == [REJECTED]


@pytest.mark.parametrize("sample", ["1001", "1,5", "true", '"[1]"'])
def test_last_months_sample_never_retypes_text(tmp_path, sample):
    cells = ["12E3", "007", "1.50", "2.000", "TRUE", "1,50", "{a}", " x "]
    assert Job(tmp_path, "string", table([sample])).values(table(cells)) == cells


@pytest.mark.parametrize("target", ["string", "integer", "number"])
def test_a_rounded_id_is_rejected(tmp_path, target):
    values = Job(tmp_path, target, table(["4006381333931", "4.00638E+12", "4,00638E+12"])).values()
    assert [str(value) for value in values] == ["4006381333931", REJECTED, REJECTED]


def test_an_amount_in_text_gets_its_plain_spelling_where_the_target_asks(tmp_path):
    target = text(pattern=r"^-?[0-9]+(\.[0-9]+)?$")
    assert Job(tmp_path, target, table(["1.234,50"])).values() == ["1234.50"]


@pytest.mark.parametrize(
    ("target", "cells", "expected"),
    [
        (
            nullable("string"),
            ["a", "NULL", '"NULL"', "", '""', "N/A"],
            ["a", None, "NULL", ABSENT, "", "N/A"],
        ),
        (
            DATE,
            ["2024-03-05", "0000-00-00", '""', " 2024-03-06 "],
            ["2024-03-05", ABSENT, ABSENT, "2024-03-06"],
        ),
        (nullable(INSTANT), ["2024-03-05T10:00:00Z", "0000-00-00 00:00:00"], ["2024-03-05T10:00:00Z", None]),
        ("boolean", ["t", " f", "NULL", "Yes", "nein", "VRAI"], [True, False, ABSENT, True, False, True]),
    ],
)
def test_cells_that_hold_no_value(tmp_path, target, cells, expected):
    assert Job(tmp_path, target, table(cells)).values() == expected


@pytest.mark.parametrize(
    ("item", "cells", "expected"),
    [
        ("string", ["{a,b}", "{}", r'"{""x, y"",""q\""""}"'], [["a", "b"], [], ["x, y", 'q"']]),
        ("integer", ["{1,2}", "{3}"], [[1, 2], [3]]),
        ("string", ['"[""a"",""b""]"', "[]", "['c', 'd']"], [["a", "b"], [], ["c", "d"]]),
        ("string", ["a|b", "c"], [["a", "b"], ["c"]]),
        ("string", ["a, b", "c"], [["a", "b"], ["c"]]),
        ("integer", ["1|2", "3"], [[1, 2], [3]]),
        ("integer", ["1,2", "3", "4,5,6"], [[1, 2], [3], [4, 5, 6]]),
        ("integer", ["1,2", "3"], [REJECTED, [3]]),  # as well 1.2
    ],
)
def test_lists_in_a_cell(tmp_path, item, cells, expected):
    assert Job(tmp_path, list_of(item), table(cells)).values() == expected


@pytest.mark.parametrize(
    ("convert", "expected"),
    [
        ({"split": {"separator": ",", "position": 0, "rest": True}}, "52,13"),
        ({"lookup": {"52,13": "x"}}, "x"),
    ],
)
def test_a_row_that_treats_a_column_as_text_gets_text(tmp_path, convert, expected):
    job = Job(tmp_path, "string", table(["52,13"]))
    rows = [
        {"source": "$.key", "target": "$.key"},
        {"source": "$.value", "target": "$.value", "convert": convert},
    ]
    write_jsonl(job.mapping, [json.loads(job.mapping.read_text().splitlines()[0]), *rows])
    assert job.values() == [expected]


def test_a_key_twice_in_a_cell_rejects_its_record(tmp_path):
    job = Job(tmp_path, "object", table(['"{""a"": 1}"']))
    assert job.values(table(['"{""a"": 1, ""a"": 2}"'])) == [REJECTED]


def test_a_workbooks_row_as_text_does_not_take_the_mark_of_its_text_cells(tmp_path):
    job = Job(tmp_path, "number", table(["1,5"]))
    facts = {"columns": ["key", "value"], "spellings": {"value": {"decimal": ","}}}
    reject = {"kind": "rejected-record", "text": "k0,1.234", "table": facts}
    assert job.values(json.dumps(reject), "again.jsonl") == [REJECTED]


def test_an_object_in_a_cell(tmp_path):
    assert Job(tmp_path, "object", table(['"{""a"": 1}"'])).values() == [{"a": 1}]


TEN = "2024-03-25T10:11:12"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2024-03-25 10:11:12+00", "2024-03-25 10:11:12.5+05:30"], [f"{TEN}Z", f"{TEN}.500+05:30"]),
        (["2024-03-25 10:11:12+01:00"], [f"{TEN}+01:00"]),
        (
            ["2024-03-25 10:11:12 UTC", "2024-03-25 10:11:12.1234567 -04:00"],
            [f"{TEN}Z", f"{TEN}.123456700-04:00"],
        ),
        (["2024-03-25 10:11:12", "2024-03-25 10:11:12.250"], [f"{TEN}Z", f"{TEN}.250Z"]),
        (
            [f"{TEN}+01:00[Europe/Paris]", "2024-03-25T10:11+01:00"],
            [f"{TEN}+01:00", "2024-03-25T10:11:00+01:00"],
        ),
        ([f"{TEN}.000+0000"], [f"{TEN}Z"]),
        (["Mon Mar 25 10:11:12 CET 2024", "Mon Mar 25 10:11:12 IST 2024"], [f"{TEN}+01:00", REJECTED]),
        (["Mon Mar 25 2024 10:11:12 GMT+0100 (Central European Standard Time)"], [f"{TEN}+01:00"]),
        (["Mon, 25 Mar 2024 10:11:12 GMT", "25 Mar 2024 10:11:12 -0500 (EST)"], [f"{TEN}Z", f"{TEN}-05:00"]),
        (["3/25/2024 10:11:12 AM", "3/25/2024 12:01:00 AM"], [f"{TEN}Z", "2024-03-25T00:01:00Z"]),
        (["3/25/24 10:11"], ["2024-03-25T10:11:00Z"]),
        (["45376.42444444", "45376"], [f"{TEN}Z", "2024-03-25T00:00:00Z"]),
        (
            ["25.03.2024 10:11:12", "25.03.2024", "soon", TEN],
            [f"{TEN}Z", "2024-03-25T00:00:00Z", REJECTED, f"{TEN}Z"],
        ),
    ],
)
def test_timestamps_as_programs_write_them(tmp_path, cells, expected):
    assert Job(tmp_path, INSTANT, table(cells)).values() == expected


def test_a_fraction_next_month(tmp_path):
    job = Job(tmp_path, INSTANT, table(["2024-03-25 10:11:12"]))
    assert job.values(table(["2024-03-25 10:11:12.5"])) == [f"{TEN}.500Z"]


def test_day_and_month_never_swap_within_a_column(tmp_path):
    values = Job(tmp_path, DATE, table(["25/03/2024", "26/03/2024", "03/27/2024", "01/02/2024"])).values()
    assert values == ["2024-03-25", "2024-03-26", REJECTED, "2024-02-01"]


def test_the_whole_sample_tells_day_from_month(tmp_path):
    cells = [f"01/02/{year}" for year in range(1850, 2000)] + ["13/02/2024"]
    assert Job(tmp_path, DATE, table(cells)).values()[0] == "1850-02-01"


def test_a_mapped_column_that_is_absent_stops_the_run(tmp_path):
    job = Job(tmp_path, "string", table(["a"]))
    with pytest.raises(AriError, match="has no column for value"):
        job.values("key,valu\nk0,\n")
    assert job.values("key,valu\nk0,\n", allow_missing_columns=True) == [ABSENT]


def test_a_rejected_row_can_be_corrected_and_replayed(tmp_path):
    job = Job(tmp_path, "number", table(["1,5"], "|"))
    assert job.values('key|value\nk0|"1,5\nk1|x\nk2|1|2\nk3|y\nk4|z\n') == [REJECTED] * 5
    first, second, third, fourth, _ = job.rejects
    first["text"], third["text"] = "k0|1,5", "k2|1.200"
    second["record"]["value"], fourth["record"]["value"] = "2.000", 7
    job.values(write_jsonl(tmp_path / "corrected.jsonl", job.rejects).read_text("utf-8"), "corrected.jsonl")
    assert job.written == {"k0": Decimal("1.5"), "k1": 2000, "k2": 1200, "k3": 7}
    assert [reject["record"] for reject in job.rejects] == [{"key": "k4", "value": "z"}]


@pytest.mark.parametrize(
    ("suffix", "compress"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress)]
)
def test_a_compressed_table(tmp_path, suffix, compress):
    job, packed = Job(tmp_path, "string", table(["a"])), compress(table(["b"]).encode())
    assert job.values(packed, f"feb.csv.{suffix}") == ["b"]
    with pytest.raises(AriError, match="cannot be read"):
        job.values(packed[:-6], f"feb.csv.{suffix}")
    with pytest.raises(AriError, match=f"give it the suffix .{suffix}"):
        job.values(packed)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04abc", "workbook"),
        (b"%PDF-1.7\n", "PDF"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"- key: k0\n  value: a\n", "no column for key, value"),
        ("key,value\n".encode("utf-16"), "--encoding utf-16"),
    ],
)
def test_another_format_is_named(tmp_path, content, cause):
    with pytest.raises(AriError, match=cause):
        Job(tmp_path, "string", table(["a"])).values(content, "feb.dat")


def test_a_named_null_holds_in_every_batch_of_a_column_of_instants(tmp_path):
    zero, later = "0001-01-01T00:00:00Z", "2024-03-05T10:11:12Z"
    job = Job(tmp_path, INSTANT, table([later, zero]), nulls=[zero])
    assert job.values(table([later, zero] * 12_000)) == [later, ABSENT] * 12_000


@pytest.mark.parametrize("header", ["\ufeffkey;value", '\ufeff"key";"value"', '"key";value'])
@pytest.mark.parametrize("rows", [1, 20_000])
def test_the_header_of_a_joined_export_is_no_record(tmp_path, header, rows):
    export = f"{header}\n" + "k0;some text here\n" * rows
    job = Job(tmp_path, "string", table(["a"]))
    assert len(job.values(export * 3)) == 3 * rows


def test_only_the_header_tells_whether_a_space_belongs_to_the_separator(tmp_path):
    job = Job(tmp_path, "string", "key,value,n\nk0,a,1\n")
    assert job.values("Orders of March, 2024\n\nkey,value,n\nk0, a,1\nk1,b,2\n") == [" a", "b"]
    assert job.values('Orders,March\n\nkey, value, n\nk0, "a,b", 1\nk1, b, 2\n') == ["a,b", "b"]


def test_prose_of_several_lines_is_one_cell_however_many_commas_they_hold(tmp_path):
    prose = "Dear Ann\nred, green, blue\nsmall, large, huge"
    job = Job(tmp_path, "string", "key,n,value\nk0,1,a\n")
    assert job.values(f'key,n,value\nk0,1,"{prose}"\nk1,2,b\n') == [prose, "b"]


@pytest.mark.parametrize("cell", ['"4,00638E+12"', "4.00638133393123E+017"])
@pytest.mark.parametrize("target", ["string", "integer"])
def test_an_id_that_any_spreadsheet_has_rounded(tmp_path, cell, target):
    job = Job(tmp_path, target, table(["1"], ","))
    assert job.values(table([cell], ",")) == [REJECTED]
    assert "lost its last digits" in job.rejects[0]["reason"]


@pytest.mark.parametrize(
    ("column", "cell", "expected"),
    [
        ("integer[][]", "{{1,2},{3,NULL}}", [[1, 2], [3, None]]),
        ("text[][]", r'"{{1,""a}, {b""},{""q\"""",c d}}"', [["1", "a}, {b"], ['q"', "c d"]]),
        ("boolean[][][]", "{{{t},{f}}}", [[[True], [False]]]),
        ("integer[][]", "{{1,2},{3}", REJECTED),
        ("text[][]", "{{a}{b}}", REJECTED),
    ],
)
def test_a_postgres_array_of_arrays(tmp_path, column, cell, expected):
    schema, file, output = (tmp_path / name for name in ("t.sql", "a.csv", "out.jsonl"))
    schema.write_text(f"create table t (key text, value {column})")
    file.write_text(table([cell]))
    same = [{"source": path, "target": path} for path in ("$.key", "$.value")]
    options = ApplyOptions(source=schema, target=schema)
    apply_mapping(same, file, output, rejects=tmp_path / "rejects.jsonl", options=options)
    assert ([row["value"] for row in exact_rows(output.read_text())] or [REJECTED]) == [expected]


@pytest.mark.parametrize(
    ("last", "is_total"), [("Total;3", True), ("Sum:;3", True), ('"Total";3', False), ("Total;FR", False)]
)
def test_a_last_row_of_totals_may_fill_every_cell(tmp_path, last, is_total):
    job = Job(tmp_path, "string", table(["a"]))
    job.values(f"key;value\nk0;1\nTotal;2\n{last}\n")
    assert [reject["line"] for reject in job.rejects] == ([4] if is_total else [])


def test_an_unreadable_row_stays_rejected_until_it_is_corrected(tmp_path):
    job = Job(tmp_path, "string", table(["a"]))
    assert job.values(b"key;value\nk0;a\nk1;Caf\xe9\nTotal;\n") == ["a", REJECTED, REJECTED]
    reasons = [reject["reason"] for reject in job.rejects]
    for _ in range(2):
        job.values((tmp_path / "rejects.jsonl").read_bytes(), "again.jsonl")
        assert (job.written, [reject["reason"] for reject in job.rejects]) == ({}, reasons)
    job.rejects[0]["text"] = "k1;Café"
    job.values(write_jsonl(tmp_path / "corrected.jsonl", job.rejects).read_bytes(), "corrected.jsonl")
    assert job.written == {"k1": "Café"}


def test_an_error_of_a_workbook_is_not_replayed_as_text(tmp_path):
    job = Job(tmp_path, "string", table(["a"]))
    book = workbook(tmp_path / "book.xlsx", [["key", "value"], ["k0", "#N/A"], ["k1", "=1+1"]])
    assert job.values(book.read_bytes(), "feb.xlsx") == [REJECTED, REJECTED]
    rejects = (tmp_path / "rejects.jsonl").read_bytes()
    assert job.values(rejects, "again.jsonl") == [REJECTED, REJECTED]
    assert job.values(rejects, "again.jsonl", nulls=["#N/A"]) == [ABSENT, REJECTED]


def test_an_id_that_has_been_through_a_double(tmp_path):
    cells = table(["4.0063813339312344e+17", "1e+11", "7.0"])
    assert Job(tmp_path, "integer", table(["1"])).values(cells) == [REJECTED, 10**11, 7]
    assert Job(tmp_path, "number", cells).values() == numbers("4.0063813339312344e+17", "1e+11", "7")


def test_the_line_under_a_header_is_no_record(tmp_path):
    job = Job(tmp_path, "string", table(["a"]))
    job.values("key;value\n---;-----\nk0;a\n--;--\n")
    assert job.written == {"k0": "a", "--": "--"}
    assert [reject["line"] for reject in job.rejects] == [2]


def test_totals_are_told_however_many_blank_rows_follow(tmp_path):
    job = Job(tmp_path, "string", table(["a"]))
    assert job.values("key;value\nk0;a\nTotal;\n" + ";\r\n" * 100_000) == ["a", REJECTED]
    assert list(job.written) == ["k0"]
