"""The values that a sample holds for each field."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ari_cli.schema.cells import CellReader
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import ROOT, Wildcard, child_path
from ari_cli.schema.profiles import profile_of
from ari_cli.schema.samples import Sample, values_by_name
from ari_cli.schema.table_columns import fields_by_column
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import to_text
from ari_cli.values.spellings import Spelling

_MOST_VALUES = 100
_ITEMS, _VALUES = Wildcard.ITEMS.value, Wildcard.VALUES.value


class ValueSorter:
    """Sorts the scalars inside values to the fields at which they lie."""

    def __init__(self, paths_and_parents: Iterable[tuple[str, str]], most: int) -> None:
        self._most = most
        self._found: dict[str, Counter[Any]] = defaultdict(Counter)
        self._fields: set[str] = set()
        self._collections: set[str] = set()  # such as $.lines[*], on the way to a field
        for path, parent in paths_and_parents:
            self._fields.add(path)
            route = parent
            while path.startswith((_ITEMS, _VALUES), len(route)):
                route += _ITEMS if path.startswith(_ITEMS, len(route)) else _VALUES
                self._collections.add(route)

    def at(self, path: str) -> tuple[Any, ...]:
        """The first distinct values."""
        return tuple(islice(self.all_at(path), self._most))

    def all_at(self, path: str) -> Iterator[Any]:
        return filter(_is_evidence, self._found.get(path, ()))

    def occurrences(self, path: str) -> Counter[Any]:
        return self._found[path]

    def add(self, value: Any, field: str, array_depth: int = 0) -> None:
        pending = [(value, field + _ITEMS * array_depth, field)]
        while pending:
            value, path, field = pending.pop()
            if isinstance(value, dict | list):
                pending += reversed(self._inside(value, path, field))
            else:
                self._found[field][value] += 1

    def _inside(
        self, holder: dict[str, Any] | list[Any], path: str, field: str
    ) -> list[tuple[Any, str, str]]:
        is_list = isinstance(holder, list)
        any_member = path + (_ITEMS if is_list else _VALUES)
        inside = []
        members = holder.items() if isinstance(holder, dict) else enumerate(holder[:_MOST_VALUES])
        for step, value in members:
            if (below := child_path(path, step)) in self._fields:
                inside.append((value, below, below))
            elif is_list or any_member in self._collections:
                inside.append((value, any_member, field))
        return inside


def _is_evidence(value: Any) -> bool:
    return value is not None and (type(value) is not float or math.isfinite(value))


def sorted_values(fields: FieldTree, sample: Sample) -> ValueSorter:
    values = ValueSorter(((field.path, field.parent) for field in fields), _MOST_VALUES)
    if sample.is_table:
        _add_cells(values, fields, sample)
        return values
    takes_elements = all(field.path.startswith(ROOT + _ITEMS) for field in fields)
    for record in sample.records:
        values.add(record, ROOT, array_depth=1 if takes_elements and isinstance(record, dict) else 0)
    return values


def with_samples(fields: FieldTree, sample: Sample, values: ValueSorter) -> FieldTree:
    spellings = {}
    for column, (_, field) in fields_by_column(fields, sample.columns or ()).items():
        found = sample.numbers.get(column)
        if found and found.is_mostly_numbers and found.spelling != Spelling():
            spellings[field.path] = found.spelling
    return FieldTree(_sampled(field, values, spellings.get(field.path)) for field in fields)


def _sampled(field: Field, values: ValueSorter, spelling: Spelling | None) -> Field:
    if not (occurrences := values.occurrences(field.path)):
        return field
    samples = values.at(field.path)
    profile = profile_of(occurrences, samples, spelling)
    return field.model_copy(update={"samples": samples, "profile": profile})


def _add_cells(values: ValueSorter, fields: FieldTree, sample: Sample) -> None:
    """A cell is evidence as text, a number in its plain spelling, unless it holds a list or an object."""
    cells_by_column = values_by_name(sample.records)
    spellings = sample.cell_rules(is_inferred=True).spellings
    for column, (_, field) in fields_by_column(fields, list(cells_by_column)).items():
        spelling = spellings.get(column, Spelling())
        reader = CellReader(field, None, spelling, sample.nulls, is_inferred=True)
        for cell, count in Counter(cells_by_column[column]).items():
            value = reader.read(cell)
            if isinstance(value, dict | list):
                values.add(value, field.path)
            else:
                is_blank = value is ABSENT or value in (None, "")
                values.occurrences(field.path)[None if is_blank else to_text(value)] += count
