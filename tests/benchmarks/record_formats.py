"""Records a second that each format is written and read at, in one process, by CPU time.

python -m tests.benchmarks.record_formats [FORMAT...]

A format is written from JSONL, and read into JSONL. Every field is renamed, and every record is validated.
"""

import json
import random
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

from ari_cli import ApplyOptions, apply_mapping
from tests.benchmarks.apply import NESTED, Leaf, amount, flag, integer, record, rows, schema, text
from tests.support import write_json, write_jsonl

FORMATS = ("jsonl", "json", "csv", "xlsx", "parquet", "avro", "xml", "sqlite")
_REJECTED_SHARE = 0.002


def _day(rng):
    return str(date(2015, 1, 1) + timedelta(rng.randrange(3650)))


def _note(rng):
    return rng.choice([None, None, 'Ring twice, ask for "Zoë"', "+47 555 01 234", "Back door\nGate 4"])


# As exports have them: quoted cells, cells of two lines, and missing values.
CUSTOMER = {
    "id": integer("customerId"),
    "name": text("fullName", "Müller, Kunde {}"),
    "email": text("emailAddress", "user{}@example.com", format="email"),
    "zip": text("postalCode", "{:05}", pattern="^[0-9]{5}$"),
    "since": Leaf("joinedOn", {"type": "string", "format": "date"}, _day),
    "balance": amount("accountBalance"),
    "active": flag("isActive"),
    "note": Leaf("remark", {"type": ["string", "null"]}, _note),
}
WORKLOADS = {"flat": (CUSTOMER, 40_000), "nested": (NESTED, 1_000)}


class Workload:
    """The mapping `there` renames the fields, and `back` gives them their names again."""

    def __init__(self, shape, count, folder):
        self.count, self.folder = count, folder
        old, new = (write_json(folder / f"{side}.json", schema(shape, side)) for side in ("source", "target"))
        backward = ({"source": row["target"], "target": row["source"]} for row in rows(shape))
        self.there = write_jsonl(folder / "there.jsonl", rows(shape)), old, new
        self.back = write_jsonl(folder / "back.jsonl", backward), new, old
        rng = random.Random(0)
        self.records = [record(shape, rng) for _ in range(count)]
        self.file = write_jsonl(folder / "records.jsonl", self.records)

    def rate(self, way, records, output):
        mapping, source, target = way
        options = ApplyOptions(source=source, target=target, jobs=1)
        started = time.process_time()
        summary = apply_mapping(
            mapping, records, self.folder / output, rejects=self.folder / "rejects.jsonl", options=options
        )
        seconds = time.process_time() - started
        assert summary.read == self.count and summary.rejected < self.count / 100, summary
        return f"{self.count / seconds:10,.0f}"

    def written_and_read(self, suffix):
        if suffix == "sqlite":
            return f"{'':10}" + self.rate(self.there, self.database(), "out.jsonl")
        name = f"written.{suffix}"
        return self.rate(self.there, self.file, name) + self.rate(self.back, self.folder / name, "out.jsonl")

    def with_rejects(self):
        rng = random.Random(1)
        spoiled = (each | {"stray": 1} if rng.random() < _REJECTED_SHARE else each for each in self.records)
        return self.rate(self.there, write_jsonl(self.folder / "spoiled.jsonl", spoiled), "out.jsonl")

    def database(self):
        first, file = self.records[0], self.folder / "records.sqlite"
        as_json = {key for key, value in first.items() if isinstance(value, dict | list)}
        columns = ", ".join(f"{key} JSON" if key in as_json else key for key in first)
        stored = (
            [json.dumps(value) if key in as_json else value for key, value in each.items()]
            for each in self.records
        )
        with closing(sqlite3.connect(file)) as database, database:
            database.execute(f"CREATE TABLE records ({columns})")
            database.executemany(f"INSERT INTO records VALUES ({', '.join('?' * len(first))})", stored)
        return file


def main(folder, suffixes):
    workloads = []
    for name, (shape, count) in WORKLOADS.items():
        (folder / name).mkdir()
        workloads.append(Workload(shape, count, folder / name))
    first_use = Workload(CUSTOMER, 10, folder)  # takes the imports off the clock
    print(f"{'':14}" + "".join(f"{name:>20}" for name in WORKLOADS))
    print(f"{'':14}" + f"{'written':>10}{'read':>10}" * len(workloads))
    for suffix in suffixes:
        first_use.written_and_read(suffix)
        print(f"{suffix:14}" + "".join(each.written_and_read(suffix) for each in workloads), flush=True)
    print(f"{_REJECTED_SHARE:.1%} rejected " + "".join(f"{each.with_rejects():>20}" for each in workloads))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1:] or FORMATS)
