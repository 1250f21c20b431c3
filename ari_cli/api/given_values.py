"""Schemas and samples that a Python caller gives as values, in a run that knows its inputs by name."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from ari_cli.artifacts.mapping import Mapping
from ari_cli.pipeline.schemas import SchemaReader
from ari_cli.records.given import is_file_name
from ari_cli.records.raw import SAMPLED_RECORDS
from ari_cli.schema.fields import SIDES
from ari_cli.schema.reader import Schema, read_schema
from ari_cli.support.files import FileName

Given = FileName | dict[str, Any] | Iterable[Any]  # a file, a schema, or records


class GivenValues:
    def __init__(self, read_file: SchemaReader) -> None:
        self._read_file = read_file
        self._values: dict[str, Any] = {}
        self._schemas: dict[str, Schema] = {}

    def name(self, given: Given | None, key: str) -> FileName | None:
        """What the run calls it. `key` is its key in a mapping's header."""
        if given is None or is_file_name(given):
            return given
        self._values[_name(key)] = given if isinstance(given, dict) else list(islice(given, SAMPLED_RECORDS))
        return _name(key)

    def read(self, argument: FileName, *, samples: FileName | None = None, **options: Any) -> Schema:
        if argument not in self._values and samples not in self._values:
            return self._read_file(argument, samples=samples, **options)
        if argument not in self._values:
            self._read_file(argument, **options)  # so that no output replaces a file that it refers to
        values = self._values
        schema = read_schema(
            values.get(str(argument), argument), samples=values.get(str(samples), samples), **options
        )
        self._schemas[str(argument)] = schema
        return schema

    def attached_to(self, mapping: Mapping) -> Mapping:
        """No file holds them, so the header names none, and the mapping itself keeps the schemas."""
        unnamed = {
            key: None for key, value in mapping.header if isinstance(value, str) and value in self._values
        }
        schemas = {
            str(side): self._schemas[_name(f"{side}_schema")] for side in SIDES if f"{side}_schema" in unnamed
        }
        return replace(mapping, header=mapping.header.model_copy(update=unnamed), given_schemas=schemas)


def _name(key: str) -> str:
    return f"<{key.replace('_', ' ')}>"
