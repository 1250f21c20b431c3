"""The value that a cell stands for. It is text until something else is needed of it."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from ari_cli.schema.fields import Field, own_types, spellings
from ari_cli.values.absence import ABSENT
from ari_cli.values.cells import NULL_MARKERS, ROUNDED, ROUNDED_BY_PROGRAM, ExactCell, container_in
from ari_cli.values.dates import read_moment, write_moment
from ari_cli.values.folding import folded
from ari_cli.values.scalars import (
    Rejection,
    admits,
    caster,
    decode_exactly,
    scaled,
    shown,
    to_boolean,
    to_integer,
)
from ari_cli.values.spellings import PERCENT, Mark, SpelledNumber, Spelling, spelled_number
from ari_cli.values.table import types_in
from ari_cli.values.timestamps import SQL_TIMESTAMPTZ

Kind = Literal["text", "date", "date-time", "integer", "number", "boolean", "list", "object"]

_is_rfc_3339 = re.compile(r".{10}T..:..:[.0-9]+(?:Z|[-+]..:..)").fullmatch
_AS_JSON_ITEMS = bytes.maketrans(b",\n", b".,")


@dataclass(frozen=True)
class Need:
    """What a mapping asks of a column."""

    kind: Kind | None = None  # None: whatever its own field declares
    takes_null: bool = True
    needs_null: bool = False  # its targets are required, so an empty cell must be null
    percent: Literal["points", "fraction"] | None = None  # whether 12% is 12 or 0.12


def declared_kind(field: Field) -> Kind:
    types = own_types(field)
    if field.format == "json" and types != {"string"}:
        return "object"
    if field.format == "date-time" and types == {"string"}:
        return "date-time"
    if admits(field.types, "string") or not types:
        return "text"
    kinds: dict[str, Kind] = {"array": "list", "object": "object", "number": "number", "integer": "integer"}
    return next((kind for name, kind in kinds.items() if name in types), "boolean")


class CellReader:
    """For one column. A cell that is not of its field's type stays text, for its row to judge."""

    def __init__(
        self,
        field: Field,
        need: Need | None,
        spelling: Spelling,
        nulls: Collection[str],
        *,
        is_inferred: bool,
    ) -> None:
        """With no `need`, nothing carries the column, so no cell of it rejects a record."""
        self._field, self._spelling = field, spelling
        self._is_carried, self._need = need is not None, need or Need()
        self._kind = self._need.kind or declared_kind(field)
        self._enum = spellings(field)
        listed = {value for value in field.enum if type(value) is str}
        self._markers = (NULL_MARKERS - listed) | set(nulls)
        self._has_numeric_marker = any(map(spelled_number, nulls))  # such as -999
        self._no_values = frozenset({"", *self._markers})
        self._cast = caster(field.types)
        self._cast_item = caster(field.innermost_types or field.item_types)
        # A sample shows only what last month's file held, so it binds no later one.
        is_required = field.required and not is_inferred
        may_be_null = is_inferred or admits(field.types, "null")
        self._null = None if may_be_null and self._need.takes_null else ABSENT
        self._empty: Any = ABSENT
        if (is_required and "null" in field.types) or (self._need.needs_null and may_be_null):
            self._empty = self._null
        elif is_required and admits(field.types, "string") and self._kind == "text":
            self._empty = ""

    def read(self, cell: str) -> Any:
        """ABSENT if it holds no value. Raises Rejection where any reading could be wrong."""
        is_exact = type(cell) is ExactCell
        bare = cell.strip()
        if bare in self._markers and not (is_exact and self._kind == "text"):
            return self._null
        if self._kind == "text":
            return self._text(cell, is_exact)
        if not bare:
            return self._empty
        try:
            return self._typed(bare, is_exact)
        except Rejection:
            if self._is_carried:
                raise
            return str(cell)

    def read_all(self, cells: Sequence[str]) -> Sequence[Any]:
        """As `read` does for each of these cells, but mostly at one sweep."""
        if ExactCell not in types_in(cells):
            return self._swept(cells) or self._by_distinct_cell(cells, self._swept)
        exact = [cell for cell in cells if type(cell) is ExactCell]
        of_exact = iter(self._swept_exact(exact) or self._by_distinct_cell(exact, self._swept_exact))
        of_others = iter(self.read_all([cell for cell in cells if type(cell) is not ExactCell]))
        return [next(of_exact if type(cell) is ExactCell else of_others) for cell in cells]

    def _by_distinct_cell(
        self, cells: Sequence[str], sweep: Callable[[Sequence[str]], Sequence[Any] | None]
    ) -> list[Any]:
        """Often only the cells with no value stand in the way of a sweep."""
        distinct = set(cells)
        filled = list(distinct - self._no_values)
        values = dict(zip(filled, sweep(filled) or (), strict=False))
        values.update((cell, self.read(cell)) for cell in distinct - values.keys())
        return list(map(values.__getitem__, cells))

    def _swept(self, cells: Sequence[str]) -> Sequence[Any] | None:
        """None unless all cells are of the plainest sort."""
        if self._kind in ("text", "date") and not self._enum:
            bare = list(map(str.strip, cells))
            if self._no_values.isdisjoint(bare) and "E+" not in "".join(bare):
                return cells if self._kind == "text" else bare
        if self._kind == "date-time" and all(map(_is_rfc_3339, cells)) and self._markers.isdisjoint(cells):
            return cells
        return self._plain_numbers(cells, self._spelling.decimal)

    def _swept_exact(self, cells: Sequence[str]) -> Sequence[Any] | None:
        return self._plain_numbers(cells, ".")

    def _plain_numbers(self, cells: Sequence[str], decimal: Mark | None) -> list[Any] | None:
        """Where each cell is only digits, with a minus and the decimal mark at most."""
        if self._kind not in ("integer", "number"):
            return None
        has_marker = self._has_numeric_marker and not self._markers.isdisjoint(cells)
        if has_marker or self._spelling.symbol == PERCENT:
            return None
        lines = "\n".join(cells).encode()
        mark = (decimal or "") if self._kind == "number" else ""
        if lines.translate(None, b"0123456789-\n" + mark.encode()):
            return None
        content = lines.translate(_AS_JSON_ITEMS)
        with suppress(ValueError):
            numbers: list[Any] = decode_exactly(b"[%b]" % content)
            return numbers if len(numbers) == len(cells) else None
        return None

    def _text(self, cell: str, is_exact: bool) -> Any:
        if is_exact and (cell or not self._field.format):
            return str(cell)
        if not cell:
            return self._empty
        if self._is_carried and "E+" in cell and ROUNDED.fullmatch(cell.strip()):
            raise _rounded(cell)
        return self._enum.get(folded(cell.strip()), cell) if self._enum else cell

    def _typed(self, bare: str, is_exact: bool) -> Any:
        if self._kind in ("integer", "number"):
            return self._number(bare, is_exact)
        if self._kind == "boolean":
            truth = to_boolean(bare)
            return bare if truth is None else truth
        if self._kind == "date":
            return bare
        if self._kind == "date-time":
            return _as_rfc_3339(bare)
        container = container_in(bare, prefers_list=self._kind == "list")
        if type(container) is list and bare.startswith("{"):  # Postgres writes every item as text
            return self._with_typed_items(container)
        return _cast_or_text(self._cast, bare) if container is None else container

    def _with_typed_items(self, value: Any) -> Any:
        if type(value) is list:
            return list(map(self._with_typed_items, value))
        return _cast_or_text(self._cast_item, value)

    def _number(self, bare: str, is_exact: bool) -> Any:
        number = spelled_number(bare)
        if number is None:
            return _needed_number(bare) if self._need.kind else bare
        is_id_column = self._kind == "integer" or "number" not in self._field.types
        if is_id_column and not is_exact and (ROUNDED.fullmatch(bare) or ROUNDED_BY_PROGRAM.fullmatch(bare)):
            raise _rounded(bare)
        mark = "." if is_exact else self._spelling.decimal
        value = self._in_its_unit(bare, number.symbol, _value(bare, number, mark))
        whole = to_integer(value) if self._kind == "integer" else None
        return value if whole is None else whole

    def _in_its_unit(self, cell: str, symbol: str | None, value: int | Decimal) -> int | Decimal:
        usual = self._spelling.symbol
        if symbol != usual and value and (symbol or usual == PERCENT):
            others = f"are in {usual}" if usual else "have no such sign"
            raise Rejection(f"{shown(cell)} is in another unit than the column's first cells, which {others}")
        if symbol != PERCENT or self._need.percent == "points" or self._field.unit_text == "percent":
            return value
        if self._need.percent == "fraction":
            return scaled(value, Decimal("0.01"))
        raise Rejection(
            f"{shown(cell)} may stand for a percentage or a fraction; "
            'give the source field an "x-unit", "percent" or "fraction"'
        )


