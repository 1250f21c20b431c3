"""The fields that computed rows speak for: their inputs count as used, and their targets as filled."""

from collections.abc import Callable, Sequence

from ari_cli.artifacts.mapping_rows import Computed, MappingRow, Unmatched
from ari_cli.schema.paths import parse_path, prefixes


def without_covered(rows: Sequence[MappingRow], keeps: Callable[[MappingRow], bool]) -> list[MappingRow]:
    """Leaves out the unmatched rows of those fields and of all inside them, unless `keeps` wants one."""
    computed = [row for row in rows if isinstance(row, Computed)]
    if not computed:
        return list(rows)
    inputs = {parse_path(path) for row in computed for path in row.inputs.values()}
    targets = {parse_path(row.target) for row in computed}
    above_inputs = prefixes(inputs)
    left: list[MappingRow] = []
    for row in rows:
        if isinstance(row, Unmatched) and not keeps(row):
            steps = parse_path(row.source or row.target or "")
            if not (inputs if row.source else targets).isdisjoint({steps, *prefixes([steps])}):
                continue
            if row.source and steps in above_inputs and row.status == "needs-review":
                row = row.model_copy(update={"status": "confident", "note": None})  # it drops nothing
        left.append(row)
    return left
