"""Time the reader at and past its limits: python -m tests.benchmarks.reader [SCHEMA]..."""

import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import ARI, time_command
from tests.support import object_schema, write_json


def explosive_schema():
    """Sixty definitions that each refer to all the others."""
    links = {f"to_{number}": {"$ref": f"#/$defs/d{number}"} for number in range(60)}
    return {"$ref": "#/$defs/d0", "$defs": {f"d{number}": object_schema(**links) for number in range(60)}}


def written_inputs(folder):
    """Each job's name, command and exit status."""
    yield "explosive graph", ["fields", write_json(folder / "explosive.json", explosive_schema())], 0
    aliases = "".join(f"a{level}: &a{level} [{f'*a{level - 1},' * 9}]\n" for level in range(1, 30))
    texts = {
        "rows.csv": (["id,zip,email\n", *["1,01234,ann@example.com\n" * 10_000] * 100], "infer", 0),
        "array.json": (["[", *['{"id":1,"zip":"01234"},' * 10_000] * 100, "{}]"], "infer", 0),
        "too-large.json": (['{"description":"', *["x" * (1 << 20)] * 70, '"}'], "fields", 2),
        "too-deep.json": (['{"items":' * 100_000, "{}", "}" * 100_000], "fields", 2),
        "too-deep.yaml": (["items: ", "[" * 100_000], "fields", 2),
        "too-many-aliases.yaml": (["a0: &a0 x\n", aliases], "fields", 2),
    }
    for name, (pieces, command, status) in texts.items():
        with (folder / name).open("w", encoding="utf-8") as file:
            file.writelines(pieces)
        yield name, [command, folder / name], status


def main():
    with tempfile.TemporaryDirectory() as folder:
        jobs = list(written_inputs(Path(folder)))
        jobs += [(Path(argument).name, ["fields", argument], 0) for argument in sys.argv[1:]]
        for name, arguments, status in jobs:
            print(f"{name:32}{time_command([ARI, *arguments], statuses=(status,))}")


if __name__ == "__main__":
    main()
