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
from math import inf
from pathlib import Path
from typing import Literal

import numpy as np
import pulp

from ari_cli.solving.program import Program
from ari_cli.support.arrays import Floats
from ari_cli.support.errors import AriError
from ari_cli.support.files import ascii_of

Stop = Literal["node-limit", "time-limit", "solver-failure"]

# The relaxation is nearly always integral, so cuts, heuristics and symmetry detection only cost time.
# CBC's own presolve and perturbation would undo the starting prices and the tie-breaks.
_SEARCH = (
    "-OrbitalBranching off -presolve off -perturbation off -dualSimplex "
    "-preprocess off -cuts off -heuristicsOnOff off -increment 1e-7"
)
_GRACE_SECONDS = 1.0  # CBC looks at the clock only now and then
_LONGEST_WAIT = 1e6  # seconds; more overflows the system's timer
_MOST_NODES = 10**9  # more overflows CBC's counter
_STOPS: dict[str, Stop | None] = {
    "Optimal solution found": None,
    "Stopped on node limit": "node-limit",
    "Stopped on time limit": "time-limit",
}


@dataclass(frozen=True)
class CbcAnswer:
    """What CBC claims. None of it is verified."""

    stopped_by: Stop | None
    values: Floats  # of the candidates
    bound: float = inf  # no solution is worth more


def run_cbc(program: Program, node_limit: int, seconds: float) -> CbcAnswer:
    nodes = min(max(node_limit, 1), _MOST_NODES)  # cbcbox reads 0 as no limit
    command = [_executable(), "model.mps", *_SEARCH.split(), "-maxNodes", str(nodes)]
    # After -dualSimplex: set before it, a stopped run can write values that are not its best solution.
    command += ["-timeMode", "elapsed", "-sec", f"{min(seconds, _LONGEST_WAIT):.2f}"]
    command += ["-solve", "-solution", "solution.txt"]
    values, deadline = np.zeros(program.integers), min(seconds + _GRACE_SECONDS, _LONGEST_WAIT)
    try:
        with tempfile.TemporaryDirectory(prefix="ari-") as name:
            _model(program).writeMPS(Path(name, "model.mps"), rename=True)
            log = _output_of(command, name, deadline)
            _read_values(Path(name, "solution.txt"), values)
    except subprocess.TimeoutExpired:
        return CbcAnswer("time-limit", values)
    except OSError as error:
        raise AriError(
            f"the CBC solver could not run ({error}); check that TMPDIR names a folder with free space"
        ) from None
    result = re.search(r"^Result - (.*?)\s*$", log, re.MULTILINE)
    stopped_by = _STOPS.get(result[1] if result else "", "solver-failure")
    label = "Lower bound" if stopped_by else "Objective value"
    bound = re.search(rf"^{label}:\s+(-?\d+\.?\d*)\s*$", log, re.MULTILINE)
    return CbcAnswer(stopped_by, values, program.worth_of_limits - float(bound[1]) if bound else inf)


def _model(program: Program) -> pulp.LpProblem:
    """Minimizes how far the objective falls short of the worth of the limits.

    CBC starts from prices of zero. With each row's slack as a column that costs the row's price,
    and the columns' gains net of those prices, zero stands for our prices.
    """
    model = pulp.LpProblem("mapping", pulp.LpMinimize)
    variables = [
        model.add_variable(
            f"v{at:08}", least, most, pulp.LpInteger if at < program.integers else pulp.LpContinuous
        )
        for at, (least, most) in enumerate(zip(program.least.tolist(), program.most.tolist(), strict=True))
    ]
    costs = dict(zip(variables, (-program.net_gains).tolist(), strict=True))
    sums = [pulp.LpAffineExpression() for _ in program.limits]
    for row, column, coefficient in zip(
        program.rows.tolist(), program.columns.tolist(), program.coefficients.tolist(), strict=True
    ):
        sums[row].addterm(variables[column], coefficient)
    for row, (limit, price) in enumerate(zip(program.limits.tolist(), program.prices.tolist(), strict=True)):
        if price:
            slack = model.add_variable(f"w{row:08}", 0)
            sums[row][slack], costs[slack] = 1.0, price
        sense = pulp.LpConstraintEQ if price else pulp.LpConstraintLE
        model.addConstraint(pulp.LpConstraint(sums[row], sense, rhs=limit))
    model.setObjective(pulp.LpAffineExpression(costs))
    return model


def _executable() -> str:
    if sys.platform == "darwin" and platform.machine() == "arm64":  # PuLP bundles only an Intel build
        import cbcbox

        return str(cbcbox.cbc_bin_path())
    # On Windows PuLP's path ends in .exe, which `which` would not add to a path before Python 3.12.
    found = shutil.which(pulp.PULP_CBC_CMD.pulp_cbc_path) or shutil.which("cbc")
    if found is None:
        raise AriError("the CBC solver is missing; reinstall pulp, or put `cbc` on the PATH")
    return os.fspath(Path(found).absolute())


def _output_of(command: list[str], folder: str, deadline: float) -> str:
    with subprocess.Popen(
        command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        try:
            return ascii_of(process.communicate(timeout=deadline)[0])
        finally:
            process.kill()
            process.wait()


def _read_values(solution: Path, values: Floats) -> None:
    if solution.exists():
        for column, value in re.findall(r" X(\d+) +(\S+) ", ascii_of(solution.read_bytes())):
            if int(column) < len(values):
                values[int(column)] = float(value)
