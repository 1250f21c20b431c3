"""Take records through a plan, one batch at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from ari_cli.migration.plan.compile import Plan
from ari_cli.migration.run.audit import auditor
from ari_cli.migration.run.batches import batch_table, batch_values
from ari_cli.migration.run.by_column import ColumnPlan, NotPlain
from ari_cli.migration.run.groups import Group, Grouper
from ari_cli.migration.run.reading import RecordReader, Source
from ari_cli.migration.run.rejects import Reject
from ari_cli.migration.run.transform import maker
from ari_cli.migration.run.validity import TargetValidator
from ari_cli.outputs.known_writers import writer_for
from ari_cli.outputs.writer import Output
from ari_cli.records.protocol import Batch
from ari_cli.records.raw import RawRecord
from ari_cli.schema.other_spellings import respeller
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, json_type

_NOTHING_CARRIED = "the record holds nothing that the mapping carries"
_FAILURES = Rejection, ValueError, RecursionError  # the last two: too large or too deep for a library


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
        self._validator = TargetValidator(setup.output.document, setup.target_name)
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
                rejects += group.rejects(_as_rejection(error))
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
        results = made if self._setup.each else [made]
        for result in results:
            self._validator.check(result)
        return list(map(self.writer.encode, results))

    def _encoded_record(self, record: Any, dropped: list[str]) -> Any:
        audited = self._audited(record, dropped)
        if (made := self._make([audited])) is ABSENT:
            made = self._setup.plan.blank
            if made is ABSENT:
                raise Rejection(_NOTHING_CARRIED)
        self._validator.check(made)
        if type(made) is list and len(made) == 1 and type(audited) is not type(record):
            made = made[0]  # an element came in, so an element goes out
        return self.writer.encode(made)

    def _audited(self, record: Any, dropped: list[str]) -> Any:
        if type(record) is not self._usual_type and self._is_element(record):
            record = [record]
        if self._respell:
            record = self._respell(record)
        self._audit(record, dropped)
        return record

    def _run_by_column(self, batch: Batch) -> MigratedChunk | None:
        """None leaves the whole batch to `_run_by_record`."""
        if self._by_column is None:
            return None
        try:
            if (table := batch_table(batch, self.reader)) is None:
                return None
            made = self._by_column.made(table)
            self._validator.note_invalid(made, table)
            if len(table.amiss) > (0 if self._setup.stop_at_reject else table.count // 2):
                return None
            records = table.sound(made)
            output = self.writer.pack_all(records)
        except _FAILURES:
            return None
        amiss = self.run_groups(self._alone(batch, position) for position in sorted(table.amiss))
        if amiss.written:  # such a record belongs between the others
            return None
        return MigratedChunk(
            output, len(records), amiss.rejects, self._by_column.dropped(table), len(records)
        )

    def _run_by_record(self, batch: Batch) -> MigratedChunk:
        lines: list[Any] = []
        rejects: list[Reject] = []
        dropped: list[str] = []
        for position, record in enumerate(batch_values(batch, self.reader)):
            already_dropped = len(dropped)
            try:
                lines.append(self._encoded_record(record, dropped))
            except _FAILURES as error:
                rejects += self._alone(batch, position).rejects(_as_rejection(error))
                del dropped[already_dropped:]
                if self._setup.stop_at_reject:
                    break
        return MigratedChunk(self.writer.pack(lines), len(lines), rejects, Counter(dropped), len(lines))

    def _alone(self, batch: Batch, position: int) -> Group:
        return Group([self.reader.taken(batch.record_at(position))])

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


def _as_rejection(error: Exception) -> Rejection:
    return error if isinstance(error, Rejection) else Rejection(f"cannot be validated or written ({error})")
