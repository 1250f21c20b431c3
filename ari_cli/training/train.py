"""From labelled examples to a model. Each step learns from scores that the last gave to unseen families."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from ari_cli.artifacts.jsonl import VERSIONS
from ari_cli.artifacts.model import Model, ModelHeader, PassRow, Stage
from ari_cli.artifacts.scores import Penalties
from ari_cli.features.featurize import KINDS, declared_columns
from ari_cli.scoring.model_choice import bundled_model, refuse_unfit
from ari_cli.scoring.options import TOP_K
from ari_cli.scoring.passes import PassInput, Scored, input_for, scored_by, unscored
from ari_cli.scoring.schema_overlap import weighed
from ari_cli.scoring.score import pruned
from ari_cli.support.arrays import Flags, Floats
from ari_cli.support.errors import AriError
from ari_cli.support.progress import Progress, no_progress
from ari_cli.training.data.advised import AdvisedExamples
from ari_cli.training.data.layers import Example, family_folds, layer_weights, row_weights
from ari_cli.training.fit.advice_pass import fit_advice_pass
from ari_cli.training.fit.labelled_rows import labelled_rows
from ari_cli.training.fit.potentials import fit_potentials
from ari_cli.training.fit.thresholds import SolvedExample, solved, with_decisions, with_offset
from ari_cli.training.fit.unary_pass import fit_pass
from ari_cli.training.options import TrainOptions

_FOLDS = 3
_SMALL = 12  # fields
_SYNTHETIC_VOICE = 0.8  # in the decisions, as a share of the weight that the layer has in the passes


@dataclass(frozen=True)
class Trained:
    model: Model
    validation: dict[str, float]  # each family's F1, by passes fitted without it; empty for a lone family


@dataclass(frozen=True)
class _FittedPass:
    whole: PassRow
    without: dict[str, PassRow]  # by the family that it never saw

    def held_out(self, example: Example, seen: PassInput) -> Scored:
        return seen.rescored(self.without.get(example.family, self.whole))


def train(
    examples: Sequence[Example],
    options: TrainOptions,
    remembering: Sequence[Example] = (),
    progress: Progress = no_progress,
    advised: AdvisedExamples | None = None,
) -> Trained:
    """`remembering` are examples featurized with memory. With none, the bundled memory pass is kept."""
    unrelated = [example for example in examples if example.stranger]
    examples = _usable(examples, options)
    progress("Fitting the first pass", 0, 5)
    scored = [unscored(example.features) for example in examples]
    first, scored = _cross_fitted("first", examples, scored, KINDS, options)
    progress("Fitting the second pass", 1, 5)
    second, scored = _cross_fitted("second", examples, scored, (*KINDS, "context"), options)
    progress("Fitting the memory pass", 2, 5)
    memory = _memory_passes(remembering, (first, second), options)
    advice = [fit_advice_pass(advised, lambda each: _held_out(each, (first, second)))] if advised else []

    progress("Fitting pairwise potentials", 3, 5)
    examples, scored = _judges(examples, scored)
    seen = examples[0].features.header
    header = ModelHeader(
        artifact="model",
        version=VERSIONS["model"],
        feature_set=seen.feature_set,
        encoder=seen.encoder,
        penalties=Penalties(hierarchy=0),
    )
    model = Model(header, (first.whole, second.whole, *memory, *advice))
    apart = [pruned(_held_out(example, (first, second)), TOP_K) for example in unrelated]
    # The offset comes first, or the potentials would learn to stand in for one.
    model = with_offset(
        model, _outcomes(examples, scored, model, options), [solved(each, model, 0, 1) for each in apart]
    )
    model = fit_potentials(model, scored, _judge_weights(examples, options) * _validating(examples), options)
    progress("Calibrating", 4, 5)
    model, outcomes = with_decisions(model, _outcomes(examples, scored, model, options))
    return Trained(model, _validation(examples, outcomes, second))


def adapt(base: Model, examples: Sequence[Example], options: TrainOptions) -> Trained:
    """The base model with one more pass, which corrects it on these examples."""
    examples = _usable(examples, options)
    refuse_unfit(examples[0].features.header, base, "the base model")
    earlier = [row for row in base.passes if row.stage in ("first", "second")]
    scored = [scored_by(example.features, earlier) for example in examples]
    added, scored = _cross_fitted("second", examples, scored, (*KINDS, "context"), options)
    model = replace(base, passes=(*earlier, added.whole, *base.passes[len(earlier) :]))
    examples, scored = _judges(examples, scored)
    outcomes = [
        outcome.at_offset(weighed(outcome.overlap, base.header.offset))
        for outcome in _outcomes(examples, scored, model, options)
    ]
    return Trained(model, _validation(examples, outcomes, added))


def _usable(examples: Sequence[Example], options: TrainOptions) -> list[Example]:
    usable = [
        example for example in examples if layer_weights(options)[example.layer] and not example.stranger
    ]
    if not any(example.found for example in usable if example.layer != "negatives"):
        raise AriError("no right pair to learn from; featurize with --gold, and give its layer a weight")
    return [_with_declarations(example) for example in usable]


def _with_declarations(example: Example) -> Example:
    """A features file holds only the names of its columns, and trees need their directions."""
    if example.features.declared:
        return example
    return replace(example, features=replace(example.features, declared=declared_columns()))


def _cross_fitted(
    stage: Stage,
    examples: Sequence[Example],
    scored: Sequence[Scored],
    kinds: Collection[str],
    options: TrainOptions,
) -> tuple[_FittedPass, list[Scored]]:
    """A pass over these kinds of column, and each example as scored without its family."""
    inputs = [input_for(stage, each) for each in scored]
    table = labelled_rows(examples, inputs, kinds, options)
    whole, folds = fit_pass(stage, table, options), family_folds(examples, _FOLDS)
    without: dict[str, PassRow] = {}
    for fold in range(_FOLDS):
        rest = table.subset(np.flatnonzero(folds[table.examples] != fold))
        if fold in folds and rest.targets.right.any():
            families = (example.family for example, at in zip(examples, folds, strict=True) if at == fold)
            without |= dict.fromkeys(families, fit_pass(stage, rest, options))
    fitted = _FittedPass(whole, without)
    return fitted, list(map(fitted.held_out, examples, inputs))


def _held_out(example: Example, passes: Sequence[_FittedPass]) -> Scored:
    scored = unscored(example.features)
    for each in passes:
        scored = each.held_out(example, input_for(each.whole.stage, scored))
    return scored


def _memory_passes(
    examples: Sequence[Example], earlier: Sequence[_FittedPass], options: TrainOptions
) -> list[PassRow]:
    inputs = [input_for("memory", _held_out(example, earlier)) for example in examples]
    if examples:
        table = labelled_rows(examples, inputs, ("memory", "context"), options)
        if table.targets.right.any():
            return [fit_pass("memory", table, options)]
    return [row for row in bundled_model().passes if row.stage == "memory"]


def _judges(examples: Sequence[Example], scored: Sequence[Scored]) -> tuple[list[Example], list[Scored]]:
    """Decisions are tuned on real pairs where there are any, since synthetic ones are too easy.

    Small synthetic pairs join them: few real ones are small and list their fields with no counterpart.
    """
    has_real = any(example.is_real for example in examples)
    chosen = [
        at
        for at, example in enumerate(examples)
        if example.is_real or (example.layer == "pre" and (example.size <= _SMALL or not has_real))
    ]
    return [examples[at] for at in chosen], [pruned(scored[at], TOP_K) for at in chosen]


def _judge_weights(examples: Sequence[Example], options: TrainOptions) -> Floats:
    return row_weights(examples, replace(options, alpha=options.alpha * _SYNTHETIC_VOICE))


def _outcomes(
    examples: Sequence[Example], scored: Sequence[Scored], model: Model, options: TrainOptions
) -> list[SolvedExample]:
    weights = _judge_weights(examples, options)
    return [
        solved(each, model, example.right, weight * max(example.right, 1))
        for each, example, weight in zip(scored, examples, weights, strict=True)
    ]


def _validating(examples: Sequence[Example]) -> Flags:
    """The real pairs, or all where none is real."""
    is_real = np.array([example.is_real for example in examples])
    return is_real if is_real.any() else ~is_real


def _validation(
    examples: Sequence[Example], outcomes: Sequence[SolvedExample], last: _FittedPass
) -> dict[str, float]:
    figures: dict[str, list[float]] = {}
    for example, outcome, counts in zip(examples, outcomes, _validating(examples), strict=True):
        if counts and example.family in last.without:
            figures.setdefault(example.family, []).append(outcome.f1)
    return {family: fmean(each) for family, each in figures.items()}
