"""From a schema argument to its fields."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ari_cli.records.given import is_file_name
from ari_cli.records.protocol import ReadOptions
from ari_cli.schema.few_records import loosened
from ari_cli.schema.inference import infer_schema, inference_warnings
from ari_cli.schema.languages.json_schema.describing import cut_warnings, describe
from ari_cli.schema.languages.json_schema.documents import Document, Place
from ari_cli.schema.languages.json_schema.expansion import DEFAULT_MAX_FIELDS, Expander, refuse_plainly_wide
from ari_cli.schema.languages.json_schema.graph import Subschema, SubschemaGraph
from ari_cli.schema.languages.json_schema.merging import definition_name
from ari_cli.schema.languages.json_schema.one_way import waiving_marks
from ari_cli.schema.languages.json_schema.roots import choices, definitions, payload
from ari_cli.schema.languages.json_schema.standalone import standalone_document
from ari_cli.schema.languages.protocol import Translation
from ari_cli.schema.other_spellings import has_other_spellings, respelled_sample
from ari_cli.schema.sampled_values import ValueSorter, sorted_values, with_samples
from ari_cli.schema.samples import (
    Sample,
    read_sample,
    typed_records,
)
from ari_cli.schema.sources import read_source, real_path
from ari_cli.schema.table_columns import known_columns
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName, refuse_sharing_stdin, split_argument

_MOST_WARNINGS = 20


@dataclass(frozen=True)
class Schema:
    fields: FieldTree  # depth first, in schema order
    name: str = ""
    warnings: tuple[str, ...] = ()
    inferred: bool = False  # from records
    files: tuple[Path, ...] = ()  # every file that it was read from
    sample: Sample | None = field(default=None, repr=False, compare=False)  # users' data
    values: ValueSorter | None = field(default=None, repr=False, compare=False)  # of the sample, by field
    root: Subschema | None = field(default=None, repr=False, compare=False)
    has_one_way: bool = False  # whether readOnly or writeOnly frees some property from `required`
    original: Any = field(default=None, repr=False, compare=False)  # see Translation

    def sampled_records(self) -> list[Any]:
        """The records of the sample, typed and nested as `apply` sees them."""
        return typed_records(self.sample, self.fields, is_inferred=self.inferred) if self.sample else []

    def standalone(self) -> dict[str, Any]:
        """One 2020-12 document that validates records without any other file."""
        return standalone_document(self.root, has_one_way=self.has_one_way) if self.root else {}


def read_schema(
    argument: FileName | dict[str, Any] | Iterable[Any],
    *,
    ref_dirs: Sequence[FileName] = (),
    samples: FileName | Iterable[Any] | None = None,
    max_fields: int | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    nulls: Sequence[str] = (),
) -> Schema:
    """`argument` is FILE, FILE#/json/pointer or FILE#Name, with a schema or records; or either as values."""
    options = ReadOptions(delimiter, encoding, decimal, tuple(nulls))
    if isinstance(argument, dict):
        schema = schema_from_document(argument, ref_dirs=ref_dirs, max_fields=max_fields)
    elif not is_file_name(argument):
        schema = _inferred(read_sample(argument, options), None, max_fields)
    else:
        file, fragment = split_argument(argument)
        refuse_sharing_stdin(file, samples)
        source = read_source(file, fragment, options, ref_dirs)
        schema = (
            schema_at(source, ref_dirs, max_fields)
            if isinstance(source, Place)
            else _inferred(source, file, max_fields)
        )
    if samples is None:
        return schema
    sample = read_sample(
        samples, options._replace(schema=schema.standalone, known_columns=known_columns(schema.fields))
    )
    if has_other_spellings(schema.root):
        sample = respelled_sample(sample, schema.standalone())
    return _sampled(
        replace(schema, warnings=schema.warnings + sample.warnings),
        sample,
        samples if is_file_name(samples) else None,
    )


def schema_at(place: Place, ref_dirs: Sequence[FileName] = (), max_fields: int | None = None) -> Schema:
    return _Reading(place.document, ref_dirs, max_fields).schema(place)


def schema_from_document(
    document: dict[str, Any],
    *,
    name: str = "the schema",
    ref_dirs: Sequence[FileName] = (),
    max_fields: int | None = None,
) -> Schema:
    """`name` is for messages. References to files start from the working folder."""
    parsed = Document(document, name)
    return _Reading(parsed, ref_dirs, max_fields).schema(parsed.root)


