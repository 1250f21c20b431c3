"""Reading and writing XML as `apply` does, without a mapping."""

import io

from ari_cli.outputs.known_writers import writer_for
from ari_cli.outputs.writer import Output
from ari_cli.records.protocol import ReadOptions
from ari_cli.records.record_files import RecordFile
from ari_cli.schema.reader import read_schema
from ari_cli.schema.validation import record_validator


def xsd(folder, body, fragment="", name="s.xsd", attributes=""):
    start = f'<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" {attributes}>'
    (folder / name).write_text(f"{start}{body}</xs:schema>", "utf-8")
    return read_schema(f"{folder / name}#{fragment}" if fragment else folder / name)


def contents(content, schema=None, **options):
    stream = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    options = ReadOptions(schema=schema and schema.standalone, **options)
    return RecordFile(stream, "r.xml", options=options).contents


def read(content, schema=None, **options):
    return [raw.value for raw in contents(content, schema, **options).records]


def written(records, schema):
    document = schema.standalone()
    for record in records:
        record_validator(document).validate(record)
    writer = writer_for(
        Output("o.xml", ".xml", schema.fields, document, schema.name, original=schema.original)
    )
    stream = io.BytesIO()
    with writer.open(stream) as write:
        for record in records:
            write(writer.pack([writer.encode(record)]))
    return stream.getvalue().decode()
