"""Give the text cells of a CSV row the types and the nesting that the source schema declares."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.migration.shapes import Tree
from ari_cli.migration.values import Rejection, admits, caster, decode, json_type
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import Wildcard


class CellTypes:
    def __init__(self, fields: Sequence[Field]) -> None:
        tree = Tree(fields, "source")
        records = {steps[tree.is_list :]: field for steps, field in tree.at.items()}
        named = {
            tuple(map(str, steps)): field
            for steps, field in records.items()
            if not any(isinstance(step, Wildcard | int) for step in steps)
        }
        # `customer.name` is a column for $.customer.name, unless a field has that very name.
        by_depth = sorted(named.items(), key=lambda item: -len(item[0]))
        self._columns = {".".join(keys): (keys, field) for keys, field in by_depth}

    def typed(self, row: dict[str, Any]) -> dict[str, Any]:
        """A cell that its type cannot hold without loss stays text."""
        record: dict[str, Any] = {}
        for column, cell in row.items():
            keys, field = self._columns.get(column, ((column,), None))
            value = _typed(cell, field) if type(cell) is str else cell
            if value is ABSENT:
                continue
            holder = record
            for key in keys[:-1]:
                holder = holder.setdefault(key, {}) if type(holder) is dict else holder
            if type(holder) is dict and keys[-1] not in holder:
                holder[keys[-1]] = value
            else:
                return row  # both a column and the columns below it; no row maps these, so it is rejected
        return record


_caster = cache(caster)


def _typed(cell: str, field: Field | None) -> Any:
    if field is None:
        return cell or ABSENT
    if not cell and not field.required:
        return ABSENT
    if not cell:
        return None if "null" in field.types else "" if admits(field.types, "string") else ABSENT
    if admits(field.types, "string"):
        return cell
    with suppress(Rejection, ValueError, RecursionError):
        if not cell.startswith(("[", "{")):
            return _caster(field.types)(cell)
        if json_type(value := decode(cell)) in field.types:
            return value
    return cell
