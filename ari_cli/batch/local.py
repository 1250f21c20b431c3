"""Workers on this machine."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from ari_cli.batch.dispatch import LOST
from ari_cli.batch.jobs import PairOutcome, run_job
from ari_cli.batch.packing import Packed
from ari_cli.support.cores import usable_cores
from ari_cli.support.process_pool import ProcessPool, WorkerDied, process_pool

_THREAD_COUNTS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"


class LocalWorkers:
    def __init__(self, pool: ProcessPool[PairOutcome]) -> None:
        self.lanes = pool.size
        self._pool = pool

    def submit(self, lane: int, packed: Packed) -> Future[PairOutcome]:
        return self._pool.submit(lane, packed.job, packed.parcels)

    def outcome(self, future: Future[PairOutcome]) -> PairOutcome:
        try:
            return future.result()
        except WorkerDied:
            return LOST

    def check(self) -> None:
        pass


@contextmanager
def local_workers(count: int | None) -> Iterator[LocalWorkers]:
    """Fresh interpreters, since LightGBM can hang after a fork."""
    with TemporaryDirectory(prefix="ari-") as scratch:  # a killed worker cannot tidy up
        environment = {"TMPDIR": scratch} | dict.fromkeys(_THREAD_COUNTS, "1")
        with process_pool(run_job, count or usable_cores(), environment=environment) as pool:
            yield LocalWorkers(pool)
