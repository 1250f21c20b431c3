"""From features to the MAP problem: unary scores, the top k, and pairwise potentials."""

from dataclasses import replace

import numpy as np

from ari_cli.artifacts.common import Constraints
from ari_cli.artifacts.features import Features, FeaturesHeader
from ari_cli.artifacts.model import Model, PotentialsRow
from ari_cli.artifacts.scores import Scores, ScoresHeader, Sharing
from ari_cli.scoring.advised_sharing import advised_sharing
from ari_cli.scoring.candidate_graph import candidate_graph, inversions
from ari_cli.scoring.disjoint_values import have_disjoint_values
from ari_cli.scoring.examples import shown_sharing, with_examples
from ari_cli.scoring.model_choice import passes_for, refuse_unfit
from ari_cli.scoring.pairwise import PAIRWISE_MODELS
from ari_cli.scoring.passes import Scored, Watcher, scored_by
from ari_cli.scoring.same_schema import with_same_paths_certain
from ari_cli.scoring.schema_overlap import overlap_measures, weighed
from ari_cli.scoring.unary import as_arrays
from ari_cli.support.arrays import Floats, Indexes, PairIndex

_DECIMALS = 4
_WEAKEST_POTENTIAL = 0.05  # weaker ones change no answer, and slow the solver
_TOP_OF_A_TARGET = 2
_UNFIT, _GOOD = -4.0, -2.0
# Capable advice makes scores nearly true log-odds, and then F1 is best if a match needs a chance of a third.
_ADVISED_OFFSET = 0.7


def score_features(
    features: Features, model: Model, top_k: int, settled: Constraints, watch: Watcher | None = None
) -> Scores:
    refuse_unfit(features.header, model, "the model")
    scored = with_same_paths_certain(scored_by(features, passes_for(features, model), top_k, settled, watch))
    scores = np.where(have_disjoint_values(scored.features), scored.scores.clip(max=_UNFIT), scored.scores)
    scored = replace(scored, scores=with_examples(scored.features, scores))
    return state_problem(pruned(scored, top_k), model, top_k)


def pruned(scored: Scored, top_k: int) -> Scored:
    """The top k of each source, the best of each target, and the containers of good candidates."""
    features, (in_source, in_target) = scored.features, scored.ranks()
    keep = (
        (in_source < top_k)
        | (in_target < min(top_k - 1, _TOP_OF_A_TARGET))
        | features.among(scored.settled.pins)
        | features.offered()
    )
    sources, targets = features.candidates[keep & (scored.scores > _GOOD)].T
    containers = PairIndex(features.candidates).find(
        np.take(features.sources.parents, sources), np.take(features.targets.parents, targets)
    )
    keep[containers[containers >= 0]] = True
    return scored.subset(keep)


def _potentials(scored: Scored, row: PotentialsRow | None, sharing: Sharing) -> tuple[Indexes, Floats]:
    """The edges that matter, and the score of each."""
    if row is None:
        return np.empty((0, 2), np.intp), np.empty(0)
    graph = candidate_graph(scored.features, scored.scores, row.columns, row.relations)
    pairwise = PAIRWISE_MODELS[row.model].forward(as_arrays(row.weights), graph)[:, 0]
    strong = np.abs(pairwise) >= _WEAKEST_POTENTIAL
    # Potentials are learned with each field matched once. Its further matches would count them again.
    strong &= ~scored.features.among([*sharing.sources, *sharing.targets])[graph.edges].any(axis=1)
    return graph.edges[strong], pairwise[strong]


def state_problem(scored: Scored, model: Model, top_k: int) -> Scores:
    features, calibration = scored.features, model.header.calibration
    sharing = advised_sharing(scored)
    edges, pairwise = _potentials(scored, model.potentials, sharing)
    shared = FeaturesHeader.model_fields.keys() & ScoresHeader.model_fields.keys()
    overlap = overlap_measures(scored)
    offset, assurance = weighed(overlap, model.header.offset), weighed(overlap, model.header.assurance)
    capable, penalties = max(scored.capable, default=0), model.header.penalties
    offset += capable * (_ADVISED_OFFSET - offset)
    # Such an adviser has weighed each field's place already.
    hierarchy = round(penalties.hierarchy * (1 - capable), _DECIMALS)
    # Confidence is about the pair, not about how readily these two schemas are matched.
    bias = calibration.bias + assurance - offset * calibration.weights.get("score", 0)
    header = ScoresHeader(
        artifact="scores",
        **{key: getattr(features.header, key) for key in shared - {"artifact"}},
        model=model.digest,
        top_k=top_k,
        sharing=sharing + shown_sharing(features.header.carried.examples),
        penalties=penalties.model_copy(update={"hierarchy": hierarchy}),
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
