"""One run of CBC.

PuLP's own runner calls a stopped run optimal, waits without a deadline, leaves CBC running when it is
interrupted, and splits paths at spaces. So PuLP writes the model, and this module runs the process.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pulp

from ari_cli.arrays import Floats
from ari_cli.errors import AriError
from ari_cli.solving.linearization import linearize
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.problem import Problem

Stop = Literal["node-limit", "time-limit", "solver-failure"]

# The relaxation is nearly always integral, so cuts, heuristics and symmetry detection only cost time.
# CBC's own presolve and perturbation would undo the starting prices and the tie-breaks.
_SEARCH = (
    "-OrbitalBranching off -presolve off -perturbation off -dualSimplex "
    "-preprocess off -cuts off -heuristicsOnOff off -increment 1e-7"
)
_GRACE_SECONDS = 1.0  # CBC looks at the clock only now and then
_LONGEST_WAIT = 1e6  # seconds; more overflows the system's timer
_STOPS: dict[str, Stop | None] = {
    "Optimal solution found": None,
    "Stopped on node limit": "node-limit",
    "Stopped on time limit": "time-limit",
}


@dataclass(frozen=True)
class Outcome:
    """What CBC claims. None of it is verified."""

    stopped_by: Stop | None
    values: Floats  # of the candidates
    bound: float | None = None  # no solution is worth more


def run_cbc(problem: Problem, options: SolveOptions) -> Outcome:
    command = [_executable(), "model.mps", *_SEARCH.split(), "-maxNodes", str(min(options.node_limit, 10**9))]
    deadline = None
    if options.time_limit is not None:
        # After -dualSimplex: set before it, a stopped run can write values that are not its best solution.
        command += ["-timeMode", "elapsed", "-sec", str(options.time_limit)]
        deadline = min(options.time_limit + _GRACE_SECONDS, _LONGEST_WAIT)
    command += ["-solve", "-solution", "solution.txt"]
    values = np.zeros(len(problem))
    try:
        with tempfile.TemporaryDirectory(prefix="ari-") as name:
            linearize(problem).writeMPS(Path(name, "model.mps"), rename=True)
            log = _output_of(command, name, deadline)
            _read_values(Path(name, "solution.txt"), values)
    except subprocess.TimeoutExpired:
        return Outcome("time-limit", values)
    except OSError as error:
        raise AriError(
            f"the CBC solver could not run ({error}); check that TMPDIR names a folder with free space"
        ) from None
    result = re.search(r"^Result - (.*?)\s*$", log, re.MULTILINE)
    stopped_by = _STOPS.get(result[1] if result else "", "solver-failure")
    label = "Lower bound" if stopped_by else "Objective value"
    bound = re.search(rf"^{label}:\s+(-?\d+\.?\d*)\s*$", log, re.MULTILINE)
    return Outcome(stopped_by, values, -float(bound[1]) if bound else None)


def _executable() -> str:
    if sys.platform == "darwin" and platform.machine() == "arm64":  # PuLP bundles only an Intel build
        import cbcbox

        return str(cbcbox.cbc_bin_path())
    found = shutil.which(pulp.PULP_CBC_CMD.pulp_cbc_path) or shutil.which("cbc")
    if found is None:
        raise AriError("the CBC solver is missing; reinstall pulp, or put `cbc` on the PATH")
    return os.fspath(Path(found).absolute())


def _output_of(command: list[str], folder: str, deadline: float | None) -> str:
    with subprocess.Popen(
        command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        try:
            return process.communicate(timeout=deadline)[0].decode(errors="replace")
        finally:
            process.kill()
            process.wait()


def _read_values(solution: Path, values: Floats) -> None:
    if solution.exists():
        for column, value in re.findall(r" X(\d+) +(\S+) ", solution.read_text("utf-8")):
            if int(column) < len(values):
                values[int(column)] = float(value)
