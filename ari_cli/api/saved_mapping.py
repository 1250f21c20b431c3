"""A mapping together with its two schemas."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ari_cli.api.guard import OutputGuard
from ari_cli.api.mapping_file import WatchedFile
from ari_cli.artifacts import mapping as mapping_artifact
from ari_cli.artifacts.mapping import Mapping, mapping_of, read_mapping
from ari_cli.migration.plan.compile import Plan, compile_plan
from ari_cli.migration.plan.draft import Trust
from ari_cli.migration.run.cell_needs import with_split_columns_as_text
from ari_cli.records.given import is_file_name
from ari_cli.schema.fields import Side
from ari_cli.schema.reader import Schema, as_target_of_examples, read_schema
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import STANDARD_STREAM, FileName, display_name

GivenMapping = Mapping | FileName | Iterable[dict[str, Any]]  # the last is its rows
GivenSchema = FileName | dict[str, Any]


@dataclass(frozen=True)
class PlanOptions:
    source: GivenSchema | None = None  # the schemas, when not those that the mapping's header names
    target: GivenSchema | None = None
    ref_dirs: Sequence[FileName] = ()
    trust: Trust = "accepted"
    omit_nulls: bool = False  # leave out a null that its target cannot hold
    drop_unmapped: bool = False  # drop values that no trusted row decides on

    def schema(self, side: Side) -> GivenSchema | None:
        return self.source if side == "source" else self.target

    def file(self, side: Side) -> FileName | None:
        given = self.schema(side)
        return given if is_file_name(given) else None


class SchemaNotNamed(AriError):
    """Neither the mapping's header nor an option names this schema."""


def write_mapping(mapping: Mapping, file: FileName | None) -> None:
    """It replaces another mapping, decisions and all, but no file that its own header names."""
    OutputGuard(file, writes_mapping=True).protect_header(mapping.header)
    with WatchedFile(file or STANDARD_STREAM).locked():
        mapping_artifact.write_mapping(mapping, file)


class SavedMapping:
    """The schemas are read when they are first needed. `guard` learns of every file behind the mapping."""

    def __init__(
        self, mapping: GivenMapping, options: PlanOptions, warn: Warn, guard: OutputGuard | None = None
    ) -> None:
        self.file = mapping if is_file_name(mapping) else None
        self.options = options
        self.warn = warn
        self.guard = guard or OutputGuard()
        self.guard.protect(self.file)
        self.mapping = _as_mapping(mapping)
        self.guard.protect_header(
            self.mapping.header, self.options.file("source"), self.options.file("target"), options.ref_dirs
        )

    def schema_argument(self, side: Side) -> FileName | None:
        if given := self.options.file(side):
            return given
        header = self.mapping.header
        named = header.source_schema if side == "source" else header.target_schema
        return None if named in ("", STANDARD_STREAM) else named

    @cached_property
    def source(self) -> Schema:
        schema = self._schema("source")
        if schema.inferred and schema.sample and schema.sample.is_table:
            return replace(schema, fields=with_split_columns_as_text(self.mapping, schema.fields))
        return schema

    @cached_property
    def target(self) -> Schema:
        return self._schema("target")

    def source_sampled_from(self, records: FileName) -> Schema:
        """With these records as its sample."""
        given, header = self.options.source, self.mapping.header
        schema = given if isinstance(given, dict) else self.schema_argument("source")
        reading = header.reading()
        reading["ref_dirs"] = [*self.options.ref_dirs, *header.ref_dirs]
        return read_schema(schema or self.source.standalone(), samples=records, **reading)

    def plan(self, trust: Trust | None = None) -> Plan:
        options = self.options
        plan = compile_plan(
            self.mapping,
            self.source.fields,
            self.target.fields,
            trust=trust or options.trust,
            omit_nulls=options.omit_nulls,
            drop_unmapped=options.drop_unmapped,
            roots=(self.source.root, self.target.root),
        )
        for warning in plan.warnings:
            self.warn(warning)
        return plan

    def _schema(self, side: Side) -> Schema:
        argument, header, option = self.schema_argument(side), self.mapping.header, self.options.schema(side)
        if isinstance(option, dict):
            return read_schema(option, ref_dirs=self.options.ref_dirs, max_fields=header.max_fields)
        if option is None and side in self.mapping.given_schemas:
            given: Schema = self.mapping.given_schemas[side]
            return given
        if argument is None:
            name = "the mapping" if self.file is None else display_name(self.file)
            raise SchemaNotNamed(f"{name}: names no {side} schema; pass --source SCHEMA and --target SCHEMA")
        try:
            ref_dirs = [*self.options.ref_dirs, *header.ref_dirs]
            schema = self.guard.schemas.read(argument, **header.reading() | {"ref_dirs": ref_dirs})
        except AriError as error:
            if self.options.file(side):
                raise
            raise AriError(f"{error} (the mapping's header names this schema; --{side} overrides)") from None
        for warning in schema.warnings:
            self.warn(warning)
        is_loose = side == "target" and header.examples and header.target_samples is None
        return as_target_of_examples(schema, header.max_fields) if is_loose else schema


def _as_mapping(given: GivenMapping) -> Mapping:
    if isinstance(given, Mapping):
        return given
    return read_mapping(given) if is_file_name(given) else mapping_of(given)
