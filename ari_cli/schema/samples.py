"""A bounded sample of users' records, and the values that it holds for each field."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ari_cli.records.protocol import ReadOptions
from ari_cli.records.raw import SAMPLED_RECORDS, RawRecord
from ari_cli.records.record_files import RecordFile, open_records
from ari_cli.schema.fields import Field, own_types
from ari_cli.schema.paths import ROOT, Wildcard, child_path
from ari_cli.schema.profiles import profile_of
from ari_cli.schema.table_columns import RowReader, cell_reader, fields_by_column
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName
from ari_cli.values.scalars import admits

MOST_CHARACTERS = 4 << 20
_MOST_VALUES = 100
_ITEMS, _VALUES = Wildcard.ITEMS.value, Wildcard.VALUES.value


@dataclass(frozen=True)
class Sample:
    name: str
    records: list[Any]
    columns: tuple[str, ...] | None  # of a table, whose records hold cells of text
    warnings: tuple[str, ...]
    schema: dict[str, Any] | None = None  # the file's own

    @property
    def is_table(self) -> bool:
        return self.columns is not None


def read_sample(file: FileName, options: ReadOptions) -> Sample:
    with open_records(file, options=options) as opened:
        return take_sample(opened)


def take_sample(opened: RecordFile) -> Sample:
    records, size = [], 0
    unreadable: list[RawRecord] = []
    for raw in opened.contents.records:
        if raw.problem:
            unreadable.append(raw)
        else:
            records.append(raw.value)
        size += len(raw.text)
        if len(records) + len(unreadable) >= SAMPLED_RECORDS or size >= MOST_CHARACTERS:
            break
    columns, warnings = opened.contents.columns, list(opened.contents.warnings)
    if unreadable:
        problem = f"{opened.name}, line {unreadable[0].line}: {unreadable[0].problem}"
        if len(unreadable) >= len(records):
            raise AriError(problem)
        warnings.append(f"{problem} (records left out of the sample: {len(unreadable):,})")
    own_schema = opened.contents.schema
    if own_schema is not None:
        return Sample(opened.name, records, None, tuple(warnings), own_schema)
    if not records and not any(columns or ()):
        raise AriError(f"{opened.name}: holds no records; give JSON, JSONL, or CSV with a header")
    if not records:
        warnings.append(f"{opened.name}: has a header and no rows, so its columns are taken for text")
    return Sample(opened.name, records, None if columns is None else tuple(columns), tuple(warnings))


def typed_records(sample: Sample, fields: FieldTree) -> list[Any]:
    if sample.columns is None:
        return sample.records
    return list(map(RowReader(fields, sample.columns).record, sample.records))


def values_by_name(objects: list[dict[str, Any]]) -> dict[str, list[Any]]:
    members: dict[str, list[Any]] = defaultdict(list)
    for holder in objects:
        for name, value in holder.items():
            members[name].append(value)
    return members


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
        return tuple(islice(filter(_is_evidence, self._found.get(path, ())), self._most))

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


def with_samples(fields: FieldTree, sample: Sample) -> FieldTree:
    values = ValueSorter(((field.path, field.parent) for field in fields), _MOST_VALUES)
    if sample.is_table:
        _add_cells(values, fields, sample.records)
    else:
        takes_elements = all(field.path.startswith(ROOT + _ITEMS) for field in fields)
        for record in sample.records:
            values.add(record, ROOT, array_depth=1 if takes_elements and isinstance(record, dict) else 0)
    return FieldTree(_sampled(field, values) for field in fields)


def _sampled(field: Field, values: ValueSorter) -> Field:
    if not (occurrences := values.occurrences(field.path)):
        return field
    samples = values.at(field.path)
    return field.model_copy(update={"samples": samples, "profile": profile_of(occurrences, samples)})


def _add_cells(values: ValueSorter, fields: FieldTree, rows: list[dict[str, str]]) -> None:
    """A cell is evidence as it is written, unless it holds a list or an object as JSON."""
    cells_by_column = values_by_name(rows)
    for column, (_, field) in fields_by_column(fields, list(cells_by_column)).items():
        cells = cells_by_column[column]
        if admits(field.types, "string") or own_types(field).isdisjoint(("array", "object")):
            values.occurrences(field.path).update([cell or None for cell in cells])
            continue
        read = cell_reader(field)
        for cell in cells:
            typed = read(cell)
            values.add(typed if isinstance(typed, dict | list) else cell or None, field.path)
