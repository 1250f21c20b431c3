"""Phrases that mean the same, from the systems of a crosswalk."""

from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

from ari_cli.features.schema_views import views_of
from ari_cli.language.encoder import StaticEncoder
from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.language.words import Words
from ari_cli.schema.reader import schema_from_document
from ari_cli.training.data.crosswalks import read_crosswalk
from ari_cli.training.data.outline import Outline
from ari_cli.training.encoder.contrastive import TextPair

_COMMON = 0.3  # a parent's word that is less rare than this says nothing about a field

_Phrases = dict[str, Words]  # by the key of what a field means


def crosswalk_texts(file: Path, dictionary: StaticEncoder) -> Iterator[list[TextPair]]:
    """For each two systems, their names for one thing; then one's names with the other's descriptions."""
    systems = [_names_and_descriptions(system, dictionary) for system in read_crosswalk(file)]
    for (names, _), (other_names, other_descriptions) in permutations(systems, 2):
        for others in other_names, other_descriptions:
            pairs = [(names[key], others[key]) for key in names if key in others]
            yield [(one, other) for one, other in pairs if one and other and one != other]


def _names_and_descriptions(system: Outline, dictionary: StaticEncoder) -> tuple[_Phrases, _Phrases]:
    schema = schema_from_document(system.document())
    views, _ = views_of(schema, schema, built_in_lexicon(), dictionary)
    names, descriptions = {}, {}
    for key, path in system.meanings().items():
        position = schema.fields.positions[path]
        near, label = views.words["near"][position], views.words["label"][position]
        names[key] = tuple(word for word in near if word in label or views.rarity.get(word, 1) > _COMMON)
        descriptions[key] = views.words["gloss"][position]
    return names, descriptions