def read_roots(
    argument: FileName, *, ref_dirs: Sequence[FileName] = (), max_fields: int | None = None
) -> Iterator[Schema]:
    """The schema that `argument` names or, where that has no fields, each definition that has some."""
    file, fragment = split_argument(argument)
    source = read_source(file, fragment, ReadOptions(), ref_dirs)
    if isinstance(source, Sample):
        yield _inferred(source, file, max_fields)
        return
    reading = _Reading(source.document, ref_dirs, max_fields)
    try:
        yield reading.schema(source)
    except _NoFields:
        if fragment or not (places := definitions(source.document)):
            raise
        for place in places:
            with suppress(AriError):
                yield reading.schema(payload(place))


class _NoFields(AriError):
    pass


class _Reading:
    """The roots of one document share its graph, one for each direction of an API."""

    def __init__(self, document: Document, ref_dirs: Sequence[FileName], max_fields: int | None) -> None:
        self._document, self._ref_dirs = document, ref_dirs
        self._graphs: dict[tuple[str, ...], SubschemaGraph] = {}
        self._max_fields = max_fields or DEFAULT_MAX_FIELDS

    def schema(self, place: Place) -> Schema:
        if not isinstance(place.value, dict):
            raise _no_fields(place)
        refuse_plainly_wide(place, self._max_fields)
        marks = waiving_marks(place)
        if marks not in self._graphs:
            self._graphs[marks] = SubschemaGraph(self._document, self._ref_dirs, marks)
        graph = self._graphs[marks]
        graph.warnings.clear()
        expander = Expander(self._max_fields)
        try:
            node = graph.reach(place)
            _refuse_unresolved(node)
            root = expander.expand(node)
        except RecursionError:
            raise AriError(f"{place}: its allOf and unions nest too deep; start lower down") from None
        shape = root.member.shape
        if not root.children:
            unresolved = (inner.unresolved for inner in expander.nested_items(shape))
            if why := next(filter(None, unresolved), ""):
                raise AriError(why)
            raise _no_fields(place)
        fields = describe(root, expander)
        warnings = list(dict.fromkeys(graph.warnings))
        if (more := len(warnings) - _MOST_WARNINGS) > 0:
            warnings = [*warnings[:_MOST_WARNINGS], f"{place}: {more:,} more warnings are not shown"]
        schema = Schema(
            fields,
            definition_name(place) or shape.notes.get("title") or expander.definition(shape),
            (*warnings, *cut_warnings(fields, str(place))),
            files=tuple(graph.resolver.files),
            root=node,
            has_one_way=graph.has_one_way,
        )
        return _translated(schema, self._document) if isinstance(self._document, Translation) else schema


def _translated(schema: Schema, translation: Translation) -> Schema:
    return replace(
        schema,
        warnings=(*translation.warnings, *schema.warnings),
        files=tuple(dict.fromkeys([*schema.files, *translation.imports])),
        original=translation.original,
    )


def _refuse_unresolved(root: Subschema) -> None:
    """At the root, there is no field that could stand for what is missing."""
    if why := next((node.unresolved for node in root.with_bases() if node.unresolved), ""):
        raise AriError(why)


def _no_fields(place: Place) -> _NoFields:
    advice = choices(place.document, definition_name(place))
    return _NoFields(f"{place}: declares no fields; {advice or 'give a schema with properties, or records'}")


def _inferred(sample: Sample, file: FileName | None, max_fields: int | None) -> Schema:
    schema = schema_from_document(infer_schema(sample), name=sample.name, max_fields=max_fields)
    warnings = (*inference_warnings(sample), *schema.warnings)
    return _sampled(
        replace(
            schema,
            sample=sample,
            inferred=sample.schema is None or "x-inferred" in sample.schema,
            warnings=warnings,
        ),
        sample,
        file,
    )


def as_target_of_examples(schema: Schema, max_fields: int | None) -> Schema:
    """One that was inferred from a few records must not refuse what they merely do not show."""
    sample = schema.sample
    if not schema.inferred or sample is None or sample.schema is not None:
        return schema
    inferred = infer_schema(sample)
    document = loosened(inferred, schema.sampled_records(), is_table=sample.is_table)
    if document == inferred:
        return schema
    loose = schema_from_document(
        document | {"type": inferred["type"]}, name=sample.name, max_fields=max_fields
    )
    return _sampled(replace(schema, fields=loose.fields, root=loose.root), sample, None)


def _sampled(schema: Schema, sample: Sample, file: FileName | None) -> Schema:
    values = sorted_values(schema.fields, sample)
    fields, warnings = with_samples(schema.fields, sample, values), schema.warnings
    if schema.sample is not sample and not any(field.samples for field in fields):
        warnings += (
            f"{sample.name}: has no value for any field of its schema; check that they belong together",
        )
    path = None if file is None else real_path(split_argument(file)[0])
    files = (*schema.files, path) if path else schema.files
    return replace(schema, fields=fields, sample=sample, values=values, warnings=warnings, files=files)
