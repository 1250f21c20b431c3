"""Opening the records that a mapping is applied to, and reading them as its header remembers."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ari_cli.api.apply_options import ApplyOptions
from ari_cli.api.saved_mapping import SavedMapping
from ari_cli.migration.run.cell_needs import cell_needs
from ari_cli.migration.run.reading import Source, TableFacts
from ari_cli.migration.run.table_rules import refuse_missing_columns, refuse_missing_fields, with_spellings
from ari_cli.records.given import given_records, is_file_name
from ari_cli.records.protocol import Opened, ReadOptions
from ari_cli.records.record_files import open_records
from ari_cli.schema.column_spellings import decimal_option
from ari_cli.schema.other_spellings import has_other_spellings
from ari_cli.schema.reader import schema_from_document
from ari_cli.schema.table_columns import CellRules, known_columns
from ari_cli.schema.tree import FieldTree
from ari_cli.support.files import FileName


@contextmanager
def open_source(
    records: FileName | Iterable[Any], saved: SavedMapping, options: ApplyOptions
) -> Iterator[Opened]:
    header = saved.mapping.header
    reading = ReadOptions(
        delimiter=options.delimiter,
        encoding=options.encoding or header.encoding,
        decimal=options.decimal or header.decimal,
        nulls=(*header.nulls, *options.nulls),
        schema=saved.source.standalone,
        known_columns=known_columns(saved.source.fields),
    )
    if not is_file_name(records):
        yield given_records(records, reading)
        return
    with open_records(records, format=options.format, options=reading) as opened:
        found = opened.contents.warnings
        said = len(found)
        for warning in found[:said]:
            saved.warn(warning)
        yield opened
        for warning in found[said:]:  # of what follows the last record
            saved.warn(warning)


def source_of(opened: Opened, saved: SavedMapping, options: ApplyOptions) -> Source:
    """Raises AriError if the file lacks a mapped column, or does not tell how its numbers are spelled."""
    schema, contents = saved.source, opened.contents
    needs = cell_needs(saved.mapping, schema.fields, saved.target.fields, is_inferred=schema.inferred)
    rules = CellRules({}, opened.options.nulls, schema.inferred, needs)
    decimal = decimal_option(options.decimal)
    other_spellings = schema.standalone() if has_other_spellings(schema.root) else None
    if not options.allow_missing_columns:
        _refuse_missing(opened, schema.fields, needs)
    if contents.columns is None:
        return Source(schema.fields, rules, None, decimal, other_spellings)
    recorded = saved.mapping.header.spellings
    spellings = with_spellings(
        rules, opened, schema.fields, recorded, is_chosen=decimal is not None
    ).spellings
    table = TableFacts(
        columns=tuple(contents.columns),
        delimiter=contents.delimiter,
        spellings={column: found for column, found in spellings.items() if found.decimal or found.symbol},
        nulls=rules.nulls,
    )
    return Source(schema.fields, rules, table, decimal, other_spellings)


def _refuse_missing(opened: Opened, fields: FieldTree, mapped: Collection[str]) -> None:
    contents = opened.contents
    if contents.columns:
        refuse_missing_columns(opened.name, contents.columns, fields, mapped)
    elif contents.schema is not None and "x-inferred" not in contents.schema:
        own = schema_from_document(contents.schema, name=opened.name).fields
        refuse_missing_fields(opened.name, own, fields, mapped)
