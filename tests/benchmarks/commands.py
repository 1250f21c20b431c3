"""Time every command, and the Python API, as users call them.

    python -m tests.benchmarks.commands [--runs N] [WORD]...

Words choose rows by command, shape and size: `map solve 2000` runs those two on each shape at that size.
"""

import argparse
import shlex
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ari_cli import read_mapping
from ari_cli.review.seen_rows import rows_by_ends, seen_digest
from tests.benchmarks.schemas import SHAPES, write_pair
from tests.benchmarks.timing import ARI, time_command
from tests.support import FIXTURES, rows_of, write_jsonl

SIZES = 50, 500, 2000, 10_000
RECORD_VALUES = 1_000_000
BATCH_FIELDS = 5000  # in the sources of all pairs
PAIR = "source.json target.json"
API = (
    "import ari_cli; m = ari_cli.map_schemas('source.json', 'target.json'); ari_cli.evaluate(m, 'gold.jsonl')"
)
DRAFT = "--trust all --drop-unmapped"

# Each writes to `out`, and reads the generated files or those of MADE_BY.
COMMANDS = {
    "help": "--help",
    "fields": "fields source.json -o out",
    "infer": "infer records.jsonl -o out",
    "map": f"map {PAIR} -o out",
    "rerun": f"map {PAIR} --keep gold.jsonl -o out",
    "keep": f"map {PAIR} --keep reviewed.jsonl -o out",
    "advise": f"advise {PAIR} --questions out",
    "map-advice": f"map {PAIR} --advice advice.jsonl -o out",
    "api": None,
    "featurize": f"featurize {PAIR} -o out",
    "score": "score features.jsonl -o out",
    "solve": "solve scores.jsonl -o out",
    "evaluate": "evaluate mapping.jsonl gold.jsonl -o out",
    "check": "check mapping.jsonl --fail-on never -o out",
    "explain": "explain mapping.jsonl {path} -o out",
    "review": "review mapping.jsonl --accept-confident -o out",
    "review-answers": "review mapping.jsonl --answers answers.jsonl -o out",
    "apply": f"apply mapping.jsonl records.jsonl {DRAFT} --rejects rejects.jsonl -o out",
    "export-jq": f"export mapping.jsonl --to jq {DRAFT} -o out",
    "export-html": "export mapping.jsonl --to html -o out",
    "batch": "batch pairs.jsonl --out-dir out",
    "batch-resume": "batch pairs.jsonl --out-dir mappings",
    "synth": "synth source.json --out-dir out",
    "train": "train --gold features.jsonl -o out",
    "train-encoder": f"train-encoder {shlex.quote(str(FIXTURES / 'orders/target.schema.json'))} -o out",
}
MADE_BY = {
    "features.jsonl": f"featurize {PAIR} --gold gold.jsonl -o features.jsonl",
    "scores.jsonl": "score features.jsonl -o scores.jsonl",
    "mapping.jsonl": f"map {PAIR} -o mapping.jsonl",
    "reviewed.jsonl": "review mapping.jsonl --accept-confident -o reviewed.jsonl",
    "mappings": "batch pairs.jsonl --out-dir mappings",
}
LARGEST = {"help": 50, "batch": 500, "batch-resume": 500, "train": 2000, "train-encoder": 50}


def write_inputs(folder, shape, size):
    write_pair(folder, shape, size, values=RECORD_VALUES)
    gold = rows_of((folder / "gold.jsonl").read_text("utf-8"))
    write_jsonl(folder / "advice.jsonl", [pair | {"confidence": 0.9} for pair in gold])
    pairs = []
    for seed in range(1, BATCH_FIELDS // size + 1):
        write_pair(folder / str(seed), shape, size, seed)
        pairs.append({"id": seed, "source": f"{seed}/source.json", "target": f"{seed}/target.json"})
    write_jsonl(folder / "pairs.jsonl", pairs)


def write_answers(folder):
    """As from a reviewer who accepts every match on the page."""
    header = {"kind": "header", "artifact": "answers", "version": 1}
    answers = [
        {"source": source, "target": target, "seen": seen_digest(rows), "decision": "accept"}
        for (source, target), rows in rows_by_ends(read_mapping(folder / "mapping.jsonl")).items()
        if source and target
    ]
    write_jsonl(folder / "answers.jsonl", [header, *answers])


def make_inputs_of(arguments, folder):
    for name in arguments:
        if name in MADE_BY and not (folder / name).exists():
            maker = shlex.split(MADE_BY[name])
            make_inputs_of(maker[:-1], folder)
            time_command([ARI, *maker], runs=1, cwd=folder)


def measure(name, folder, runs):
    def remove_output():
        shutil.rmtree(folder / "out", ignore_errors=True)
        (folder / "out").unlink(missing_ok=True)

    if name == "api":
        return time_command([sys.executable, "-c", API], runs, cwd=folder)
    path = rows_of((folder / "gold.jsonl").read_text("utf-8"))[-1]["source"]
    arguments = shlex.split(COMMANDS[name].format(path=path))
    make_inputs_of(arguments, folder)
    if name == "review-answers":
        write_answers(folder)
    statuses = (0, 1) if name == "apply" else (0,)  # a wrong match may get records rejected
    timing = time_command([ARI, *arguments], runs, statuses, before=remove_output, cwd=folder)
    if name not in ("map", "solve"):
        return timing
    with (folder / "out").open(encoding="utf-8") as mapping:
        is_proven = rows_of(mapping.readline())[0]["solver"]["optimal"]
    return f"{timing}  {'proven optimal' if is_proven else 'NOT proven optimal'}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "words", nargs="*", metavar="WORD", help=", ".join([*COMMANDS, *SHAPES]) + ", or a size"
    )
    parser.add_argument("--runs", type=int, help="for each median (default: 3 up to 500 fields, then 1)")
    options = parser.parse_args()
    sizes = [int(word) for word in options.words if word.isdigit()]
    if unknown := {*options.words} - {*COMMANDS, *SHAPES, *map(str, sizes)}:
        parser.error(f"no rows for {', '.join(unknown)}")
    names, shapes = (
        [word for word in known if word in options.words] or known for known in (COMMANDS, SHAPES)
    )
    failed = False
    print(
        f"{'command':15}{'shape':7}{'fields':>6}  wall time, CPU time of all processes, peak of the largest"
    )
    for size in sizes or SIZES:
        for shape in shapes:
            with TemporaryDirectory() as folder:
                write_inputs(Path(folder), shape, size)
                for name in (name for name in names if size <= LARGEST.get(name, size)):
                    try:
                        result = measure(name, Path(folder), options.runs or (3 if size <= 500 else 1))
                    except RuntimeError as error:
                        result, failed = f"FAILED: {error}", True
                    print(f"{name:15}{shape:7}{size:6} {result}", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
