"""Stream a file of records through a mapping."""

import warnings
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any, BinaryIO

from ari_cli.api.apply_options import ApplyOptions
from ari_cli.api.guard import OutputGuard
from ari_cli.api.record_source import open_source, source_of
from ari_cli.api.saved_mapping import SavedMapping
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, Match, Same, constant_of
from ari_cli.migration.plan.compile import Plan
from ari_cli.migration.run.migrator import MigratedChunk, Migrator, MigratorSetup
from ari_cli.migration.run.rejects import Reject
from ari_cli.outputs.known_writers import output_suffix
from ari_cli.outputs.writer import Output
from ari_cli.records.compression import split_suffixes, through
from ari_cli.records.protocol import ReadRecords, in_batches
from ari_cli.records.record_files import RecordFile
from ari_cli.schema.paths import ROOT
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import (
    STANDARD_STREAM,
    FileName,
    display_name,
    refuse_sharing_stdin,
)
from ari_cli.support.progress import Progress, no_progress
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, decode_exactly

_BATCHES_BEFORE_WORKERS = 4  # a small file is done before a process could start
_MAX_DROPPED_PATHS = 1000  # undeclared keys can be as many as the records
_DEFAULTS = ApplyOptions()
OTHER_PATHS = "other paths"


@dataclass
class Summary:
    written: int = 0
    rejected: int = 0
    first_reject: Reject | None = None
    dropped: Counter[str] = field(default_factory=Counter)  # values of written records, by source path

    @property
    def read(self) -> int:
        return self.written + self.rejected

    def add(self, batch: MigratedChunk) -> None:
        self.written += batch.written
        self.rejected += len(batch.rejects)
        self.first_reject = self.first_reject or next(iter(batch.rejects), None)
        for path, count in batch.dropped.items():
            has_room = path in self.dropped or len(self.dropped) < _MAX_DROPPED_PATHS
            self.dropped[path if has_room else OTHER_PATHS] += count


@dataclass(frozen=True)
class Preview:
    line: int
    before: Any
    after: Any  # None when the record is rejected
    reject: Reject | None
    dropped: tuple[str, ...]


class RecordRejected(AriError):
    """A record was rejected, and there was no file to put it in."""

    def __init__(self, records: FileName, reject: Reject) -> None:
        super().__init__(
            f"{display_name(records)}, line {reject.line}: {reject.path}: {reject.reason}\n"
            "Stopped at this record. Pass --rejects FILE to set such records aside and go on."
        )
        self.reject = reject


