"""The rows of a mapping. Their keys stand in the order in which a reader needs them."""

import hashlib
import json
from typing import Any, ClassVar, Literal, Self

import pydantic

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.conversions import Conversion, JsonValue, TableFile, optional_value
from ari_cli.artifacts.jsonl import Record, Row
from ari_cli.compute.expression import Expression
from ari_cli.schema.fields import Number
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import JsonType

Status = Literal["confident", "needs-review", "accepted"]
ChangeId = Literal[
    "field-moved",
    "input-gone",
    "target-gone",
    "type-mismatch",
    "enum-mismatch",
    "required-mismatch",
    "limit-mismatch",
    "meaning-mismatch",
    "unrecorded",  # the row does not say what ari had proposed, or what had changed
]


class Shape(Record, frozen=True):
    """Enough of a field to see later that it changed. Keys that Field has too mean the same."""

    types: tuple[JsonType, ...] = ()
    item_types: tuple[JsonType, ...] = ()
    format: str | None = None
    enum: tuple[Any, ...] = ()
    required: bool = False
    minimum: Number | None = None
    maximum: Number | None = None
    excludes_minimum: bool = False
    excludes_maximum: bool = False
    multiple_of: Number | None = None
    min_length: int | None = None
    max_length: int | None = None
    pattern: str | None = None
    min_items: int | None = None
    max_items: int | None = None
    unique_items: bool = False
    other_rules: tuple[tuple[str, str], ...] = ()
    values: "Shape | None" = None  # of a map that is copied whole
    unit: str | None = None
    dates: tuple[str, ...] = ()
    zone: str | None = None
    codes: dict[str, str] = {}  # noqa: RUF012 - pydantic copies defaults
    denies: tuple[str, ...] = ()  # what a flag's description negates
    partial: bool = False  # from version 1, which recorded nothing after `required`


class Alternative(Record, frozen=True):
    """A field of the other schema that came close."""

    path: str
    confidence: float


class Change(Record, frozen=True):
    """Why a decision needs a second look."""

    id: ChangeId
    message: str


class Tally(Record, frozen=True):
    """Of the examples in which a row or its target has a value, those that it reproduces."""

    reproduced: int
    of: int


class Match(Row, frozen=True):
    kind: Literal["match"] = "match"
    source: str
    target: str
    status: Status
    confidence: float | None = None
    examples: Tally | None = None
    convert: Conversion | None = None
    note: str | None = None
    by: Literal["hints"] | None = None  # who decided it, if not a person in this file
    stale: tuple[Change, ...] = ()
    alternatives: tuple[Alternative, ...] = ()  # other targets for the source
    proposed: str | None = None  # the `fingerprint` of the row as ari wrote it
    source_shape: Shape | None = None
    target_shape: Shape | None = None


class Unmatched(Row, frozen=True):
    kind: Literal["unmatched"] = "unmatched"
    source: str | None
    target: str | None
    status: Status
    constant: JsonValue = optional_value()  # fills the target
    examples: Tally | None = None
    note: str | None = None
    by: Literal["hints"] | None = None  # which ignore the field
    stale: tuple[Change, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    proposed: str | None = None  # only with a note or a constant, since there is nothing else to edit
    shape: Shape | None = None

    @pydantic.model_validator(mode="after")
    def _names_one_field(self) -> Self:
        if (self.source is None) == (self.target is None):
            raise ValueError("an unmatched row names either a source or a target")
        if self.target is None and self.constant is not ABSENT:
            raise ValueError("a constant needs a target, and no source")
        return self


class Computed(Row, frozen=True, populate_by_name=True):
    """Fills a target with the result of an expression."""

    kind: Literal["computed"] = "computed"
    source: ClassVar[None] = None  # it has inputs instead
    alternatives: ClassVar[tuple[Alternative, ...]] = ()
    target: str
    inputs: dict[str, str] = pydantic.Field(default={}, validation_alias="from", serialization_alias="from")
    tables: dict[str, TableFile] = {}  # noqa: RUF012 - pydantic copies defaults
    compute: str
    status: Status
    confidence: float | None = None
    examples: Tally | None = None
    note: str | None = None
    stale: tuple[Change, ...] = ()
    proposed: str | None = None
    input_shapes: dict[str, Shape] = {}  # noqa: RUF012 - by path, with the fields that it reads in an input
    target_shape: Shape | None = None
    cells: dict[str, dict[str, str | None]] = {}  # noqa: RUF012 - of `tables`; never in a mapping's file

    @pydantic.model_validator(mode="after")
    def _is_in_the_language(self) -> Self:
        if self.cells.keys() != self.tables.keys():
            raise ValueError('"tables" are read with their mapping, so they can only stand in a file')
        self.expression()
        return self

    def expression(self) -> Expression:
        from ari_cli.compute.compiler import checked  # most mappings have no use for it

        return checked(self.compute, tuple(self.inputs), self.cells)


class Same(Row, frozen=True):
    """The same, except: whatever no other row names is copied to the same place."""

    kind: Literal["same"] = "same"
    source: ClassVar[None] = None  # it names no field
    target: ClassVar[None] = None
    alternatives: ClassVar[tuple[Alternative, ...]] = ()
    status: Status
    note: str | None = None
    stale: tuple[Change, ...] = ()
    proposed: str | None = None
    known: str | None = None  # a digest of each harmful difference between two fields that it copied then


class Rejected(Row, frozen=True):
    kind: Literal["rejected"] = "rejected"
    pair: PathPair
    note: str | None = None


StatusRow = Match | Unmatched | Computed | Same
MappingRow = StatusRow | Rejected
ROW_KINDS: dict[str, type[MappingRow]] = {
    "match": Match,
    "unmatched": Unmatched,
    "computed": Computed,
    "same": Same,
    "rejected": Rejected,
}


def constant_of(row: MappingRow) -> Any:
    """ABSENT, unless the row fills its target with a constant."""
    return row.constant if isinstance(row, Unmatched) else ABSENT


def pairs_in(row: MappingRow) -> list[PathPair]:
    """The sources and targets that it links. A computed row is one pair for each input."""
    if isinstance(row, Computed):
        return [(path, row.target) for path in dict.fromkeys(row.inputs.values())]
    return [(row.source, row.target)] if isinstance(row, Match) else []


def fingerprint(row: StatusRow) -> str:
    """`FIELDS-REST`: a digest of the row's two paths, and one of all else that a person might edit.

    A pin's status and note are left out: they are not what makes it a person's own decision.
    A constant adds a third digest, of its value.
    """
    rest: list[Any] = [row.status, row.note]
    if isinstance(row, Match):
        convert = row.convert and row.convert.model_dump(mode="json", exclude_defaults=True)
        rest = [convert] if row.by == "hints" else [convert, *rest]
    elif isinstance(row, Computed):
        rest = [row.inputs, list(row.tables), row.compute, *rest]
    elif constant_of(row) is not ABSENT:
        return f"{fields_digest(row)}-{_json_digest(rest)}-{_json_digest(constant_of(row))}"
    return f"{fields_digest(row)}-{_json_digest(rest)}"


def has_own_constant(row: StatusRow) -> bool:
    """Whether a person wrote its constant, and not just a note on the one that ari proposed."""
    constant = constant_of(row)
    return constant is not ABSENT and (row.proposed or "").split("-")[2:] != [_json_digest(constant)]


def fields_digest(row: StatusRow) -> str:
    return _digest(f"{row.source}\n{row.target}")  # a path spells a line break as an escape


def _json_digest(value: Any) -> str:
    return _digest(json.dumps(value, sort_keys=True))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]
