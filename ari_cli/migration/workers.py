"""Spread batches over processes, and hand the results back in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import chain, islice

from ari_cli.errors import AriError
from ari_cli.migration.migrator import Batch, Job, Migrator
from ari_cli.schema.records import Chunk

_CHUNKS_BEFORE_WORKERS = 16  # a small file is done before a process could start
_QUEUED_PER_WORKER = 3
_MAX_BACKLOG = 24
_migrator: Migrator


def run_in_order(
    chunks: Iterator[Chunk], migrator: Migrator, job: Job, workers: int
) -> Generator[Batch, None, None]:
    """This process takes a chunk itself whenever the workers have enough to do."""
    yield from map(migrator.run, islice(chunks, _CHUNKS_BEFORE_WORKERS if workers else None))
    if (first := next(chunks, None)) is None:
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (job,))
    pending: deque[Future[Batch]] = deque()
    try:
        for chunk in chain([first], chunks):
            if sum(not future.done() for future in pending) < workers * _QUEUED_PER_WORKER:
                pending.append(pool.submit(_run, chunk))
            else:
                pending.append(Future())
                pending[-1].set_result(migrator.run(chunk))
            while pending and (
                pending[0].done() or len(pending) > _MAX_BACKLOG + workers * _QUEUED_PER_WORKER
            ):
                yield pending.popleft().result()
        for future in pending:
            yield future.result()
    except BrokenExecutor:
        raise AriError("a worker process died, perhaps for lack of memory; run again with --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(job: Job) -> None:
    global _migrator
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides how a run ends
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _migrator = Migrator(job)


def _end_with_parent() -> None:
    """A pool's workers would wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(chunk: Chunk) -> Batch:
    return _migrator.run(chunk)
