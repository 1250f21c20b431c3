"""Mappings: the file that people commit, diff and edit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import pydantic

from ari_cli.artifacts.common import HUB, Inputs, PathPair
from ari_cli.artifacts.conversions import ABSENT, Conversion, JsonValue, optional_value, parse_number
from ari_cli.artifacts.jsonl import (
    VERSION,
    Header,
    Record,
    Row,
    check_header,
    json_lines,
    typed_row,
    validate,
    write_rows,
)
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import canonical_path
from ari_cli.support.errors import AriError
from ari_cli.support.files import STANDARD_STREAM, FileName, relative_name
from ari_cli.values.scalars import JsonType

Status = Literal["confident", "needs-review", "accepted"]


class Shape(Record, frozen=True):
    """Enough of a field to see later that it changed."""

    types: tuple[JsonType, ...] = ()
    item_types: tuple[JsonType, ...] = ()
    format: str | None = None
    enum: tuple[Any, ...] = ()
    required: bool = False

    @classmethod
    def of(cls, field: Field) -> Self:
        return cls(**{key: getattr(field, key) for key in cls.model_fields})


class Alternative(Record, frozen=True):
    """A field of the other schema that came close."""

    path: str
    confidence: float


class Match(Row, frozen=True):
    kind: Literal["match"] = "match"
    source: str
    target: str
    confidence: float | None = None
    status: Status
    convert: Conversion | None = None
    note: str | None = None
    source_shape: Shape | None = None
    target_shape: Shape | None = None
    alternatives: tuple[Alternative, ...] = ()  # other targets for the source


class Unmatched(Row, frozen=True):
    kind: Literal["unmatched"] = "unmatched"
    source: str | None
    target: str | None
    status: Status
    constant: JsonValue = optional_value()  # fills the target
    note: str | None = None
    shape: Shape | None = None
    alternatives: tuple[Alternative, ...] = ()

    @pydantic.model_validator(mode="after")
    def _names_one_field(self) -> Self:
        if (self.source is None) == (self.target is None):
            raise ValueError("an unmatched row names either a source or a target")
        if self.target is None and self.constant is not ABSENT:
            raise ValueError("a constant needs a target, and no source")
        return self


class Rejected(Row, frozen=True):
    kind: Literal["rejected"] = "rejected"
    pair: PathPair
    note: str | None = None


StatusRow = Match | Unmatched
MappingRow = StatusRow | Rejected
ROW_KINDS: dict[str, type[MappingRow]] = {"match": Match, "unmatched": Unmatched, "rejected": Rejected}


class SolverReport(Record, frozen=True):
    optimal: bool
    objective: float
    gap: float | None  # relative; None when no bound is known
    stopped_by: Literal["node-limit", "time-limit", "solver-failure"] | None = None


class MappingHeader(Inputs, Header, frozen=True):
    artifact: Literal["mapping"]
    model: str | None = None  # digest
    options: dict[str, str | int | float] = {}  # noqa: RUF012 - pydantic copies defaults
    solver: SolverReport | None = None


@dataclass(frozen=True)
class Mapping:
    """In memory, the header's file names are relative to the working directory."""

    header: MappingHeader
    rows: tuple[MappingRow, ...]
    places: tuple[str, ...] = ()  # where each row was read, for messages

    @property
    def matches(self) -> list[Match]:
        return [row for row in self.rows if isinstance(row, Match)]

    def placed_rows(self) -> Iterator[tuple[str, MappingRow]]:
        places = self.places or (f"row {number}" for number in range(1, len(self.rows) + 1))
        return zip(places, self.rows, strict=True)


def read_mapping(file: FileName) -> Mapping:
    """Also reads bare `{"source", "target"}` rows, which count as accepted."""
    header = MappingHeader(artifact="mapping", version=VERSION)
    rows: list[MappingRow] = []
    places: list[str] = []
    for number, (place, row) in enumerate(json_lines(file, parse_number)):
        if number == 0 and row.get("kind") == "header":
            check_header(row, "mapping", place)
            header = _with_file_names(
                validate(MappingHeader, row, place), lambda name: relative_name(_folder(file) / name)
            )
        else:
            rows.append(typed_row(_completed(row, place), ROW_KINDS, place))
            places.append(place)
    return Mapping(header, tuple(rows), tuple(places))


def write_mapping(mapping: Mapping, file: FileName | None) -> None:
    header = _with_file_names(
        mapping.header, lambda name: Path(relative_name(name, _folder(file))).as_posix()
    )
    write_rows([header, *mapping.rows], file)


def _completed(row: dict[str, Any], place: str) -> dict[str, Any]:
    """Fill in what a person may leave out, and spell paths one way."""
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
        if isinstance(row.get("pair"), list):
            row["pair"] = [canonical_path(str(path)) for path in row["pair"]]
    except AriError as error:
        raise AriError(f"{place}: {error}") from None
    return row


def _folder(file: FileName | None) -> Path:
    return Path() if file is None or file == STANDARD_STREAM else Path(file).resolve().parent


def _with_file_names(header: MappingHeader, convert: Callable[[str], str]) -> MappingHeader:
    def converted(name: str | None) -> str | None:
        if name is None or name == STANDARD_STREAM or name.startswith(HUB):
            return name
        file, mark, pointer = name.partition("#")
        return convert(file) + mark + pointer

    single = ("source_schema", "target_schema", "source_samples", "target_samples", "hints", "encoder")
    changes: dict[str, object] = {key: converted(getattr(header, key)) for key in single}
    changes |= {key: tuple(map(converted, getattr(header, key))) for key in ("ref_dirs", "memory")}
    return header.model_copy(update=changes)
