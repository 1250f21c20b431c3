"""Draw a mapping, make examples with it, and get back one that agrees on fresh records."""

import random

import pytest

from tests.examples.drawing import RECIPES, Drawn
from tests.examples.support import Learned


@pytest.mark.parametrize("seed", range(12))
def test_a_drawn_mapping_comes_back(seed, tmp_path):
    drawn = Drawn(seed, random.Random(seed).choices(list(RECIPES), k=10))
    before, fresh = drawn.records(12), drawn.records(25)
    learned = Learned(tmp_path, before, drawn.migrated(before))
    assert learned.migrate(fresh) == drawn.migrated(fresh)


def test_every_kind_of_row_comes_back_at_once(tmp_path):
    drawn = Drawn(0, list(RECIPES))
    before, fresh = drawn.records(12), drawn.records(25)
    learned = Learned(tmp_path, before, drawn.migrated(before))
    assert learned.migrate(fresh) == drawn.migrated(fresh)
    assert learned.said == []
