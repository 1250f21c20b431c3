import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from ari_cli.outputs import xlsx
from ari_cli.support.errors import AriError
from tests.records.typed_files import read, write
from tests.support import object_schema, write_json


def workbook(file, rows, *, merged=(), **settings):
    """A cell is a value, or a value and its number format."""
    book = openpyxl.Workbook()
    for name, setting in settings.items():
        setattr(book, name, setting)
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row, 1):
            value, code = cell if type(cell) is tuple else (cell, None)
            placed = book.active.cell(number, column, value)
            placed.number_format = code or placed.number_format
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(file)
    return file


def edited(file, old, new):
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(file, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return file


def values(file, cells, **settings):
    """The text of each cell, or its problem."""
    rows = read(workbook(file, [["name", "value"], *(["a", cell] for cell in cells)], **settings))
    return [row if type(row) is str else row["value"] for row in rows]


MOMENTS = {
    date(2024, 2, 29): "2024-02-29",
    datetime(2024, 3, 5, 23, 59, 59): "2024-03-05 23:59:59",
    datetime(2024, 3, 5): "2024-03-05 00:00:00",
    datetime(2024, 3, 5, 10, 0, 0, 250_000): "2024-03-05 10:00:00.250",
    time(9, 30): "09:30:00",
    timedelta(hours=36): "36:00:00",
}
CELLS = MOMENTS | {
    True: "true",
    19.99: "19.99",
    1e-7: "0.0000001",
    123456789012345: "123456789012345",
    6.02e23: "602000000000000000000000",
    (2e15, "0.00E+00"): "2000000000000000",
    (1234.567, '#,##0.00 "days";[Red]-0'): "1234.567",
    (0.07, "0%"): "7%",
    (0.1255, "0.0%"): "12.55%",
    (12, '0"%"'): "12",
    (7, "00000"): "00007",
    (1234567, "00000"): "1234567",
    (7.5, "00000"): "7.5",
    (12345678, "000-00-0000"): "012-34-5678",
    (42, '"INV-"0000'): "INV-0042",
    (21341234, "[<=99999]00000;00000\\-0000"): "02134-1234",
    (5, "[$€-407]#,##0"): "5",
    (45356.5, "d mmm yy"): "2024-03-05 12:00:00",
    (45356, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy"): "2024-03-05",
    (59, "yyyy-mm-dd"): "1900-02-28",
    (0.5, "h:mm AM/PM"): "12:00:00",
    "007": "007",
    "a_x000D_b": "a\rb",
}


def test_each_cell_gives_what_it_stands_for(tmp_path):
    assert values(tmp_path / "a.xlsx", CELLS) == list(CELLS.values())
    assert values(tmp_path / "a.xlsx", [CellRichText("two ", "runs")]) == ["two runs"]


@pytest.mark.parametrize("settings", [{"epoch": CALENDAR_MAC_1904}, {"iso_dates": True}])
def test_every_way_to_store_a_date_gives_the_same(tmp_path, settings):
    assert values(tmp_path / "a.xlsx", MOMENTS, **settings) == list(MOMENTS.values())


def test_a_cell_that_may_be_wrong_costs_its_own_row(tmp_path):
    causes = {
        "#N/A": "the cell B2 is the error #N/A",
        4111111111111111: "the cell B3 has over 15 digits",
        1234567890123456789012345: "has over 15 digits",
        "=1+1": "is a formula with no result",
        (60, "yyyy-mm-dd"): "is formatted as a date",
        (0, "yyyy-mm-dd"): "is formatted as a date",
        (1e9, "yyyy-mm-dd"): "is formatted as a date",
    }
    *problems, last = values(tmp_path / "a.xlsx", [*causes, 1])
    assert all(cause in problem for cause, problem in zip(causes.values(), problems, strict=True)), problems
    assert last == "1"
    assert read(tmp_path / "a.xlsx", nulls=("#N/A",))[0] == {"name": "a", "value": "#N/A"}


@pytest.mark.parametrize(("result", "text"), [("59.969999999999992", "59.97"), ("0", "with no result")])
def test_a_formula_gives_its_result_as_a_spreadsheet_shows_it(tmp_path, result, text):
    file = workbook(tmp_path / "a.xlsx", [["total"], ["=3*19.99"]])
    with zipfile.ZipFile(file) as archive:
        empty = "<v></v>" if b"<v></v>" in archive.read("xl/worksheets/sheet1.xml") else "<v />"
    assert text in str(read(edited(file, empty, f"<v>{result}</v>")))


def test_a_cell_merged_down_holds_for_each_row(tmp_path):
    rows = [
        ["Sales by region"],
        [],
        ["region", "city", "sum"],
        ["North", "Oslo", 1],
        [None, "Bodø", 2],
        [None, "X", 3],
    ]
    records = read(workbook(tmp_path / "a.xlsx", rows, merged=["A1:C1", "A4:A5"]))
    assert [record["region"] for record in records] == ["North", "North", ""]


@pytest.mark.parametrize("title", [[], [["Customers"]]])
def test_a_heading_merged_over_others_leads_their_names(tmp_path, title):
    rows = [
        *title,
        ["id", "home", None, "work", None],
        [None, "city", "zip", "city", "zip"],
        [1, "a", 2, "b", 3],
    ]
    top = len(title) + 1
    merged = [f"A{top}:A{top + 1}", f"B{top}:C{top}", f"D{top}:E{top}", *(["A1:E1"] if title else [])]
    (record,) = read(workbook(tmp_path / "a.xlsx", rows, merged=merged))
    assert record == {"id": "1", "home.city": "a", "home.zip": "2", "work.city": "b", "work.zip": "3"}


def test_a_repeated_heading_is_numbered(tmp_path):
    file = workbook(tmp_path / "a.xlsx", [[None, "name", "phone", "phone"], [None, "Ada", 1, 2]])
    assert read(file) == [{"name": "Ada", "phone": "1", "phone (2)": "2"}]


def test_several_sheets_with_data_need_a_choice(tmp_path):
    book, file = openpyxl.Workbook(), tmp_path / "a.xlsx"
    for name in "Orders", "Last year":
        sheet = book.create_sheet(name)
        sheet.append(["name", "sum"])
        sheet.append([name, 1])
    book.save(file)
    with pytest.raises(AriError, match=r"several sheets hold data; .*a\.xlsx#Orders': Orders, Last year$"):
        read(file)
    with pytest.raises(AriError, match="has no sheet Order;"):
        read(f"{file}#Order")
    assert read(f"{file}#last year") == [{"name": "Last year", "sum": "1"}]
    book["Last year"].sheet_state = "hidden"
    book.save(file)
    assert read(file) == [{"name": "Orders", "sum": "1"}]


def test_other_content_is_named(tmp_path):
    file = workbook(tmp_path / "a.xlsx", [["name"], ["Ada"]])
    with pytest.raises(AriError, match="has a DOCTYPE"):
        read(edited(file, "<worksheet ", '<!DOCTYPE worksheet [<!ENTITY a "b">]><worksheet '))
    for content, cause in (
        (b"\xd0\xcf\x11\xe0", "old or encrypted Office file"),
        (b"a,b\n", r"the suffix \.csv"),
    ):
        file.write_bytes(content)
        with pytest.raises(AriError, match=cause):
            read(file)


def test_a_written_cell_is_never_a_formula_nor_rounded(tmp_path):
    members = object_schema(text="string", number="number", day={"type": "string", "format": "date"})
    records = [
        {"text": "=1+1", "number": Decimal("19.99"), "day": "2024-02-29"},
        {"text": "#N/A", "number": 10**15 + 1, "day": "1899-01-01"},
        {"text": "007", "number": Decimal("0.1234567890123456")},
        {"text": "😀" * 16_384},
        {},
    ]
    rejects = write(records, tmp_path / "out.xlsx", write_json(tmp_path / "schema.json", members))
    assert [(reject["line"], reject["path"]) for reject in rejects] == [(4, "$.text"), (5, "$")]
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert list(sheet.values) == [
        ("text", "number", "day"),
        ("=1+1", 19.99, datetime(2024, 2, 29)),
        ("#N/A", "1000000000000001", "1899-01-01"),
        ("007", "0.1234567890123456", None),
    ]


def test_rows_past_the_limit_leave_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 3)
    schema = write_json(tmp_path / "schema.json", object_schema(id="integer"))
    assert write([{"id": 1}] * 2, tmp_path / "full.xlsx", schema) == []
    with pytest.raises(AriError, match="a sheet holds 2 records"):
        write([{"id": 1}] * 3, tmp_path / "over.xlsx", schema)
    assert not (tmp_path / "over.xlsx").exists()
