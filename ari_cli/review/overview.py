"""The subtrees behind most questions of a long review, so that one key can rule out each needless one."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from ari_cli.artifacts.mapping_rows import StatusRow, pairs_in
from ari_cli.mapping.decisions import Subject, paths_in
from ari_cli.review.entries import Entry, Lister, child_names
from ari_cli.schema.tree import Trees
from ari_cli.support.wording import counted

LONG_REVIEW = 20  # questions
_LEAST_AT_STAKE = 3


def overview(
    rows: Sequence[StatusRow], trees: Trees, lister: Lister, opened: Collection[Subject]
) -> list[Entry]:
    """The topmost that are not opened, the weightiest first. They hold no rows, so Enter decides nothing."""
    inside: dict[Subject, list[StatusRow]] = defaultdict(list)
    for row in rows:
        for side, path in paths_in(row):
            holders = [
                above.path for above in trees[side].ancestors(path) if (side, above.path) not in opened
            ]
            if holders:
                inside[side, holders[-1]].append(row)
    at_stake = {
        top: sum(bool(pairs_in(row)) or not lister.may_be_listed(row) for row in own)
        for top, own in inside.items()
    }
    return [
        Entry(top, (), _text(top, inside[top], trees), is_folded=True)
        for top in sorted(at_stake, key=lambda top: -at_stake[top])
        if at_stake[top] >= _LEAST_AT_STAKE
    ]


def _text(top: Subject, rows: Sequence[StatusRow], trees: Trees) -> str:
    side, path = top
    matches = [row for row in rows if pairs_in(row)]
    sure = sum(row.status == "confident" for row in matches)
    figures = (
        f"{counted(len(rows), 'open row')}, {counted(len(matches), 'proposed match')}, {sure} of them sure"
    )
    return f"{side.capitalize()} {path}: {figures}  ({child_names(top, trees)})"
