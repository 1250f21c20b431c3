"""Stream a file of records through a mapping."""

import warnings
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any, BinaryIO

from ari_cli.api.apply_options import ApplyOptions
from ari_cli.api.guard import OutputGuard
from ari_cli.api.migration_setup import migrator_setup
from ari_cli.api.record_source import open_source
from ari_cli.api.saved_mapping import GivenMapping, SavedMapping
from ari_cli.migration.run.migrator import MigratedChunk, Migrator, MigratorSetup
from ari_cli.migration.run.rejects import RecordRejected, Reject
from ari_cli.outputs.known_writers import output_suffix
from ari_cli.records.compression import split_suffixes, through
from ari_cli.records.given import is_file_name
from ari_cli.records.protocol import Opened, ReadRecords, in_batches
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import (
    STANDARD_STREAM,
    FileName,
    refuse_sharing_stdin,
)
from ari_cli.support.progress import Progress, no_progress
from ari_cli.values.scalars import Rejection, decode_exactly

_BATCHES_BEFORE_WORKERS = 4  # a small file is done before a process could start
_GROUPS_AT_ONCE = 100
_MAX_DROPPED_PATHS = 1000  # undeclared keys can be as many as the records
_DEFAULTS = ApplyOptions()
OTHER_PATHS = "other paths"


@dataclass
class Summary:
    written: int = 0
    rejected: int = 0
    first_reject: Reject | None = None
    dropped: Counter[str] = field(default_factory=Counter)  # values of written records, by source path
    migrated: int = 0  # the records read that went into those written

    @property
    def read(self) -> int:
        return self.migrated + self.rejected

    def add(self, batch: MigratedChunk) -> None:
        self.written += batch.written
        self.migrated += batch.migrated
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


def apply_mapping(
    mapping: GivenMapping,
    records: FileName | Iterable[Any] = STANDARD_STREAM,
    output: FileName | None = None,
    *,
    rejects: FileName | None = None,
    options: ApplyOptions = _DEFAULTS,
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> Summary:
    """Write the migrated records. Without `rejects`, the first rejected one raises RecordRejected."""
    output = STANDARD_STREAM if output is None else output
    guard = OutputGuard(output, rejects, reads=[records] if is_file_name(records) else [])
    saved = _saved(mapping, records, options, warn, guard)
    if rejects is not None and output_suffix(rejects, None) not in (".jsonl", ".json"):
        warn(f"{rejects}: rejects are always JSONL, so that they can be replayed; name the file .jsonl")
    plan = saved.plan()
    summary = Summary()
    with ExitStack() as stack:
        opened = stack.enter_context(open_source(records, saved, options))
        setup = migrator_setup(saved, plan, opened, options, output, stop_at_reject=rejects is None)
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
                    raise RecordRejected(opened.name, batch.rejects[0])
                with _writing(rejects):
                    set_aside.writelines(reject.row for reject in batch.rejects)
            summary.add(batch)
            progress(f"{summary.read:,} records", summary.read, None)
    return summary


def preview_mapping(
    mapping: GivenMapping,
    records: FileName | Iterable[Any] = STANDARD_STREAM,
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
            migrator_setup(
                saved, plan, opened, replace(options, to=None), STANDARD_STREAM, stop_at_reject=False
            )
        )
        groups = migrator.groups(opened.contents.records, opened.name)
        for group in islice(groups, count):
            batch = migrator.run_groups([group])
            before = [
                taken.raw.text if isinstance(taken.value, Rejection) else taken.value
                for taken in group.members
            ]
            after = list(map(decode_exactly, batch.output.split(b"\n")[:-1]))
            header = saved.mapping.header
            previews.append(
                Preview(
                    group.members[0].raw.line,
                    before if header.group_by else before[0],
                    after if header.each and after else next(iter(after), None),
                    next(iter(batch.rejects), None),
                    (*batch.dropped,),
                )
            )
    return previews


def _saved(
    mapping: GivenMapping,
    records: FileName | Iterable[Any],
    options: ApplyOptions,
    warn: Warn,
    guard: OutputGuard,
) -> SavedMapping:
    refuse_sharing_stdin(mapping, records, options.source, options.target)
    return SavedMapping(mapping, options, warn, guard)


def _migrated(
    opened: Opened, migrator: Migrator, setup: MigratorSetup, jobs: int
) -> Generator[MigratedChunk, None, None]:
    if setup.group_by:  # a group may lie across two batches, so one process reads them all
        groups = migrator.groups(opened.contents.records, opened.name)
        while some := list(islice(groups, _GROUPS_AT_ONCE)):
            yield migrator.run_groups(some)
        return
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
