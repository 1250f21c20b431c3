"""A local worker's process: jobs on standard input, outcomes on standard output."""

import gc
import os
import pickle
import sys
from contextlib import suppress

from ari_cli.batch.jobs import run_job


def serve() -> None:
    """Until the client goes away."""
    gc.set_threshold(50_000)  # or it would keep walking the schemas and the model
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # what a library prints must not get among the answers
        while True:
            pickle.dump(run_job(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


if __name__ == "__main__":
    serve()
