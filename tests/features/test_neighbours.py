"""The search by blocks finds what one whole matrix would."""

import numpy as np
import pytest

from ari_cli.features.neighbours import nearest_both_ways


@pytest.mark.parametrize(("left_size", "right_size"), [(3, 5), (1700, 2500)])
def test_each_vector_of_either_side_gets_its_nearest(left_size, right_size):
    random = np.random.default_rng(0)
    left, right = random.normal(size=(left_size, 8)), random.normal(size=(right_size, 8))
    products = left @ right.T
    expected = products >= np.sort(products, axis=1)[:, [-2]]
    expected |= products >= np.sort(products, axis=0)[-3]
    found = np.concatenate(list(nearest_both_ways(left, right, 2, 3)))
    assert np.array_equal(np.unique(found, axis=0), np.argwhere(expected))
