"""A mapping as a table: CSV for spreadsheets, and SSSOM TSV for mapping tools."""

import csv
import io
import uuid
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple
from urllib.parse import quote

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, MappingRow, Match, Rejected, Same, constant_of
from ari_cli.mapping.decisions import inputs_of
from ari_cli.schema.paths import ROOT
from ari_cli.values.absence import ABSENT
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


class _SssomRow(NamedTuple):
    subject_id: str
    subject_label: str
    predicate_id: str
    predicate_modifier: str
    object_id: str
    object_label: str
    mapping_justification: str
    subject_source: str
    object_source: str
    confidence: str
    comment: str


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
    rows = [cells for row in mapping.rows if not isinstance(row, Rejected) for cells in _lines(row)]
    return _table(_Cells._fields, (row._replace(note=_as_text(row.note)) for row in rows), ",", csv.QUOTE_ALL)


def render_sssom(mapping: Mapping) -> str:
    rows = [_sssom_row(cells) for row in mapping.rows for cells in _lines(row)]
    table = _table(_SssomRow._fields, rows, "\t", csv.QUOTE_MINIMAL)
    return _SSSOM_HEADER.format(id=uuid.uuid5(uuid.NAMESPACE_OID, table)) + table


def _lines(row: MappingRow) -> list[_Cells]:
    """A computed row takes a line for each input, and the same row links the two records."""
    cells = _cells(row)
    if isinstance(row, Same):
        return [cells._replace(source=ROOT, target=ROOT)]
    if isinstance(row, Computed):
        formula = row.model_dump_json(
            include={"inputs", "tables", "compute"}, by_alias=True, exclude_defaults=True
        )
        return [cells._replace(source=path, convert=formula) for path in inputs_of(row) or [""]]
    return [cells]


def _cells(row: MappingRow) -> _Cells:
    if isinstance(row, Rejected):
        return _Cells(*row.pair, row.kind, "accepted", "", "", row.note or "")
    if isinstance(row, Match):
        confidence = "" if row.confidence is None else str(row.confidence)
        convert = row.convert.as_written() if row.convert else ""
    else:
        confidence = ""
        convert = "" if constant_of(row) is ABSENT else json_text({"constant": constant_of(row)})
    return _Cells(
        row.source or "", row.target or "", row.kind, row.status, confidence, convert, row.note or ""
    )


def _sssom_row(cells: _Cells) -> _SssomRow:
    """The comment starts with the status, so no spreadsheet reads it as a formula."""
    comment = "; ".join(filter(None, (cells.status, cells.convert, " ".join(cells.note.split()))))
    is_accepted = cells.status == "accepted"
    return _SssomRow(
        subject_id=_curie("source", cells.source),
        subject_label=cells.source,
        predicate_id="skos:relatedMatch" if cells.kind == "computed" else "skos:exactMatch",
        predicate_modifier="Not" if cells.kind == "rejected" else "",
        object_id=_curie("target", cells.target),
        object_label=cells.target,
        mapping_justification="semapv:ManualMappingCuration" if is_accepted else "semapv:CompositeMatching",
        subject_source="source:schema",
        object_source="target:schema",
        confidence=cells.confidence,
        comment=comment,
    )


def _curie(prefix: str, path: str) -> str:
    return f"{prefix}:{quote(path, safe='')}" if path else "sssom:NoTermFound"


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running it. Paths need no guard, as they start with `$`."""
    if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")):
        return "'" + cell
    return cell


def _table(
    columns: Sequence[str], rows: Iterable[Sequence[str]], delimiter: str, quoting: Literal[0, 1]
) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator="\n").writerows([columns, *rows])
    return text.getvalue()
