"""Worker processes, for `apply` and `batch`. One that dies costs only the task that it was on.

Each worker has its own pipes and its own queue. In the standard library's pool, and in loky, they share
them: one death fails every queued task, and a death in the middle of an answer hangs the pool.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any, Generic, TypeVar

from ari_cli.support import worker_process

Answer = TypeVar("Answer")


class WorkerDied(Exception):
    pass


@dataclass(frozen=True)
class _Process:
    pid: int
    tasks: IO[bytes]
    answers: IO[bytes]
    wait: Callable[[], object]

    def send(self, message: object) -> None:
        pickle.dump(message, self.tasks)
        self.tasks.flush()

    def kill(self) -> None:
        """With its children, such as CBC."""
        if sys.platform == "win32":
            with suppress(OSError):
                os.kill(self.pid, signal.SIGTERM)
            return
        for kill in os.kill, os.killpg:  # a fresh fork has no group of its own yet
            with suppress(OSError):
                kill(self.pid, signal.SIGKILL)

    def close_pipes(self) -> None:
        for pipe in self.tasks, self.answers:
            with suppress(OSError):
                pipe.close()


class _Worker(Generic[Answer]):
    """A thread that feeds one process, which it starts, and starts again, when it is needed."""

    def __init__(self, work: Callable[..., Answer], environment: Mapping[str, str]) -> None:
        self.process: _Process | None = None
        self._work, self._environment = work, environment
        self._closed = False
        self._lock = threading.Lock()
        self._thread = ThreadPoolExecutor(1)

    def submit(self, arguments: tuple[Any, ...]) -> Future[Answer]:
        return self._thread.submit(self._ask, arguments)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self.process:
                self.process.kill()
        self._thread.shutdown(cancel_futures=True)
        self._bury()

    def _ask(self, arguments: tuple[Any, ...]) -> Answer:
        with self._lock:
            if self._closed:
                raise WorkerDied
            is_new = self.process is None
            if self.process is None:
                self.process = _spawned(self._environment)
            process = self.process
        try:
            if is_new:
                process.send(self._work)
            process.send(arguments)
            answer: Answer = pickle.load(process.answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            with self._lock:
                process.kill()
                self._bury()
            raise WorkerDied from None
        return answer

    def _bury(self) -> None:
        if self.process:
            self.process.close_pipes()
            with suppress(ChildProcessError):  # a program that ignores SIGCHLD has none to wait for
                self.process.wait()
            self.process = None


class ProcessPool(Generic[Answer]):
    def __init__(self, workers: list[_Worker[Answer]]) -> None:
        self.size = len(workers)
        self._workers = workers

    def submit(self, worker: int, *arguments: Any) -> Future[Answer]:
        """A worker does its tasks in order. The future raises WorkerDied if the process dies on this one."""
        return self._workers[worker].submit(arguments)


@contextmanager
def process_pool(
    work: Callable[..., Answer], size: int, *, may_fork: bool = False, environment: Mapping[str, str] = {}
) -> Iterator[ProcessPool[Answer]]:
    """Each process gets one copy of `work`. `environment` is for fresh interpreters, not for forks."""
    workers = [_Worker(work, environment) for _ in range(size)]
    try:
        # A fork is ready at once, but is safe only on Linux and without other threads.
        if may_fork and sys.platform == "linux" and threading.active_count() == 1:
            for worker in workers:
                worker.process = _forked(work, [other.process for other in workers if other.process])
        yield ProcessPool(workers)
    finally:
        for worker in workers:
            worker.close()


def _spawned(environment: Mapping[str, str]) -> _Process:
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", worker_process.__name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), **environment},
        start_new_session=True,  # the main process decides how a run ends, and kills the whole group
    )
    assert process.stdin and process.stdout
    return _Process(process.pid, process.stdin, process.stdout, process.wait)


def _forked(work: Callable[..., object], siblings: list[_Process]) -> _Process:
    their_tasks, our_tasks = _roomy_pipe()
    our_answers, their_answers = _roomy_pipe()
    if (pid := os.fork()) == 0:
        try:
            os.setsid()
            # Or this worker and its siblings would not notice that the main process was killed.
            our_tasks.close()
            our_answers.close()
            for sibling in siblings:
                sibling.close_pipes()
            worker_process.serve(work, their_tasks, their_answers)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)  # the main process's files and clean-ups are not this one's
    their_tasks.close()
    their_answers.close()
    return _Process(pid, our_tasks, our_answers, lambda: os.waitpid(pid, 0))


def _roomy_pipe() -> tuple[IO[bytes], IO[bytes]]:
    """One that takes a chunk of records whole, so that neither end waits for the other in the middle."""
    reading, writing = os.pipe()
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # the system limits how much each user may have
            fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 1 << 19)
    return os.fdopen(reading, "rb"), os.fdopen(writing, "wb")
