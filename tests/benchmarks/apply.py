"""`ari apply`, validating, against jq running a plain program that validates nothing.

python -m tests.benchmarks.apply            speed, on small flat and large nested records
python -m tests.benchmarks.apply --memory   ten million records through a pipe
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.benchmarks.timing import ARI, time_command
from tests.support import object_schema, write_json, write_jsonl

_DISTINCT = 10_000  # records, which are then repeated


@dataclass(frozen=True)
class Leaf:
    target: str
    schema: dict
    make: object  # a function of the random generator


def text(target, template, **keywords):
    return Leaf(target, {"type": "string", **keywords}, lambda rng: template.format(rng.randrange(10**5)))


def integer(target):
    return Leaf(target, {"type": "integer", "minimum": 0}, lambda rng: rng.randrange(10**6))


def amount(target):
    return Leaf(target, {"type": "number"}, lambda rng: rng.randrange(10**4) + rng.randrange(1, 100) / 128)


def flag(target):
    return Leaf(target, {"type": "boolean"}, lambda rng: rng.random() < 0.5)


# A shape renames each key: to a leaf, to (name, shape) for an object, or to (name, shape, length) for a list.
FLAT = {
    "id": integer("customerId"),
    "name": text("fullName", "Customer {}"),
    "email": text("emailAddress", "user{}@example.com", format="email"),
    "zip": text("postalCode", "{:05}", pattern="^[0-9]{5}$"),
    "balance": amount("accountBalance"),
    "active": flag("isActive"),
}
ADDRESS = {"street": text("line1", "{} Alder Lane"), "city": text("town", "Town {}"), "zip": FLAT["zip"]}
LINE = {
    "sku": text("productCode", "KT-{}"),
    "title": text("productName", "Gooseneck kettle, model {}"),
    "qty": integer("quantity"),
    "price": amount("unitPrice"),
    "taxes": ("levies", {"code": text("kind", "T{}"), "amt": amount("value")}, 2),
}
NESTED = {
    "order_no": integer("orderNumber"),
    "customer": ("buyer", FLAT),
    "bill_to": ("billingAddress", ADDRESS),
    "ship_to": ("shippingAddress", ADDRESS),
    "items": ("orderLines", LINE, 20),
    "total": amount("grandTotal"),
}
COMPUTED = {
    "id": "x + 1",
    "name": "f'{x}!'",
    "email": "lower(x)",
    "balance": "round(x * 1.2, 2)",
    "active": "not x",
}
WORKLOADS = {"small flat": (FLAT, 1_000_000), "large nested": (NESTED, 30_000)}


def schema(shape, side):
    properties = {}
    for key, part in shape.items():
        if isinstance(part, Leaf):
            name, declared = part.target, part.schema
        else:
            name, inner = part[0], schema(part[1], side)
            declared = {"type": "array", "items": inner} if part[2:] else inner
        properties[key if side == "source" else name] = declared
    return object_schema(**properties) | {"required": list(properties), "additionalProperties": False}


def rows(shape, source="$", target="$"):
    for key, part in shape.items():
        if isinstance(part, Leaf):
            yield {"source": f"{source}.{key}", "target": f"{target}.{part.target}"}
        else:
            items = "[*]" * len(part[2:])
            yield from rows(part[1], f"{source}.{key}{items}", f"{target}.{part[0]}{items}")


def with_five_computed(plain_rows):
    """In place of five of the customer's six rows."""
    for row in plain_rows:
        if expression := COMPUTED.get(row["source"].removeprefix("$.").removeprefix("customer.")):
            yield {"target": row["target"], "from": {"x": row["source"]}, "compute": expression}
        else:
            yield row


def program(shape):
    members = [
        f"{part.target}: .{key}"
        if isinstance(part, Leaf)
        else f"{part[0]}: (.{key} | {'map' * len(part[2:])}({program(part[1])}))"
        for key, part in shape.items()
    ]
    return "{" + ", ".join(members) + "}"


def record(shape, rng):
    def value(part):
        if isinstance(part, Leaf):
            return part.make(rng)
        return [record(part[1], rng) for _ in range(part[2])] if part[2:] else record(part[1], rng)

    return {key: value(part) for key, part in shape.items()}


def prepare(shape, folder):
    """The command, short of its input, and a block of records."""
    command = [ARI, "apply", write_jsonl(folder / "mapping.jsonl", rows(shape))]
    for side in "source", "target":
        command += [f"--{side}", write_json(folder / f"{side}.json", schema(shape, side))]
    rng = random.Random(0)
    lines = (json.dumps(record(shape, rng), separators=(",", ":")) + "\n" for _ in range(_DISTINCT))
    return command, "".join(lines).encode()


def speed(folder):
    for name, (shape, count) in WORKLOADS.items():
        ari, block = prepare(shape, folder)
        jq = ["jq", "-c", program(shape)]
        results = {subprocess.run(tool, input=block, capture_output=True).stdout for tool in (ari, jq)}
        assert len(results) == 1 and results != {b""}, "ari and jq must write the same bytes"
        records = folder / "records.jsonl"
        with records.open("wb") as stream:
            stream.writelines([block] * (count // _DISTINCT))
        print(f"{name}: {count:,} records of {len(block) // _DISTINCT:,} bytes")
        computing = [
            ARI,
            "apply",
            write_jsonl(folder / "computing.jsonl", with_five_computed(rows(shape))),
            *ari[3:],
        ]
        tools = {
            "jq": jq,
            "ari apply": ari,
            "ari apply --jobs 1": [*ari, "--jobs", "1"],
            "five computed rows": computing,
        }
        # In turns, so that other load on the machine falls on all alike.
        rounds = [[time_command([*tool, records], runs=1) for tool in tools.values()] for _ in range(3)]
        medians = [sorted(timings)[1] for timings in zip(*rounds, strict=True)]
        for label, timing in zip(tools, medians, strict=True):
            ratio = medians[0].seconds / timing.seconds
            print(f"  {label:20}{timing.seconds:6.2f} s {timing.cpu_seconds:6.2f} s CPU  speed {ratio:.1f}")


def resident_mb(pid):
    """Of a process and all below it. Linux only."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))
        return pages / 256 + sum(map(resident_mb, children.split()))
    return 0


def memory(folder, count=10_000_000):
    ari, block = prepare(FLAT, folder)
    started, peak = time.perf_counter(), 0
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(ari, **pipes) as process:
        for _ in range(count // _DISTINCT):
            process.stdin.write(block)
            peak = max(peak, resident_mb(process.pid))
        summary = process.communicate()[1].decode().strip()
    print(f"{summary} in {time.perf_counter() - started:.1f} s; all processes together peak at {peak:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        (memory if "--memory" in sys.argv else speed)(Path(scratch))