def apply_mapping(
    mapping: Mapping | FileName,
    records: FileName = STANDARD_STREAM,
    output: FileName | None = None,
    *,
    rejects: FileName | None = None,
    options: ApplyOptions = _DEFAULTS,
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> Summary:
    """Write the migrated records. Without `rejects`, the first rejected one raises RecordRejected."""
    output = STANDARD_STREAM if output is None else output
    guard = OutputGuard(output, rejects, reads=[records])
    saved = _saved(mapping, records, options, warn, guard)
    plan = saved.plan()
    summary = Summary()
    with ExitStack() as stack:
        opened = stack.enter_context(open_source(records, saved, options))
        setup = _setup(saved, plan, opened, options, output, stop_at_reject=rejects is None)
        migrator = Migrator(setup)
        stream = _open_stream(stack, guard, output)
        written = stack.enter_context(migrator.writer.open(stream))
        # Entered last, so closed first: the output never appears without its rejects.
        set_aside = None if rejects is None else _open_stream(stack, guard, rejects)
        for batch in stack.enter_context(closing(_migrated(opened, migrator, setup, options.jobs))):
            with _writing(output):
                written(batch.output)
                if output == STANDARD_STREAM:
                    stream.flush()  # the next command of a pipe is waiting
            if batch.rejects:
                if set_aside is None:
                    raise RecordRejected(records, batch.rejects[0])
                with _writing(rejects):
                    set_aside.writelines(reject.row for reject in batch.rejects)
            summary.add(batch)
            progress(f"{summary.read:,} records", summary.read, None)
    return summary


def preview_mapping(
    mapping: Mapping | FileName,
    records: FileName = STANDARD_STREAM,
    *,
    count: int = 3,
    options: ApplyOptions = _DEFAULTS,
    warn: Warn = warnings.warn,
) -> list[Preview]:
    """The first records before and after. Nothing is written, so rows need not be accepted."""
    saved = _saved(mapping, records, options, warn, OutputGuard())
    plan = saved.plan("all" if options.trust == "accepted" else options.trust)
    if options.trust == "accepted" and plan.has_proposals:
        warn("this preview uses rows that are not accepted; a real run needs `ari review` or --trust")
    previews = []
    with open_source(records, saved, options) as opened:
        migrator = Migrator(
            _setup(saved, plan, opened, replace(options, to=None), STANDARD_STREAM, stop_at_reject=False)
        )
        for raw in islice(opened.contents.records, count):
            batch, taken = migrator.run(ReadRecords([raw])), migrator.reader.taken(raw)
            before = taken.value
            if isinstance(before, Rejection):
                before = taken.raw.text
            after = decode_exactly(batch.output) if batch.written else None
            previews.append(
                Preview(raw.line, before, after, next(iter(batch.rejects), None), (*batch.dropped,))
            )
    return previews


def _saved(
    mapping: Mapping | FileName, records: FileName, options: ApplyOptions, warn: Warn, guard: OutputGuard
) -> SavedMapping:
    refuse_sharing_stdin(mapping, records, options.source, options.target)
    return SavedMapping(mapping, options, warn, guard)


def _setup(
    saved: SavedMapping,
    plan: Plan,
    opened: RecordFile,
    options: ApplyOptions,
    file: FileName,
    *,
    stop_at_reject: bool,
) -> MigratorSetup:
    name, target = display_name(saved.schema_argument("target") or ""), saved.target
    suffix = output_suffix(file, options.to)
    output = Output(
        display_name(file),
        suffix,
        target.fields,
        target.standalone(),
        target.name,
        options.formulas,
        target.original,
        _unfilled(saved.mapping, target.fields),
    )
    source = source_of(opened, saved, options)
    return MigratorSetup(plan, source, output, name, options.drop_unmapped, stop_at_reject)


def _unfilled(mapping: Mapping, targets: FieldTree) -> frozenset[str]:
    if any(isinstance(row, Same) for row in mapping.rows):
        return frozenset()
    writers = [
        row for row in mapping.rows if isinstance(row, Match | Computed) or constant_of(row) is not ABSENT
    ]
    filled = {field.path for row in writers if (field := targets.get(getattr(row, "target", None)))}
    return frozenset(field.path for field in targets.children(ROOT)) - filled - targets.above(filled)


def _migrated(
    opened: RecordFile, migrator: Migrator, setup: MigratorSetup, jobs: int
) -> Generator[MigratedChunk, None, None]:
    batches = opened.contents.batches
    if batches is None:
        yield from map(migrator.run, in_batches(opened.contents.records))
        return
    for count, batch in enumerate(batches):
        if jobs > 1 and count >= _BATCHES_BEFORE_WORKERS and not isinstance(batch, ReadRecords):
            from ari_cli.migration.run.workers import run_in_workers

            yield from run_in_workers(chain([batch], batches), setup, jobs)
        else:
            yield migrator.run(batch)


def _open_stream(stack: ExitStack, guard: OutputGuard, file: FileName) -> BinaryIO:
    stream = stack.enter_context(guard.open(file))
    return stack.enter_context(through(split_suffixes(file)[1], stream, "wb"))


@contextmanager
def _writing(file: FileName | None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "standard output" if file in (None, STANDARD_STREAM) else file
        raise AriError(f"{name}: cannot be written ({error.strerror}); choose another place") from None
