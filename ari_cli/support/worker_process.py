"""What a process of the pool runs: it reads pickled arguments, and writes a pickled answer to each."""

import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from ari_cli.support.garbage import collect_seldom

_MAIN_HAS_GONE = EOFError, BrokenPipeError, pickle.UnpicklingError


def serve(work: Callable[..., object], tasks: IO[bytes], answers: IO[bytes]) -> None:
    # The main process reports a lack of memory, as it does any other death.
    with suppress(*_MAIN_HAS_GONE, MemoryError):
        while True:
            pickle.dump(work(*pickle.load(tasks)), answers)
            answers.flush()


def _serve_standard_streams() -> None:
    collect_seldom()
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # there Ctrl-C reaches every process of the console
    with suppress(*_MAIN_HAS_GONE), os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # what a library prints must not get among the answers
        serve(pickle.load(sys.stdin.buffer), sys.stdin.buffer, answers)


if __name__ == "__main__":
    _serve_standard_streams()
