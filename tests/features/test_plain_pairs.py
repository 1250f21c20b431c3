"""The bundled model on what anyone would match, or leave alone, at a glance."""

from random import Random

import pytest

from ari_cli import read_schema
from ari_cli.language.words import split_words
from ari_cli.scoring.model_choice import bundled_model
from ari_cli.training.data.crosswalks import read_crosswalk
from tests.benchmarks.plain_pairs import featurized_trials, share_found
from tests.features.test_matching import CROSSWALKS, flat, matches, pairs
from tests.support import object_schema


def test_nearly_all_of_the_plain_suite_is_found():
    misses = []
    assert share_found(bundled_model(), featurized_trials(), misses.append) >= 0.98, misses


def test_a_column_of_dates_is_no_last_name():
    source = read_schema([{"ID": str(day), "LASTUPDATED": f"03/{day}/2021"} for day in range(10, 30)])
    assert pairs(source, flat("last_name", "id")) == {("$.ID", "$.id")}


@pytest.mark.parametrize(("one", "other"), [("fax", "notes"), ("weight", "owner"), ("allee", "checksum")])
def test_two_fields_that_are_left_over_are_no_confident_match(one, other):
    found = matches(flat("id", "title", one), flat("id", "title", other))
    assert {row.source for row in found if row.status == "confident"} == {"$.id", "$.title"}


def test_a_subtree_that_no_sample_fills_loses_to_one_that_is_filled():
    method = object_schema(brand="string", holder="string")
    document = object_schema(id="string", first=method, second=method)
    for filled in "first", "second":
        samples = [{"id": f"i{n}", filled: {"brand": f"b{n % 3}", "holder": f"h{n}"}} for n in range(9)]
        found = pairs(read_schema(document, samples=samples), flat("id", "brand", "holder"))
        assert {(f"$.{filled}.brand", "$.brand"), (f"$.{filled}.holder", "$.holder")} <= found


def test_schemas_of_two_domains_get_few_long_shots():
    """Most domains have an id, a name or a status, and to match those is no long shot."""
    systems = [read_crosswalk(file)[0] for file in Random(0).sample(CROSSWALKS, 24)]
    long_shots = fields = 0
    for one, other in zip(systems[::2], systems[1::2], strict=True):
        found = matches(one.document(), other.document())
        long_shots += sum(set(split_words(row.source)).isdisjoint(split_words(row.target)) for row in found)
        fields += min(len(list(system.walk())) - 1 for system in (one, other))
    assert long_shots / fields < 0.1
