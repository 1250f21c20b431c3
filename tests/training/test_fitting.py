from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ari_cli import pipeline
from ari_cli.checking.evaluation import evaluate
from ari_cli.language.encoder import bundled_encoder
from ari_cli.scoring.contributions import contributions
from ari_cli.scoring.passes import input_for, unscored
from ari_cli.training.data.crosswalks import crosswalk_cases
from ari_cli.training.data.layers import Example, family_folds
from ari_cli.training.fit.labelled_rows import labelled_rows
from ari_cli.training.fit.unary_pass import fit_pass
from ari_cli.training.options import TrainOptions
from ari_cli.training.train import train
from tests.support import VOCABULARY

LAYERS = "gold", "gold", "pre", "feedback", "negatives"


@cache
def cases():
    files = sorted(VOCABULARY.glob("*.txt"))[: len(LAYERS) + 1]
    return [next(crosswalk_cases(file)) for file in files]


@cache
def examples():
    return [
        Example(case.features(bundled_encoder()), layer, case.family)
        for case, layer in zip(cases(), LAYERS, strict=False)
    ]


@pytest.mark.parametrize(
    ("unary", "pairwise"), [("gbdt", "crf"), ("linear", "cross-encoder"), ("mlp", "gnn")]
)
def test_each_kind_of_model_maps_an_unseen_pair_and_accounts_for_its_scores(unary, pairwise):
    model = train(examples()[:2], TrainOptions(unary, pairwise)).model
    features = cases()[-1].features(bundled_encoder())
    scores = pipeline.score(features, model)
    assert evaluate(pipeline.solve(scores), cases()[-1].gold).metrics.f1 > 0.5
    assert len(scores.edges) > 0
    parts = contributions(features, model, scores.candidates, scores.header.top_k)
    assert np.ptp(scores.unary - [sum(each.values()) for each in parts]) < 0.01


def trees(given=None, **options):
    """One pass alone, which is quick."""
    given, options = given or examples(), TrainOptions(**options)
    evidence = [input_for("first", unscored(example.features)) for example in given]
    table = labelled_rows(given, evidence, evidence[0].names(["embedding"]), options)
    return fit_pass("second", table, options).text


@pytest.mark.parametrize(
    "name", ["alpha", "beta", "gamma", "delta", "contrastive", "hard_negative", "ranking", "seed"]
)
def test_each_weight_and_the_seed_change_the_trees(name):
    assert trees() != trees(**{name: 3})


def test_a_seed_fixes_the_model():
    one, other = (train(examples()[:1], TrainOptions()).model for _ in range(2))
    assert one.digest == other.digest


def test_the_right_pairs_of_the_negatives_layer_are_not_learned():
    *others, negatives = examples()
    unlabelled = np.where(negatives.features.labels == 1, -1, negatives.features.labels)
    assert (unlabelled != negatives.features.labels).any()
    features = replace(negatives.features, labels=unlabelled)
    assert trees([*others, replace(negatives, features=features, gold_size=negatives.right)]) == trees()


def test_a_family_stays_in_one_fold():
    twice = [*examples(), *(replace(example, layer="pre") for example in examples())]
    folds = family_folds(twice, 3)
    assert folds[: len(LAYERS)].tolist() == folds[len(LAYERS) :].tolist()
    assert set(folds) == {0, 1, 2}
