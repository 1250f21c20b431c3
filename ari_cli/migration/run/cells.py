"""Give the text cells of a CSV row the types and the nesting that the source schema declares."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.schema.fields import Field, spellings
from ari_cli.schema.paths import Wildcard
from ari_cli.schema.tree import FieldTree
from ari_cli.values.folding import folded
from ari_cli.values.scalars import Rejection, admits, caster, decode_exactly


class CellTypes:
    def __init__(self, fields: FieldTree, columns: Sequence[str]) -> None:
        records = {steps[fields.is_list :]: field for steps, field in fields.at.items()}
        named = {
            tuple(map(str, steps)): field
            for steps, field in records.items()
            if not any(isinstance(step, Wildcard | int) for step in steps)
        }
        # `customer.name` is a column for $.customer.name, unless a field has that very name.
        exact = {".".join(keys): keys for keys in sorted(named, key=len, reverse=True)}
        respelled = defaultdict(list)
        for name in exact.keys() - columns:
            respelled[folded(name)].append(name)
        self._columns = {}
        for column in columns:
            names = [column] if column in exact else respelled.pop(folded(column), [])
            if len(names) == 1:
                keys = exact[names[0]]
                self._columns[column] = keys[:-1], keys[-1], _cell_reader(named[keys])

    def typed(self, row: dict[str, str]) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for column, cell in row.items():
            above, key, read = self._columns.get(column) or ((), column, _undeclared)
            if (value := read(cell)) is ABSENT:
                continue
            holder = record
            for name in above:
                holder = holder.setdefault(name, {}) if type(holder) is dict else holder
            if type(holder) is not dict or key in holder:
                return row  # both a column and the columns below it; no row maps these, so it is rejected
            holder[key] = value
        return record


def _undeclared(cell: str) -> Any:
    return cell or ABSENT


def _cell_reader(field: Field) -> Callable[[str], Any]:
    """A cell that its type cannot hold without loss stays text."""
    is_text, cast = admits(field.types, "string"), caster(field.types)
    empty = ABSENT if not field.required else None if "null" in field.types else "" if is_text else ABSENT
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
