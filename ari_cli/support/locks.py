"""Advisory locks between ari processes. They end with their holder, and leave no lock file."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

_PATIENCE = 5.0  # seconds; ari holds a folder only to write one file, so a longer hold is another program's


def try_lock(descriptor: int, *, shared: bool = False) -> Literal["locked", "taken", "unsupported"]:
    """The lock lasts until the file is closed."""
    if sys.platform == "win32":
        return "unsupported"
    import fcntl

    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return "taken"
    except OSError:
        return "unsupported"
    return "locked"


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """One ari process at a time runs the block, where folders can be locked: not on Windows."""
    with ExitStack() as stack:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            deadline = time.monotonic() + _PATIENCE
            while try_lock(descriptor) == "taken" and time.monotonic() < deadline:
                time.sleep(0.01)
        yield
