"""phi(s, t): the one place that gathers the evidence and owns the order of its columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.features import DECIMALS, Features, FeaturesHeader, Readings, feature_set_name
from ari_cli.artifacts.gold import UNJUDGED
from ari_cli.artifacts.jsonl import VERSION
from ari_cli.features.candidates import find_candidates
from ari_cli.features.evidence.embedding import embedding_columns
from ari_cli.features.evidence.lexical import lexical_columns
from ari_cli.features.evidence.memory import Memory
from ari_cli.features.evidence.ontology import broader_concepts, ontology_columns
from ari_cli.features.evidence.structural import structural_columns
from ari_cli.features.evidence.values import value_columns
from ari_cli.features.pairs import Columns, Pairs
from ari_cli.features.schema_views import SchemaViews, views_of
from ari_cli.language.encoder import Encoder
from ari_cli.language.lexicon import Lexicon
from ari_cli.meaning.neutral_names import named_alike
from ari_cli.schema.fields import Side
from ari_cli.schema.reader import Schema
from ari_cli.support.arrays import Indexes

_REVISION = 1  # raise it when a column keeps its name and changes its meaning
KINDS = {
    "lexical": lexical_columns,
    "structural": structural_columns,
    "ontology": ontology_columns,
    "embedding": embedding_columns,
    "value": value_columns,
}


def describe_pairs(
    source: Schema,
    target: Schema,
    encoder: Encoder,
    lexicon: Lexicon,
    given: Indexes,
    memory: Sequence[Sequence[PathPair]] = (),
) -> Features:
    """Unlabelled features of the candidates, among which are the `given` pairs."""
    sides = views_of(
        replace(source, fields=named_alike(source.fields, target.fields)), target, lexicon, encoder
    )
    recalled = Memory(memory, (source.fields, target.fields), lexicon) if memory else None
    candidates = find_candidates(
        *sides, np.concatenate([given, recalled.candidates()]) if recalled else given
    )
    pairs = Pairs(*sides, candidates[:, 0].copy(), candidates[:, 1].copy(), lexicon)
    columns = {
        name: values for kind, measure in KINDS.items() for name, values in _stored(kind, measure(pairs))
    }
    feature_set = feature_set_name(_REVISION, list(columns))  # the same with memory or without
    if recalled:
        columns.update(_stored("memory", recalled.columns(candidates)))
    header = FeaturesHeader(
        artifact="features",
        version=VERSION,
        feature_set=feature_set,
        encoder=encoder.digest,
        columns=tuple(columns),
    )
    # Column by column, so that the values are never held twice.
    values = np.empty((len(candidates), len(columns)), np.float32, order="F")
    for position, name in enumerate(header.columns):
        values[:, position] = columns.pop(name)
    return Features(
        header,
        source.fields,
        target.fields,
        (_readings("source", sides[0], lexicon), _readings("target", sides[1], lexicon)),
        candidates,
        values,
        labels=np.full(len(candidates), UNJUDGED, np.int8),
        rejected=np.zeros(len(candidates), bool),
    )


def _stored(kind: str, columns: Columns) -> Iterator[tuple[str, np.typing.NDArray[np.float32]]]:
    """Rounded as in a features file, so that `map` and the stages agree."""
    for name, values in columns.items():
        yield f"{kind}.{name}", np.round(values.astype(np.float64), DECIMALS).astype(np.float32)


def _readings(side: Side, views: SchemaViews, lexicon: Lexicon) -> Readings:
    labels, contexts = ([" ".join(words) for words in views.words[view]] for view in ("label", "context"))
    return Readings(side=side, labels=labels, contexts=contexts, concepts=broader_concepts(views, lexicon))
