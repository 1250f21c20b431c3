"""A bounded sample of users' records."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import field as dataclass_field
from typing import Any

from ari_cli.records.given import given_records, is_file_name
from ari_cli.records.protocol import Opened, ReadOptions
from ari_cli.records.raw import SAMPLED_CHARACTERS, SAMPLED_RECORDS, RawRecord
from ari_cli.records.record_files import open_records
from ari_cli.schema.column_spellings import ColumnNumbers, column_numbers
from ari_cli.schema.table_columns import CellRules, RowReader
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName
from ari_cli.values.scalars import Rejection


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
