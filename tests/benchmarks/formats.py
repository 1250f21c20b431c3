"""How many real schemas in other languages list their fields.

python -m tests.benchmarks.formats FOLDER

FOLDER/index.jsonl has a row for each: its `file`, its `root`, and `some_fields` that any right reading lists.
"""

import sys
import time
from collections import Counter
from pathlib import Path

from ari_cli import AriError, read_schema
from ari_cli.values.folding import folded
from tests.support import rows_of


def fault(folder, row):
    try:
        fields = read_schema(f"{folder / row['file']}#{row['root'] or ''}").fields
    except AriError as error:
        return str(error)
    listed = {folded(field.name.lstrip("@").rpartition(":")[2]) for field in fields}
    missing = [name for name in row["some_fields"] if folded(name) not in listed]
    return f"{row['file']}#{row['root']}: lacks {', '.join(missing)}" if missing else None


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    roots, listed, seconds = Counter(), Counter(), Counter()
    for row in rows_of((folder / "index.jsonl").read_text("utf-8")):
        language, started = row["file"].partition("/")[0], time.process_time()
        if found := fault(folder, row):
            print(found)
        roots[language] += 1
        listed[language] += found is None
        seconds[language] += time.process_time() - started
    for language, count in roots.items():
        print(f"{language:8}{listed[language]:4} of {count:3} roots in {seconds[language]:5.1f} s CPU")
