"""The answer that nothing below a field has a counterpart."""

from collections import defaultdict
from collections.abc import Collection

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import MappingRow, Rejected, Same, StatusRow
from ari_cli.mapping.decisions import Subject, path_on
from ari_cli.mapping.elements import is_narrowed
from ari_cli.review.answers import left_alone
from ari_cli.schema.paths import parse_path
from ari_cli.schema.tree import Trees


def nothing_below(
    mapping: Mapping, scored: Trees, top: Subject, spared: Collection[Subject]
) -> list[MappingRow]:
    """`scored` has the slots too, or the solver would go on to match single elements of a list.

    The `spared` fields stay as they are, with all below them.
    """
    side, path = top
    rows_of: dict[str, list[StatusRow]] = defaultdict(list)
    for row in mapping.rows:
        if not isinstance(row, Rejected) and (own := path_on(row, side)):
            rows_of[own].append(row)
    has_same = any(isinstance(row, Same) for row in mapping.rows)  # then only differences have rows
    known = dict.fromkeys([*([] if has_same else scored[side].positions), *rows_of])
    kept = [other for on, other in spared if on == side and is_below(other, path)]
    return [
        row
        for inner in known
        if is_below(inner, path) and not any(is_narrowed(inner, other) for other in kept)
        for row in left_alone((side, inner), rows_of[inner])
    ]


def is_below(path: str, top: str) -> bool:
    return len(parse_path(path)) > len(parse_path(top)) and is_narrowed(path, top)
