"""From features to the MAP problem: unary scores, the top k, and pairwise potentials."""

from dataclasses import replace

import numpy as np

from ari_cli.artifacts.features import Features, FeaturesHeader
from ari_cli.artifacts.model import Model
from ari_cli.artifacts.scores import Scores, ScoresHeader
from ari_cli.scoring.candidate_graph import candidate_graph, inversions
from ari_cli.scoring.model_choice import refuse_mismatch
from ari_cli.scoring.pairwise import PAIRWISE_MODELS
from ari_cli.scoring.passes import SURE, Scored, input_for, passes_for, unscored
from ari_cli.scoring.schema_overlap import overlap_measures, weighed
from ari_cli.scoring.unary import as_arrays
from ari_cli.support.arrays import PairIndex

_DECIMALS = 4
_WEAKEST_POTENTIAL = 0.05  # weaker ones change no answer, and slow the solver
_TOP_OF_A_TARGET = 2
_GOOD, _PLAIN = -2.0, 3.0


def score_features(features: Features, model: Model, top_k: int) -> Scores:
    refuse_mismatch(features.header, model.header, "the model")
    scored = unscored(features)
    for row in passes_for(features, model):
        scored = input_for(row.stage, scored, top_k).after(row)
    return state_problem(pruned(_with_twins_certain(scored), top_k), model, top_k)


def _with_twins_certain(scored: Scored) -> Scored:
    """Where two schemas have the same paths and no text says otherwise, they are one schema."""
    features = scored.features
    twins = (features.column("lexical.same_path") == 1) & (features.column("lexical.same_text") != 0)
    sizes = len(features.sources), len(features.targets)
    if tuple(len(np.unique(ends)) for ends in features.candidates[twins].T) != sizes:
        return scored
    # Names that differ only in case or separators go to their exact namesakes first.
    paths = ((features.sources[s].path, features.targets[t].path) for s, t in features.candidates.tolist())
    exact = [(one == other) + (one.casefold() == other.casefold()) for one, other in paths]
    return replace(
        scored, scores=np.where(twins, max(scored.scores.max(), SURE) + 1 + np.array(exact), scored.scores)
    )


def pruned(scored: Scored, top_k: int) -> Scored:
    """The top k of each source, the best of each target, and the containers of good candidates."""
    features, (in_source, in_target) = scored.features, scored.ranks()
    keep = (
        (in_source < top_k)
        | (in_target < min(top_k - 1, _TOP_OF_A_TARGET))
        | features.among(features.header.constraints.pins)
    )
    good = features.candidates[keep & (scored.scores > _GOOD)]
    parents = (np.array(fields.parents) for fields in (features.sources, features.targets))
    containers = PairIndex(features.candidates).find(*map(np.take, parents, good.T))
    keep[containers[containers >= 0]] = True
    return scored.subset(keep)


def state_problem(scored: Scored, model: Model, top_k: int) -> Scores:
    features, edges, pairwise = scored.features, np.empty((0, 2), np.intp), np.empty(0)
    if model.potentials:
        graph = candidate_graph(features, scored.scores)
        forward = PAIRWISE_MODELS[model.potentials.model].forward
        pairwise = forward(as_arrays(model.potentials.weights), graph)[:, 0]
        # Between two plain matches a penalty is noise, which over many children would sink their container.
        plain = scored.scores[graph.edges].min(axis=1, initial=np.inf) > _PLAIN
        strong = np.where(plain, pairwise, np.abs(pairwise)) >= _WEAKEST_POTENTIAL
        edges, pairwise = graph.edges[strong], pairwise[strong]
    shared = FeaturesHeader.model_fields.keys() & ScoresHeader.model_fields.keys()
    likeness, calibration = overlap_measures(scored), model.header.calibration
    offset, assurance = (
        weighed(likeness, weights) for weights in (model.header.offset, model.header.assurance)
    )
    # Confidence is about the pair, not about how readily these two schemas are matched.
    bias = calibration.bias + assurance - offset * calibration.weights.get("score", 0)
    header = ScoresHeader(
        artifact="scores",
        **{key: getattr(features.header, key) for key in shared - {"artifact"}},
        model=model.digest,
        top_k=top_k,
        penalties=model.header.penalties,
        calibration=calibration.model_copy(update={"bias": round(bias, _DECIMALS)}),
    )
    return Scores(
        header,
        features.sources,
        features.targets,
        features.candidates,
        np.round(scored.scores + offset, _DECIMALS),
        edges,
        np.round(pairwise, _DECIMALS),
        exclusions=inversions(features, scored.scores),
    )
