"""Short ways to read a schema in a test."""

import json

from ari_cli.schema.reader import schema_from_document
from ari_cli.schema.validation import record_validator


def write(file, content):
    """Text and bytes as they are, anything else as JSON."""
    file.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file


def paths(schema):
    return [field.path for field in schema.fields]


def by_path(schema):
    return {field.path: field for field in schema.fields}


def fields_of(document, **options):
    return by_path(schema_from_document(document, **options))


def validator(schema):
    return record_validator(schema.standalone()).is_valid


def ref(name):
    return {"$ref": f"#/$defs/{name}"}
