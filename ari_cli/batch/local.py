"""Workers on this machine. A pool of the standard library would lose every queued job with one process."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory

from ari_cli.batch.dispatch import LOST
from ari_cli.batch.jobs import PairOutcome
from ari_cli.batch.packing import Packed
from ari_cli.support.cores import usable_cores

_THREAD_COUNTS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"


class _Worker:
    """A fresh interpreter, since LightGBM can hang after a fork. It starts, and restarts, when needed."""

    def __init__(self, environment: dict[str, str]) -> None:
        self._environment = environment
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.Lock()
        self._thread = ThreadPoolExecutor(1)

    def submit(self, packed: Packed) -> Future[PairOutcome]:
        return self._thread.submit(self._run, packed)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._kill()
        self._thread.shutdown(cancel_futures=True)
        self._bury()

    def _run(self, packed: Packed) -> PairOutcome:
        with self._lock:
            if self._closed:
                return LOST
            process = self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", "-m", "ari_cli.batch.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=self._environment,
                start_new_session=True,  # so that it can be killed together with its CBC
            )
        assert process.stdin and process.stdout
        try:
            pickle.dump((packed.job, packed.parcels), process.stdin)
            process.stdin.flush()
            outcome: PairOutcome = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            with self._lock:
                self._kill()
                self._bury()
            return LOST
        return outcome

    def _kill(self) -> None:
        if self._process:
            with suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)

    def _bury(self) -> None:
        if process := self._process:
            with suppress(OSError), process:  # closes its pipes, and waits
                self._process = None


class LocalWorkers:
    def __init__(self, count: int, environment: dict[str, str]) -> None:
        self.lanes = count
        self.started: dict[int, _Worker] = {}
        self._environment = environment

    def submit(self, lane: int, packed: Packed) -> Future[PairOutcome]:
        if lane not in self.started:
            self.started[lane] = _Worker(self._environment)
        return self.started[lane].submit(packed)

    def outcome(self, future: Future[PairOutcome]) -> PairOutcome:
        return future.result()

    def check(self) -> None:
        pass


@contextmanager
def local_workers(count: int | None) -> Iterator[LocalWorkers]:
    with TemporaryDirectory(prefix="ari-") as scratch:  # a killed worker cannot tidy up
        own = {"TMPDIR": scratch, "PYTHONPATH": os.pathsep.join(sys.path)}
        environment = {**os.environ, **own, **dict.fromkeys(_THREAD_COUNTS, "1")}
        workers = LocalWorkers(count or usable_cores(), environment)
        try:
            yield workers
        finally:
            for worker in workers.started.values():
                worker.close()
