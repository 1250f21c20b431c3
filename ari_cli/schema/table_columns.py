"""The field that each column of a table is for, and the record that a row of text cells stands for."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ari_cli.schema.fields import Field, spellings
from ari_cli.schema.tree import FieldTree
from ari_cli.values.folding import folded
from ari_cli.values.scalars import Rejection, admits, caster, decode_exactly

_LEFT_OUT = object()


class ColumnField(NamedTuple):
    keys: tuple[str, ...]  # from a record down to the field
    field: Field


def fields_by_column(fields: FieldTree, columns: Sequence[str]) -> dict[str, ColumnField]:
    """`customer.name` is for $.customer.name, and `First Name` for $.first_name if it fits no other field."""
    by_name = _by_dotted_name(fields)
    respelled = defaultdict(list)
    for name in by_name.keys() - set(columns):
        respelled[folded(name)].append(name)
    found = {}
    for column in columns:
        names = [column] if column in by_name else respelled.pop(folded(column), [])
        if len(names) == 1:
            found[column] = by_name[names[0]]
    return found


def _by_dotted_name(fields: FieldTree) -> dict[str, ColumnField]:
    """The fields that lie in no list or map. One that has a dot in its own name wins over a nested one."""
    reachable = []
    is_list = fields.is_list
    for steps, field in fields.at.items():
        within_record = steps[1:] if is_list else steps
        if all(isinstance(step, str) for step in within_record):
            reachable.append(ColumnField(tuple(map(str, within_record)), field))
    reachable.sort(key=lambda each: len(each.keys), reverse=True)
    return {".".join(each.keys): each for each in reachable}


class RowReader:
    """Gives cells the types and the nesting that the schema declares."""

    def __init__(self, fields: FieldTree, columns: Sequence[str]) -> None:
        self._columns = {
            column: (keys[:-1], keys[-1], cell_reader(field))
            for column, (keys, field) in fields_by_column(fields, columns).items()
        }

    def record(self, row: dict[str, str]) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for column, cell in row.items():
            above, key, read = self._columns.get(column) or ((), column, _undeclared)
            if (value := read(cell)) is _LEFT_OUT:
                continue
            holder = record
            for name in above:
                holder = holder.setdefault(name, {}) if type(holder) is dict else holder
            if type(holder) is not dict or key in holder:
                return row  # both a column and the columns below it; no row maps these, so it is rejected
            holder[key] = value
        return record


def _undeclared(cell: str) -> Any:
    return cell or _LEFT_OUT


def _empty_cell(field: Field) -> Any:
    if not field.required:
        return _LEFT_OUT
    if "null" in field.types:
        return None
    return "" if admits(field.types, "string") else _LEFT_OUT


def cell_reader(field: Field) -> Callable[[str], Any]:
    """A cell that its type cannot hold without loss stays text."""
    is_text, cast, empty = admits(field.types, "string"), caster(field.types), _empty_cell(field)
    if is_text and field.enum:
        table = spellings(field)
        return lambda cell: table.get(folded(cell.strip()), cell) or empty
    if is_text:
        return lambda cell: cell or empty

    def read(cell: str) -> Any:
        if not (bare := cell.strip()):
            return empty
        try:
            return cast(decode_exactly(bare) if bare[0] in "[{" else bare)
        except (Rejection, ValueError, RecursionError, ArithmeticError):
            return cell

    return read
