"""What the bundled model must get right, whatever its weights."""

from copy import deepcopy
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from ari_cli import pipeline, read_schema
from ari_cli.artifacts.common import Constraints
from ari_cli.features.featurize import describe_pairs
from ari_cli.language.encoder import bundled_encoder
from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.schema.reader import schema_from_document
from ari_cli.training.data.crosswalks import read_crosswalk
from ari_cli.training.data.outline import corresponding
from tests.support import FIXTURES, VOCABULARY, object_schema

CROSSWALKS = sorted(VOCABULARY.glob("*.txt"))
NONE_GIVEN = np.empty((0, 2), np.intp)


def features(source, target, memory=()):
    schemas = (schema_from_document(each) if isinstance(each, dict) else each for each in (source, target))
    return describe_pairs(*schemas, bundled_encoder(), built_in_lexicon(), NONE_GIVEN, memory)


def matches(source, target, memory=()):
    return pipeline.solve(pipeline.score(features(source, target, memory)), warn=lambda _: None).matches


def pairs(source, target, memory=()):
    return {(row.source, row.target) for row in matches(source, target, memory)}


def flat(*names):
    return object_schema(**dict.fromkeys(names, "string"))


@pytest.mark.parametrize("seed", range(10))
def test_a_copy_in_another_case_and_order_maps_perfectly(seed):
    random = Random(seed)
    original = random.choice(read_crosswalk(random.choice(CROSSWALKS)))
    for number, node in enumerate(original.walk()):
        node.meaning = str(number)
    copy = deepcopy(original)
    for node in copy.walk():
        node.name = node.name.swapcase() if seed % 2 else node.name.upper()
        random.shuffle(node.children)
    assert pairs(original.document(), copy.document()) == set(corresponding(original, copy))


@pytest.mark.parametrize(
    "names",
    [
        ["a"],
        ["", "_", "%"],
        ["名前", "住所", "電話"],
        ["ab", "a_b", "aB", "AB"],
        [f"c{n}" for n in range(300)],
    ],
)
def test_a_schema_of_odd_names_maps_to_itself(names):
    found = pairs(flat(*names), flat(*names))
    assert len(found) == len(names)
    assert all(source == target for source, target in found)


def test_equal_codes_with_other_titles_go_by_their_titles():
    titles = ["Customer name", "Postal code", "Order date", "Total amount"]
    source, target = (
        object_schema(**{f"f{number}": {"title": title} for number, title in enumerate(order)})
        for order in (titles, titles[::-1])
    )
    assert pairs(source, target) == {(f"$.f{number}", f"$.f{3 - number}") for number in range(4)}


@pytest.mark.parametrize(
    ("sources", "targets"),
    [
        ("CUST_NM SHIP_ADDR INV_AMT", "customerName shippingAddress invoiceAmount"),
        ("firstname lastname dateofbirth", "given_name surname dob"),
        ("created_at created_by updated_at", "creationDate creator lastModified"),
        ("created_at created_by updated_at", "creationDate createdByUser lastModified"),
        ("created_at created_by updated_at", "createdDate createdByUser modifiedDate"),
        ("created_at created_by updated_at", "createdDate createdBy modifiedDate"),
        (
            "billing_zip shipping_zip min_price max_price",
            "billPostcode shipPostcode lowestPrice highestPrice",
        ),
    ],
)
def test_common_renamings(sources, targets):
    expected = {
        (f"$.{one}", f"$.{other}") for one, other in zip(sources.split(), targets.split(), strict=True)
    }
    assert pairs(flat(*sources.split()), flat(*reversed(targets.split()))) == expected


def test_unrelated_schemas_give_almost_no_confident_rows():
    folder = VOCABULARY
    domains = (
        ("weather-observations", "payroll"),
        ("music-tracks", "lab-samples"),
        ("recipes-nutrition", "cloud-servers"),
    )
    found = [
        row
        for names in domains
        for row in matches(*(read_crosswalk(folder / f"{n}.txt")[0].document() for n in names))
    ]
    assert sum(row.status == "confident" for row in found) <= 1


