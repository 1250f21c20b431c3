"""A bounded sample of users' records, and the values that it holds for each field."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ari_cli.records.files import RecordFile, open_records
from ari_cli.records.raw import RawRecord
from ari_cli.schema.paths import ROOT, Wildcard, child_path, parse_path
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName

MOST_RECORDS = 1000
MOST_CHARACTERS = 4 << 20
_MOST_VALUES = 100
_ITEMS, _VALUES = Wildcard.ITEMS.value, Wildcard.VALUES.value


@dataclass(frozen=True)
class Sample:
    name: str
    records: list[Any]
    is_table: bool  # then every value is text
    warnings: tuple[str, ...]


def read_sample(file: FileName, *, delimiter: str | None = None) -> Sample:
    with open_records(file, delimiter=delimiter) as opened:
        return take_sample(opened)


def take_sample(opened: RecordFile) -> Sample:
    records, size = [], 0
    unreadable: list[RawRecord] = []
    for raw in opened.records():
        if raw.problem:
            unreadable.append(raw)
        else:
            records.append(raw.value)
        size += len(raw.text)
        if len(records) + len(unreadable) >= MOST_RECORDS or size >= MOST_CHARACTERS:
            break
    is_table = opened.format == "csv"
    warnings = opened.table.warnings if is_table else []
    if unreadable:
        problem = f"{opened.name}, line {unreadable[0].line}: {unreadable[0].problem}"
        if len(unreadable) >= len(records):
            raise AriError(problem)
        warnings = [*warnings, f"{problem} (records left out of the sample: {len(unreadable):,})"]
    if is_table and not records and any(opened.table.columns):
        records = [dict.fromkeys(filter(None, opened.table.columns), "")]
        warnings = [*warnings, f"{opened.name}: has a header and no rows, so its columns are taken for text"]
    if not records:
        raise AriError(f"{opened.name}: holds no records; give JSON, JSONL, or CSV with a header")
    return Sample(opened.name, records, is_table, tuple(warnings))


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
        self._found: dict[str, dict[Any, None]] = defaultdict(dict)
        self._fields: set[str] = set()
        self._collections: set[str] = set()  # such as $.lines[*], on the way to a field
        for path, parent in paths_and_parents:
            self._fields.add(path)
            while step := next(
                (step for step in (_ITEMS, _VALUES) if path.startswith(step, len(parent))), ""
            ):
                self._collections.add(parent := parent + step)

    def at(self, path: str) -> tuple[Any, ...]:
        return tuple(self._found.get(path, ()))

    def add(self, value: Any, field: str, array_depth: int = 0) -> None:
        pending = [(value, field + _ITEMS * array_depth, field)]
        while pending:
            value, path, field = pending.pop()
            if isinstance(value, dict | list):
                pending += reversed(self._inside(value, path, field))
            elif len(found := self._found[field]) < self._most and _is_evidence(value):
                found[value] = None

    def _inside(
        self, holder: dict[str, Any] | list[Any], path: str, field: str
    ) -> list[tuple[Any, str, str]]:
        is_list = isinstance(holder, list)
        any_member = path + (_ITEMS if is_list else _VALUES)
        inside = []
        for step, value in holder.items() if isinstance(holder, dict) else enumerate(holder[:_MOST_VALUES]):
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
        paths = _paths_by_column(fields)
        for column, cells in values_by_name(sample.records).items():
            if path := paths.get(column) or paths.get(column.casefold()):
                values.add(list(filter(None, dict.fromkeys(cells))), path)
    else:
        takes_elements = all(field.path.startswith(ROOT + _ITEMS) for field in fields)
        for record in sample.records:
            values.add(record, ROOT, takes_elements and isinstance(record, dict))
    return FieldTree(
        field.model_copy(update={"samples": found}) if (found := values.at(field.path)) else field
        for field in fields
    )


def _paths_by_column(fields: FieldTree) -> dict[str, str]:
    """The column `customer.name` is for $.customer.name, unless a field has that very name."""
    names = {
        ".".join(str(step) for step in parse_path(field.path) if not isinstance(step, Wildcard)): field.path
        for field in sorted(fields, key=lambda field: field.parent == ROOT)
    }
    return {name.casefold(): path for name, path in names.items()} | names
