"""The examples as the mapping's tests."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Rejected, Same
from ari_cli.examples.pairs import Examples
from ari_cli.examples.replay import Difference, all_differences, names_in, results, try_rows
from ari_cli.migration.plan.compile import compile_plan
from ari_cli.support.errors import AriError
from ari_cli.support.wording import counted
from ari_cli.values.scalars import Rejection


class Mismatch(NamedTuple):
    row: int | None  # the position of the row that writes the place
    source: str | None
    target: str | None
    message: str


def mismatches(mapping: Mapping, examples: Examples) -> Iterator[Mismatch]:
    """One for each field, with its first example. A mapping that `apply` would refuse has other findings."""
    by_field: dict[tuple[bool, tuple[str, ...]], list[Difference]] = defaultdict(list)
    made = _results(mapping, examples)
    for difference in all_differences(made, examples) if made is not None else ():
        by_field[isinstance(difference.got, Rejection), names_in(difference.path)].append(difference)
    rows = {
        names_in(row.target): position
        for position, row in reversed(list(enumerate(mapping.rows)))
        if not isinstance(row, Rejected) and row.target
    }
    for (is_rejection, names), (first, *others) in by_field.items():
        further = len({other.example for other in others} - {first.example})
        more = f" (and {counted(further, 'more example')})" if further else ""
        message = f"{examples.after.name}, line {first.line}: {first}{more}; correct the row, or the example"
        if is_rejection:
            yield Mismatch(None, first.path or None, None, message)
        else:
            yield Mismatch(rows.get(names), None, first.path, message)


def _results(mapping: Mapping, examples: Examples) -> list[Any] | None:
    if not any(isinstance(row, Same) for row in mapping.rows):
        return try_rows(mapping.rows, examples)
    source, target = examples.source, examples.target
    try:
        plan = compile_plan(
            mapping, source.fields, target.fields, trust="all", roots=(source.root, target.root)
        )
    except AriError:
        return None
    return results(plan.root, mapping, examples)
