"""Merged cells, whose value is stored in the first of them alone."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ari_cli.records.tables import header_position
from ari_cli.values.cells import ExactCell

MOST_COLUMNS = 16_384
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})["']""")
_LONGEST_MERGE = 200  # in bytes


class Row(NamedTuple):
    number: int
    cells: list[str]


class Merge(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


@lru_cache(MOST_COLUMNS)
def column_position(letters: str) -> int:
    """A is 0."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    if not 0 < number <= MOST_COLUMNS:
        raise ValueError(f"no column is named {letters!r}")
    return number - 1


def column_letters(position: int) -> str:
    before, last = divmod(position, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def merges_by_top(pieces: Iterable[bytes]) -> dict[int, list[Merge]]:
    """They follow the last row of a sheet, so it is first searched, which is much quicker than parsing it."""
    found: dict[Merge, None] = {}
    earlier = b""
    for piece in pieces:
        for left, top, right, bottom in _MERGE.findall(earlier + piece):
            first, last = column_position(left.decode()), column_position(right.decode())
            found[Merge(first, int(top), last, int(bottom))] = None
        earlier = piece[-_LONGEST_MERGE:]
    merges = defaultdict(list)
    for merge in found:
        merges[merge.top].append(merge)
    return dict(merges)


def filled_down(rows: Iterable[Row], merges: dict[int, list[Merge]]) -> Iterator[Row]:
    """A cell that spans several rows holds for each of them. Across columns it stays in the first."""
    spanning: dict[int, tuple[int, str]] = {}  # by column: the last row, and the value
    for row in rows:
        for merge in merges.get(row.number, ()):
            if merge.bottom > merge.top and merge.left < len(row.cells):
                spanning[merge.left] = merge.bottom, row.cells[merge.left]
        if spanning:
            spanning = {column: span for column, span in spanning.items() if span[0] >= row.number}
            for column, (_, cell) in spanning.items():
                row.cells.extend([""] * (column + 1 - len(row.cells)))
                row.cells[column] = cell
        yield row


def with_one_header(head: list[Row], merges: dict[int, list[Merge]]) -> list[Row]:
    """`Address`, merged over `Street` and `City`, gives the columns `Address.Street` and `Address.City`."""
    if not merges or not head:
        return head
    at = header_position([row.cells for row in head])
    while at > 0 and _is_upper_header(head[at - 1], head[at], merges):
        at -= 1
    while at + 1 < len(head) and (groups := _groups(head[at], head[at + 1], merges)):
        upper, lower = head[at].cells, head[at + 1].cells
        for group in groups:
            for column in range(group.left, group.right + 1):
                lower[column] = f"{upper[group.left].strip()}.{lower[column].strip()}"
        names = [below or above for above, below in zip(upper, lower, strict=True)]
        head[at : at + 2] = [Row(head[at + 1].number, names)]
    return head


def _is_upper_header(upper: Row, lower: Row, merges: dict[int, list[Merge]]) -> bool:
    """A title is merged too. But no name spans it and the header, and it tells no namesakes apart."""
    if not (groups := _groups(upper, lower, merges)):
        return False
    names = [cell for group in groups for cell in lower.cells[group.left : group.right + 1] if cell]
    has_namesakes = len(groups) > 1 and len(set(names)) < len(names)
    return has_namesakes or any(merge.bottom > merge.top for merge in merges[upper.number])


def _groups(upper: Row, lower: Row, merges: dict[int, list[Merge]]) -> list[Merge]:
    """The merged cells of one row that have several names right below them."""
    if lower.number != upper.number + 1 or any(type(cell) is ExactCell for cell in lower.cells):
        return []
    return [
        merge
        for merge in merges.get(upper.number, ())
        if merge.top == merge.bottom
        and merge.right < len(lower.cells)
        and upper.cells[merge.left].strip()
        and sum(map(bool, lower.cells[merge.left : merge.right + 1])) > 1
    ]
