from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest

from ari_cli import AriError, pipeline
from ari_cli.artifacts.advice import Advice
from ari_cli.artifacts.advice_rows import Advised
from ari_cli.checking.evaluation import evaluate
from ari_cli.language.encoder import bundled_encoder
from ari_cli.scoring.contributions import contributions
from ari_cli.training.data.advised import advised_examples
from ari_cli.training.data.crosswalks import crosswalk_cases
from ari_cli.training.data.layers import Example, family_folds
from ari_cli.training.data.sampled import with_samples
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


@cache
def trained(**options):
    return train(examples(), TrainOptions(**options)).model


@pytest.mark.parametrize(
    ("unary", "pairwise"), [("gbdt", "crf"), ("linear", "cross-encoder"), ("mlp", "gnn"), ("gbdt", "none")]
)
def test_each_kind_of_model_maps_an_unseen_pair_and_accounts_for_its_scores(unary, pairwise):
    features, model = cases()[-1].features(bundled_encoder()), trained(unary=unary, pairwise=pairwise)
    runs = []
    scores = pipeline.score(features, model, watch=runs.append)
    assert evaluate(pipeline.solve(scores), cases()[-1].gold).metrics.f1 > 0.6
    # This pair's target is flat, and only the networks have potentials between siblings.
    assert bool(len(scores.edges)) == (pairwise in ("cross-encoder", "gnn"))
    parts = contributions(runs, scores.candidates)
    assert np.ptp(scores.unary - np.nansum(list(parts.values()), axis=0)) < 0.01


@pytest.mark.parametrize(
    "name", ["alpha", "beta", "gamma", "delta", "contrastive", "hard_negative", "ranking"]
)
def test_each_weight_changes_the_trees(name):
    usual, changed = trained(pairwise="none"), trained(pairwise="none", **{name: 3.0})
    assert usual.passes[1].kind == "trees"
    assert usual.passes[1].text != changed.passes[1].text


def test_a_seed_fixes_the_model():
    again = train(examples(), TrainOptions(pairwise="none")).model
    assert again.digest == trained(pairwise="none").digest != trained(pairwise="none", seed=1).digest


def test_a_seed_fixes_the_potentials_too():
    one, other = (train(examples()[:1], TrainOptions()).model for _ in range(2))
    assert one.digest == other.digest


def test_invented_samples_do_not_depend_on_the_order_of_the_gold():
    case = cases()[0]
    pairs = [(field.path, case.target.fields[0].path) for field in case.source.fields]
    one, other = (
        [
            with_samples(replace(case, gold=replace(case.gold, pairs=order)), Random(seed))
            .target.fields[0]
            .samples
            for seed in range(6)
        ]
        for order in (pairs, pairs[::-1])
    )
    assert one == other and any(one)  # some seeds leave the target without samples


def test_the_right_pairs_of_the_negatives_layer_are_not_learned():
    *others, negatives = examples()
    unlabelled = np.where(negatives.features.labels == 1, -1, negatives.features.labels)
    with pytest.raises(AriError, match="no right pair"):
        train([negatives], TrainOptions())
    assert (unlabelled != negatives.features.labels).any()
    features = replace(negatives.features, labels=unlabelled)
    changed = replace(negatives, features=features, gold_size=negatives.right)
    model = train([*others, changed], TrainOptions(pairwise="none")).model
    assert model.digest == trained(pairwise="none").digest


def test_a_family_stays_in_one_fold():
    twice = [*examples(), *(replace(example, layer="pre") for example in examples())]
    folds = family_folds(twice, 3)
    assert folds[: len(LAYERS)].tolist() == folds[len(LAYERS) :].tolist()
    assert set(folds) == {0, 1, 2}


def test_a_model_learns_its_own_weights_for_advice():
    def perfect_advice(case):
        return Advice(tuple(Advised(source=one, target=other) for one, other in sorted(case.gold.pairs)))

    advised = advised_examples([(case, perfect_advice(case)) for case in cases()[:2]], bundled_encoder())
    model, unseen = train(examples(), TrainOptions(pairwise="none"), advised=advised).model, cases()[-1]
    assert model.passes[-1].stage == "advice"
    features = unseen.features(bundled_encoder(), advice=[perfect_advice(unseen)])
    assert evaluate(pipeline.solve(pipeline.score(features, model)), unseen.gold).metrics.f1 > 0.95
