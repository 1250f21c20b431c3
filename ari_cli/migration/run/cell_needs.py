"""What a mapping needs of each column of a table: `12E3` is text for a SKU, and a number for a price."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ari_cli.artifacts.conversions import NO_CONVERSION, Conversion
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, Match, Same, Unmatched
from ari_cli.meaning.reading import meaning_of
from ari_cli.meaning.units import FRACTION, PERCENT
from ari_cli.migration.suggest.conversions import suggest
from ari_cli.schema.cells import Kind, Need, declared_kind
from ari_cli.schema.fields import Field, is_list, own_types, value_types
from ari_cli.schema.tree import FieldTree
from ari_cli.values.dates import COUNTS_OF_TIME
from ari_cli.values.scalars import admits

_KINDS: dict[str, Kind] = {"string": "text", "integer": "integer", "number": "number", "boolean": "boolean"}


class _Use(NamedTuple):
    source: Field
    target: Field | None  # None for an input of a computed row
    conversion: Conversion


def cell_needs(
    mapping: Mapping, sources: FieldTree, targets: FieldTree, *, is_inferred: bool
) -> dict[str, Need]:
    """By source path, for the fields that some row carries. A field above one is needed as it is declared."""
    uses: dict[str, list[_Use]] = defaultdict(list)
    for use in _uses(mapping, sources, targets):
        uses[use.source.path].append(use)
    needs = {path: _need(found, is_inferred) for path, found in uses.items()}
    for path in sources.above(uses):
        needs[path] = Need(takes_null=False)
    for key in filter(None, map(sources.get, mapping.header.group_by)):
        needs.setdefault(key.path, Need("text"))
    return needs


def with_split_columns_as_text(mapping: Mapping, sources: FieldTree) -> FieldTree:
    """For a table's inferred schema: `52,13` looks like one number, unless a row splits it."""
    rows = (row for row in mapping.matches if row.convert and row.convert.split)
    split = {
        field.path for row in rows if (field := sources.get(row.source)) and not admits(field.types, "string")
    }
    if not split:
        return sources
    as_text = {"types": ("string",), "item_types": ()}
    return FieldTree(field.model_copy(update=as_text) if field.path in split else field for field in sources)


def _uses(mapping: Mapping, sources: FieldTree, targets: FieldTree) -> Iterator[_Use]:
    named = {row.source for row in mapping.rows if isinstance(row, Match | Unmatched)}
    for row in mapping.rows:
        if (
            isinstance(row, Match)
            and (source := sources.get(row.source))
            and (target := targets.get(row.target))
        ):
            yield from _match_uses(source, target, row.convert or NO_CONVERSION, sources, targets, named)
        elif isinstance(row, Computed):
            inputs = filter(None, map(sources.get, row.inputs.values()))
            yield from (_Use(source, None, NO_CONVERSION) for source in inputs)
        elif isinstance(row, Same):
            for source in sources:
                if source.path not in named and (target := targets.get(source.path)):
                    yield _Use(source, target, NO_CONVERSION)


def _match_uses(
    source: Field,
    target: Field,
    stated: Conversion,
    sources: FieldTree,
    targets: FieldTree,
    named: set[str | None],
) -> Iterator[_Use]:
    below = list(sources.descendants(source.path))
    is_copied_whole = own_types(target) != {"string"} and named.isdisjoint(field.path for field in below)
    if is_copied_whole:
        for field in below:
            yield _Use(field, targets.get(target.path + field.path.removeprefix(source.path)), NO_CONVERSION)
    if not (stated.says_what_values_mean or stated.split or stated.join or stated.cast):
        derived = suggest(source, target, guess=False)
        stated = stated if derived.is_guess or derived.conversion is None else derived.conversion
    yield _Use(source, target, stated)


def _need(uses: list[_Use], is_inferred: bool) -> Need:
    kinds = {_kind(use, is_inferred) for use in uses}
    targets = [use.target for use in uses if use.target]
    takes_null = all(admits(target.types, "null") for target in targets)
    needs_null = takes_null and any(
        use.target and use.target.required and "null" in use.target.types and not _has_default(use)
        for use in uses
    )
    if kinds == {"integer", "number"}:
        kinds = {"number"}
    percents = set(map(_percent, uses))
    return Need(
        kind=kinds.pop() if len(kinds) == 1 else None,
        takes_null=takes_null and not any(map(_has_default, uses)),
        needs_null=needs_null,
        percent=percents.pop() if len(percents) == 1 else None,
    )


def _has_default(use: _Use) -> bool:
    return use.conversion.default is not NO_CONVERSION.default


def _kind(use: _Use, is_inferred: bool) -> Kind | None:
    source, target, conversion = use
    if conversion.split:
        return "text"
    if target is None:
        return None
    if source.format == "json" and own_types(target) != {"string"}:
        return None
    if is_list(source) and (is_list(target) or conversion.join or conversion.pick or not is_inferred):
        return "list"
    if conversion.invert:
        return "boolean"
    if conversion.lookup is not None and is_inferred and own_types(source) != {"boolean"}:
        return "text"  # its keys are codes, however much they look like numbers
    if conversion.lookup is not None:
        return None
    if conversion.date and conversion.date.read == "date-time":
        return "date-time"
    if conversion.date:
        return "number" if conversion.date.read in COUNTS_OF_TIME else "date"
    if conversion.scale is not None:
        return "number"
    if conversion.join:
        return "text"
    if conversion.cast and conversion.cast != "string":
        return _KINDS[conversion.cast]
    if own_types(target) == {"object"} or (is_list(target) and not source.types):
        return declared_kind(target)
    wanted = value_types(target)
    if wanted == {"string"}:
        return _kind_for_text(source, target, is_inferred)
    if wanted == {"integer", "number"}:
        return "number"
    return _KINDS.get(wanted.pop()) if len(wanted) == 1 else None


def _kind_for_text(source: Field, target: Field, is_inferred: bool) -> Kind | None:
    if is_list(target) and is_inferred:
        return "list"
    if target.format == "date-time":
        return "date-time"
    if target.format == "date" or meaning_of(target).stated_dates:
        return "date"
    is_for_plain_numbers = target.format in ("decimal", "double", "float") or (
        target.pattern is not None and "\\." in target.pattern
    )
    # An API that takes its amounts as text has no use for 1.234,50.
    return None if is_for_plain_numbers and meaning_of(source).is_number else "text"


def _percent(use: _Use) -> Literal["points", "fraction"] | None:
    units = meaning_of(use.source).units
    if not units and use.target and use.conversion.scale is None:
        wanted = meaning_of(use.target)
        units = wanted.units or ((wanted.implied_unit,) if wanted.implied_unit else ())
    if units == (PERCENT,):
        return "points"
    return "fraction" if units == (FRACTION,) else None
