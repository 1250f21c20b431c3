"""Spread chunks over processes, and hand the results back in order.

Not `ProcessPoolExecutor`, which hangs when a worker is killed while it sends a large result.
"""

import multiprocessing
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from ari_cli.migration.run.migrator import Batch, Migrator, MigratorSetup
from ari_cli.records.raw import Chunk
from ari_cli.support.errors import AriError

_AHEAD_PER_WORKER = 4  # chunks that may wait for an earlier one


def run_in_workers(chunks: Iterator[Chunk], job: MigratorSetup, count: int) -> Iterator[Batch]:
    with _workers(job, count) as idle:
        busy: dict[Any, int] = {}
        finished: dict[int, Batch] = {}
        worker: Any
        sent = handed_on = 0
        chunk = next(chunks, None)
        while chunk or busy:
            if chunk and idle and sent - handed_on < count * _AHEAD_PER_WORKER:
                worker = idle.pop()
                with _noticing_death():
                    worker.send(chunk)
                busy[worker] = sent
                sent += 1
                chunk = next(chunks, None)
                continue
            worker = wait(busy)[0]
            with _noticing_death():
                finished[busy.pop(worker)] = worker.recv()
            idle.append(worker)
            while handed_on in finished:
                yield finished.pop(handed_on)
                handed_on += 1


@contextmanager
def _workers(job: MigratorSetup, count: int) -> Iterator[list[Any]]:
    # A fork is ready at once, but is safe only on Linux and without other threads.
    may_fork = sys.platform == "linux" and threading.active_count() == 1
    context: Any = multiprocessing.get_context("fork" if may_fork else "spawn")
    connections: list[Any] = []
    with ExitStack() as stack:
        for _ in range(count):
            ours, theirs = context.Pipe()
            connections.append(stack.enter_context(ours))
            with theirs:
                process = context.Process(target=_serve, args=(job, theirs, connections), daemon=True)
                process.start()
            stack.callback(process.join)
            stack.callback(process.kill)
        yield connections


@contextmanager
def _noticing_death() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise AriError("a worker process died, perhaps for lack of memory; run again with --jobs 1") from None


def _serve(job: MigratorSetup, connection: Connection, inherited: Sequence[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides how a run ends
    for other in inherited:
        other.close()  # or this worker would not notice that the main process was killed
    migrator = Migrator(job)
    with suppress(EOFError, OSError, MemoryError):
        while True:
            connection.send(migrator.run(connection.recv()))
