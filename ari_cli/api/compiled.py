"""A mapping as a function of one record, for a webhook handler or a cluster."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from ari_cli.api.apply_options import ApplyOptions
from ari_cli.api.guard import OutputGuard
from ari_cli.api.migration_setup import migrator_setup
from ari_cli.api.saved_mapping import GivenMapping, PlanOptions, SavedMapping
from ari_cli.migration.run.migrator import MigratedChunk, Migrator, MigratorSetup
from ari_cli.migration.run.rejects import RecordRejected, Reject
from ari_cli.records.given import NAME, given_records, raw_record
from ari_cli.records.protocol import ReadOptions
from ari_cli.records.raw import RawRecord
from ari_cli.support.errors import Warn
from ari_cli.support.files import STANDARD_STREAM
from ari_cli.values.scalars import decode_exactly, json_text

_DEFAULTS = PlanOptions()


class CompiledMapping:
    """It can be pickled, and needs no file. A record is a value or JSON text. Fractions come as Decimals."""

    def __init__(self, setup: MigratorSetup) -> None:
        self._setup = setup

    def __reduce__(self) -> tuple[Any, ...]:
        return CompiledMapping, (self._setup,)

    def __call__(self, record: Any) -> Any:
        """Raises RecordRejected. With `each` it gives a list of records, and with `group_by` it takes one."""
        raws = (
            given_records(record, ReadOptions()).contents.records
            if self._setup.group_by
            else [raw_record(record)]
        )
        results = [result for chunk in self._chunks(raws) for result in _results(chunk, None)]
        if self._setup.each:
            return results
        if len(results) != 1:
            raise RecordRejected(
                NAME, Reject(1, "$", f"they are {len(results)} groups, not one; use stream", b"")
            )
        return results[0]

    def to_json(self, record: Any) -> str:
        """The result as text, with every digit."""
        return json_text(self(record))

    def stream(
        self, records: Iterable[Any], on_reject: Callable[[Reject], object] | None = None
    ) -> Iterator[Any]:
        """The results, as the records come. Without `on_reject`, a rejected one raises RecordRejected."""
        for chunk in self._chunks(given_records(records, ReadOptions()).contents.records):
            yield from _results(chunk, on_reject)

    def _chunks(self, records: Iterable[RawRecord]) -> Iterator[MigratedChunk]:
        return (self._migrator.run_groups([group]) for group in self._migrator.groups(records, NAME))

    @cached_property
    def _migrator(self) -> Migrator:
        return Migrator(self._setup)


def compile_mapping(
    mapping: GivenMapping, *, options: PlanOptions = _DEFAULTS, warn: Warn = warnings.warn
) -> CompiledMapping:
    """Raises AriError for whatever would stop `ari apply` before its first record."""
    saved = SavedMapping(mapping, options, warn, OutputGuard())
    applying = ApplyOptions(drop_unmapped=options.drop_unmapped)
    setup = migrator_setup(saved, saved.plan(), given_records((), ReadOptions()), applying, STANDARD_STREAM)
    Migrator(setup)  # a target that cannot be validated is told now, and not on a worker
    return CompiledMapping(setup)


def _results(chunk: MigratedChunk, on_reject: Callable[[Reject], object] | None) -> list[Any]:
    for reject in chunk.rejects:
        if on_reject is None:
            raise RecordRejected(NAME, reject)
        on_reject(reject)
    return list(map(decode_exactly, chunk.output.split(b"\n")[:-1]))
