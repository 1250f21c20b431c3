"""phi(s, t): the one place that gathers the evidence and owns the order of its columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ari_cli.artifacts.columns import Column, Columns, of_kind
from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.features import (
    DECIMALS,
    Features,
    FeaturesHeader,
    Readings,
    feature_set_name,
    pair_positions,
)
from ari_cli.artifacts.gold import UNJUDGED
from ari_cli.artifacts.jsonl import VERSIONS
from ari_cli.features.candidates import find_candidates
from ari_cli.features.evidence.embedding import embedding_columns
from ari_cli.features.evidence.lexical import lexical_columns
from ari_cli.features.evidence.ontology import broader_concepts, ontology_columns
from ari_cli.features.evidence.plain import plain_columns
from ari_cli.features.evidence.samples import sample_columns
from ari_cli.features.evidence.structural import structural_columns
from ari_cli.features.evidence.values import value_columns
from ari_cli.features.pairs import Pairs
from ari_cli.features.schema_views import SchemaViews, views_of
from ari_cli.features.slot_candidates import with_slot_candidates
from ari_cli.features.slots import slotted
from ari_cli.features.text_holders import with_texts_named
from ari_cli.language.encoder import Encoder, bundled_encoder
from ari_cli.language.lexicon import Lexicon, built_in_lexicon
from ari_cli.meaning.neutral_names import named_alike
from ari_cli.meaning.stated_formats import with_stated_formats
from ari_cli.schema.fields import Side
from ari_cli.schema.reader import Schema, schema_from_document

# The kinds of evidence that every pair has. The first pass reads them all.
KINDS = {
    "lexical": lexical_columns,
    "structural": structural_columns,
    "ontology": ontology_columns,
    "embedding": embedding_columns,
    "value": value_columns,
    "sample": sample_columns,
    "plain": plain_columns,
}


def describe_pairs(
    source: Schema,
    target: Schema,
    encoder: Encoder,
    lexicon: Lexicon,
    given: Iterable[PathPair],
    memory: Sequence[Sequence[PathPair]] = (),
) -> Features:
    """Unlabelled features of the candidates, among which are the `given` pairs. The fields include slots."""
    source_slots = slotted(source.fields, target.fields, lexicon)
    target_slots = slotted(target.fields, source.fields, lexicon)
    source, target = replace(source, fields=source_slots.fields), replace(target, fields=target_slots.fields)
    sources = with_stated_formats(source_slots.compared, target_slots.compared)
    targets = with_stated_formats(target_slots.compared, source_slots.compared)
    compared = (
        replace(source, fields=with_texts_named(named_alike(sources, targets))),
        replace(target, fields=with_texts_named(targets)),
    )
    source_views, target_views = views_of(*compared, lexicon, encoder)
    wanted = pair_positions(source.fields, target.fields, given)
    recalled = None
    if memory:
        from ari_cli.features.evidence.memory import Memory  # it alone needs SciPy, which is slow to import

        recalled = Memory(memory, source.fields, target.fields, lexicon)
        wanted = np.concatenate([wanted, recalled.candidates()])
    candidates = find_candidates(source_views, target_views, wanted)
    candidates = with_slot_candidates(candidates, wanted, source_slots, target_slots)
    pairs = Pairs(source_views, target_views, candidates[:, 0].copy(), candidates[:, 1].copy(), lexicon)
    columns: Columns = {}
    for kind, measure in KINDS.items():
        columns |= _stored(kind, measure(pairs))
    feature_set = feature_set_name([column.name for column in columns])  # the same with memory or without
    if recalled:
        columns |= _stored("memory", recalled.columns(candidates))
    declared = {column.name: column for column in columns}
    header = FeaturesHeader(
        artifact="features",
        version=VERSIONS["features"],
        feature_set=feature_set,
        encoder=encoder.digest,
        columns=tuple(declared),
    )
    # Column by column, so that the values are never held twice.
    values = np.empty((len(candidates), len(columns)), np.float32, order="F")
    for position, column in enumerate(declared.values()):
        values[:, position] = columns.pop(column)
    return Features(
        header,
        source.fields,
        target.fields,
        (_readings("source", source_views, lexicon), _readings("target", target_views, lexicon)),
        candidates,
        values,
        labels=np.full(len(candidates), UNJUDGED, np.int8),
        rejected=np.zeros(len(candidates), bool),
        declared=declared,
    )


@cache
def declared_columns() -> Mapping[str, Column]:
    """Every column by its name. Describing one pair finds them, so there is no second list to keep."""
    schema = schema_from_document({"properties": {"id": {}}})
    memory = [[("$.id", "$.id")]]
    return describe_pairs(schema, schema, bundled_encoder(), built_in_lexicon(), (), memory).declared


def _stored(kind: str, columns: Columns) -> Columns:
    """Rounded as in a features file, so that `map` and the stages agree."""
    return {
        column: np.round(values.astype(np.float64), DECIMALS).astype(np.float32)
        for column, values in of_kind(kind, columns).items()
    }


def _readings(side: Side, views: SchemaViews, lexicon: Lexicon) -> Readings:
    labels, contexts = ([" ".join(words) for words in views.words[view]] for view in ("label", "context"))
    return Readings(side=side, labels=labels, contexts=contexts, concepts=broader_concepts(views, lexicon))
