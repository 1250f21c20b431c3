"""Mappings: the file that people commit, diff and edit."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import pydantic
from pydantic.json_schema import SkipJsonSchema

from ari_cli.artifacts.common import HUB, Inputs
from ari_cli.artifacts.conversions import parse_number
from ari_cli.artifacts.jsonl import (
    VERSIONS,
    Header,
    Record,
    check_header,
    numbered_objects,
    place_of,
    typed_row,
    validate,
)
from ari_cli.artifacts.lookup_tables import TableFolder, tables_of
from ari_cli.artifacts.mapping_rows import ROW_KINDS, MappingRow, Match, Shape
from ari_cli.artifacts.shape_texts import ShapeWriter, with_shapes_spelled_out
from ari_cli.artifacts.version_1 import upgraded
from ari_cli.schema.paths import canonical_path
from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM, FileName, display_name, open_output, relative_name
from ari_cli.values.scalars import encoder
from ari_cli.values.spellings import Spelling

_ONE_FILE = "source_schema", "target_schema", "source_samples", "target_samples", "hints", "encoder"
_SEVERAL_FILES = "ref_dirs", "memory", "examples", "advice"


class SolverReport(Record, frozen=True):
    optimal: bool
    objective: float
    gap: float | None  # relative; None when no bound is known
    stopped_by: Literal["node-limit", "time-limit", "solver-failure"] | None = None


class MappingHeader(Inputs, Header, frozen=True):
    artifact: Literal["mapping"]
    spellings: dict[str, Spelling] = {}  # noqa: RUF012 - of a table's numbers, by source path
    model: str | None = None  # digest
    options: dict[str, str | int | float] = {}  # noqa: RUF012 - pydantic copies defaults
    solver: SolverReport | None = None
    shapes: dict[str, Shape] = {}  # noqa: RUF012 - only in a file: the long ones, which rows name
    # Only in memory: the CSV files that its rows were read with, which no output may replace.
    tables: SkipJsonSchema[tuple[str, ...]] = pydantic.Field(default=(), exclude=True)

    @pydantic.field_validator(*_ONE_FILE, *_SEVERAL_FILES)
    @classmethod
    def _can_name_files(cls, names: str | tuple[str, ...] | None) -> str | tuple[str, ...] | None:
        if "\0" in "".join(names or ()):
            raise ValueError("no file name holds a NUL")
        return names


def new_header(**facts: Any) -> MappingHeader:
    return MappingHeader(artifact="mapping", version=VERSIONS["mapping"], **facts)


@dataclass(frozen=True)
class Mapping:
    """In memory, the header's file names are relative to the working directory."""

    header: MappingHeader
    rows: tuple[MappingRow, ...]
    name: str = "the mapping"  # for messages
    lines: tuple[int, ...] = ()  # where each row stands in the file, if it was read from one
    # By side, the schemas that a Python caller gave as values, which no header can name.
    given_schemas: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def matches(self) -> list[Match]:
        return [row for row in self.rows if isinstance(row, Match)]

    def placed_rows(self) -> Iterator[tuple[str, MappingRow]]:
        for index, row in enumerate(self.rows):
            yield place_of(self.name, self.lines[index]) if self.lines else f"row {index + 1}", row


def read_mapping(file: FileName) -> Mapping:
    """Also reads earlier versions, and bare `{"source", "target"}` rows, which count as accepted."""
    objects = numbered_objects(file, parse_number, is_edited_by_hand=True)
    return _mapping_from(objects, display_name(file), file)


def read_carrying_rows(file: FileName) -> Mapping:
    """Without the unmatched fields and the doubtful proposals, which are most of a large mapping."""
    objects = (
        (line, written)
        for line, written in numbered_objects(file, parse_number)
        if written.get("kind") != "unmatched" and written.get("status") != "needs-review"
    )
    return _mapping_from(objects, display_name(file), file)


def mapping_of(rows: Iterable[dict[str, Any]]) -> Mapping:
    """From the lines of a mapping as Python values. Files are relative to the working directory."""
    name = "the rows"

    def as_read(line: int, row: Any) -> tuple[int, dict[str, Any]]:
        try:
            written = json.loads(encoder.encode(row), parse_float=parse_number)
        except (TypeError, ValueError, RecursionError, ArithmeticError) as error:
            raise AriError(f"{place_of(name, line)}: not JSON ({error}); give only JSON values") from None
        if not isinstance(written, dict):
            raise AriError(f"{place_of(name, line)}: not an object; give each row as a dict")
        return line, written

    return _mapping_from((as_read(line, row) for line, row in enumerate(rows, 1)), name, None)


