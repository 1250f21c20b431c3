"""Time `ari check` on a folder, and `ari map --keep` after a tenth of the fields were renamed."""

import shutil
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import ARI, time_command
from tests.support import object_schema, write_json, write_jsonl

GROUPS = ["buyer", "seller", "carrier", "invoice", "parcel", "vessel", "branch", "broker", "depot", "claim"]
LEAVES = ["name", "code", "date", "city", "phone", "email", "total", "weight", "status"]


def schema(size, renamed=""):
    names = islice(
        (f"{first}_{second}{n or ''}" for n in range(9) for first, second in product(GROUPS, GROUPS)),
        size // 10,
    )
    leaves = {leaf + renamed * (leaf == "total"): "string" for leaf in LEAVES}
    return object_schema(**dict.fromkeys(names, object_schema(**leaves)))


def main():
    for size in 50, 500, 2000:
        with TemporaryDirectory() as name:
            folder = Path(name)
            source, target = (
                write_json(folder / f"{side}.json", schema(size)) for side in ("source", "target")
            )
            paths = [
                f"$.{group}{leaf}"
                for group in schema(size)["properties"]
                for leaf in ["", *(f".{leaf}" for leaf in LEAVES)]
            ]
            mapping = write_jsonl(
                folder / "mapping.jsonl", [{"source": path, "target": path} for path in paths]
            )
            time_command([ARI, "map", source, target, "-o", mapping], runs=1)
            for copy in range(19):
                shutil.copy(mapping, folder / f"copy{copy}.jsonl")
            print(f"check, {size:5} fields, 20 files{time_command([ARI, 'check', folder], runs=1)}")
            write_json(source, schema(size, "_amount"))
            command = [ARI, "map", source, target, "--keep", mapping]
            print(f"map,   {size:5} fields, --keep  {time_command(command, runs=1)}")


if __name__ == "__main__":
    main()
