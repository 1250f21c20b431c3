"""How long `ari review` takes from a key to the next question, in a real pseudo-terminal.

python -m tests.benchmarks.review_speed [FIELDS...]
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

import ari_cli
from tests.benchmarks.schemas import write_pair
from tests.review.terminal import ENTER, Terminal

_KEYS = {"choose another": f"2{ENTER}", "no counterpart": "n", "accept": ENTER}
_ROUNDS = 8  # or fewer, if the review ends


def let_settle(terminal, process):
    """As if a person were reading."""
    while process.cpu_percent(0.3):
        pass
    terminal.catch_up()


def open_single_question(terminal, process):
    let_settle(terminal, process)
    if "Can any of these subtrees" in terminal.text:
        terminal.press(ENTER)
        let_settle(terminal, process)
    if "Accept these" in terminal.text:
        terminal.press("\t")
        let_settle(terminal, process)


def waits(folder):
    """Seconds and CPU seconds, CBC's included, for each kind of answer."""
    found = {name: [] for name in _KEYS}
    with Terminal(folder, "review", "mapping.jsonl") as terminal:
        terminal.see(" 0 answered")
        process = psutil.Process(terminal.process.pid)
        for count, (name, keys) in enumerate([*_KEYS.items()] * _ROUNDS, 1):
            if "Every row is decided" in terminal.text:
                break
            open_single_question(terminal, process)
            started, used = time.perf_counter(), sum(process.cpu_times()[:4])
            terminal.press(keys, f" {count} answered")
            found[name].append((time.perf_counter() - started, sum(process.cpu_times()[:4]) - used))
    return found


def main():
    for size in map(int, sys.argv[1:] or (50, 200, 500, 2000)):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_pair(folder, "deep", size)
            ari_cli.map_schemas(folder / "source.json", folder / "target.json", folder / "mapping.jsonl")
            for label, timings in waits(folder).items():
                worst = max(timings)[0]
                seconds, cpu = (median(column) for column in zip(*timings, strict=True))
                print(f"{size:5} fields  {label:19}{seconds:7.2f} s {cpu:7.2f} s CPU, worst {worst:.2f} s")


if __name__ == "__main__":
    main()
