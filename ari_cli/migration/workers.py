"""Spread chunks over processes, and hand the results back in order."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import chain

from ari_cli.errors import AriError
from ari_cli.migration.migrator import Batch, Job, Migrator
from ari_cli.schema.records import Chunk

_QUEUED_PER_WORKER = 4
_migrator: Migrator


def run_in_workers(
    first: Chunk, rest: Iterator[Chunk], job: Job, workers: int
) -> Generator[Batch, None, None]:
    # A fork is ready at once, but is safe only on Linux and without other threads.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start, (job,))
    pending: deque[Future[Batch]] = deque()
    try:
        for chunk in chain([first], rest):
            pending.append(pool.submit(_run, chunk))
            if len(pending) > workers * _QUEUED_PER_WORKER:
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
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _migrator = Migrator(job)


def _end_with_parent() -> None:
    """A pool's workers would wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(chunk: Chunk) -> Batch:
    return _migrator.run(chunk)
