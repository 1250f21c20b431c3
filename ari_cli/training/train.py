"""From labelled examples to a model. Each step learns from scores that its inputs gave to unseen families."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ari_cli.artifacts.jsonl import VERSION
from ari_cli.artifacts.model import Model, ModelHeader, PassRow, Stage
from ari_cli.artifacts.scores import Penalties
from ari_cli.errors import AriError
from ari_cli.progress import Progress, no_progress
from ari_cli.scoring.options import TOP_K
from ari_cli.scoring.passes import Scored, evidence_for, unscored
from ari_cli.scoring.score import pruned
from ari_cli.training.decisions import solved, with_decisions
from ari_cli.training.layers import Example, family_folds, layer_weights, row_weights
from ari_cli.training.options import TrainOptions
from ari_cli.training.potentials import fit_potentials
from ari_cli.training.tables import labelled_table
from ari_cli.training.unary import fit_pass

_FOLDS = 3


@dataclass(frozen=True)
class Trained:
    model: Model
    validation: dict[str, float]  # F1 of each family, by passes that never saw it


def train(examples: Sequence[Example], options: TrainOptions, progress: Progress = no_progress) -> Trained:
    examples = [example for example in examples if layer_weights(options)[example.layer]]
    if not any(example.right for example in examples if example.layer != "negatives"):
        raise AriError("no right pair to learn from; featurize with --gold, and give its layer a weight")
    scored = [unscored(example.features) for example in examples]
    passes = []
    for step, stage in enumerate(("first", "second")):
        progress(f"Fitting the {stage} pass", step, 4)
        row, scored = _cross_fitted(stage, examples, scored, options)
        passes.append(row)

    progress("Fitting pairwise potentials", 2, 4)
    real = [at for at, example in enumerate(examples) if example.layer in ("gold", "feedback")]
    judges = real or [at for at, example in enumerate(examples) if example.layer == "pre"]
    examples, scored = [examples[at] for at in judges], [pruned(scored[at], TOP_K) for at in judges]
    weights = row_weights(examples, options)
    potentials, hierarchy = fit_potentials(scored, weights, options)
    seen = examples[0].features.header
    header = ModelHeader(
        artifact="model",
        version=VERSION,
        feature_set=seen.feature_set,
        encoder=seen.encoder,
        penalties=Penalties(hierarchy=hierarchy),
    )
    model = Model(header, tuple(passes), potentials)

    progress("Calibrating", 3, 4)
    outcomes = [
        solved(each, model, example.right, weight * example.right)
        for each, example, weight in zip(scored, examples, weights, strict=True)
    ]
    model, outcomes = with_decisions(model, outcomes)
    figures: dict[str, list[float]] = {}
    for example, outcome in zip(examples, outcomes, strict=True):
        figures.setdefault(example.family, []).append(outcome.f1(outcome.solution.chosen))
    return Trained(model, {family: float(np.mean(each)) for family, each in figures.items()})


def _cross_fitted(
    stage: Stage, examples: Sequence[Example], scored: Sequence[Scored], options: TrainOptions
) -> tuple[PassRow, list[Scored]]:
    """The pass fitted to all examples, and each example scored by one fitted without its family."""
    evidence = [evidence_for(stage, each) for each in scored]
    table = labelled_table(examples, evidence, evidence[0].names, options)
    whole, folds = fit_pass(stage, table, options), family_folds(examples, _FOLDS)
    without = {}
    for fold in set(folds):
        rest = table.subset(np.flatnonzero(folds[table.examples] != fold))
        without[fold] = fit_pass(stage, rest, options) if rest.targets.right.any() else whole
    return whole, [seen.after(without[fold]) for seen, fold in zip(evidence, folds, strict=True)]
