"""Large schemas look words up one by one and small ones through a table, with the same result."""

import numpy as np

from ari_cli import pipeline
from ari_cli.artifacts.common import Inputs
from ari_cli.features import word_alignment
from tests.support import FIXTURES

ORDERS = Inputs(
    source_schema=str(FIXTURES / "orders/source.schema.json"),
    target_schema=str(FIXTURES / "orders/target.schema.json"),
)


def test_lookups_give_what_the_table_gives(monkeypatch):
    by_table = pipeline.featurize(ORDERS).values
    monkeypatch.setattr(word_alignment, "_CELLS_A_LOOKUP", 0)
    assert np.array_equal(pipeline.featurize(ORDERS).values, by_table, equal_nan=True)


def test_a_word_too_rare_to_be_compared_still_matches_itself(monkeypatch):
    monkeypatch.setattr(word_alignment, "_MOST_WORDS", 1)
    features = pipeline.featurize(ORDERS.model_copy(update={"target_schema": ORDERS.source_schema}))
    sources, targets = features.candidates.T
    assert set(features.column("lexical.path_words_low")[sources == targets]) == {1}
    assert 0 in features.column("lexical.path_words_low")
