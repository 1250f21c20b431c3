"""Take records through a plan, one batch at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import jsonschema_rs

from ari_cli.migration.plan.compile import Plan
from ari_cli.migration.run.audit import auditor
from ari_cli.migration.run.batches import batch_table, batch_values
from ari_cli.migration.run.by_column import ColumnPlan, NotPlain
from ari_cli.migration.run.groups import Group, Grouper
from ari_cli.migration.run.reading import RecordReader, Source
from ari_cli.migration.run.rejects import Reject
from ari_cli.migration.run.transform import maker
from ari_cli.outputs.known_writers import writer_for
from ari_cli.outputs.writer import Output
from ari_cli.records.protocol import Batch
from ari_cli.records.raw import RawRecord
from ari_cli.schema.other_spellings import respeller
from ari_cli.schema.paths import ROOT, format_path
from ari_cli.schema.validation import record_validator
from ari_cli.support.errors import AriError
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, json_type
from ari_cli.values.table import Column, Table

_NOTHING_CARRIED = "the record holds nothing that the mapping carries"
_FAILURES = Rejection, ValueError, RecursionError  # the last two: too large or too deep for a library
_MENDS = {"type": "cast"} | dict.fromkeys(("enum", "const", "oneOf", "anyOf"), "lookup")  # by failed keyword


@dataclass(frozen=True)
class MigratorSetup:
    """All that a Migrator is built from, so all that a worker process needs."""

    plan: Plan
    source: Source
    output: Output
    target_name: str
    drop_unmapped: bool
    stop_at_reject: bool
    each: bool = False  # the plan makes a list of records from one
    group_by: tuple[str, ...] = ()  # with these, it makes one record from a list


class MigratedChunk(NamedTuple):
    output: Any  # as the writer has packed it
    written: int
    rejects: list[Reject]
    dropped: Counter[str]
    migrated: int  # the records that went into those written


class Migrator:
    def __init__(self, setup: MigratorSetup) -> None:
        self._setup = setup
        self._make = maker(setup.plan.root)
        self._audit = auditor(setup.plan.claims, drop_unmapped=setup.drop_unmapped)
        spellings = setup.source.other_spellings
        self._respell = respeller(spellings) if spellings else None
        self.reader = RecordReader(setup.source)
        self._by_column = None
        if not self._respell:
            with suppress(NotPlain):
                self._by_column = ColumnPlan(setup.plan, drop_unmapped=setup.drop_unmapped)
        self.writer = writer_for(setup.output)
        try:
            self._validator = record_validator(setup.output.document)
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            cause = str(error).partition("\n")[0]
            raise AriError(
                f"{setup.target_name}: records cannot be validated against this schema "
                f"({cause}); correct it, or pass --ref-dir for a missing file"
            ) from None
        self._is_valid = self._validator.is_valid
        self._usual_type = dict if "object" in setup.plan.record_types else list

    def run(self, batch: Batch) -> MigratedChunk:
        if self._setup.each:
            return self.run_groups(self.groups(batch.records(), ""))
        return self._run_by_column(batch) or self._run_by_record(batch)

    def groups(self, records: Iterable[RawRecord], name: str) -> Iterator[Group]:
        """The records that are migrated together. Without `group_by`, each is alone."""
        if self._setup.group_by:
            return Grouper(self._setup.group_by, self.reader, name).groups(records)
        return (Group([self.reader.taken(raw)]) for raw in records)

    def run_groups(self, groups: Iterable[Group]) -> MigratedChunk:
        """A group is written whole or rejected whole, and so are the records made of one."""
        lines: list[Any] = []
        rejects: list[Reject] = []
        dropped: Counter[str] = Counter()
        migrated = 0
        for group in groups:
            own_dropped: list[str] = []
            try:
                lines += self._encoded(group, own_dropped)
            except _FAILURES as error:
                rejects += _rejects_of(group, _as_rejection(error))
                if self._setup.stop_at_reject:
                    break
                continue
            dropped.update(own_dropped)
            migrated += len(group.members)
        return MigratedChunk(self.writer.pack(lines), len(lines), rejects, dropped, migrated)

    def _encoded(self, group: Group, dropped: list[str]) -> list[Any]:
        if not (self._setup.each or self._setup.group_by):
            return [self._encoded_record(group.members[0].value, dropped)]
        records = [self._audited(taken.value, dropped) for taken in group.members]
        if group.doubt:
            raise Rejection(group.doubt)
        made = self._make([records if self._setup.group_by else records[0]])
        if made is ABSENT:
            raise Rejection(_NOTHING_CARRIED)
        return [self.writer.encode(self._valid(each)) for each in (made if self._setup.each else [made])]

    def _audited(self, record: Any, dropped: list[str]) -> Any:
        if type(record) is not self._usual_type and self._is_element(record):
            record = [record]
        if self._respell:
            record = self._respell(record)
        self._audit(record, dropped)
        return record

    def _valid(self, made: Any) -> Any:
        if not self._is_valid(made):
            raise self._invalid(made)
        return made

    def _encoded_record(self, record: Any, dropped: list[str]) -> Any:
        if type(record) is self._usual_type and not self._respell:  # most records, at no further call
            audited = record
            self._audit(record, dropped)
        else:
            audited = self._audited(record, dropped)
        if (made := self._make([audited])) is ABSENT:
            made = self._setup.plan.blank
            if made is ABSENT:
                raise Rejection(_NOTHING_CARRIED)
        if not self._is_valid(made):
            raise self._invalid(made)
        if type(made) is list and len(made) == 1 and type(audited) is not type(record):
            made = made[0]  # an element came in, so an element goes out
        return self.writer.encode(made)

    def _run_by_column(self, batch: Batch) -> MigratedChunk | None:
        """None leaves the whole batch to `_run_by_record`."""
        if self._by_column is None:
            return None
        try:
            if (table := batch_table(batch, self.reader)) is None:
                return None
            made = self._by_column.made(table)
            self._note_invalid(made, table)
            records = table.sound(made)
            output = self.writer.pack_all(records)
        except _FAILURES:
            return None
        amiss = self.run_groups(Group([self.reader.taken(batch.record_at(at))]) for at in sorted(table.amiss))
        if amiss.written or (amiss.rejects and self._setup.stop_at_reject):
            return None  # the output must then have more records, or fewer
        return MigratedChunk(
            output, len(records), amiss.rejects, self._by_column.dropped(table), len(records)
        )

    def _note_invalid(self, made: Column, table: Table) -> None:
        verdicts = list(map(self._is_valid, table.sound(made)))
        if not all(verdicts):
            positions = table.sound(range(table.count))
            table.amiss.update(at for at, is_valid in zip(positions, verdicts, strict=True) if not is_valid)

    def _run_by_record(self, batch: Batch) -> MigratedChunk:
        encoded = self._encoded_record
        lines: list[Any] = []
        rejects: list[Reject] = []
        dropped: list[str] = []
        for record in batch_values(batch, self.reader):
            already_dropped = len(dropped)
            try:
                lines.append(encoded(record, dropped))
                continue
            except _FAILURES as error:
                rejection = _as_rejection(error)
            taken = self.reader.taken(batch.record_at(len(lines) + len(rejects)))
            rejects += _rejects_of(Group([taken]), rejection)
            del dropped[already_dropped:]
            if self._setup.stop_at_reject:
                break
        return MigratedChunk(self.writer.pack(lines), len(lines), rejects, Counter(dropped), len(lines))

    def _is_element(self, record: Any) -> bool:
        """When the source schema describes an array, its elements may also come one at a time."""
        if isinstance(record, Rejection):
            raise record
        if type(record) is dict or json_type(record) in self._setup.plan.record_types:
            return type(record) is dict
        advice = "; if it holds the records, pass --format json" if type(record) is list else ""
        raise Rejection(
            f"the record is {json_type(record)}, which the source schema does not describe{advice}"
        )

    def _invalid(self, made: Any) -> Rejection:
        error = next(self._validator.iter_errors(made))
        message = error.message
        if len(message) > 300:
            message = f"{message[:150]} ... {message[-140:]}"
        keyword = str(error.schema_path[-1]) if error.schema_path else ""
        advice, mend = "", _MENDS.get(keyword)
        if error.instance is None:
            advice = (
                '; "omit_null" on the row, or --omit-nulls, leaves it out, as compact() does in an expression'
            )
        elif mend and not isinstance(error.instance, dict | list):
            advice = f'; correct the record or the expression, or give the row a "{mend}"'
        return Rejection(f"not valid for the target: {message}{advice}", format_path(error.instance_path))


def _as_rejection(error: Exception) -> Rejection:
    return error if isinstance(error, Rejection) else Rejection(f"cannot be validated or written ({error})")


def _rejects_of(group: Group, cause: Rejection) -> list[Reject]:
    """In the order of the file, so that a replay finds the same groups."""
    faulty = [taken.raw.line for taken in group.members if isinstance(taken.value, Rejection)]
    others = cause.reason
    if len(group.members) > 1:
        place = f"in line {faulty[0]} of its group" if faulty else "in its group"
        others = f"{place}: {cause.reason}"
    rejects = []
    for taken in group.members:
        own = taken.value if isinstance(taken.value, Rejection) else Rejection(others, cause.path)
        rejects.append(Reject.of(taken.raw, own.path or ROOT, own.reason, taken.table))
    return rejects
