"""A mapping together with its two schemas."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ari_cli.artifacts.mapping import Mapping, read_mapping
from ari_cli.migration.plan.compile import Plan, compile_plan
from ari_cli.migration.plan.draft import Trust
from ari_cli.schema.fields import Side
from ari_cli.schema.reader import Schema, read_schema
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import STANDARD_STREAM, FileName, display_name


@dataclass(frozen=True)
class PlanOptions:
    source: FileName | None = None  # the schemas, when not those that the mapping's header names
    target: FileName | None = None
    ref_dirs: Sequence[FileName] = ()
    trust: Trust = "accepted"
    omit_nulls: bool = False  # leave out a null that its target cannot hold
    drop_unmapped: bool = False  # drop values that no trusted row decides on


class MigrationInputs:
    """The schemas are read when they are first needed."""

    def __init__(self, mapping: Mapping | FileName, options: PlanOptions, warn: Warn) -> None:
        self.file = None if isinstance(mapping, Mapping) else mapping
        self.mapping = mapping if isinstance(mapping, Mapping) else read_mapping(mapping)
        self.options = options
        self.warn = warn

    def schema_argument(self, side: Side) -> FileName | None:
        named = getattr(self.mapping.header, f"{side}_schema")
        return getattr(self.options, side) or (None if named == STANDARD_STREAM else named) or None

    @cached_property
    def source(self) -> Schema:
        return self._schema("source")

    @cached_property
    def target(self) -> Schema:
        return self._schema("target")

    def plan(self, trust: Trust | None = None) -> Plan:
        options = self.options
        plan = compile_plan(
            self.mapping,
            self.source.fields,
            self.target.fields,
            trust=trust or options.trust,
            omit_nulls=options.omit_nulls,
            drop_unmapped=options.drop_unmapped,
        )
        for warning in plan.warnings:
            self.warn(warning)
        return plan

    def files(self) -> list[FileName | None]:
        """Those that no output may replace."""
        schemas = [getattr(self, side) for side in ("source", "target") if side in vars(self)]
        named = [self.schema_argument("source"), self.schema_argument("target")]
        return [self.file, *named, *(file for schema in schemas for file in schema.files)]

    def _schema(self, side: Side) -> Schema:
        argument, header = self.schema_argument(side), self.mapping.header
        if argument is None:
            name = "the mapping" if self.file is None else display_name(self.file)
            raise AriError(f"{name}: names no {side} schema; pass --source SCHEMA and --target SCHEMA")
        try:
            schema = read_schema(
                argument,
                ref_dirs=[*self.options.ref_dirs, *header.ref_dirs],
                max_fields=header.max_fields,
                delimiter=header.delimiter,
            )
        except AriError as error:
            if getattr(self.options, side):
                raise
            raise AriError(f"{error} (the mapping's header names this schema; --{side} overrides)") from None
        for warning in schema.warnings:
            self.warn(warning)
        return schema
