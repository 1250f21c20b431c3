"""A sheet of a workbook, as a table."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from types import SimpleNamespace

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.formats.xlsx_cells import BadCell, CellTexts
from ari_cli.records.formats.xlsx_merges import (
    Row,
    column_letters,
    column_position,
    filled_down,
    merges_by_top,
    with_one_header,
)
from ari_cli.records.formats.xlsx_package import Sheet, Workbook
from ari_cli.records.protocol import Contents, ReadOptions
from ari_cli.records.raw import RawRecord
from ari_cli.records.tables import HEAD_ROWS, header_position, is_filled, table_contents
from ari_cli.support.errors import AriError
from ari_cli.values.cells import ExactCell


def read(source: ByteSource, options: ReadOptions) -> Contents:
    workbook = Workbook(source)
    with workbook.reporting():
        texts = CellTexts(workbook, options.nulls)
        sheet = _chosen(workbook, texts, source.name, options.fragment)
    return table_contents(_table_rows(workbook, sheet, texts), source.name, options)


def _chosen(workbook: Workbook, texts: CellTexts, name: str, fragment: str) -> Sheet:
    sheets = [sheet for sheet in workbook.sheets if sheet.part]
    if fragment:
        found = [sheet for sheet in sheets if sheet.name == fragment]
        found = found or [
            sheet for sheet in sheets if sheet.name.strip().casefold() == fragment.strip().casefold()
        ]
    else:
        filled = [sheet for sheet in sheets if next(_filled_rows(workbook, sheet, texts), None)]
        found = [sheet for sheet in filled if sheet.is_visible] or filled
    if len(found) == 1:
        return found[0]
    if not found and not (fragment and sheets):
        raise AriError(f"{name}: none of its sheets holds data; check the file")
    names = [sheet.name for sheet in found or sheets]
    cause = "several sheets hold data" if found else f"has no sheet {fragment}"
    raise AriError(f"{name}: {cause}; choose one, as in '{name}#{names[0]}': {', '.join(names)}")


def _filled_rows(workbook: Workbook, sheet: Sheet, texts: CellTexts) -> Iterator[Row]:
    """Each ends with its last filled cell. A row and a cell that do not name their place follow the last."""
    number, text_of = 0, texts.text
    for row in workbook.elements(sheet.part, "row"):
        number, position = int(row.get("r") or number + 1), -1
        cells: list[str] = []
        for cell in row[:]:
            place = cell.get("r")
            position = column_position(place.rstrip("0123456789")) if place else position + 1
            if (text := text_of(cell)) or type(text) is ExactCell:
                if position == len(cells):
                    cells.append(text)
                else:
                    cells += [""] * (position + 1 - len(cells))
                    cells[position] = text
        if is_filled(cells):
            yield Row(number, cells)


def _table_rows(workbook: Workbook, sheet: Sheet, texts: CellTexts) -> Iterator[RawRecord]:
    with workbook.reporting():
        merges = merges_by_top(workbook.pieces(sheet.part))
        rows = filled_down(_filled_rows(workbook, sheet, texts), merges)
        head = list(islice(rows, HEAD_ROWS))
        width = max((len(row.cells) for row in head), default=0)
        head = with_one_header([_padded(row, width) for row in head], merges)
        if head:
            _number_namesakes(head[header_position([row.cells for row in head])].cells)
        # A writer gives back what its file's `write` does, which is here the line itself.
        as_csv = csv.writer(SimpleNamespace(write=str), lineterminator="\r\n").writerow
        for row in chain(head, rows):
            text = as_csv(_padded(row, width).cells).removesuffix("\r\n")
            yield _raw(row, text)


def _number_namesakes(header: list[str]) -> None:
    """People repeat a heading for a second value. That column becomes `Phone (2)`."""
    seen: Counter[str] = Counter()
    for position, cell in enumerate(header):
        if (name := cell.strip()) and type(cell) is str:
            seen[name] += 1
            if seen[name] > 1:
                header[position] = f"{name} ({seen[name]})"


def _padded(row: Row, width: int) -> Row:
    row.cells.extend([""] * (width - len(row.cells)))
    return row


def _raw(row: Row, text: str) -> RawRecord:
    if BadCell in map(type, row.cells):
        position, cell = next((at, cell) for at, cell in enumerate(row.cells) if isinstance(cell, BadCell))
        return RawRecord(
            row.number, text, None, f"the cell {column_letters(position)}{row.number} {cell.reason}"
        )
    return RawRecord(row.number, text, row.cells)