def _cast_or_text(cast: Callable[[Any], Any], text: str | None) -> Any:
    try:
        return cast(text)
    except Rejection:
        return text


def _as_rfc_3339(cell: str) -> Any:
    """A database's `2024-03-05 10:11:12+00` can only mean one instant."""
    moment = None if _is_rfc_3339(cell) else read_moment(cell, SQL_TIMESTAMPTZ)
    return cell if moment is None else write_moment(moment, "date-time")


def _value(cell: str, number: SpelledNumber, mark: Mark | None) -> int | Decimal:
    if mark is None and number.is_ambiguous:
        point, comma = number.values.values()
        raise Rejection(f"{shown(cell)} may be {point} or {comma}; pass --decimal . or --decimal ,")
    if mark is None:
        return number.only_value
    if mark not in number.values:
        raise Rejection(
            f"{shown(cell)} is no number in a column whose decimal mark is {mark!r}; see --decimal"
        )
    return number.values[mark]


def _needed_number(cell: str) -> Any:
    """12E3 is a code, unless a number is asked for."""
    if re.fullmatch(r"-?(0|[1-9][0-9]{0,30})(\.[0-9]+)?[eE][0-9]{1,3}", cell):
        return decode_exactly(cell)
    raise Rejection(
        f"{shown(cell)} cannot become a number without loss; if it means no value, name it with --null"
    )


def _rounded(cell: str) -> Rejection:
    return Rejection(f"{shown(cell)} has lost its last digits in a spreadsheet; export the column as text")
