from dataclasses import replace

import numpy as np

from ari_cli import read_schema
from ari_cli.artifacts.gold import gold_of_pairs
from ari_cli.artifacts.model import Model
from ari_cli.artifacts.scores import Penalties
from ari_cli.language.encoder import bundled_encoder
from ari_cli.scoring.model_choice import bundled_model
from ari_cli.scoring.passes import Scored
from ari_cli.scoring.score import state_problem
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.proposal import solve
from ari_cli.training.data.corpus import Case
from ari_cli.training.fit.potentials import fit_potentials
from ari_cli.training.options import TrainOptions
from tests.support import object_schema

PLACE = object_schema(city="string", street="string")
WITH_THEIR_PARENTS = {
    (f"$.{source}{inner}", f"$.{target}{inner}")
    for source, target in (("home", "private"), ("work", "office"))
    for inner in ("", ".city", ".street")
}
CITIES_SWAPPED = {("$.home.city", "$.office.city"), ("$.work.city", "$.private.city")}
UNSTRUCTURED = Model(
    bundled_model().header.model_copy(update={"offset": {}, "penalties": Penalties(hierarchy=0)}), ()
)


def example(gold):
    """The scores slightly prefer each city in the other's place."""
    source = read_schema(object_schema(home=PLACE, work=PLACE))
    target = read_schema(object_schema(private=PLACE, office=PLACE))
    features = Case("places", "places/1", source, target, gold_of_pairs(gold)).features(bundled_encoder())
    scores = np.select([features.among(CITIES_SWAPPED), features.among(WITH_THEIR_PARENTS)], [2.1, 2.0], -9.0)
    return Scored(features, scores)


def fitted(scored):
    return fit_potentials(UNSTRUCTURED, [scored] * 4, np.ones(4), TrainOptions())


def matched(scored, model):
    mapping = solve(state_problem(scored, model, 8), SolveOptions())
    return {(row.source, row.target) for row in mapping.matches}


def test_the_potentials_learn_to_keep_fields_with_their_parents():
    scored = example(WITH_THEIR_PARENTS)
    assert matched(scored, UNSTRUCTURED) > CITIES_SWAPPED
    model = fitted(scored)
    assert matched(scored, replace(model, header=UNSTRUCTURED.header)) == WITH_THEIR_PARENTS


def test_no_structure_is_learned_from_gold_that_has_none():
    streets = {pair for pair in WITH_THEIR_PARENTS if not pair[0].endswith("city")}
    scored = example(streets | CITIES_SWAPPED)
    model = fitted(scored)
    assert matched(scored, model) == streets | CITIES_SWAPPED
    assert not len(state_problem(scored, model, 8).edges)
