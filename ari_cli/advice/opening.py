"""From the inputs of a run to its consultation."""

from ari_cli import pipeline
from ari_cli.advice.consultation import Consultation
from ari_cli.advice.listing import Listing
from ari_cli.advice.questions import Questioner
from ari_cli.advice.shown_values import sample_values
from ari_cli.advice.verifier import Verifier
from ari_cli.advice.with_examples import ConsultationWithExamples
from ari_cli.artifacts.advice import Advice
from ari_cli.artifacts.common import Inputs
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Rejected
from ari_cli.artifacts.scores import Scores
from ari_cli.examples.pairs import read_examples
from ari_cli.guidance.hinted import Guidance
from ari_cli.mapping.carry_over import carry_over
from ari_cli.mapping.decisions import Subject, is_stale, paths_in
from ari_cli.pipeline.schemas import Schemas, with_regrouping_checked
from ari_cli.schema.fields import SIDES
from ari_cli.support.errors import Warn

_CANDIDATES = 30  # for each field, where a schema is too large to be shown whole


def open_consultation(
    earlier: Advice,
    inputs: Inputs,
    schemas: Schemas,
    keep: Mapping | None,
    budget: int,
    rounds: int,
    *,
    send_values: bool,
    warn: Warn,
) -> Consultation:
    def scores() -> Scores:
        features = pipeline.featurize(inputs, schemas=schemas, keep=keep, warn=warn)
        return pipeline.score(features, top_k=_CANDIDATES)

    inputs = with_regrouping_checked(inputs, *schemas)
    decided = _decided(Guidance(inputs, *schemas, warn), keep, warn)
    verifier = None
    if inputs.examples:
        verifier = Verifier(read_examples(inputs, *schemas, warn), send_values=send_values)
        if not send_values:
            warn("the model sees no value of the examples; it finds far more rules with --send-values")
    listings = {}
    for side, schema in zip(SIDES, schemas, strict=True):
        values = {}
        if send_values:
            values = verifier.values(side) if verifier else sample_values(schema.fields)
        listings[side] = Listing(schema.fields, values)
    questioner = Questioner(listings, budget, scores, shows_examples=send_values and verifier is not None)
    if verifier:
        return ConsultationWithExamples(earlier, listings, questioner, decided, verifier, rounds)
    return Consultation(earlier, listings, questioner, decided)


def _decided(guidance: Guidance, keep: Mapping | None, warn: Warn) -> set[Subject]:
    decisions = carry_over(keep, guidance.present, warn).decisions if keep else ()
    standing = (row for row in decisions if not isinstance(row, Rejected) and not is_stale(row))
    pinned = {subject for pin in guidance.constraints.pins for subject in zip(SIDES, pin, strict=True)}
    return pinned | {subject for row in standing for subject in paths_in(row)}
