"""ari's own reading of trees gives what LightGBM gives."""

import re

import lightgbm
import numpy as np
import pytest

from ari_cli.artifacts.model import TreesRow
from ari_cli.scoring.forest import Trees
from ari_cli.scoring.model_choice import bundled_model


def values_around_thresholds(text, columns):
    """Rows of the trees' own thresholds, the floats next to them, zeros and missing values."""
    thresholds = np.array(" ".join(re.findall("^threshold=(.*)", text, re.MULTILINE)).split(), float)
    near = thresholds.clip(-1e30, 1e30).astype(np.float32)
    choices = np.concatenate([near, np.nextafter(near, 1e31), np.nextafter(near, -1e31), [0]])
    random = np.random.default_rng(0)
    values = random.choice(choices[(abs(choices) > 1e-30) | (choices == 0)], (2000, columns))
    return np.where(random.random(values.shape) < 0.2, np.nan, values).astype(np.float32)


def assert_predicts_as_lightgbm(text):
    booster = lightgbm.Booster(model_str=text)
    values = values_around_thresholds(text, booster.num_feature())
    assert Trees(text).predict(values).tolist() == booster.predict(values, raw_score=True).tolist()


def test_the_bundled_trees():
    texts = [row.text for row in bundled_model().passes if isinstance(row, TreesRow)]
    assert texts
    for text in texts:
        assert_predicts_as_lightgbm(text)


@pytest.mark.parametrize(("leaves", "fewest_in_leaf"), [(2, 1), (16, 1), (64, 1), (15, 1000)])
def test_trees_of_any_size_down_to_one_leaf(leaves, fewest_in_leaf):
    random = np.random.default_rng(1)
    values = random.normal(size=(500, 4)).astype(np.float32)
    values[::3, :2] = np.nan
    labels = np.isnan(values[:, 0]) + np.nansum(values, axis=1) + random.normal(size=500)
    settings = {"num_leaves": leaves, "min_data_in_leaf": fewest_in_leaf, "num_threads": 1, "verbose": -1}
    booster = lightgbm.train(settings, lightgbm.Dataset(values, labels), 5)
    assert_predicts_as_lightgbm(booster.model_to_string())
