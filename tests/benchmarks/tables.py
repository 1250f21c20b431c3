"""`ari apply` on tables, validating, against Miller doing the same and validating nothing.

python -m tests.benchmarks.tables            speed, on a CSV with a date pattern and a scale
python -m tests.benchmarks.tables --memory   one and ten million records, from CSV and from Parquet
"""

import random
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from tests.benchmarks.apply import resident_mb
from tests.benchmarks.timing import ARI, time_command
from tests.support import object_schema, write_json, write_jsonl

_DISTINCT = 100_000  # rows, which are then repeated; more than any cache of ari's holds
NAMES = {
    "id": "orderId",
    "name": "customer",
    "email": "emailAddress",
    "ordered": "orderedAt",
    "grams": "milligrams",
    "city": "town",
}
# The pattern that is read, the target's format, and how Miller writes that.
DATES = {
    "days": ("%d/%m/%Y", "date", "%Y-%m-%d"),
    "times": ("%d/%m/%Y %H:%M:%S", "date-time", "%Y-%m-%dT%H:%M:%SZ"),
}


def write_table(file, pattern, count):
    rng = random.Random(0)
    rows = []
    for number in range(_DISTINCT):
        ordered = datetime(2015, 1, 1) + timedelta(seconds=rng.randrange(10 * 365 * 86400))
        person, grams = rng.randrange(10**5), rng.randrange(10**6) / 8  # eighths, which Miller's doubles hold
        customer = f"Customer {person},user{person}@example.com"
        rows.append(f"{number},{customer},{ordered:{pattern}},{grams},Town {person % 999}\n")
    with file.open("w") as stream:
        stream.write(",".join(NAMES) + "\n")
        stream.writelines(["".join(rows)] * (count // _DISTINCT))
    return file


def ari_command(folder, pattern, written):
    source = object_schema(**dict.fromkeys(NAMES, "string") | {"id": "integer", "grams": "number"})
    target = object_schema(
        orderId="integer",
        customer="string",
        emailAddress={"type": "string", "format": "email"},
        orderedAt={"type": "string", "format": written},
        milligrams="integer",
        town="string",
    )
    date = {"read": pattern, "write": written} | ({"zone": "UTC"} if written == "date-time" else {})
    converts = {"ordered": {"convert": {"date": date}}, "grams": {"convert": {"scale": 1000}}}
    rows = [
        {"source": f"$.{old}", "target": f"$.{new}"} | converts.get(old, {}) for old, new in NAMES.items()
    ]
    schemas = (
        "--source",
        write_json(folder / "s.json", source),
        "--target",
        write_json(folder / "t.json", target),
    )
    return [ARI, "apply", write_jsonl(folder / "mapping.jsonl", rows), *schemas]


def speed(folder, count=1_000_000):
    for name, (pattern, written, miller_pattern) in DATES.items():
        table, ari = write_table(folder / "a.csv", pattern, count), ari_command(folder, pattern, written)
        date = f'strftime(strptime($ordered, "{pattern}"), "{miller_pattern}")'
        program = f"$ordered = {date}; $grams = $grams * 1000"
        steps = [
            "put",
            program,
            "then",
            "rename",
            ",".join(f"{old},{new}" for old, new in NAMES.items()),
            table,
        ]
        outputs = {
            "CSV": (["mlr", "--csv", *steps], [*ari, table, "--to", "csv"]),
            "JSONL": (["mlr", "--icsv", "--ojsonl", *steps], [*ari, table]),
        }
        results = {subprocess.run(tool, capture_output=True).stdout for tool in outputs["CSV"]}
        assert len(results) == 1 and results != {b""}, "ari and Miller must write the same bytes"
        for output, tools in outputs.items():
            # In turns, so that other load on the machine falls on both alike.
            rounds = [[time_command(tool, runs=1) for tool in tools] for _ in range(3)]
            miller, ours = (sorted(timings)[1] for timings in zip(*rounds, strict=True))
            print(f"{count:,} rows with {name}, to {output}: speed {miller.seconds / ours.seconds:.2f}")
            print(f"  Miller    {miller}\n  ari apply {ours}")


def memory(folder):
    import pyarrow.csv
    import pyarrow.parquet

    pattern, written, _ = DATES["days"]
    ari = ari_command(folder, pattern, written)
    for count in 1_000_000, 10_000_000:
        table = write_table(folder / "a.csv", pattern, count)
        pyarrow.parquet.write_table(pyarrow.csv.read_csv(table), folder / "a.parquet")
        for file in table, folder / "a.parquet":
            started, peak = time.perf_counter(), 0
            with subprocess.Popen([*ari, file], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
                while process.poll() is None:
                    peak = max(peak, resident_mb(process.pid))
                    time.sleep(0.1)
                summary = process.stderr.read().decode().strip()
            seconds = time.perf_counter() - started
            print(
                f"{file.suffix:9}{summary} in {seconds:.1f} s; all processes together peak at {peak:.0f} MB"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        (memory if "--memory" in sys.argv else speed)(Path(scratch))
