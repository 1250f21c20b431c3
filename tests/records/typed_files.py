"""Take records into and out of Avro, Parquet and xlsx files, as `apply` does."""

import json
from decimal import Decimal

from ari_cli.api.applying import ApplyOptions, apply_mapping
from ari_cli.records.protocol import ReadOptions
from ari_cli.records.record_files import open_records
from ari_cli.schema.reader import read_schema
from ari_cli.values.scalars import json_text
from tests.support import write_jsonl


def exact_rows(file):
    return [json.loads(line, parse_float=Decimal) for line in file.read_text("utf-8").split("\n") if line]


def read(file, **options):
    """Each record, or its problem."""
    with open_records(file, options=ReadOptions(**options)) as opened:
        return [raw.problem or raw.value for raw in opened.contents.records]


def copy(records, output, source, target=None, **options):
    """Each field goes to its namesake. Gives the rejects."""
    paths = [field.path for field in read_schema(source).fields if field.parent == "$"]
    mapping = write_jsonl(
        output.with_name("mapping.jsonl"), [{"source": path, "target": path} for path in paths]
    )
    rejects = output.with_name("rejects.jsonl")
    options = ApplyOptions(source=str(source), target=str(target or source), **options)
    apply_mapping(mapping, records, output, rejects=rejects, options=options, warn=lambda warning: None)
    return exact_rows(rejects)


def write(records, output, schema, **options):
    given = output.with_name("given.jsonl")
    given.write_text("".join(json_text(record) + "\n" for record in records), "utf-8")
    return copy(given, output, schema, **options)


def read_back(file, schema):
    back = file.with_name("back.jsonl")
    assert copy(file, back, schema) == []
    return exact_rows(back)
