"""Stream a file of records through a mapping."""

import warnings
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, BinaryIO

from ari_cli.api.guard import OutputGuard
from ari_cli.api.saved_mapping import PlanOptions, SavedMapping
from ari_cli.artifacts.mapping import Mapping
from ari_cli.migration.plan.compile import Plan
from ari_cli.migration.run.migrator import MigratedChunk, Migrator, MigratorSetup
from ari_cli.migration.run.rejects import Reject, replayed
from ari_cli.outputs.writer import Formulas, Output
from ari_cli.records.compression import split_suffixes, through
from ari_cli.records.known_formats import FormatName
from ari_cli.records.protocol import ReadOptions
from ari_cli.records.raw import RawRecord
from ari_cli.records.record_files import RecordFile, open_records
from ari_cli.schema.table_columns import RowReader
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import (
    STANDARD_STREAM,
    FileName,
    display_name,
    refuse_sharing_stdin,
)
from ari_cli.support.progress import Progress, no_progress
from ari_cli.values.scalars import decode_exactly

_CHUNK_BYTES = 1 << 18
_USUAL_RECORD_BYTES = 128  # stands for the size of a record that has no text
_CHUNKS_BEFORE_WORKERS = 4  # a small file is done before a process could start
_MAX_DROPPED_PATHS = 1000  # undeclared keys can be as many as the records
OTHER_PATHS = "other paths"


@dataclass(frozen=True)
class ApplyOptions(PlanOptions):
    format: FormatName | None = None
    delimiter: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    nulls: Sequence[str] = ()
    formulas: Formulas = "reject"  # what becomes of text in a CSV that a spreadsheet would run
    jobs: int = 1  # more than one starts processes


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
    options: ApplyOptions = ApplyOptions(),
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> Summary:
    """Write the migrated records as JSONL. Without `rejects`, the first one raises RecordRejected."""
    output = STANDARD_STREAM if output is None else output
    guard = OutputGuard(output, rejects, reads=[records])
    saved = _saved(mapping, records, options, warn, guard)
    setup = _setup(saved, saved.plan(), options, output, stop_at_reject=rejects is None)
    migrator = Migrator(setup)
    summary = Summary()
    with ExitStack() as stack:
        opened = stack.enter_context(
            open_records(records, format=options.format, options=_read_options(saved, options))
        )
        stream = _open_stream(stack, guard, output)
        written = stack.enter_context(migrator.writer.open(stream))
        # Entered last, so closed first: the output never appears without its rejects.
        set_aside = None if rejects is None else _open_stream(stack, guard, rejects)
        for batch in stack.enter_context(closing(_batches(opened, saved, migrator, setup, options.jobs))):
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
    options: ApplyOptions = ApplyOptions(),
    warn: Warn = warnings.warn,
) -> list[Preview]:
    """The first records before and after. Nothing is written, so rows need not be accepted."""
    saved = _saved(mapping, records, options, warn, OutputGuard())
    plan = saved.plan("all" if options.trust == "accepted" else options.trust)
    if options.trust == "accepted" and plan.has_proposals:
        warn("this preview uses rows that are not accepted; a real run needs `ari review` or --trust")
    migrator = Migrator(_setup(saved, plan, options, STANDARD_STREAM, stop_at_reject=False))
    previews = []
    with open_records(records, format=options.format, options=_read_options(saved, options)) as opened:
        for raw in map(replayed, islice(_typed_records(opened, saved), count)):
            batch = migrator.run([raw])
            before = raw.value if raw.problem is None else raw.text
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
    saved: SavedMapping, plan: Plan, options: ApplyOptions, file: FileName, *, stop_at_reject: bool
) -> MigratorSetup:
    name, target = display_name(saved.schema_argument("target") or ""), saved.target
    suffix = split_suffixes(file)[0]
    output = Output(
        display_name(file),
        suffix,
        target.fields,
        target.standalone(),
        target.name,
        options.formulas,
        target.original,
    )
    return MigratorSetup(plan, output, name, options.drop_unmapped, stop_at_reject)


def _read_options(saved: SavedMapping, options: ApplyOptions) -> ReadOptions:
    header = saved.mapping.header
    return ReadOptions(
        delimiter=options.delimiter,
        encoding=options.encoding or header.encoding,
        decimal=options.decimal or header.decimal,
        nulls=(*header.nulls, *options.nulls),
        schema=saved.source.standalone,
    )


def _typed_records(opened: RecordFile, saved: SavedMapping) -> Iterator[RawRecord]:
    records, columns = opened.contents.records, opened.contents.columns
    for warning in opened.contents.warnings:
        saved.warn(warning)
    if columns is None:
        return records
    typed = RowReader(saved.source.fields, columns).record
    return (raw if raw.problem else RawRecord(raw.line, raw.text, typed(raw.value)) for raw in records)


def _batches(
    opened: RecordFile, saved: SavedMapping, migrator: Migrator, setup: MigratorSetup, jobs: int
) -> Generator[MigratedChunk, None, None]:
    if opened.format != "jsonl":
        yield from map(migrator.run, _grouped(_typed_records(opened, saved)))
        return
    chunks = opened.chunks(_CHUNK_BYTES)
    yield from map(migrator.run, islice(chunks, _CHUNKS_BEFORE_WORKERS if jobs > 1 else None))
    if first := next(chunks, None):
        from ari_cli.migration.run.workers import run_in_workers

        yield from run_in_workers(chain([first], chunks), setup, jobs)


def _grouped(records: Iterator[RawRecord]) -> Iterator[list[RawRecord]]:
    group, size = [], 0
    for raw in records:
        group.append(raw)
        if (size := size + (len(raw.text) or _USUAL_RECORD_BYTES)) >= _CHUNK_BYTES:
            yield group
            group, size = [], 0
    yield group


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
