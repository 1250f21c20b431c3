"""Time the solve stage on generated scores: python -m tests.benchmarks.solver [SIZE]..."""

import resource
import sys

from ari_cli.solving.options import SolveOptions
from ari_cli.solving.proposal import propose_mapping
from ari_cli.solving.solver import solve_problem
from tests.benchmarks.timing import RSS_PER_MB
from tests.solving.generated import deep_tree, flat_table, identical_blocks, noisy_tree

PROCESSES = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN


def cpu_seconds():
    return sum(usage.ru_utime + usage.ru_stime for usage in map(resource.getrusage, PROCESSES))


def main(sizes):
    options = SolveOptions(time_limit=60)
    print(f"{'shape':18}{'fields':>7}{'candidates':>11}{'terms':>8}{'solve s':>9}{'rows s':>8}  proven")
    for size in sizes:
        for shape in deep_tree, noisy_tree, flat_table, identical_blocks:
            scores = shape(size)
            started = cpu_seconds()
            solution = solve_problem(scores, options)
            solved = cpu_seconds()
            propose_mapping(scores, solution, options)
            print(
                f"{shape.__name__:18}{size:7}{len(scores.unary):11}{len(scores.pairwise):8}"
                f"{solved - started:9.2f}{cpu_seconds() - solved:8.2f}  {solution.report.optimal}",
                flush=True,
            )
    peak = max(resource.getrusage(process).ru_maxrss for process in PROCESSES)
    print(f"CPU seconds, CBC included. Largest process: {peak / RSS_PER_MB:.0f} MB")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [500, 2000, 10_000])