def test_the_orders_example_maps_alike_in_both_directions():
    source, target = (read_schema(FIXTURES / f"orders/{side}.schema.json") for side in ("source", "target"))
    assert pairs(source, target) == {pair[::-1] for pair in pairs(target, source)}


def test_samples_tell_apart_what_names_cannot(tmp_path):
    (tmp_path / "s.csv").write_text("p,q,r\n" + "".join(f"u{n}@x.org,{n}.5,2020-01-1{n}\n" for n in range(9)))
    (tmp_path / "t.csv").write_text("k,l,m\n" + "".join(f"2020-01-1{n},u{n}@x.org,{n}.5\n" for n in range(9)))
    found = pairs(read_schema(tmp_path / "s.csv"), read_schema(tmp_path / "t.csv"))
    assert found == {("$.p", "$.l"), ("$.q", "$.m"), ("$.r", "$.k")}


class TestMemory:
    source, target = flat("kunnr", "werks", "lifnr"), flat("colour", "harbour", "pilot")
    answer = frozenset({("$.kunnr", "$.harbour"), ("$.werks", "$.pilot"), ("$.lifnr", "$.colour")})

    def test_the_other_direction(self):
        assert pairs(self.source, self.target, [[pair[::-1] for pair in sorted(self.answer)]]) == self.answer

    def test_through_a_third_schema(self):
        legs = [
            ((source, f"$.via{n}"), (f"$.via{n}", target))
            for n, (source, target) in enumerate(sorted(self.answer))
        ]
        assert pairs(self.source, self.target, list(zip(*legs, strict=True))) == self.answer

    similar = tuple((source.replace("$.", "$.head.").upper(), target) for source, target in sorted(answer))

    def test_a_similar_pair(self):
        assert pairs(self.source, self.target, [self.similar]) == self.answer

    def test_a_similar_pair_makes_the_right_pairs_the_likely_ones(self):
        scores = pipeline.score(features(self.source, self.target, [self.similar]))
        likely = scores.candidates[scores.unary > 0].tolist()
        assert {(scores.sources[s].path, scores.targets[t].path) for s, t in likely} == self.answer

    def test_an_unrelated_one_changes_nothing(self):
        schemas = [read_schema(FIXTURES / f"orders/{side}.schema.json") for side in ("source", "target")]
        assert matches(*schemas, [sorted(self.answer)]) == matches(*schemas)


def test_a_parent_and_its_child_are_never_swapped_unless_a_person_says_so():
    nested = object_schema(item=object_schema(item=flat("id")))
    scores = pipeline.score(features(nested, nested))
    inverted = ("$.item", "$.item.item"), ("$.item.item", "$.item")
    assert [[0, 1], [1, 0]] in scores.candidates[scores.exclusions].tolist()
    header = scores.header.model_copy(update={"constraints": Constraints(pins=inverted)})
    assert set(inverted) <= {
        (row.source, row.target) for row in pipeline.solve(replace(scores, header=header)).matches
    }


def test_a_container_with_many_children_maps_to_itself():
    rules = object_schema(
        **{f"rule-{letter}": flat("level", "ignore") for letter in "abcdefghijklmnopqrstuvwxyz"}
    )
    schema = object_schema(rules=rules, extends="string")
    assert pairs(schema, schema) == {
        (field.path, field.path) for field in schema_from_document(schema).fields
    }


def test_names_that_differ_in_a_separator_keep_it_in_another_case():
    expected = {("$.crate_type", "$.CRATE_TYPE"), ("$['crate-type']", "$['CRATE-TYPE']")}
    assert pairs(flat("crate_type", "crate-type"), flat("CRATE-TYPE", "CRATE_TYPE")) == expected
