"""The stored type that holds the records of a JSON Schema."""

from decimal import Decimal
from typing import Any

from ari_cli.outputs.writer import Output
from ari_cli.records.stored.describing import STORED_KEY
from ari_cli.records.stored.types import (
    INTEGER_RANGES,
    JSON_TEXT,
    PLACES_OF_SECONDS,
    STRING,
    ListOf,
    MapOf,
    Member,
    Record,
    Scalar,
    StoredType,
    or_null,
)
from ari_cli.schema.languages.json_schema.documents import Document
from ari_cli.schema.languages.json_schema.expansion import MAX_DEPTH
from ari_cli.schema.languages.json_schema.graph import Subschema, SubschemaGraph
from ari_cli.schema.languages.json_schema.limits import Bound
from ari_cli.schema.languages.json_schema.merged import NOTHING, Child, MergedSchema
from ari_cli.schema.languages.json_schema.merging import Merger
from ari_cli.schema.paths import Step, Steps, Wildcard, prefixes
from ari_cli.support.errors import AriError

_USUAL_PRECISION, _MOST_PRECISION = 38, 76  # of 128 and of 256 bits
# A date-time is not among them: as a timestamp it would lose its offset.
_BY_FORMAT = {"date": Scalar("date"), "byte": Scalar("bytes")}


def target_root(output: Output) -> Subschema:
    document = Document(output.document, output.name)
    return SubschemaGraph(document, (), ()).reach(document.root)


def derived_type(output: Output) -> Record:
    deriver = _Deriver(output)
    shape = deriver.merger.shape(target_root(output))
    steps: Steps = ()
    if output.fields.is_list:
        shape, steps = deriver.merger.below(shape.children[Wildcard.ITEMS]), (Wildcard.ITEMS,)
    record = deriver.record(shape, steps)
    if not record.members:
        raise AriError(
            f"{output.name}: the target's records have no named fields, so no columns; write JSONL"
        )
    return record


class _Deriver:
    """What has no one type, or recurs, is stored as JSON text."""

    def __init__(self, output: Output) -> None:
        self.merger = Merger()
        # The schema reader has already cut recursion short, and kept to a budget.
        self._expanded = prefixes(output.fields.at)

    def record(self, shape: MergedSchema, steps: Steps) -> Record:
        record = Record(description=shape.notes.get("description", ""))
        for name, child in shape.children.items():
            if isinstance(name, str) and (below := self.merger.below(child)) is not NOTHING:
                stored = self._below(child, (*steps, name))
                stored = stored if name in shape.required else or_null(stored)
                record.members.append(Member(name, stored, below.notes.get("description", "")))
        return record

    def _below(self, child: Child, steps: Steps) -> StoredType:
        shape = self.merger.below(child)
        stored = _stated(child) or self._type(shape, steps)
        return or_null(stored) if shape.types is None or "null" in shape.types else stored

    def _type(self, shape: MergedSchema, steps: Steps) -> StoredType:
        types = shape.likely - {"null"}
        if types == {"boolean"}:
            return Scalar("boolean")
        if types == {"string"}:
            return _BY_FORMAT.get(shape.notes.get("format", ""), STRING)
        if types == {"integer"}:
            return _integer(shape.notes)
        if types in ({"number"}, {"number", "integer"}):
            return _number(shape.notes)
        if types in ({"array"}, {"object"}) and len(steps) < MAX_DEPTH:
            return self._container(shape, steps)
        return JSON_TEXT

    def _container(self, shape: MergedSchema, steps: Steps) -> StoredType:
        below: set[Step] = set(shape.children)
        if shape.likely - {"null"} == {"array"}:
            if below == {Wildcard.ITEMS}:
                return ListOf(self._below(shape.children[Wildcard.ITEMS], (*steps, Wildcard.ITEMS)))
        elif below == {Wildcard.VALUES}:
            return MapOf(self._below(shape.children[Wildcard.VALUES], (*steps, Wildcard.VALUES)))
        elif steps in self._expanded and Wildcard.VALUES not in below:
            record = self.record(shape, steps)
            return record if record.members else JSON_TEXT
        return JSON_TEXT


def _stated(child: Child) -> Scalar | None:
    if not isinstance(child.declared, Subschema):
        return None
    for node in child.declared.with_bases():
        kind = str(node.place.value.get(STORED_KEY)) if isinstance(node.place.value, dict) else ""
        if kind in PLACES_OF_SECONDS or kind in INTEGER_RANGES:
            return Scalar(kind)
    return None


def _integer(notes: dict[str, Any]) -> Scalar:
    if notes.get("format") in ("int32", "int64"):
        return Scalar(notes["format"])
    bounds = [notes[key].value for key in ("minimum", "maximum") if key in notes]
    if all(abs(bound) <= 2**63 for bound in bounds):
        return Scalar("int64")
    return _decimal(notes, 0)


def _number(notes: dict[str, Any]) -> Scalar:
    """Without a fixed scale, a double holds the most: any number of up to 15 digits."""
    if "multiple_of" in notes:
        scale = max(-notes["multiple_of"].normalize().as_tuple().exponent, 0)
        if scale <= _USUAL_PRECISION:
            return _decimal(notes, scale)
    return Scalar("float" if notes.get("format") == "float" else "double")


def _decimal(notes: dict[str, Any], scale: int) -> Scalar:
    precision = _USUAL_PRECISION
    if "minimum" in notes and "maximum" in notes:
        precision = max(_whole_digits(notes["minimum"]), _whole_digits(notes["maximum"])) + scale
    return Scalar("decimal", precision=min(max(precision, 1), _MOST_PRECISION), scale=scale)


def _whole_digits(bound: Bound) -> int:
    """Below 1000, a number has three."""
    digits = bound.value.adjusted() + 1 if bound.value else 0
    is_just_past = bound.is_excluded and bound.value.copy_abs() == Decimal(f"1e{digits - 1}")
    return max(digits - is_just_past, 0)
