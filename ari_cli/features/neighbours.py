"""The nearest vectors by inner product, found block by block so that no |S| x |T| matrix is ever whole."""

from collections.abc import Iterator
from math import ceil, isqrt

import numpy as np

from ari_cli.support.arrays import Floats, Indexes

_BLOCK_CELLS = 2_000_000
_FEWEST_ROWS = 100  # of a block, roughly: well above the neighbours that anyone asks for
_SMALLEST_GROUP = 6  # columns; smaller groups cost more than they save


def nearest(queries: Floats, others: Floats, count: int) -> Iterator[Indexes]:
    """Blocks of (position in `queries`, position in `others`): `count` of them for each query."""
    for rows, products in _blocks(queries, others):
        yield _as_pairs(rows, _largest(products, count))


def nearest_both_ways(left: Floats, right: Floats, left_count: int, right_count: int) -> Iterator[Indexes]:
    """Blocks of (position in `left`, position in `right`): so many for each vector of either side.

    The products take most of the time, so each serves both sides.
    """
    leaders = None
    for rows, products in _blocks(left, right):
        yield _as_pairs(rows, _largest(products, left_count))
        if leaders is None:
            leaders = _Leaders(rows, products, right_count)
        else:
            leaders.challenge(rows, products)
    if leaders:
        yield np.fliplr(_as_pairs(np.arange(len(right)), leaders.rows))


class _Leaders:
    """For each column, the rows with the largest products so far."""

    def __init__(self, rows: Indexes, first_block: Floats, count: int) -> None:
        self._count = count
        places = _largest(first_block.T, count)
        self.rows = rows[places]  # (column, count)
        self._products = np.take_along_axis(first_block.T, places, axis=1)

    def challenge(self, rows: Indexes, block: Floats) -> None:
        columns = np.flatnonzero(block.max(axis=0) > self._products.min(axis=1))
        challengers = block.take(columns, axis=1).T
        places = _largest(challengers, self._count)
        all_rows = np.hstack([self.rows[columns], rows[places]])
        products = np.hstack([self._products[columns], np.take_along_axis(challengers, places, axis=1)])
        winners = _largest(products, self._count)
        self.rows[columns] = np.take_along_axis(all_rows, winners, axis=1)
        self._products[columns] = np.take_along_axis(products, winners, axis=1)


def _blocks(left: Floats, right: Floats) -> Iterator[tuple[Indexes, Floats]]:
    """Rows, and their products. Each block is spread over all rows, so that the later ones change little."""
    count = ceil(len(left) / max(_FEWEST_ROWS, _BLOCK_CELLS // len(right)))
    for first in range(count):
        rows = np.arange(first, len(left), count)
        yield rows, left[rows] @ right.T


def _largest(products: Floats, count: int) -> Indexes:
    """For each row, the columns of so many.

    They lie in the groups of columns with the largest maxima, and a maximum is much quicker than a partition.
    """
    rows, width = products.shape
    group_size = isqrt(width // count)
    if group_size < _SMALLEST_GROUP:
        return _partitioned(products, count)
    groups = width // group_size
    in_groups = groups * group_size  # column c is in group c % groups; the few from here on are in none
    maxima = products[:, :in_groups].reshape(rows, group_size, groups).max(axis=1)
    members = _partitioned(maxima, count)[:, :, None] + np.arange(0, in_groups, groups)
    left_over = np.tile(np.arange(in_groups, width), (rows, 1))
    columns = np.hstack([members.reshape(rows, count * group_size), left_over])
    places = _partitioned(np.take_along_axis(products, columns, axis=1), count)
    return np.take_along_axis(columns, places, axis=1)


def _partitioned(products: Floats, count: int) -> Indexes:
    return np.argpartition(np.ascontiguousarray(products), -count, axis=1)[:, -count:]


def _as_pairs(rows: Indexes, columns: Indexes) -> Indexes:
    return np.column_stack([rows.repeat(columns.shape[1]), columns.ravel()])
