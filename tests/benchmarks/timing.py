"""Time a whole command as users run it."""

import compileall
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tests.support import ROOT

ARI = str(Path(sys.executable).with_name("ari"))
RSS_PER_MB = 1024**2 if sys.platform == "darwin" else 1024


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_mb: float  # of the largest process

    def __str__(self):
        return f"{self.seconds:7.2f} s {self.cpu_seconds:7.2f} s CPU {self.peak_mb:6.0f} MB"


@cache
def compile_ari():
    """As installing does. With PYTHONDONTWRITEBYTECODE, a checkout would be compiled in every run."""
    compileall.compile_dir(ROOT / "ari_cli", quiet=1)


def time_command(command, runs=3, statuses=(0,), before=lambda: None, **options):
    """The median of `runs` cold runs, by wall time. `before` prepares each one, off the clock."""
    compile_ari()
    timings = []
    for _ in range(runs):
        before()
        started = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(list(map(str, command)), **quiet | options)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            raise RuntimeError(f"exit {process.returncode}: {command}")
        seconds = time.perf_counter() - started
        timings.append(Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / RSS_PER_MB))
    return sorted(timings)[runs // 2]