def _mapping_from(objects: Iterable[tuple[int, dict[str, Any]]], name: str, file: FileName | None) -> Mapping:
    header, version = new_header(), 1
    rows: list[MappingRow] = []
    lines: list[int] = []
    folder = TableFolder(folder_of(file))
    for position, (line, written) in enumerate(objects):
        place = place_of(name, line)
        if position == 0 and written.get("kind") == "header":
            check_header(written, "mapping", place)
            header = validate(MappingHeader, written, place)
            version = header.version
        else:
            completed = with_shapes_spelled_out(_completed(written, place), header.shapes, place)
            row = typed_row(folder.with_cells(completed, place), ROW_KINDS, place)
            rows.append(upgraded(row) if version == 1 else row)
            lines.append(line)
    header = _with_file_names(header, lambda named: relative_name(folder_of(file) / named))
    tables = tuple(folder.file_of(table) for row in rows for table in tables_of(row))
    return Mapping(
        header.model_copy(update={"version": VERSIONS["mapping"], "shapes": {}, "tables": tables}),
        tuple(rows),
        name,
        tuple(lines),
    )


def write_mapping(mapping: Mapping, file: FileName | None) -> None:
    _check_tables_are_beside(mapping, file)
    header = _with_file_names(
        mapping.header, lambda name: Path(relative_name(name, folder_of(file))).as_posix()
    )
    shapes = ShapeWriter()
    lines = [shapes.line(row) for row in mapping.rows]
    header = header.model_copy(update={"version": VERSIONS["mapping"], "shapes": shapes.long_shapes})
    with open_output(file) as stream:
        stream.writelines(line.encode() for line in (header.line(), *lines))


def _check_tables_are_beside(mapping: Mapping, file: FileName | None) -> None:
    """Or the mapping could not be read again."""
    tables = [table for row in mapping.rows for table in tables_of(row)]
    if (
        not tables
        or file is None
        or file == STANDARD_STREAM
        or (Path(file).exists() and not Path(file).is_file())
    ):
        return
    try:
        files = list(map(TableFolder(folder_of(file)).file_of, tables))
    except AriError as error:
        raise AriError(f"{file}: not written, since {error}") from None
    if Path(file).exists() and any(map(Path(file).samefile, files)):
        raise AriError(f"{file}: is also an input; write to another file")


def _completed(row: dict[str, Any], place: str) -> dict[str, Any]:
    """Fill in what a person may leave out, and spell paths one way."""
    if "kind" not in row and row.keys() & {"compute", "from"}:
        row["kind"] = "computed"
    if "kind" not in row:
        if not row.keys() & {"source", "target"}:
            raise AriError(
                f'{place}: not a mapping row, which has a "source" or a "target"; give the mapping first'
            )
        row["kind"] = "match" if row.get("source") and row.get("target") else "unmatched"
    if row["kind"] == "unmatched":
        row |= {side: row.get(side) or None for side in ("source", "target")}
    if row["kind"] != "rejected":
        row.setdefault("status", "accepted")
    try:
        for side in ("source", "target"):
            if isinstance(row.get(side), str):
                row[side] = canonical_path(row[side])
        if isinstance(row.get("from"), dict):
            row["from"] = {name: canonical_path(str(path)) for name, path in row["from"].items()}
        elif "from" in row:
            raise AriError('"from" gives each input a name, as in "from":{"price":"$.price"}')
        if isinstance(row.get("pair"), list):
            row["pair"] = [canonical_path(str(path)) for path in row["pair"]]
    except AriError as error:
        raise AriError(f"{place}: {error}") from None
    return row


def folder_of(file: FileName | None) -> Path:
    return Path() if file is None or file == STANDARD_STREAM else Path(file).resolve().parent


def _with_file_names(header: MappingHeader, convert: Callable[[str], str]) -> MappingHeader:
    def converted(name: str | None) -> str | None:
        if name is None or name == STANDARD_STREAM or name.startswith(HUB):
            return name
        file, mark, pointer = name.partition("#")
        return convert(file) + mark + pointer

    changes: dict[str, object] = {key: converted(getattr(header, key)) for key in _ONE_FILE}
    changes |= {key: tuple(map(converted, getattr(header, key))) for key in _SEVERAL_FILES}
    return header.model_copy(update=changes)
