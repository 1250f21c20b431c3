"""A nested record as one row: `buyer.name` is a column, and a list or a map is one cell."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ari_cli.outputs.writer import Output
from ari_cli.schema.fields import Field, own_types
from ari_cli.schema.paths import ROOT, Steps, Wildcard, child_path
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.support.references import resolved
from ari_cli.values.scalars import Rejection, json_type

_Places = dict[str, "int | _Places"]  # by key: the position of its column, or the places below it


class Columns:
    """Those of the target schema, in its order."""

    def __init__(self, output: Output) -> None:
        self.names: list[str] = []
        self.fields: list[Field] = []
        top: Steps = (Wildcard.ITEMS,) if output.fields.is_list else ()
        declared = resolved(output.document, output.document).get("properties", {})
        # A database fills these itself, but only if the file has no column for them.
        self._left_out = {
            path
            for key, keywords in declared.items()
            if (path := child_path(ROOT, key)) in output.unfilled and _fills_itself(keywords)
        }
        self._places = self._places_below(output.fields, top, "")
        if not self.names:
            raise AriError(
                f"{output.name}: the target's records have no named fields for columns; write JSONL"
            )
        for name, count in Counter(self.names).items():
            if count > 1:
                raise AriError(f"{output.name}: two target fields would be the column {name!r}; write JSONL")
        # How a database wants a value in its cell, where the target is a table of one.
        self.cell_styles = [_cell_style(declared.get(name)) for name in self.names]
        self._is_flat = self.names == list(self._places)
        self._has_columns_for = frozenset(self._places).issuperset

    def values(self, record: Any) -> list[Any]:
        """One for each column. A table cannot tell null from absent, so both are None."""
        if type(record) is not dict:
            raise Rejection(f"the record is {json_type(record)}, which a row cannot hold; write JSONL")
        if self._is_flat and self._has_columns_for(record):
            return list(map(record.get, self.names))
        values: list[Any] = [None] * len(self.names)
        _fill(values, record, self._places, ROOT)
        return values

    def of_all(self, records: Sequence[dict[str, Any]]) -> Sequence[Sequence[Any]]:
        """The same values, by column."""
        if self._is_flat and all(map(self._has_columns_for, records)):
            return [[record.get(name) for record in records] for name in self.names]
        return list(zip(*map(self.values, records), strict=True))

    def _places_below(self, fields: FieldTree, above: Steps, prefix: str) -> _Places:
        places: _Places = {}
        for key in fields.next_steps(above):
            if not isinstance(key, str):
                continue
            steps = (*above, key)
            field, below = fields.at[steps], fields.next_steps(steps)
            if field.path in self._left_out:
                continue
            has_only_names = bool(below) and all(isinstance(step, str) for step in below)
            if has_only_names and own_types(field) <= {"object"} and field.map_values is None:
                places[key] = self._places_below(fields, steps, f"{prefix}{key}.")
            else:
                places[key] = len(self.names)
                self.names.append(prefix + key)
                self.fields.append(field)
        return places


def _fills_itself(declared: Any) -> bool:
    return isinstance(declared, dict) and not {"default", "readOnly", "x-default"}.isdisjoint(declared)


def _cell_style(declared: Any) -> str | None:
    return declared.get("x-cell") if isinstance(declared, dict) else None


def _fill(values: list[Any], holder: dict[str, Any], places: _Places, path: str) -> None:
    for key, value in holder.items():
        place = places.get(key)
        if isinstance(place, int):
            values[place] = value
        elif place is not None and type(value) is dict:
            _fill(values, value, place, f"{path}.{key}")
        elif place is None or value is not None:
            reason = "the target schema gives this value no column; declare it there, or write JSONL"
            raise Rejection(reason, child_path(path, key))
