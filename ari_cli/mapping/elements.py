"""Paths that narrow a field down to one element of a list, by a filter or a position."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ari_cli.artifacts.mapping_rows import MappingRow, Rejected
from ari_cli.schema.paths import Filter, Step, Steps, Wildcard, format_path, parse_path


class Qualifier(NamedTuple):
    """What a filter asks of one field of an element."""

    path: str
    value: Any


def has_filter(path: str | None) -> bool:
    return path is not None and "[?" in path and any(isinstance(step, Filter) for step in parse_path(path))


def without_filters(steps: Steps) -> Steps:
    return tuple(Wildcard.ITEMS if isinstance(step, Filter) else step for step in steps)


def unfiltered(path: str) -> str:
    return format_path(without_filters(parse_path(path))) if has_filter(path) else path


def with_elements_in_order(rows: Sequence[MappingRow], ordered: Sequence[MappingRow]) -> list[MappingRow]:
    """Filters build the elements of a list in the order of their rows, so those of `ordered` keep theirs."""
    present = set(map(id, rows))
    builders = [
        row
        for row in ordered
        if id(row) in present and not isinstance(row, Rejected) and has_filter(row.target)
    ]
    are_builders, in_order = set(map(id, builders)), iter(builders)
    return [next(in_order) if id(row) in are_builders else row for row in rows]


def qualifiers(path: str) -> Iterator[Qualifier]:
    steps = parse_path(path) if has_filter(path) else ()
    for depth, step in enumerate(steps):
        if isinstance(step, Filter):
            element = without_filters(steps[: depth + 1])
            yield from (Qualifier(format_path((*element, *place)), value) for place, value in step.conditions)


def is_narrowed(part: str, whole: str) -> bool:
    """Whether `part` may name one element, or one key, of the field `whole`."""
    inner, outer = parse_path(part), parse_path(whole)

    def fits(step: Step, general: Step) -> bool:
        return step == general or isinstance(general, Wildcard)

    return len(inner) >= len(outer) and all(map(fits, inner, outer))
