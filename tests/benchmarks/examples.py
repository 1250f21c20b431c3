"""Time `ari map --examples` on drawn mappings, and check what it learned on fresh records."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

from ari_cli import PlanOptions, compile_mapping
from tests.benchmarks.timing import ARI, time_command
from tests.examples.drawing import RECIPES, Drawn
from tests.examples.support import write

KINDS = ["copy", "number"] * 10 + list(RECIPES)  # half of the fields are copied, as in real migrations


def main():
    for examples, fields in (10, 100), (1000, 500):
        drawn = Drawn(0, random.Random(0).choices(KINDS, k=fields))
        records, fresh = drawn.records(examples), drawn.records(20)
        with TemporaryDirectory() as name:
            folder, mapping = Path(name), Path(name) / "mapping.jsonl"
            files = (
                write(folder / "before.jsonl", records),
                write(folder / "after.jsonl", drawn.migrated(records)),
            )
            command = [ARI, "map", *files, "--examples", *files, "-o", mapping]
            timing = time_command(command, before=lambda file=mapping: file.unlink(missing_ok=True))
            migrate = compile_mapping(mapping, options=PlanOptions(trust="all"))
            pairs = list(zip(map(migrate, fresh), drawn.migrated(fresh), strict=True))
        right = sum(all(got.get(key) == wanted[key] for got, wanted in pairs) for key in pairs[0][1])
        print(
            f"{examples:5,} examples of {fields} fields: {timing}; {right} targets are right on fresh records"
        )


if __name__ == "__main__":
    main()
