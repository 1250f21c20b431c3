"""Take records through a plan, one batch at a time."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import jsonschema_rs

from ari_cli.artifacts.conversions import ABSENT
from ari_cli.migration.plan.compile import Plan
from ari_cli.migration.run.audit import auditor
from ari_cli.migration.run.by_column import ColumnPlan, NotPlain
from ari_cli.migration.run.chunks import batch_values
from ari_cli.migration.run.reading import RecordReader, Source
from ari_cli.migration.run.rejects import Reject
from ari_cli.migration.run.transform import maker
from ari_cli.outputs.known_writers import writer_for
from ari_cli.outputs.writer import Output
from ari_cli.records.formats.csv_tables import CsvBatch
from ari_cli.records.protocol import Batch
from ari_cli.schema.other_spellings import respeller
from ari_cli.schema.paths import ROOT, format_path
from ari_cli.schema.validation import record_validator
from ari_cli.support.errors import AriError
from ari_cli.values.scalars import Rejection, json_type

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


class MigratedChunk(NamedTuple):
    output: Any  # as the writer has packed it
    written: int
    rejects: list[Reject]
    dropped: Counter[str]


class Migrator:
    def __init__(self, setup: MigratorSetup) -> None:
        self._setup = setup
        self._make = maker(setup.plan.root)
        self._audit = auditor(setup.plan.claims, drop_unmapped=setup.drop_unmapped)
        spellings = setup.source.other_spellings
        self._respell = respeller(spellings) if spellings else None
        self.reader = RecordReader(setup.source)
        self._by_column = None
        if self.reader.rows and self.reader.rows.is_flat and not self._respell:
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

    def run(self, batch: Batch) -> MigratedChunk:
        return self._run_by_column(batch) or self._run_by_record(batch)

    def _run_by_column(self, batch: Batch) -> MigratedChunk | None:
        if not (self._by_column and self.reader.rows and isinstance(batch, CsvBatch) and batch.columns):
            return None
        with suppress(Rejection, ValueError, RecursionError):
            records, dropped = self._by_column.made(self.reader.rows.by_key(batch.columns))
            if all(map(self._validator.is_valid, records)):
                return MigratedChunk(self.writer.pack_all(records), len(records), [], dropped)
        return None

    def _run_by_record(self, batch: Batch) -> MigratedChunk:
        records, taken_at = batch_values(batch, self.reader)
        make, audit, is_valid = self._make, self._audit, self._validator.is_valid
        plan, encode = self._setup.plan, self.writer.encode
        usual = dict if "object" in plan.record_types else list
        lines: list[Any] = []
        rejects: list[Reject] = []
        dropped: list[str] = []
        for record in records:
            already_dropped = len(dropped)
            try:
                if is_element := type(record) is not usual and self._is_element(record):
                    record = [record]
                if self._respell:
                    record = self._respell(record)
                audit(record, dropped)
                if (made := make([record])) is ABSENT and (made := plan.blank) is ABSENT:
                    raise Rejection("the record holds nothing that the mapping carries")
                if not is_valid(made):
                    raise self._invalid(made)
                if is_element and type(made) is list and len(made) == 1:
                    made = made[0]
                lines.append(encode(made))
                continue
            except Rejection as rejection:
                path, reason = rejection.path or ROOT, rejection.reason
            except (ValueError, RecursionError) as error:  # too deep or too large for a library
                path, reason = ROOT, f"cannot be validated or written ({error})"
            taken = taken_at(len(lines) + len(rejects))
            rejects.append(Reject.of(taken.raw, path, reason, taken.table))
            del dropped[already_dropped:]
            if self._setup.stop_at_reject:
                break
        return MigratedChunk(self.writer.pack(lines), len(lines), rejects, Counter(dropped))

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
        message = (
            error.message
            if len(error.message) <= 300
            else f"{error.message[:150]} ... {error.message[-140:]}"
        )
        advice, mend = "", _MENDS.get(str(next(reversed(error.schema_path), "")))
        if error.instance is None:
            advice = '; "omit_null" on the row, or --omit-nulls, leaves it out'
        elif mend and not isinstance(error.instance, dict | list):
            advice = f'; correct the record, or give the row a "{mend}"'
        return Rejection(f"not valid for the target: {message}{advice}", format_path(error.instance_path))
