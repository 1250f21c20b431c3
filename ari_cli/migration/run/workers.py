"""Spread chunks over processes, and hand the results back in order."""

from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future
from functools import cached_property
from typing import NamedTuple

from ari_cli.migration.run.migrator import MigratedChunk, Migrator, MigratorSetup
from ari_cli.records.protocol import Batch
from ari_cli.support.errors import AriError
from ari_cli.support.process_pool import WorkerDied, process_pool

_AHEAD_PER_WORKER = 4  # chunks that may wait for an earlier one


class _ChunkMigration:
    """A Migrator cannot be pickled, so each worker builds its own."""

    def __init__(self, setup: MigratorSetup) -> None:
        self._setup = setup

    @cached_property
    def _migrator(self) -> Migrator:
        return Migrator(self._setup)

    def __call__(self, chunk: Batch) -> MigratedChunk:
        return self._migrator.run(chunk)


class _Sent(NamedTuple):
    worker: int
    batch: Future[MigratedChunk]


def run_in_workers(chunks: Iterator[Batch], setup: MigratorSetup, count: int) -> Iterator[MigratedChunk]:
    sent: deque[_Sent] = deque()
    with process_pool(_ChunkMigration(setup), count, may_fork=True) as pool:
        for chunk in chunks:
            worker = _least_busy(sent, count)
            sent.append(_Sent(worker, pool.submit(worker, chunk)))
            while sent and (sent[0].batch.done() or len(sent) >= count * _AHEAD_PER_WORKER):
                yield _awaited(sent.popleft())
        while sent:
            yield _awaited(sent.popleft())


def _least_busy(sent: deque[_Sent], count: int) -> int:
    unfinished = Counter(each.worker for each in sent if not each.batch.done())
    return min(range(count), key=lambda worker: unfinished[worker])


def _awaited(sent: _Sent) -> MigratedChunk:
    try:
        return sent.batch.result()
    except WorkerDied:
        raise AriError("a worker process died, perhaps for lack of memory; run again with --jobs 1") from None
