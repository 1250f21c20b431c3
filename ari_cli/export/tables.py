"""A mapping as a table: CSV for spreadsheets, and SSSOM TSV for mapping tools."""

import csv
import io
import uuid
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple
from urllib.parse import quote

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.artifacts.mapping import Mapping, MappingRow, Match, Rejected
from ari_cli.values.scalars import json_text

# The set's id has the form that `sssom` itself makes up. It takes a urn:uuid: for a CURIE, and fails.
_SSSOM_HEADER = """\
# curie_map:
#   source: "urn:ari:{id}:source:"
#   target: "urn:ari:{id}:target:"
# mapping_set_id: "https://w3id.org/sssom/mappings/{id}"
# license: "https://w3id.org/sssom/license/unspecified"
# mapping_tool: ari
"""
_SSSOM_COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "predicate_modifier", "object_id", "object_label"),
    *("mapping_justification", "subject_source", "object_source", "confidence", "comment"),
)


class _Cells(NamedTuple):
    source: str
    target: str
    kind: str
    status: str
    confidence: str
    convert: str  # JSON
    note: str


def render_csv(mapping: Mapping) -> str:
    """A rejected pair is left out: with a source and a target, it would read as a match."""
    rows = [_cells(row) for row in mapping.rows if not isinstance(row, Rejected)]
    return _table(_Cells._fields, (row._replace(note=_as_text(row.note)) for row in rows), ",", csv.QUOTE_ALL)


def render_sssom(mapping: Mapping) -> str:
    rows = [_sssom_row(_cells(row)) for row in mapping.rows]
    table = _table(_SSSOM_COLUMNS, rows, "\t", csv.QUOTE_MINIMAL)
    return _SSSOM_HEADER.format(id=uuid.uuid5(uuid.NAMESPACE_OID, table)) + table


def _cells(row: MappingRow) -> _Cells:
    if isinstance(row, Rejected):
        return _Cells(*row.pair, row.kind, "accepted", "", "", row.note or "")
    if isinstance(row, Match):
        confidence = "" if row.confidence is None else str(row.confidence)
        convert = row.convert.model_dump_json(exclude_defaults=True) if row.convert else ""
    else:
        confidence, convert = "", "" if row.constant is ABSENT else json_text({"constant": row.constant})
    return _Cells(
        row.source or "", row.target or "", row.kind, row.status, confidence, convert, row.note or ""
    )


def _sssom_row(cells: _Cells) -> Sequence[str]:
    """The comment starts with the status, so no spreadsheet reads it as a formula."""
    comment = "; ".join(filter(None, (cells.status, cells.convert, " ".join(cells.note.split()))))
    return (
        *(_curie("source", cells.source), cells.source),
        *("skos:exactMatch", "Not" if cells.kind == "rejected" else ""),
        *(_curie("target", cells.target), cells.target),
        "semapv:ManualMappingCuration" if cells.status == "accepted" else "semapv:CompositeMatching",
        *("source:schema", "target:schema", cells.confidence, comment),
    )


def _curie(prefix: str, path: str) -> str:
    return f"{prefix}:{quote(path, safe='')}" if path else "sssom:NoTermFound"


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running it. Paths need no guard, as they start with `$`."""
    return (
        "'" + cell
        if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
        else cell
    )


def _table(
    columns: Sequence[str], rows: Iterable[Sequence[str]], delimiter: str, quoting: Literal[0, 1]
) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator="\n").writerows([columns, *rows])
    return text.getvalue()
