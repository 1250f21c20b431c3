"""What features, scores and mappings pass along from stage to stage."""

from collections.abc import Iterator
from typing import Any, Literal

from ari_cli.artifacts.jsonl import Record, Row
from ari_cli.schema.fields import Field, Side
from ari_cli.schema.tree import FieldTree

PathPair = tuple[str, str]
HUB = "hub:"  # an encoder so named is downloaded, and is no file


class Inputs(Record, frozen=True):
    """What a run read. In memory, file names are relative to the working directory."""

    source_schema: str | None = None  # FILE or FILE#/pointer
    target_schema: str | None = None
    source_samples: str | None = None
    target_samples: str | None = None
    ref_dirs: tuple[str, ...] = ()
    max_fields: int | None = None
    delimiter: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    nulls: tuple[str, ...] = ()
    hints: str | None = None
    memory: tuple[str, ...] = ()
    encoder: str | None = None
    examples: tuple[str, ...] = ()  # none, or the records before and after
    advice: tuple[str, ...] = ()
    each: str | None = None  # the source list of which each element becomes a record
    group_by: tuple[str, ...] = ()  # source paths; consecutive records that agree in these become one
    into: str | None = None  # the target list that has an element for each record of a group

    def reading(self) -> dict[str, Any]:
        """How its schemas and samples are read, as keywords of `read_schema`."""
        keys = "ref_dirs", "max_fields", "delimiter", "encoding", "decimal", "nulls"
        return {key: getattr(self, key) for key in keys}


class Constraints(Record, frozen=True):
    """What a person has settled, by hints or by decisions. The solver obeys all of it."""

    pins: tuple[PathPair, ...] = ()
    bans: tuple[PathPair, ...] = ()
    exclusions: tuple[tuple[PathPair, PathPair], ...] = ()
    closed_sources: tuple[str, ...] = ()  # fields that take no match beyond their pins
    closed_targets: tuple[str, ...] = ()

    def __add__(self, other: "Constraints") -> "Constraints":
        return Constraints(**{key: (*value, *getattr(other, key)) for key, value in self})


UNCONSTRAINED = Constraints.model_construct()  # without building a validator at import


class _Sided(Row, frozen=True):
    kind: Literal["field"] = "field"
    side: Side


class FieldRow(Field, _Sided, frozen=True):
    pass


def field_rows(sources: FieldTree, targets: FieldTree) -> Iterator[FieldRow]:
    sides: dict[Side, FieldTree] = {"source": sources, "target": targets}
    for side, fields in sides.items():
        for field in fields:
            yield FieldRow.model_validate(vars(field) | {"side": side})
