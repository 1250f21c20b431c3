"""A bounded sample of users' records, and the values that it holds for each field."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import field as dataclass_field
from itertools import islice
from typing import Any

from ari_cli.records.given import given_records, is_file_name
from ari_cli.records.protocol import Opened, ReadOptions
from ari_cli.records.raw import SAMPLED_CHARACTERS, SAMPLED_RECORDS, RawRecord
from ari_cli.records.record_files import open_records
from ari_cli.schema.cells import CellReader
from ari_cli.schema.column_spellings import ColumnNumbers, column_numbers
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import ROOT, Wildcard, child_path
from ari_cli.schema.profiles import profile_of
from ari_cli.schema.table_columns import CellRules, RowReader, fields_by_column
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, to_text
from ari_cli.values.spellings import Spelling

_MOST_VALUES = 100
_ITEMS, _VALUES = Wildcard.ITEMS.value, Wildcard.VALUES.value


@dataclass(frozen=True)
class Sample:
    name: str
    records: list[Any]
    columns: tuple[str, ...] | None  # of a table, whose records hold cells of text
    warnings: tuple[str, ...]
    schema: dict[str, Any] | None = None  # the file's own
    numbers: dict[str, ColumnNumbers] = dataclass_field(default_factory=dict)  # by column
    nulls: tuple[str, ...] = ()

    def cell_rules(self, *, is_inferred: bool) -> CellRules:
        spellings = {column: found.spelling for column, found in self.numbers.items()}
        return CellRules(spellings, self.nulls, is_inferred)

    @property
    def is_table(self) -> bool:
        return self.columns is not None


def read_sample(records: FileName | Iterable[Any], options: ReadOptions) -> Sample:
    if not is_file_name(records):
        return take_sample(given_records(records, options))
    with open_records(records, options=options) as opened:
        return take_sample(opened)


def take_sample(opened: Opened) -> Sample:
    records, size = [], 0
    unreadable: list[RawRecord] = []
    for raw in opened.contents.records:
        if raw.problem:
            unreadable.append(raw)
        else:
            records.append(raw.value)
        size += len(raw.text)
        if len(records) + len(unreadable) >= SAMPLED_RECORDS or size >= SAMPLED_CHARACTERS:
            break
    columns, warnings = opened.contents.columns, list(opened.contents.warnings)
    if unreadable:
        problem = f"{opened.name}, line {unreadable[0].line}: {unreadable[0].problem}"
        if len(unreadable) >= len(records) and opened.contents.schema is None:
            raise AriError(problem)
        warnings.append(f"{problem} (records left out of the sample: {len(unreadable):,})")
    own_schema = opened.contents.schema
    if own_schema is not None:
        return Sample(opened.name, records, None, tuple(warnings), own_schema)
    if not records and not any(columns or ()):
        raise AriError(f"{opened.name}: holds no records; give JSON, JSONL, or CSV with a header")
    if not records:
        warnings.append(f"{opened.name}: has a header and no rows, so its columns are taken for text")
    if columns is None:
        return Sample(opened.name, records, None, tuple(warnings))
    numbers = column_numbers(values_by_name(records), opened.contents.delimiter, opened.options)
    return Sample(opened.name, records, tuple(columns), tuple(warnings), None, numbers, opened.options.nulls)


def typed_records(sample: Sample, fields: FieldTree, *, is_inferred: bool) -> list[Any]:
    if sample.columns is None:
        return sample.records
    reader = RowReader(fields, sample.columns, sample.cell_rules(is_inferred=is_inferred))
    records = []
    for row in sample.records:
        with suppress(Rejection):
            records.append(reader.record(row))
    return records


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
