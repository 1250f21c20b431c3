"""The two files of examples, as pairs of records."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import Any, NamedTuple

from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.mapping import Mapping, new_header
from ari_cli.examples.keys import pairing
from ari_cli.migration.plan.regrouping import Regrouping
from ari_cli.migration.run.navigation import follow, gather
from ari_cli.records.protocol import ReadOptions
from ari_cli.records.raw import RawRecord
from ari_cli.records.record_files import open_records
from ari_cli.schema.cells import Need
from ari_cli.schema.column_spellings import column_numbers
from ari_cli.schema.fields import Side
from ari_cli.schema.other_spellings import has_other_spellings, respelled_sample
from ari_cli.schema.paths import parse_path
from ari_cli.schema.reader import Schema
from ari_cli.schema.samples import Sample, values_by_name
from ari_cli.schema.table_columns import RowReader, known_columns
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.wording import counted
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection

MOST_RECORDS = 100_000


class ExampleFile:
    def __init__(self, file: str, schema: Schema, side: Side, inputs: Inputs, warn: Warn) -> None:
        options = ReadOptions(inputs.delimiter, inputs.encoding, inputs.decimal, inputs.nulls)
        options = options._replace(schema=schema.standalone, known_columns=known_columns(schema.fields))
        with open_records(file, options=options) as opened:
            self.name, contents = opened.name, opened.contents
            raws = _readable(list(islice(contents.records, MOST_RECORDS + 1)), self.name)
        for warning in contents.warnings:
            warn(warning)
        self.lines = [raw.line for raw in raws]
        self._schema = schema
        self._sample = Sample(self.name, [raw.value for raw in raws], None, ())
        if contents.columns is not None:
            numbers = column_numbers(values_by_name(self._sample.records), contents.delimiter, options)
            self._sample = replace(
                self._sample, columns=tuple(contents.columns), numbers=numbers, nulls=inputs.nulls
            )
        if has_other_spellings(schema.root):
            self._sample = respelled_sample(self._sample, schema.standalone())
        self.is_table = self._sample.is_table
        self.records = [
            self._checked(record, line) for record, line in zip(self.read(), self.lines, strict=True)
        ]
        declared = schema.fields.next_steps(())
        if all(isinstance(step, str) for step in declared) and not any(
            type(record) is dict and not record.keys().isdisjoint(declared) for record in self.records
        ):
            raise AriError(
                f"{self.name}: its records have no field of the {side} schema; "
                "give --examples the records before, and then those after"
            )

    def read(self, needs: dict[str, Need] | None = None) -> list[Any]:
        """A table's cells get the types that are needed, or else declared. A row may be a Rejection."""
        sample, fields = self._sample, self._schema.fields
        if sample.columns is None:
            return [[each] if fields.is_list and type(each) is dict else each for each in sample.records]
        rules = replace(sample.cell_rules(is_inferred=self._schema.inferred), needs=needs)
        reader = RowReader(fields, sample.columns, rules)
        records: list[Any] = []
        for row in sample.records:
            try:
                records.append([reader.record(row)] if fields.is_list else reader.record(row))
            except Rejection as rejection:
                records.append(rejection)
        return records

    def _checked(self, record: Any, line: int) -> Any:
        if isinstance(record, Rejection):
            raise AriError(f"{self.name}, line {line}: {record.reason}")
        if type(record) not in (dict, list):
            raise AriError(f"{self.name}, line {line}: not a record; give one JSON object for each example")
        return record


def _readable(raws: list[RawRecord], name: str) -> list[RawRecord]:
    if not raws:
        raise AriError(f"{name}: holds no records; give at least one example")
    if len(raws) > MOST_RECORDS:
        raise AriError(f"{name}: has more than {MOST_RECORDS:,} records; give a part of it as examples")
    for raw in raws:
        if raw.problem:
            raise AriError(f"{name}, line {raw.line}: {raw.problem}; correct this example")
    return raws


class ExamplePair(NamedTuple):
    """Positions in the two files. Only `group_by` makes several before, and only `each` several after."""

    before: Sequence[int]
    after: Sequence[int]


@dataclass(frozen=True)
class Examples:
    source: Schema
    target: Schema
    before: ExampleFile
    after: ExampleFile
    pairs: list[ExamplePair]
    inputs: Inputs
    regrouping: Regrouping

    def given(self, pair: ExamplePair, records: list[Any] | None = None) -> Any:
        """The record before or, under `group_by`, the list of them."""
        rows = [(records or self.before.records)[at] for at in pair.before]
        return rows if self.inputs.group_by else rows[0]

    def expected(self, pair: ExamplePair) -> Any:
        """The record after or, under `each`, the list of them."""
        records = [self.after.records[at] for at in pair.after]
        return records if self.inputs.each else records[0]

    def line(self, pair: ExamplePair) -> int:
        """In the file of the records after."""
        return self.after.lines[pair.after[0]]


def read_examples(inputs: Inputs, source: Schema, target: Schema, warn: Warn) -> Examples:
    if len(inputs.examples) != 2:
        raise AriError("examples are two files; give the records before, and the records after")
    before = ExampleFile(inputs.examples[0], source, "source", inputs, warn)
    after = ExampleFile(inputs.examples[1], target, "target", inputs, warn)
    header = new_header(each=inputs.each, group_by=inputs.group_by, into=inputs.into)
    regrouping = Regrouping.of(Mapping(header, ()), source.fields, target.fields)
    if regrouping.problems:
        raise AriError(str(regrouping.problems[0]))
    pairs = _spread(before, after, regrouping) if inputs.each else _paired(before, after, inputs, warn)
    return Examples(source, target, before, after, pairs, inputs, regrouping)


def _paired(before: ExampleFile, after: ExampleFile, inputs: Inputs, warn: Warn) -> list[ExamplePair]:
    keys = list(map(parse_path, inputs.group_by))

    def group_of(position: int) -> object:
        return [follow(before.records[position], key, "") for key in keys] or position

    groups = [list(group) for _, group in groupby(range(len(before.records)), group_of)]
    found = pairing([before.records[group[0]] for group in groups], after.records)
    if found is None:
        raise AriError(
            f"{before.name} has {counted(len(groups), 'group' if keys else 'record')} and {after.name} has "
            f"{len(after.records):,}, and they share no key; give the same records, in the same order"
        )
    if found.key:
        left = len(after.records) - len(found.positions)
        rest = f"; {after.name} has {counted(left, 'record')} with no counterpart" if left else ""
        count = counted(len(found.positions), "example")
        warn(f"paired {count} by their key, {' = '.join(found.key)}{rest}")
    return [ExamplePair(groups[one], [other]) for one, other in found.positions]


def _spread(before: ExampleFile, after: ExampleFile, regrouping: Regrouping) -> list[ExamplePair]:
    """Under `each`, a record before stands for as many records after as it has elements."""
    pairs, start = [], 0
    for position, record in enumerate(before.records):
        elements = gather(record, regrouping.each, "")
        if elements is not ABSENT and elements:
            pairs.append(ExamplePair([position], range(start, start + len(elements))))
            start += len(elements)
    if start != len(after.records):
        raise AriError(
            f"{before.name} has {counted(start, 'element')} for --each, and {after.name} has "
            f"{counted(len(after.records), 'record')}; give one record for each, in the same order"
        )
    return pairs
