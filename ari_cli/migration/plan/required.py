"""Required targets that nothing fills."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from shlex import quote

from ari_cli.migration.plan.filters import filters_in
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.plan.routes import Origin
from ari_cli.schema.paths import Steps, format_path, prefixes
from ari_cli.schema.tree import FieldTree
from ari_cli.values.scalars import json_text


def unfilled(
    written: Sequence[tuple[Origin, Steps]],
    awaited: set[Steps],  # the targets of rows that are left out
    origins: Sequence[Origin],
    targets: FieldTree,
    mapping_name: str,
    is_kept: Callable[[Steps], bool] | None,  # under a same row: whether the source has a value for it
) -> Iterator[Problem]:
    """In the record, and in each object that a row writes into."""
    whole = {target for _, target in written}
    writers: dict[Steps, list[Origin]] = defaultdict(list, {(): []} if is_kept else {})
    for writer, target in written:
        for parent in prefixes([target]):
            writers[parent].append(writer)
    marked = {place for target in whole for place in _marked(target)}
    filled = whole | marked | prefixes(marked) | set(writers)
    awaited = awaited | prefixes(awaited)
    rows = {origin.row.target: origin for origin in origins}
    for parent in sorted(set(writers) - whole, key=format_path):
        if parent and is_kept and is_kept(parent):
            continue  # the rows at another place of its definition may fill it
        general = _without_positions(parent, targets)
        if general != parent and general in whole:
            continue
        for step in targets.required_steps(targets.listed(parent)):
            steps = (*parent, step)
            if steps in filled or (*general, step) in filled or (is_kept and is_kept(steps)):
                continue
            path = format_path(steps)
            if steps in awaited:
                advice = "the target is required, and its match is left out; review it, or pass --trust all"
            else:
                advice = _how_to_fill(steps, writers, targets)
            if origin := rows.get(path):
                yield origin.problem("required-unfilled", advice)
            else:
                yield Problem("required-unfilled", None, mapping_name, path, advice)


def _marked(target: Steps) -> Iterator[Steps]:
    """The places that its filters fill."""
    for depth, step in filters_in(target):
        yield from ((*target[: depth + 1], *place) for place, _ in step.conditions)


def _without_positions(steps: Steps, targets: FieldTree) -> Steps:
    """Rows into `[*]` also fill the element at a position, but not one that a filter builds."""
    both = zip(steps, targets.declared(steps) or steps, strict=True)
    return tuple(general if isinstance(step, int) else step for step, general in both)


def _how_to_fill(target: Steps, writers: dict[Steps, list[Origin]], targets: FieldTree) -> str:
    field = targets.field_at(target)
    if field is None or targets.next_steps(targets.listed(target)):
        ways = "`ari review` can --match a source to a field inside it, or give one a --constant"
    else:
        constant = quote(f"{format_path(target)}={json_text(field.enum[0]) if field.enum else 'VALUE'}")
        ways = f"`ari review` can --match a source to it, --compute it, or give it --constant {constant}"
    for depth in reversed(range(1, len(target))):
        above = target[:depth]
        if above in targets.at and not targets.at[above].required:
            first, *others = writers[above]
            rows = f"{first.subject} and {len(others):,} more" if others else first.subject
            ways += f". Or use --leave-out {quote(format_path(above))}, which gives up {rows}"
            break
    return f"the target is required and nothing fills it; {ways}"
