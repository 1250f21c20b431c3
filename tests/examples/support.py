"""Learning through the Python API, which spares each test a process."""

from ari_cli import PlanOptions, compile_mapping, map_schemas
from ari_cli.artifacts.mapping_rows import Rejected
from ari_cli.values.scalars import json_text


def write(file, records):
    file.write_text("".join(json_text(record) + "\n" for record in records), "utf-8")
    return file


class Learned:
    def __init__(self, folder, before, after, *, others=(), source=None, target=None, **options):
        files = [write(folder / "before.jsonl", before), write(folder / "after.jsonl", after)]
        source = source or write(folder / "source.jsonl", [*before, *others])
        self.file, self.said = folder / "mapping.jsonl", []
        self.mapping = map_schemas(
            source, target or files[1], self.file, examples=files, warn=self.said.append, **options
        )
        self.text = self.file.read_text("utf-8")

    def row(self, target):
        (row,) = (row for row in self.mapping.rows if not isinstance(row, Rejected) and row.target == target)
        return row

    def migrate(self, records):
        migrate = compile_mapping(self.file, options=PlanOptions(trust="all"))
        return [migrate(record) for record in records]
